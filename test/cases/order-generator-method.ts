function f() {}
function h() {}
class P {
  async *[Symbol.asyncIterator]() {
    f();
    yield 1;
    f();
    yield 2;
  }
}
export async function main(stop: boolean) {
  for await (const _x of new P()) {
    h();
    if (stop) break;
  }
}
