// exact: a generator does not catch what the loop over it throws
function fetchOne(broken: boolean) { if (broken) throw new Error("no"); }
function recover() {}
function close() {}
function handle(bad: boolean) { if (bad) throw new Error("no"); }
function done() {}
function* rows(broken: boolean) {
  try { yield fetchOne(broken); } catch { recover(); } finally { close(); }
}
export function main(broken: boolean, bad: boolean) { for (const _row of rows(broken)) handle(bad); done(); }
