// exact: an executor goes on after a `reject` that does not end it
function open() {}
function done() {}
export async function main(broken: boolean) {
  await new Promise<void>((resolve, reject) => {
    if (broken) reject(new Error("no"));
    open();
    resolve();
  });
  done();
}
