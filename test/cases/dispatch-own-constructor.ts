function u() {}
function o() {}
class Model {
  static table() {}
  static make() {
    return new this();
  }
  clone() {
    return new (this.constructor as any)() as this;
  }
  save() {
    (Object.getPrototypeOf(this).constructor as typeof Model).table();
  }
}
class U extends Model {
  static table() {
    u();
  }
}
export class O extends Model {
  static table() {
    o();
  }
}
export function main() {
  new U().clone().save();
}
