function a() {}
function b() {}
function c() {}
type M = (ctx: object, next: () => Promise<void>) => Promise<void> | void;
function compose(middleware: M[]) {
  return function (ctx: object, next?: M) {
    let index = -1;
    return dispatch(0);
    function dispatch(i: number): Promise<void> {
      if (i <= index) return Promise.reject(new Error("x"));
      index = i;
      let fn: M | undefined = middleware[i];
      if (i === middleware.length) fn = next;
      if (!fn) return Promise.resolve();
      try {
        return Promise.resolve(fn(ctx, dispatch.bind(null, i + 1)));
      } catch (e) {
        return Promise.reject(e);
      }
    }
  };
}
class App {
  mw: M[] = [];
  use(m: M) {
    this.mw.push(m);
    return this;
  }
  run() {
    return compose(this.mw)({});
  }
}
export async function main() {
  await new App()
    .use(async (_c, n) => {
      a();
      await n();
      c();
    })
    .use(async () => {
      b();
    })
    .run();
}
