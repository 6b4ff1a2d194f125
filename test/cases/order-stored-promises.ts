async function la() {
  return 1;
}
async function lb() {
  return 1;
}
function pa() {}
function pb() {}
function spin() {}
function end() {}
export async function main() {
  const a = la().then(pa);
  const b = lb().then(pb);
  spin();
  await Promise.all([a, b]);
  end();
}
