// exact: promises that are pushed to a list fail where the list is awaited
async function save(broken: boolean) { if (broken) throw new Error("no"); }
async function index() {}
function done() {}
export async function main(broken: boolean) {
  const jobs: Promise<void>[] = [];
  jobs.push(save(broken));
  jobs.push(index());
  await Promise.all(jobs);
  done();
}
