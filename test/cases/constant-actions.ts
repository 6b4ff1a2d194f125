// exact
type A = { type: "add"; n: number } | { type: "del" } | { type: "clear" };
function add() {}
function del() {}
function clear() {}
function notify() {}
function reducer(s: number, a: A) {
  switch (a.type) {
    case "add":
      add();
      return s;
    case "del":
      del();
      return s;
    default:
      clear();
      return s;
  }
}
function createStore(r: typeof reducer) {
  let s = 0;
  return {
    dispatch(a: A) {
      s = r(s, a);
      notify();
    },
  };
}
const addOne = (n: number): A => ({ type: "add", n });
const store = createStore(reducer);
export function main() {
  store.dispatch({ type: "del" });
  store.dispatch(addOne(1));
}
