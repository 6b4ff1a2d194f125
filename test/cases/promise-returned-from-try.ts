// a rejection that is returned from a `try` passes its `catch` by, and fails the caller
async function load(broken: boolean) { if (broken) throw new Error("no"); }
function check(broken: boolean) { if (broken) throw new Error("no"); }
function apologise() {}
function end() {}
async function start(busy: boolean, invalid: boolean, broken: boolean) {
  try {
    if (busy) return Promise.reject(new Error("busy"));
    check(invalid);
    return load(broken);
  } catch {
    apologise();
  }
}
export async function main(busy: boolean, invalid: boolean, broken: boolean) {
  await start(busy, invalid, broken);
  end();
}
