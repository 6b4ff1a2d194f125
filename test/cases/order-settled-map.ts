// a failure inside allSettled does not leave the function
async function send(_id: number) { throw new Error("down"); }
function report() {}
export async function main() {
  await Promise.allSettled([1, 2].map((id) => send(id)));
  report();
}
