// exact: an executor's throw goes into its promise, and an awaited rejection is a throw
function open() {}
function read(broken: boolean) { return broken ? Promise.reject(new Error("no")) : Promise.resolve(); }
function show() {}
function apologise() {}
export async function main(broken: boolean) {
  new Promise(() => { throw new Error("lost"); }).catch(() => {});
  open();
  try {
    await read(broken);
    show();
  } catch {
    apologise();
  }
}
