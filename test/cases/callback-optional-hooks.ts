// exact: an optional hook that is given runs, and one that is not draws nothing
function before() {}
function work() {}
function run(hooks: { before?: () => void; after?: () => void }, done?: () => void) {
  hooks.before?.();
  work();
  hooks.after?.();
  done?.();
}
function finish() {}
export function main() { run({ before }, finish); }
