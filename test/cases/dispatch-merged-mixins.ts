// oxlint-disable no-unsafe-declaration-merging
function fly() {}
function swim() {}
class Fly {
  go() {
    fly();
  }
}
class Swim {
  dive() {
    swim();
  }
}
class Duck {}
interface Duck extends Fly, Swim {}
function applyMixins(d: any, cs: any[]) {
  cs.forEach((b) =>
    Object.getOwnPropertyNames(b.prototype).forEach((n) =>
      Object.defineProperty(d.prototype, n, Object.getOwnPropertyDescriptor(b.prototype, n) || Object.create(null)),
    ),
  );
}
applyMixins(Duck, [Fly, Swim]);
export function main() {
  const d = new Duck();
  d.go();
  d.dive();
}
