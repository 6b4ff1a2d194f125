// exact: what an argument throws goes past the chain's handlers
function address(broken: boolean) { if (broken) throw new Error("no"); return "x"; }
async function send(_to: string, down: boolean) { if (down) throw new Error("down"); }
function retry() {}
function close() {}
export async function main(broken: boolean, down: boolean) {
  await send(address(broken), down).catch(retry).finally(close);
}
