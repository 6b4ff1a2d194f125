// a lazily made singleton, namespaces and a getter that gives a function
class Pool { static #one?: Pool; static get() { return (Pool.#one ??= new Pool()); } query() {} get runner() { return helper; } }
function helper() {}
namespace Tools { export function run() { helper(); } }
export function main() { Pool.get().query(); Pool.get().runner(); Tools.run(); }
