// exact: a table keyed by an enum, and a check that narrows a union
enum Kind { Card, Cash }
function swipe() {}
function count() {}
const pay = { [Kind.Card]: swipe, [Kind.Cash]: count };
class Cat { speak() {} }
class Dog { speak() {} fetch() {} }
export function main(dog: boolean) {
  pay[Kind.Cash]();
  const pet = dog ? new Dog() : new Cat();
  if (pet instanceof Dog) pet.speak();
}
