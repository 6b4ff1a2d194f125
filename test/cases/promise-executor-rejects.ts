// exact: `reject` at the end of an executor is a throw
function open() {}
function done() {}
export async function main(broken: boolean) {
  await new Promise<void>((resolve, reject) => {
    if (broken) return reject(new Error("no"));
    open();
    resolve();
  });
  done();
}
