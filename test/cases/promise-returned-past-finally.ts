// exact: a promise that is returned past a `finally` still fails the caller
async function load(broken: boolean) { if (broken) throw new Error("no"); }
function close() {}
function end() {}
async function start(broken: boolean) {
  try { return load(broken); } finally { close(); }
}
export async function main(broken: boolean) { await start(broken); end(); }
