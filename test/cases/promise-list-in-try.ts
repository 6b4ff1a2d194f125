// exact: the rejection of a kept list reaches the `catch` around its wait
async function send(broken: boolean) { if (broken) throw new Error("no"); }
function done() {}
function apologise() {}
export async function main(broken: boolean) {
  try {
    const jobs = [send].map(async (each) => { await each(broken); });
    await Promise.all(jobs);
    done();
  } catch {
    apologise();
  }
}
