function before() {}
function Logged<T extends new (...a: any[]) => any>(B: T, _c: unknown) {
  return class extends B {
    run() {
      before();
      return super.run();
    }
  };
}
@Logged
class Job {
  run() {}
}
export function main() {
  new Job().run();
}
