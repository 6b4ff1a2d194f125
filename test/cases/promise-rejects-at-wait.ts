// exact: a kept promise fails where it is awaited, and meets the handlers there
async function load(broken: boolean) { if (broken) throw new Error("no"); }
function spin() {}
function show() {}
function apologise() {}
function end() {}
export async function main(first: boolean, second: boolean) {
  const early = load(first);
  spin();
  try { await early; show(); } catch { apologise(); }
  const late = load(second);
  spin();
  await late;
  end();
}
