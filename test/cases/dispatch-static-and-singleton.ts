// exact: a static factory makes the class that it is called on
class Shape {
  static create<T extends Shape>(this: new () => T) { return new this(); }
  draw() {}
}
class Circle extends Shape { override draw() {} }
class Square extends Shape { override draw() {} }
export function main() { Circle.create().draw(); }
