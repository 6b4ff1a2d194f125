// exact: a disposer may be keyed by a constant that holds the symbol
const dispose: typeof Symbol.dispose = Symbol.dispose;
function unlock() {}
function work() {}
class Guard { [dispose]() { unlock(); } }
export function main() {
  using guard = new Guard();
  work();
}
