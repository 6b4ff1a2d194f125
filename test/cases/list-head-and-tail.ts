// exact
function a() {}
function b() {}
function c() {}
function runAll([first, ...rest]: (() => void)[]) {
  if (!first) return;
  first();
  runAll(rest);
}
export function main() {
  runAll([c, a, b]);
}
