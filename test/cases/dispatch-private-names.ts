// exact: a private method is its own class's, even where an heir has one of that name
function inBase() {}
function inHeir() {}
class Base {
  #step() { inBase(); }
  run() { this.#step(); }
}
class Heir extends Base {
  #step() { inHeir(); }
  other() { this.#step(); }
}
export function main() { new Heir().run(); }
