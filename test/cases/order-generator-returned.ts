// exact
function first() {}
function second() {}
function handle() {}
function* rows() {
  first();
  yield 1;
  second();
  yield 2;
}
function open() {
  return rows();
}
export function main() {
  for (const _row of open()) handle();
  const stored = rows();
  for (const _row of stored) handle();
}
