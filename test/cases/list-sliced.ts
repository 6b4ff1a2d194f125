// exact
function a() {}
function b() {}
function c() {}
function runAll(list: (() => void)[]) {
  if (list.length === 0) return;
  list[0]();
  runAll(list.slice(1));
}
export function main() {
  runAll([c, a, b]);
}
