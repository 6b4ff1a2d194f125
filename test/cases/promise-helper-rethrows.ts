// exact: a helper that only passes an error on catches nothing
async function work(broken: boolean) { if (broken) throw new Error("no"); }
function end() {}
export async function main(broken: boolean) {
  const traced = async (promise: Promise<void>) => {
    try { await promise; } catch (error) { throw new Error("failed", { cause: error }); }
  };
  await traced(work(broken));
  end();
}
