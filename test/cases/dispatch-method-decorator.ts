// exact: a decorator that wraps its method runs around it
function begin() {}
function commit() {}
function transactional(method: () => void, _context: ClassMethodDecoratorContext) {
  return function (this: unknown) { begin(); method.call(this); commit(); };
}
class Bank { @transactional transfer() {} }
const bank = new Bank();
export function main() { bank.transfer(); }
