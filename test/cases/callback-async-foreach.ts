async function remove(_i: number) {}
function logged() {}
function done() {}
export async function main() {
  [1, 2].forEach(async (i) => {
    await remove(i);
    await new Promise((r) => setTimeout(r, 1));
    logged();
  });
  done();
}
