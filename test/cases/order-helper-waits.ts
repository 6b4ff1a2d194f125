// a rejection that a helper catches does not end its caller
async function work(broken: boolean) {
  if (broken) throw new Error("no");
}
async function attempt(promise: Promise<void>) {
  try {
    await promise;
  } catch {}
}
function settle(promise: Promise<void>) {
  return promise.catch(() => {});
}
function end() {}
export async function main(broken: boolean) {
  await attempt(work(broken));
  await settle(work(broken));
  end();
}
