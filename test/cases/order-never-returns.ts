// exact
function cleanUp() {}
function save() {}
function fail(message: string): never { cleanUp(); throw new Error(message); }
export function main(bad: boolean) { if (bad) fail("bad"); save(); }
