// `Promise.any` fails only if all do
async function ask(broken: boolean) { if (broken) throw new Error("no"); }
function done() {}
export async function main(first: boolean, second: boolean) {
  await Promise.any([ask(first), ask(second)]);
  done();
}
