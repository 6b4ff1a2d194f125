async function la() {
  return 1;
}
function pa() {}
function spin() {}
function go() {
  const p = la().then(pa);
  spin();
  return p;
}
export async function main() {
  await go();
}
