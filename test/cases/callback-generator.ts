// a generator's body runs as it is iterated
function readLine() { return "line"; }
function* lines() { yield readLine(); yield readLine(); }
function show(_all: string[]) {}
export function main() { show([...lines()]); }
