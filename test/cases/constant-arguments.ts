// exact
enum Mode { Fast, Safe }
const KINDS = { add: "add", remove: "remove" } as const;
function add() {}
function remove() {}
function reset() {}
function fast() {}
function safe() {}
function verbose() {}
function quiet() {}
function fallback() { return 1; }
function reducer(action: { type: string }) {
  switch (action.type) {
    case KINDS.add: return add();
    case KINDS.remove: return remove();
    default: return reset();
  }
}
function isFast(mode: Mode) { return mode === Mode.Fast; }
function run(mode: Mode) { isFast(mode) ? fast() : safe(); }
function report({ level = 0 }: { level?: number } = {}) {
  if (level > 1) { verbose(); return; }
  quiet();
}
function pick(kind: string) {
  if (kind === "fast") return fast;
  return safe;
}
function choose(kind: string) {
  let chosen;
  if (["a", "b"].includes(kind)) chosen = add;
  else chosen = remove;
  chosen();
}
function size(given?: number) { return given ?? fallback(); }
class Job {
  constructor(private readonly isDry: boolean) {}
  start() { this.isDry || reset(); }
}
export function main() {
  reducer({ type: "add" });
  run(Mode.Safe);
  report();
  pick("other")();
  choose("b");
  size(3);
  new Job(true).start();
}
