// exact
type H = (req: object, next: (e?: unknown) => void) => void;
function log() {}
function check() {}
function send() {}
class Router {
  private layers: { path: string; handle: H }[] = [];
  use(h: H) {
    this.layers.push({ path: "/", handle: h });
    return this;
  }
  handle(req: object) {
    let i = 0;
    const next = () => {
      if (i >= this.layers.length) return;
      const l = this.layers[i++];
      l.handle(req, next);
    };
    next();
  }
}
export function main() {
  const r = new Router();
  r.use((_q, n) => {
    log();
    n();
  })
    .use((_q, n) => {
      check();
      n();
    })
    .use(() => {
      send();
    });
  r.handle({});
}
