// exact: a registry filled at load time gives the handler of the key in hand
const commands = new Map<string, () => void>();
function register(name: string, run: () => void) { commands.set(name, run); }
function start() {}
function stop() {}
register("start", start);
register("stop", stop);
function run(name: string) { commands.get(name)!(); }
export function main() { run("stop"); run("start"); }
