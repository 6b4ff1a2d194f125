// an async callback of map, awaited together, and a call that nobody waits for
async function fetchOne(_id: number) { parse(); }
function parse() {}
async function report(broken: boolean) { if (broken) throw new Error("lost"); }
function done() {}
export async function main(broken: boolean) {
  await Promise.all([1, 2].map(async (id) => fetchOne(id)));
  report(broken).catch(() => {});
  done();
}
