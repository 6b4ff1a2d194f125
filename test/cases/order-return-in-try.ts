// a promise that is returned from a `try` rejects past its `catch`, and into the caller
function check(early: boolean) {
  if (early) throw new Error("no");
}
async function save(late: boolean) {
  if (late) throw new Error("no");
}
function recover() {}
function end() {}
async function store(early: boolean, late: boolean) {
  try {
    check(early);
    return save(late);
  } catch {
    recover();
    return;
  }
}
export async function main(early: boolean, late: boolean) {
  await store(early, late);
  end();
}
