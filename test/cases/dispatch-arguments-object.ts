// exact: a wrapper passes on its `arguments`
function work() {}
function run(job: () => void) { job(); }
function wrap(fn: Function): Function { return function (this: unknown) { return fn.apply(this, arguments); }; }
export function main() { wrap(run)(work); }
