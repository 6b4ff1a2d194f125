// nor does it where more of its `try` follows the `yield`
function fetchOne(broken: boolean) { if (broken) throw new Error("no"); }
function recover() {}
function handle(bad: boolean) { if (bad) throw new Error("no"); }
function done() {}
function* rows(broken: boolean) {
  try { yield 1; fetchOne(broken); } catch { recover(); }
}
export function main(broken: boolean, bad: boolean) { for (const _row of rows(broken)) handle(bad); done(); }
