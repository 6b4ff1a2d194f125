// a chain of middleware that each call the next
type Middleware = (next: () => void) => void;
function authenticate() {}
function compress() {}
function respond() {}
const chain: Middleware[] = [(next) => { authenticate(); next(); }, (next) => { next(); compress(); }];
const handle = chain.reduceRight<() => void>((next, middleware) => () => middleware(next), respond);
export function main() { handle(); }
