// exact
const MAILER = Symbol("mailer");
const STORE = Symbol("store");
function makeMailer() {}
function makeStore() {}
const factories = new Map<symbol, () => void>();
function register(key: symbol, make: () => void) { factories.set(key, make); }
function resolve(key: symbol) { factories.get(key)!(); }
register(MAILER, makeMailer);
register(STORE, makeStore);
export function main() { resolve(STORE); }
