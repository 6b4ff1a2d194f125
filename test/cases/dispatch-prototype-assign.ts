function real() {}
class Till {
  ring() {}
}
Object.assign(Till.prototype, {
  ring() {
    real();
  },
});
export function main() {
  new Till().ring();
}
