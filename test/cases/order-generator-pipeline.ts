function read() {}
function conv(x: number) {
  return x;
}
function h() {}
async function* src() {
  for (let i = 0; i < 2; i++) {
    read();
    yield i;
  }
}
async function* map(s: AsyncIterable<number>) {
  for await (const x of s) yield conv(x);
}
export async function main() {
  for await (const _x of map(src())) h();
}
