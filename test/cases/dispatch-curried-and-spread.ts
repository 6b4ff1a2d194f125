// exact: curried functions, spread objects and forwarded arguments
function load() {}
function store() {}
function fallback() {}
const base = { read: load, write: fallback };
const driver = { ...base, write: store };
const both = (first: () => void) => (second: () => void) => () => { first(); second(); };
function forward(...args: [() => void]) { invoke(...args); }
function invoke(fn: () => void) { fn(); }
export function main() { forward(both(driver.read)(driver.write)); }
