function open() {}
function fetchOne() {}
function close() {}
function handle() {}
function done() {}
function* inner() { fetchOne(); yield 1; }
function* rows() { open(); try { yield* inner(); fetchOne(); yield 2; } finally { close(); } }
export function main() { for (const _row of rows()) handle(); done(); }
