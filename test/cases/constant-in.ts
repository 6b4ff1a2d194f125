// exact: a property is there whatever its value, until it is deleted
function a() {}
function b() {}
function has(o: { x?: unknown }) {
  if ("x" in o) a();
  else b();
}
function drop(o: { x?: unknown }, isDropped: boolean) {
  if (isDropped) delete o.x;
}
export function main(isDropped: boolean) {
  const x = Math.random();
  has({ x });
  has({ x: undefined });
  const base = { x };
  has({ ...base });
  const changed = { x };
  drop(changed, isDropped);
  has(changed);
}
