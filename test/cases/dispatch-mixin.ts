// exact: a mixin's method stands between a class and its base
function stamp() {}
function write() {}
class Model { save() { write(); } }
function Stamped<T extends new (...args: any[]) => Model>(Base: T) {
  return class extends Base { override save() { stamp(); super.save(); } };
}
class Order extends Stamped(Model) {}
export function main() { new Order().save(); }
