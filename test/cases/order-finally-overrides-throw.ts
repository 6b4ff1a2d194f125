// a return in finally swallows the throw that is under way
function write(): void { throw new Error("full"); }
function save(forgiving: boolean) {
  try {
    write();
  } finally {
    if (forgiving) return;
  }
}
function report() {}

export function main(forgiving: boolean) {
  save(forgiving);
  report();
}
