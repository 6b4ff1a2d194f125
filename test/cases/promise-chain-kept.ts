// exact: the callbacks of a kept chain run at the wait, and a `.catch` that throws passes the error on
async function load(broken: boolean) { if (broken) throw new Error("no"); }
function parse() {}
function report() {}
function spin() {}
function end() {}
export async function main(broken: boolean) {
  const loading = load(broken).then(parse).catch((error) => { report(); throw error; });
  spin();
  await loading;
  end();
}
