// exact
function a() {}
function b() {}
function c() {}
function d() {}
const DEFAULTS = { dry: false, verbose: false };
function go(o: Partial<typeof DEFAULTS> = {}) {
  const { dry, verbose } = { ...DEFAULTS, ...o };
  if (verbose) a();
  if (!dry) b();
  else c();
}
function kind(x: string | number | (() => void)) {
  if (typeof x === "string") a();
  else if (typeof x === "function") x();
  else d();
}
function has(o: { x?: 1 }) {
  if ("x" in o) a();
  else d();
}
function tmpl(n: string) {
  (({ on_a: a, on_b: b }) as any)[`on_${n}`]();
}
function arr(x: string | string[]) {
  if (Array.isArray(x)) a();
  else b();
}
function rest({ k, ...o }: { k: number; z?: boolean }) {
  if (o.z) a();
  else b();
}
function starts(p: string) {
  if (p.startsWith("/api")) a();
  else b();
}
export function main() {
  go({ dry: true });
  go();
  kind(3);
  kind(b);
  has({});
  tmpl("b");
  arr(["x"]);
  rest({ k: 1, z: true });
  starts("/api/x");
}
