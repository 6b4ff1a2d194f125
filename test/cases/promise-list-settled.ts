// exact: a kept list that is only settled throws nothing
async function save(broken: boolean) { if (broken) throw new Error("no"); }
function spin() {}
function done() {}
export async function main(broken: boolean) {
  const jobs = [save(broken)];
  spin();
  await Promise.allSettled(jobs);
  done();
}
