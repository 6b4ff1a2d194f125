// exact: a kept promise that its executor rejects fails where it is awaited
function open() {}
function spin() {}
function end() {}
export async function main(broken: boolean) {
  const opening = new Promise<void>((resolve, reject) => {
    if (broken) reject(new Error("no"));
    open();
    resolve();
  });
  spin();
  await opening;
  end();
}
