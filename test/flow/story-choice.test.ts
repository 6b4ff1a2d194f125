// One small program for each kind of call that a story has to find, or to pass over.
import { expect, test } from "vitest";
import { draw } from "../../src/diagram/draw.js";
import { sizeOf } from "../../src/diagram/drawing.js";
import { allCalls } from "../../src/flow/model.js";
import { arrowsOf, traceOf } from "../support/flows.js";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("\n");
const DB = 'import { PrismaClient } from "@prisma/client"; const db = new PrismaClient();';
/** Too many helpers to draw, so that the story is cut. */
const HELPERS = times(30, (at) => `function pure${at}(n: number) { return n + ${at}; }`);
const COMPUTE = `const total = ${times(30, (at) => `pure${at}(1) +`)} 0;`;

const flowOf = async (source, view = {}) => (await traceOf(source, { detail: "story", ...view })).flow;
const labelsOf = async (source, view) => allCalls((await flowOf(source, view)).steps).map(({ label }) => label);

test("a last step is looked into, however much lies in those before it", async () => {
  const labels = await labelsOf(`${DB} ${HELPERS}
    ${times(14, (at) => `async function early${at}() { ${COMPUTE} }`)}
    async function store() { await db.order.create({}); }
    async function finish() { await store(); }
    async function run() { ${times(14, (at) => `await early${at}();`)} await finish(); }
    async function start() { await run(); }
    export async function main() { await start(); }`);
  expect(labels).toContain("create order");
});

test("a wrapper has no arrow, but a function that only tells a callback of its progress is a step", async () => {
  const labels = await labelsOf(`${DB} ${HELPERS}
    async function timed(work: () => Promise<unknown>) { const start = Date.now(); await work(); return start; }
    async function download(tell: () => void) { tell(); await fetch("https://files.example/a"); }
    export async function main() {
      ${COMPUTE}
      await timed(async () => { await db.order.create({}); });
      await download(() => { db.progress.update({}); });
    }`);
  expect(labels).toEqual(expect.arrayContaining(["create order", "download", "GET /a"]));
  expect(labels).not.toContain("timed");
});

test("calls of one method on several objects say whose they are", async () => {
  const labels = await labelsOf(`class Resource { async ensure() {} async watch() {} }
    class Site {
      #namespace = new Resource(); #gateway = new Resource();
      async reconcile() { await this.#namespace.ensure(); await this.#gateway.ensure(); await this.#gateway.watch(); }
    }
    export async function main(site: Site) { await site.reconcile(); }`);
  expect(labels).toEqual(["reconcile", "namespace.ensure", "gateway.ensure", "watch"]);
});

test("a query on a client that cannot be traced is one arrow, which says that it is unknown", async () => {
  const flow = await flowOf(`const orders = {};
    export async function main(tx: any) {
      await tx.insert(orders).values({}).returning();
      await tx.delete(tx.key).run();
      return tx.select().from(orders).where(1).limit(1);
    }`);
  expect(allCalls(flow.steps).map(({ label, unknown }) => [label, unknown])).toEqual([
    ["insert orders", true],
    ["delete", true],
    ["select orders", true],
  ]);
});

test("a query on a client that may be a package's is drawn once", async () => {
  const labels = await labelsOf(`import { drizzle } from "drizzle-orm/node-postgres";
    import { pgTable } from "drizzle-orm/pg-core"; const orders = pgTable("orders", {});
    export async function main(other: any) {
      const db = Math.random() ? drizzle("") : other;
      await db.insert(orders).values({}).returning();
    }`);
  expect(labels).toEqual(["insert orders"]);
});

test("a command whose result is tested is a step", async () => {
  const labels = await labelsOf(`${DB} ${HELPERS}
    class Job {
      held = false;
      take() { if (this.held) return false; this.held = true; return true; }
      async run() { ${COMPUTE} const taken = this.take(); if (taken) await db.job.create({}); }
    }
    export async function main(job: Job) { await job.run(); }`);
  expect(labels).toEqual(["run", "take", "create job"]);
});

test("a method that may throw, and adds to its object's list, is no guard", async () => {
  const flow = await flowOf(`class Channel {
      closed = false; values: number[] = [];
      send(value: number) { if (this.closed) throw new Error(); this.values.push(value); }
    }
    export function main(channel: Channel) { channel.send(1); }`);
  expect(allCalls(flow.steps).map(({ label, guard }) => [label, guard])).toEqual([["send", undefined]]);
});

test("where nothing has an effect, each of the entry's own commands is shown", async () => {
  const labels = await labelsOf(`${HELPERS}
    class Pods { async sync(pod: number) { await this.plan(pod); } async plan(pod: number) { ${COMPUTE} } }
    function note() {}
    export async function main(pods: Pods, a: number) {
      ${COMPUTE} await pods.sync(1);
      ${times(4, (at) => `if (a > ${at}) { if (a < 9) note(); }`)}
    }`);
  expect(labels.filter((label) => label === "note")).toHaveLength(4);
});

test("a story stops before it is much over 2,000 pixels tall", async () => {
  const steps = times(14, (at) => `async function step${at}() { await inner${at}(); await db.a${at}.create({}); }`);
  const flow =
    await flowOf(`${DB} ${steps} ${times(14, (at) => `async function inner${at}() { await db.b${at}.create({}); }`)}
    export async function main(a: number) { ${times(14, (at) => `if (a > ${at}) await step${at}();`)} }`);
  const { messages, height } = sizeOf(draw(flow));
  expect(height).toBeLessThanOrEqual(2100);
  expect(messages).toBeGreaterThanOrEqual(14);
});

test.each([
  ['import memoize from "memoizee"; const get = memoize(load);', "await get();"],
  [
    'import { trace } from "@opentelemetry/api";',
    'const later = await trace.getTracer("a").startActiveSpan("b", async () => load); await later();',
  ],
])("a function is followed through a package that gives it back: %s", async (setup, body) => {
  const labels = await labelsOf(
    `${DB} async function load() { await db.order.findMany(); } ${setup} export async function main() { ${body} }`,
  );
  expect(labels).toEqual(["load", "findMany order"]);
});

test("a few lines around a function that only logs are noise", async () => {
  const labels = await labelsOf(`import { note } from "@clack/prompts";
    function white(text: string) { return text; }
    function warn(text: string) { note(text, "Note", { format: white }); }
    function warnOfTag(tag: string) { if (tag) warn(tag); else if (!tag.length) warn("none"); }
    async function publish() {}
    export async function main() { warnOfTag(process.argv[2]); await publish(); }`);
  expect(labels).toEqual(["publish"]);
});

test("a note says that `errors: false` picks a scenario", async () => {
  const flow = await flowOf("function a() {} export function main(x: boolean) { if (x) a(); }", {
    errors: false,
    given: { x: true },
  });
  expect(flow.steps[0]).toMatchObject({ kind: "note", text: "given x, no errors" });
});

test("log lines do not change how far a story looks", async () => {
  const chain = (lines) =>
    times(9, (at) => `async function f${at}() { ${lines} await db.t${at}.create({}); await f${at + 1}(); }`);
  const source = (lines) => `${DB} ${chain(lines)} async function f9() {} export async function main() { await f0(); }`;
  const logged = await labelsOf(source(times(30, () => "console.log(1);")));
  expect(logged).toEqual(await labelsOf(source("")));
});

test("classes are never merged: what has no room for its lifeline is folded or left out", async () => {
  const flow = await flowOf(`${HELPERS}
    ${times(10, (at) => `class Store${at} { async put(n: number) {} } const store${at} = new Store${at}();`)}
    ${times(10, (at) => `class Service${at} { async run(n: number) { await this.check(); await store${at}.put(n); } async check() { await fetch("https://a.example/c"); } } const s${at} = new Service${at}();`)}
    export async function main() { await fetch("https://a.example/b"); ${COMPUTE} ${times(10, (at) => `await s${at}.run(1);`)} }`);
  const labels = new Map(flow.participants.map(({ id, label }) => [id, label]));
  expect(labels.size).toBeLessThanOrEqual(10);
  expect([...labels.values()].filter((label) => !/^(main\.ts|(Service|Store)\d|a\.example)$/.test(label))).toEqual([]);
  expect(allCalls(flow.steps).filter(({ label }) => label === "run")).toHaveLength(8);
});

test("two parties never have one name", async () => {
  const { participants } = await flowOf({
    "events/index.ts": 'import { send } from "events-hub"; export async function publish() { await send(); }',
    "events-hub/index.ts": 'import { publish } from "../events"; export async function relay() { await publish(); }',
    "main.ts": 'import { relay } from "./events-hub"; export async function main() { await relay(); }',
  });
  expect(participants.map(({ label }) => label)).toEqual(["main.ts", "events-hub/", "events", "events-hub"]);
});

test("a model's own `this.save()` goes to the database", async () => {
  const flow = await flowOf(`import { Model } from "sequelize";
    class User extends Model { async touch() { await this.save(); } }
    export async function main(user: User) { await user.touch(); }`);
  expect(arrowsOf(flow).at(-1)).toBe("User → database: save User");
});
