function log() {}
class S {
  save() {}
}
function logged<T extends object>(t: T): T {
  return new Proxy(t, {
    get(o, k, r) {
      const v = Reflect.get(o, k, r);
      if (typeof v !== "function") return v;
      return (...a: unknown[]) => {
        log();
        return v.apply(o, a);
      };
    },
  });
}
export function main() {
  logged(new S()).save();
}
