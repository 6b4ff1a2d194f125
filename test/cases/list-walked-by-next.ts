// exact
type Middleware = (next: () => void) => void;
function before() {}
function after() {}
function zone(next: () => void) { before(); next(); after(); }
function auth(next: () => void) { next(); }
function last(next: () => void) { next(); }
class App {
  private stack: Middleware[] = [];
  use(each: Middleware) { this.stack.push(each); return this; }
  counted() {
    let index = 0;
    const next = () => { const each = this.stack[index++]; if (each) each(next); };
    next();
  }
  shifted() {
    const queue = [...this.stack];
    const next = (): void => { queue.shift()?.(next); };
    next();
  }
  indexed(at = 0): void { if (at < this.stack.length) this.stack[at]!(() => this.indexed(at + 1)); }
}
const app = new App().use(zone).use(auth).use(auth).use(zone).use(auth).use(last);
export function main() { app.counted(); app.shifted(); app.indexed(); }
