// exact: a helper that races a promise against a timer passes its rejection on
async function work(broken: boolean) { if (broken) throw new Error("no"); }
function timed(promise: Promise<void>) { return Promise.race([promise, new Promise(() => {})]); }
function end() {}
export async function main(broken: boolean) {
  await timed(work(broken));
  end();
}
