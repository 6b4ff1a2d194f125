// exact
class Db {
  q() {}
}
class Mail {
  q() {}
}
class Token<T> {
  constructor(public n: string) {}
  t?: T;
}
const DB = new Token<Db>("db"),
  MAIL = new Token<Mail>("m");
class C {
  f = new Map<unknown, (c: C) => unknown>();
  cache = new Map<unknown, unknown>();
  bind<T>(k: Token<T>, m: (c: C) => T) {
    this.f.set(k, m);
  }
  get<T>(k: Token<T>): T {
    if (!this.cache.has(k)) this.cache.set(k, this.f.get(k)!(this));
    return this.cache.get(k) as T;
  }
}
const c = new C();
c.bind(DB, () => new Db());
c.bind(MAIL, () => new Mail());
export function main() {
  c.get(MAIL).q();
}
