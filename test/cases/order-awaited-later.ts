// a promise that is kept and awaited later throws where it is awaited
async function load(broken: boolean) { if (broken) throw new Error("no"); }
function spin() {}
function show() {}
function apologise() {}
export async function main(broken: boolean) {
  const loading = load(broken);
  spin();
  try { await loading; show(); } catch { apologise(); }
}
