// What a run cannot show: marks, words, and code that only a package would run.
import { expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.js";
import { analyse } from "../../src/engine/analyse.js";
import { allCalls } from "../../src/flow/model.js";
import { Project } from "../../src/project/project.js";
import { Sources } from "../../src/project/sources.js";
import { arrowsOf, sketch, sketchOf, traceOf } from "../support/flows.js";
import { makeProject } from "../support/project.js";

const STEPS = "function a() {} function b() {} function c() {}";

test("a counted retry is drawn once, with the branch that a later attempt takes", async () => {
  const source = `${STEPS} function retry(attempt: number) { if (attempt > 3) return b(); a(); retry(attempt + 1); }
    export function main() { retry(0); }`;
  expect(await sketchOf(source)).toBe("retry(choice[attempt > 3: b return] a retry!recursive)");
});

test("recursion whose constants change nothing is not drawn twice", async () => {
  const source = `${STEPS} function walk(isRoot: boolean) { a(); walk(false); } export function main() { walk(true); }`;
  expect(await sketchOf(source)).toBe("walk(a walk!recursive)");
});

test("recursion that builds up a text is not drawn twice", async () => {
  const source = `${STEPS} function walk(path: string) { if (path === "x") b(); a(); walk(\`\${path}x\`); }
    export function main() { walk(""); }`;
  expect(await sketchOf(source)).toBe('walk(choice[path === "x": b] a walk!recursive)');
});

test("a check on what a stand-in returns stays", async () => {
  const source = `${STEPS} function find(id: string) { return { id }; } function isOpen() { return true; }
    export function main() { if (!find("1")) a(); if (isOpen()) b(); }`;
  expect(await sketchOf(source)).toBe('find choice[!find("1"): a] isOpen choice[isOpen(): b]');
});

const SCENARIOS = `${STEPS} enum Level { Low = "low", High = "high" }
  const handlers = { create: a, remove: b };
  function route({ name }: { name: "create" | "remove" }) { handlers[name](); }
  export function main(event: { name: "create" | "remove" }, dryRun: boolean, level: Level, size: number) {
    route(event); if (!dryRun) c(); if (level === Level.High) a(); if (size !== 1) b();
  }`;

test("`given` picks a scenario by parameters and conditions, and a note states it", async () => {
  const given = { "event.name": "remove", dryRun: false, level: "Level.High", "size === 1": true };
  expect(await sketchOf(SCENARIOS, { given })).toBe(
    '"given event.name is remove, dryRun is false, level is Level.High, size === 1" route(b) c a',
  );
});

/** The calls of `a`, `b` and `c` that are left. */
async function leftBy(given, source: string) {
  const drawn = await sketchOf(`${STEPS} type Job = { state: string; parts: Job[] }; ${source}`, { given });
  return drawn.match(/\b[abc]\b/g)?.join("");
}

const CHECK = `function check(job: Job) { if (job.state === "new") a(); else b(); }`;
const TEST = `if (job.state === "new") a(); else b();`;

test.each([
  ["a parameter that it is passed to", "check(job);", "a"],
  ["no other parameter of that name", "for (const part of job.parts) check(part);", "ab"],
  ["no callback's parameter of that name", `job.parts.forEach((job) => { ${TEST} });`, "ab"],
  ["a test before an assignment", `${TEST} job.state = "done";`, "a"],
  ["no test after an assignment", `job.state = String(Math.random()); ${TEST}`, "ab"],
  ["no callee's test after an assignment", "job.state = String(Math.random()); check(job);", "ab"],
  ["no test after a callee's assignment", `finish(job); ${TEST}`, "ab"],
  ["no test after `Object.assign`", `Object.assign(job, job.parts[0]); ${TEST}`, "ab"],
  ["no test after a `delete`", `delete job.state; ${TEST}`, "ab"],
  ["no test in a loop that assigns", `while (Math.random()) { ${TEST} job = job.parts[0]; }`, "ab"],
])("`given` decides %s", async (_, body, left) => {
  const source = `${CHECK} function finish(it: Job) { it.state = "done"; } export function main(job: Job) { ${body} }`;
  expect(await leftBy({ "job.state": "new" }, source)).toBe(left);
});

test("a `given` condition follows its variable into a callee", async () => {
  const source = `${CHECK} export function main(job: Job) { check(job); }`;
  expect(await leftBy({ 'job.state === "new"': true }, source)).toBe("a");
});

test("a `given` number is text where the type is a string", async () => {
  const source = `export function main(v: string, n: number) { if (v === "1") a(); else b(); if (n === 1) c(); }`;
  expect(await leftBy({ v: 1, n: 1 }, source)).toBe("ac");
});

test("a `given` key that matches nothing is reported", async () => {
  const { warnings } = await traceOf(SCENARIOS, { given: { dryRun: true, dryRn: true } });
  expect(warnings.join()).toMatch(/`dryRn`/);
  expect(warnings).toHaveLength(1);
});

test("keys that name ruled-out code are no mistake, and an ordinal still counts the calls there", async () => {
  const source = `${STEPS} function deep() { c(); } function run(dry: boolean) { if (dry) { deep(); a(); } a(); }
    export function main() { run(false); }`;
  const named = await traceOf(source, { when: { dry: "a trial" }, hide: ["c"] });
  expect([sketch(named.flow.steps), named.warnings]).toEqual(["run(a)", []]);
  expect(arrowsOf((await traceOf(source, { labels: { "a@2": "second" } })).flow)).toContain(
    "main.ts → main.ts: second",
  );
});

test("a loop over data stays a loop", async () => {
  const source = `function save(_id: unknown) {} class Row {}
    export function main() { for (const id of [1, 2]) save(id); [new Row(), new Row()].forEach(save); }`;
  expect(await sketchOf(source)).toBe(
    "loop[for each id of [1, 2]: save] loop[forEach over [new Row(), new Row()]: save]",
  );
});

test("a package's `delete` and `bind` run their callbacks, and a function's `bind` does not", async () => {
  const source = `import app from "server"; import ldap from "ldap"; ${STEPS}
    export function main(other: any) { app.delete("/o", a); ldap.bind("dn", b); other.delete("/o", c); a.bind(null, b); }`;
  expect(await sketchOf(source)).toBe(
    'app.delete!external callback[callback from delete("/o"): a] ldap.bind!external callback[callback from bind("dn"): b] ' +
      'other.delete!unknown callback[callback from delete("/o"): c]',
  );
});

test("only a promise makes a call asynchronous, whatever its type is called", async () => {
  const source = `class DeliveryPromise { day = 1 } async function send() {}
    function promise(): DeliveryPromise { return new DeliveryPromise(); } function inferred() { return promise(); }
    function passes() { return send(); } export function main() { promise(); inferred(); passes(); }`;
  expect(await sketchOf(source)).toBe("promise inferred(promise) passes!async(send)");
});

test("an async callback of forEach is not awaited", async () => {
  const source = `${STEPS} async function remove(_id: string) {}
    export function main(ids: string[]) { ids.forEach(async (id) => { await remove(id); }); a(); }`;
  expect(await sketchOf(source)).toBe("callback[forEach over ids, not awaited: remove!async] a");
});

test.each([
  ["ids.forEach((id) => send(id))", "loop[forEach over ids: send!async]"],
  ["ids.some((id) => { return send(id); })", "loop[some over ids: send!async]"],
  ["ids.map((id) => send(id))", "loop[map over ids: send!async]"],
  ["ids.forEach((id) => send(id).then(a))", "loop[forEach over ids: send!async callback[after send: a]]"],
  ["setTimeout(() => send(''))", "callback[callback from setTimeout: send!async]"],
  ["await own.forEach((id) => send(id))", "own.forEach((anonymous)(send))"],
])("a built-in does not wait for a promise that it has no use for: %s", async (body, drawn) => {
  const source = `${STEPS} async function send(_id: string) {}
    const own = { async forEach(fn: (id: string) => Promise<void>) { await fn(""); } };
    export async function main(ids: string[]) { ${body}; }`;
  expect(await sketchOf(source)).toBe(drawn);
});

test("a helper may wait in a function that it calls in place, and a handler says that it needs a failure", async () => {
  const source = `${STEPS} async function load() {}
    async function sure(p: Promise<void>) { await (async () => { await p; })(); }
    async function unsure(p: Promise<void>) { void (async () => { await p; })(); }
    export async function main() { await sure(load()); await unsure(load().catch(a)); }`;
  expect(await sketchOf(source)).toBe("load sure load!async callback[if load fails: a] unsure");
});

test.each([
  ["pending = (async () => { await load(); })(); pending.finally(() => { pending = null; }); return pending", "load"],
  ["if (!pending) { pending = load(); } await pending", "choice[!pending: load]"],
  ["return (pending = load())", "load"],
  ["const p = load(); all.add(p); try { return await p; } finally { all.delete(p); }", "load"],
  ["pending = load().finally(() => a()); return pending", "try[try: load | finally: a]"],
  ["const list = [load()]; return list", "load!async"],
  ["pending = load(); a(); return pending", "load!async a"],
  ["pending = load(); if (skip) return; await pending", "load!async"],
  ["pending = load(); pending = null; await pending", "load!async"],
  ["pending = load(); pending.catch(a); await pending", "load!async callback[if pending fails: a]"],
])("a kept promise is waited for if nothing comes before the wait: %s", async (body, drawn) => {
  const source = `${STEPS} async function load() {} let pending: Promise<void> | null = null; const all = new Set();
    export async function main(skip: boolean) { ${body}; }`;
  expect(await sketchOf(source)).toBe(drawn);
});

test("a package's call is an effect where a helper awaits it, and not where one only gives it back", async () => {
  const source = `import pay from "pay"; import { drizzle } from "drizzle-orm/pglite";
    async function tryCatch<T>(p: Promise<T>) { try { return await p; } catch { return undefined; } }
    function same<T>(value: T) { return value; }
    export async function main() {
      await tryCatch(pay.charge()); await tryCatch(drizzle().delete(pay.rows).where(1)); return same(pay.format());
    }`;
  const calls = allCalls((await traceOf(source)).flow.steps);
  expect(calls.flatMap(({ effect, async }) => (effect ? [[effect.system, async]] : []))).toEqual([
    ["pay", undefined],
    ["database", undefined],
  ]);
});
test("an emit is a send, and its listeners are calls from the events' lifeline", async () => {
  const source = `import mitt from "mitt"; ${STEPS} const bus = mitt();
    bus.on("*", c); bus.on("order.paid", b); bus.on("order.sent", a);
    export function main() { bus.emit("order.paid"); }`;
  const { flow } = await traceOf(source);
  expect(arrowsOf(flow)).toEqual(["main.ts → events: emit order.paid", "events → main.ts: b", "events → main.ts: c"]);
  expect(flow.steps[0]).toMatchObject({ effect: { action: "send" }, steps: [{ via: "hop" }, { via: "hop" }] });
});

test("a listener that is removed does not run, and one that may be is optional", async () => {
  const source = `import { EventEmitter } from "node:events"; ${STEPS} const bus = new EventEmitter();
    bus.on("x", a).on("x", b).once("x", c); bus.off("x", a);
    export function main(quiet: boolean) { if (quiet) bus.off("x", b); bus.emit("x"); }`;
  expect(await sketchOf(source)).toMatch(/emit!external\(choice\[it listens: b\] choice\[the first time: c\]\)$/);
});

test("a decorator may return a descriptor with its wrapper", async () => {
  const source = `${STEPS} function logged(_t: object, _k: string, descriptor: PropertyDescriptor) {
      return { ...descriptor, value(...args: unknown[]) { a(); return descriptor.value.apply(this, args); } }; }
    class Shop { @logged buy() { b(); } } export function main() { new Shop().buy(); }`;
  const { flow } = await traceOf(source);
  expect([sketch(flow.steps), arrowsOf(flow)[0]]).toEqual(["(anonymous)(a Shop.buy(b))", "main.ts → Shop: buy"]);
});

test("a module that is chosen while the program runs is unknown, with a hint", async () => {
  const files = {
    "plugin.ts": "export interface Plugin { start(): void } export default { start() {} } satisfies Plugin;",
    "main.ts": `import type { Plugin } from "./plugin";
      export async function main(name: string) { ((await import(name)).default as Plugin).start(); }`,
  };
  const { flow } = await traceOf(files, {}, "main", { why: true });
  expect(flow.steps).toMatchObject([{ unknown: true, why: expect.stringContaining("those in plugin.ts") }]);
});

test("a hidden wrapper leaves the function that it wraps, once", async () => {
  const source = `function charge() {} function span() {}
    function traced(fn: () => void) { return () => { span(); fn(); }; }
    export function main(tracing: boolean) { const f = tracing ? traced(charge) : charge; f(); }`;
  expect(await sketchOf(source, { hide: ["traced"] })).toBe("charge");
  expect(await sketchOf(source.replace("function traced", "// @seq hide\nfunction traced"))).toBe("charge");
});

test("nothing follows process.exit or a call that returns never", async () => {
  const source = `${STEPS} declare function abort(): never;
    export function main(x: boolean, y: boolean) { if (x) { process.exit(1); a(); } if (y) abort(); b(); }`;
  expect(await sketchOf(source)).toBe("choice[x: process.exit!external exit] choice[y: abort!unknown throw] b");
});

test("a method that was not seen to be added, or that a proxy makes up, is marked and not dropped", async () => {
  const source = `class Till { open() {} } declare function make(key: unknown): () => void;
    export function main() { (new Till() as any).ring(); new Proxy(new Till(), { get: (_t, key) => (globalThis as any).x[key] }).open(); }`;
  expect(await sketchOf(source)).toMatch(/^\S*ring!unknown Till.open!unknown$/);
});

test("a required function keeps its own name", async () => {
  const files = {
    "a.ts": "module.exports = function place() {};",
    "b.ts": "function ship() {} module.exports = { send: ship };",
    "main.ts": 'const a = require("./a"); const { send } = require("./b"); export function main() { a(); send(); }',
  };
  expect(await sketchOf(files)).toBe("place ship");
});

test("an inherited static method runs on the class that it is called on", async () => {
  const source =
    "class Model { static create() {} } class User extends Model {} export function main() { User.create(); }";
  expect(arrowsOf((await traceOf(source)).flow)).toEqual(["main.ts → User: create"]);
});

test("a member that the project adds to a server's request has the type that it declares", async () => {
  const source = `import type { FastifyRequest } from "fastify"; class Storage { move() {} }
    declare module "fastify" { interface FastifyRequest { storage: Storage } }
    export function main(request: FastifyRequest) { request.storage.move(); }`;
  expect(await sketchOf(source)).toBe("Storage.move");
});

test("a declaration file may add that member", async () => {
  const files = {
    "fastify.d.ts": `import type { Storage } from "./main";\ndeclare module "fastify" { interface FastifyRequest { storage: Storage } }`,
    "main.ts": `import type { FastifyRequest } from "fastify"; export class Storage { move() {} }
      export function main(request: FastifyRequest) { request.storage.move(); }`,
  };
  expect(await sketchOf(files)).toBe("Storage.move");
});

test("a parameter whose place in a changed list is not known takes no other package's value than its type's", async () => {
  const source = `import type { Job } from "bull"; import { Pool } from "pg";
    const inject = (fn: Function, at: number) => (...args: unknown[]) => { args[at] = new Pool(); return fn(...args); };
    const save = inject(async (id: unknown, pool: Pool) => { await pool.query("select 1"); }, Date.now());
    export async function main(job: Job) { await save(job.data, null); }`;
  const arrows = arrowsOf((await traceOf(source)).flow).filter((arrow) => /query|select/.test(arrow));
  expect(arrows).toEqual([expect.stringContaining("→ database")]);
});

test.each([
  [
    "a table that a function returns",
    "const make = (): Record<string, () => void> => ({ a }); const all = make(); all.b = b; const run = () => Object.values(all).forEach((f) => f());",
  ],
  [
    "a list that a function derives",
    "function make() { return [a].filter(Boolean); } const all = make(); all.push(b); const run = () => all.forEach((f) => f());",
  ],
  [
    "an untyped list that a function derives",
    "function make(x: any) { return [a as any].filter(x); } const all = make(0); all.push(b); const run = () => all.forEach((f) => f());",
  ],
  [
    "a table in an object",
    "const table = (): Record<string, () => void> => ({ a }); const app = { all: table() }; app.all.b = b; const run = () => Object.values(app.all).forEach((f) => f());",
  ],
  [
    "a list deep in an object",
    "function make() { return { routes: [{ steps: [a] }] }; } const app = make(); app.routes.push({ steps: [b] }); const run = () => app.routes.forEach(({ steps }) => steps.forEach((f) => f()));",
  ],
  [
    "a table of constants",
    "const flags = { on: false } as const; export function set(more: object) { Object.assign(flags, more); } const run = () => (flags.on ? b() : a());",
  ],
])("what is added later to %s is drawn", async (_, code) => {
  expect(await sketchOf(`${STEPS} ${code} export function main() { run(); }`)).toMatch(/\bb\b/);
});

test("a text that is set on a new object in another file picks from a table", async () => {
  const main = `import { Job } from "./job"; ${STEPS} const table = { a, b };
    export function main() { const job = new Job(); job.kind = "b"; table[job.kind](); }`;
  expect(await sketchOf({ "job.ts": "export class Job { kind!: string }", "main.ts": main })).toBe("b");
});

test("a method that is replaced by way of the global object needs no import", async () => {
  const files = {
    "main.ts":
      "export const hooks = { start() {} }; (globalThis as any).hooks = hooks; export function main() { hooks.start(); }",
    "plugin.ts": "export function early() {} (globalThis as any).hooks.start = early;",
  };
  expect(await sketchOf(files)).toContain("early");
});

test("waiting for an empty list of promises draws nothing", async () => {
  expect(await sketchOf(`${STEPS} export async function main() { await Promise.all([]); a(); }`)).toBe("a");
});

test("a client that is kept on a redeclared global is its package's", async () => {
  const source = `import { Pool } from "pg"; declare const global: { pool: Pool };
    const pool = global.pool || new Pool(); global.pool = pool; export async function main() { await pool.query("select 1"); }`;
  expect(await sketchOf(source)).toBe("Pool.query!external");
});

test("a proxy's trap may fill its target as it is read", async () => {
  const source = `${STEPS} const lazy: any = new Proxy({} as Record<string, Function>, { get(all, key: string) { all[key] ??= a; return all[key]; } });
    export function main() { lazy.anything(); }`;
  expect(await sketchOf(source)).toBe("a");
});

test("a CommonJS barrel passes on what its files export", async () => {
  const files = {
    "tsconfig.json": '{ "compilerOptions": { "allowJs": true, "types": [] } }',
    "models/user.js":
      'const mongoose = require("mongoose"); const User = mongoose.model("User", {}); module.exports = User;',
    "models/index.js": 'module.exports.User = require("./user");',
    "main.js":
      'const { User } = require("./models"); const main = async () => { await User.create({}); }; module.exports = { main };',
  };
  expect(arrowsOf((await traceOf(files)).flow)).toEqual([expect.stringMatching(/database: create User/i)]);
});

test("calls are numbered as they are written, and ordered as they run", () => {
  const { root } = makeProject({
    "main.ts": `${STEPS} export function main() { const { x = a() } = b() as any; setTimeout(() => c()); a(); }`,
  });
  const calls = analyse(new Project(new Sources(loadConfig(root)))).calls("main");
  expect(calls.map(({ name }) => name)).toEqual(["a", "b", "setTimeout", "c", "a"]);
  const inMain = calls.filter(({ branches }) => branches.function === calls[0].branches.function);
  expect(inMain.toSorted((x, y) => x.order - y.order).map(({ name }) => name)).toEqual(["b", "a", "setTimeout", "a"]);
});

test("a callback that a closed function is sure to run once is not optional", async () => {
  const source = `${STEPS} async function locked(fn: () => unknown) { a(); try { return await fn(); } finally { a(); } }
    function maybe(fn: () => void) { if (Math.random()) fn(); }
    export async function main() { await locked(() => b()); maybe(() => c()); }`;
  expect(await sketchOf(source, { hide: ["locked", "maybe"] })).toBe("b callback[callback from maybe: c]");
});

test("a flag in exported settings is no constant, unless they are declared so", async () => {
  const source = `${STEPS} export const environment = { production: false }; export const flags = { beta: false } as const;
    export function main() { if (environment.production) a(); if (flags.beta) b(); }`;
  expect(await sketchOf(source)).toBe("choice[environment.production: a]");
});

test("a CommonJS export under the name of a method leaves that method known", async () => {
  const files = {
    "main.ts": 'import "./old"; class Job { stop() {} } export function main() { new Job().stop(); }',
    "old.js": "module.exports.stop = require('native').stop;",
    "package.json": '{ "type": "module" }',
  };
  expect(await sketchOf(files)).toBe("Job.stop");
});

const ASYNC_STEPS = "async function a() {} async function b() {} async function c() {}";

test.each([
  ["all([a(), ...(x ? [b(), c()] : [])])", "parallel[: a | : choice[x: parallel[: b | : c]]]"],
  ["all(x ? [a(), b()] : [c()])", "choice[x: parallel[: a | : b] | else: c]"],
  ["all([a(), x && b()].filter(Boolean))", "parallel[: a | : choice[x: b]]"],
  ["allSettled([...[a(), b()]])", "parallel[: try[try: a | catch:] | : try[try: b | catch:]]"],
])("the calls of Promise.%s are parallel", async (call, expected) => {
  expect(await sketchOf(`${ASYNC_STEPS} export async function main(x: boolean) { await Promise.${call}; }`)).toBe(
    expected,
  );
});

const CAUGHT = "try[try: a | catch:]";

test.each([
  ["await p;", "a"],
  ["return p as Promise<void>;", "a"],
  ["const next = p.then(String); return next;", "a"],
  ["await Promise.race([p, new Promise(() => {})]);", "a!async"],
  ["pass(0, 0); await p;", "a!async"],
  ["try { await p; } finally { pass(0, 0); }", "a!async"],
  ["try { return p; } catch {}", "a"],
  ["try { await p; } catch {}", CAUGHT],
  ["return p.then(String, String);", CAUGHT],
  ["try { return await pass(0, p); } catch {}", CAUGHT],
  ["p.catch(String);", "a!async"],
  ["if (x) await p;", "a!async"],
  ["if (x) return; await p;", "a!async"],
  ["return () => p;", "a!async"],
  ["return pass(p, 0);", "a!async"],
  ["return helper(p, x);", "a!async"],
])("a promise that is given to an awaited helper with `%s`", async (body, expected) => {
  const source = `${ASYNC_STEPS} function pass(_other: unknown, given: unknown) { return given; }
    async function helper(p: Promise<void>, x: boolean) { ${body} }
    export async function main(x: boolean) { await helper(a(), x); }`;
  expect(await sketchOf(source, { hide: ["helper"] })).toBe(expected);
});

test.each([
  ["wait(a());", "a!async"],
  ["await wait(wait(a()));", "a"],
  ["await wait(a(), b());", "a!async b!async"],
  ["await wait(a().then(b));", "a b"],
  ["await wait(Promise.all([a(), b()]));", "parallel[: a | : b]"],
  ["await wait((async () => { await a(); })());", "a"],
  ["await wait(a()).catch(b);", "try[try: a | catch: b]"],
])("a helper waits for all that makes up its argument, if it is waited for: %s", async (body, expected) => {
  const source = `${ASYNC_STEPS} async function wait(p: Promise<unknown>) { await p; } export async function main() { ${body} }`;
  expect(await sketchOf(source, { hide: ["wait"] })).toBe(expected);
});

const MAP = "ids.map(async () => { await a(); })";
const LEFT_RUNNING = "callback[map over ids, not awaited: a!async]";
const TOGETHER = "loop[map over ids, in parallel: a]";

test.each([
  [`void Promise.all(${MAP});`, LEFT_RUNNING],
  [`Promise.all(ids.map(a)).catch(() => {});`, LEFT_RUNNING],
  [`waitUntil(Promise.allSettled(ids.map(() => a())).then(() => {}));`, `${LEFT_RUNNING} waitUntil`],
  [`const all = ${MAP}; void Promise.all(all);`, LEFT_RUNNING],
  [`const all = ${MAP}; await Promise.all(all);`, TOGETHER],
  [`const all = ${MAP}; if (ids[0]) await Promise.all(all);`, "loop[map over ids, in parallel: a!async]"],
  [`const all = ${MAP}; waitUntil(0); await Promise.all(all);`, "loop[map over ids, in parallel: a!async] waitUntil"],
  [`const all = ${MAP}; { const all = [0]; await Promise.all(all); }`, "loop[map over ids: a!async]"],
  [`const all = []; all.push(Promise.all(${MAP}));`, "loop[map over ids, in parallel: a!async]"],
  [`await Promise.all([...${MAP}]);`, TOGETHER],
  [`await wait(Promise.all(${MAP}));`, `${TOGETHER} wait`],
])("a list of promises in `%s`", async (body, expected) => {
  const source = `${ASYNC_STEPS} function waitUntil(_p: unknown) {} async function wait(p: unknown) { await p; }
    export async function main(ids: string[]) { ${body} }`;
  expect(await sketchOf(source)).toBe(expected);
});

test.each([
  "check([...parts.map((part) => () => part.ok())]);",
  "check(parts.map((part) => () => part.ok()));",
  "const checks = [() => parts[0].ok()]; check({ checks });",
  "check(...(parts.length > 0 ? [() => parts[0].ok()] : []));",
])("the functions in a list that a package is given are callbacks: %s", async (body) => {
  const source = `import { check } from "health"; class Part { ok() {} } export function main(parts: Part[]) { ${body} }`;
  expect(await sketchOf(source)).toMatch(/check!external callback\[callback from check: .*Part\.ok\)?\]$/);
});
