// A footprint has the effects of the whole flow, whichever entries share its functions.
import { expect, test } from "vitest";
import { list, trace } from "../../src/index.js";
import { allCalls } from "../../src/flow/model.js";
import { randomProgram, seeded } from "../support/programs.js";
import { makeProject } from "../support/project.js";
import { entriesOf, footprintOf, SERVER } from "./support.js";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("\n");
const labelsOf = ({ effects }) => effects.map(({ label }) => label).toSorted();

test("an effect has its system, action, subject and a way to it, and an answer is none", async () => {
  const { effects } = await footprintOf(
    "await new Orders().place(); res.json({});",
    "class Orders { async place() { await save(); } }\nasync function save() { await db.order.create({}); }",
  );
  const site = { file: "main.ts", line: 6 };
  const effect = { system: "database", action: "write", change: "create", subject: "order" };
  expect(effects).toEqual([{ label: "create order", ...effect, site, path: ["Orders.place", "save"] }]);
});

test("the ids of many rows do not use up a helper's contexts", async () => {
  const footprint = await footprintOf(
    times(70, (at) => `await log((await db.row.findFirst()).id${at}, "audit");`),
    "async function log(id: string, table: string) { await db[table].create({ id }); }",
  );
  expect(labelsOf(footprint)).toEqual(["create audit", "findFirst row"]);
  expect(footprint.unknown).toEqual([]);
});

test("a setting still names a queue after it is passed as a string", async () => {
  const { effects } = await footprintOf(
    "await enqueue(process.env.MAIL_QUEUE); await enqueue(env.SMS_QUEUE);",
    `import PgBoss from "pg-boss"; import { cleanEnv } from "envalid";
    const env = cleanEnv(process.env, {}); const boss = new PgBoss("");
    async function enqueue(queue: string) { await boss.send(queue, {}); }`,
  );
  expect(effects.map(({ subject }) => subject)).toEqual(["MAIL_QUEUE", "SMS_QUEUE"]);
});

test("a document that is edited in memory, or a passkey that is verified, reaches no system", async () => {
  const { effects } = await footprintOf(
    "const pdf = await PDFDocument.load(req.body); await pdf.save(); await verifyRegistrationResponse(req.body);",
    'import { PDFDocument } from "pdf-lib"; import { verifyRegistrationResponse } from "@simplewebauthn/server";',
  );
  expect(effects).toEqual([]);
});

test("looking up a host's address writes nothing", async () => {
  const { effects } = await footprintOf("await lookup(req.host);", 'import { lookup } from "node:dns/promises";');
  expect(effects).toMatchObject([{ system: "DNS", action: "read" }]);
});

test("it stops at a hop, whose receiver has a footprint of its own", async () => {
  const entries = await entriesOf(`import { Queue, Worker } from "bullmq";
    const mail = new Queue("mail"); new Worker("mail", async () => { await db.receipt.create({}); });
    app.post("/it", async () => { await mail.add("receipt", {}); });`);
  expect(entries.map(({ footprint }) => labelsOf(footprint))).toEqual([["add receipt"], ["create receipt"]]);
});

test("every implementation counts, however many there are, and so does hidden code", async () => {
  const footprint = await footprintOf(
    "await (req.store as Store).save();\n/** @seq hide */\nawait db.hidden.create({});",
    `interface Store { save(): Promise<void> }
    ${times(7, (at) => `export class S${at} implements Store { async save() { await db.t${at}.create({}); } }`)}`,
  );
  expect(labelsOf(footprint)).toEqual(["create hidden", ...times(7, (at) => `create t${at}`).split("\n")]);
});

test("an awaited call that cannot be followed is unknown, and one that gives no promise is not", async () => {
  const { unknown } = await footprintOf("await plugin.onCreated(); plugin.describe();", "declare const plugin: any;");
  expect(unknown.map(({ label }) => label)).toEqual(["plugin.onCreated"]);
});

test("recursion that builds texts, objects and callbacks comes to an end", async () => {
  const footprint = await footprintOf(
    'await walk("", {}, async () => { await db.leaf.create({}); }, 0);',
    `async function walk(path: string, state: any, done: () => Promise<void>, n: number) {
      if (Math.random() < 0.5) return done();
      await down(path + "a", { state }, async () => { await done(); }, n + 1);
      await down(path + "b", { state }, async () => { await db.node.update({}); }, n + 2);
    }
    async function down(path: string, state: any, done: () => Promise<void>, n: number) { await walk(path, state, done, n); }`,
  );
  expect(labelsOf(footprint)).toEqual(["create leaf", "update node"]);
});

test("a list that a recursive function flattens gives its elements", async () => {
  const footprint = await footprintOf(
    "for (const step of stepsOf(req.body)) await step();",
    `function stepsOf(node: any): (() => Promise<void>)[] {
      return node.children.flatMap((child: any) => (child.isLeaf ? [async () => { await db.leaf.create({}); }] : stepsOf(child)));
    }`,
  );
  expect(labelsOf(footprint)).toEqual(["create leaf"]);
});

test("`to` finds a package that a shared helper is given second", async () => {
  const { root } = makeProject({
    "main.ts": `import a from "first"; import b from "second";
      async function use(client: any) { await client.run(); }
      export async function main() { await use(a); await use(b); }`,
  });
  const { flow, warnings } = await trace("main", { root, cache: false, view: { to: "second" } });
  expect([allCalls(flow.steps).map(({ label }) => label), warnings.join()]).toEqual([
    ["use", "run"],
    expect.not.stringContaining("matches nothing"),
  ]);
});

/** Routes that pass tables, flags, options, objects and callbacks through the same few helpers. */
function sharingProgram(seed) {
  const random = seeded(seed);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const table = () => `"t${Math.floor(random() * 40)}"`;
  const call = (level, { name = table(), options = "{}", run = "async () => {}" } = {}) => {
    const given = [
      pick([name, table()]),
      pick([options, `{ ...${options}, log: ${pick([true, false])} }`, `{ nested: { name: ${name} } }`]),
      pick([run, `async () => { await ${run.includes("=>") ? "0" : `${run}()`}; await knex(${name}).del(); }`]),
    ];
    return `await h${level}${pick([0, 1])}(${given});`;
  };
  const own = { name: "name", options: "options", run: "run" };
  const statement = (level) =>
    pick([
      () => "await knex(name).insert({});",
      () => `if (options.log) await knex(${table()}).update({});`,
      () => "if (options.nested) await knex(options.nested.name).select();",
      () => "await run();",
      () => "await new Repository(name).save();",
      () => "queue(name);",
      ...(level < 3 ? Array(4).fill(() => call(level + 1, own)) : []),
    ])();
  const helper = (level, at) =>
    `async function h${level}${at}(name: string, options: any, run: () => Promise<void>) { ${times(3, () => statement(level))} }`;
  return {
    shared: `import makeKnex from "knex"; const knex = makeKnex({});
      class Repository { constructor(private readonly table: string) {} async save() { await knex(this.table).update({}); } }
      function queue(name: string) { knex(name).truncate().then(() => {}); }
      ${times(4, (level) => times(2, (at) => helper(level, at)))}`,
    routes: Array.from({ length: 4 }, (_, at) => `app.post("/r${at}", async () => { ${call(0)} ${call(1)} });`),
  };
}

const keyOf = ({ system, action, change, subject }) => [system, action, change, subject].join();

/** The effects of a flow at `detail: all`, up to its hops. */
async function flowEffects(root, symbol) {
  const calls = allCalls((await trace(symbol, { root, view: { detail: "all" } })).flow.steps);
  const beyond = new Set(calls.flatMap(({ via, steps }) => (via === "hop" ? allCalls(steps) : [])));
  const effects = calls.flatMap((call) => (beyond.has(call) ? [] : (call.effect ?? [])));
  return new Set(effects.filter(({ system }) => system !== "client").map(keyOf));
}

async function footprintEffects(root, options) {
  const { entries } = await list({ root, footprint: true, ...options });
  return new Map(entries.map(({ symbol, footprint }) => [symbol, new Set(footprint.effects.map(keyOf))]));
}

const seeds = (usual) => Array.from({ length: Number(process.env.SEQDOC_FOOTPRINTS ?? usual) }, (_, seed) => seed);

test.each(seeds(2))(
  "routes that share helpers have the effects of their flows, before and after an edit (%i)",
  async (seed) => {
    const project = makeProject({});
    for (const { shared, routes } of [
      sharingProgram(seed),
      { ...sharingProgram(seed), shared: sharingProgram(seed + 1000).shared },
    ]) {
      project.write({ "main.ts": [SERVER, shared, ...routes].join("\n") });
      const found = await footprintEffects(project.root);
      expect(found.size).toBe(routes.length);
      for (const [symbol, effects] of found) expect(effects, symbol).toEqual(await flowEffects(project.root, symbol));
      // Alone, and with no cache, the last route has the same.
      const alone = makeProject({ "main.ts": [SERVER, shared, routes.at(-1)].join("\n") });
      const [[symbol, effects]] = await footprintEffects(alone.root, { cache: false });
      expect(effects).toEqual(found.get(symbol));
    }
  },
);

test("the flow has the tables that a query joins, as the footprint does", async () => {
  const { root } = makeProject({
    "main.ts": `${SERVER} import knex from "knex";
      app.post("/it", async () => { await knex({})("a").leftJoin("b", "x", "y").select(); });`,
  });
  expect((await footprintEffects(root)).get("POST /it")).toEqual(await flowEffects(root, "POST /it"));
});

test.each(seeds(6))("a random program's footprint has the effects of its flow (%i)", async (seed) => {
  let tables = 0;
  const source = randomProgram(seed).replace(/(?<=[{;] )[abc]\(\);/g, () => `void db.t${tables++}.create({});`);
  const { root } = makeProject({ "main.ts": `${SERVER}${source}\napp.post("/it", () => main());` });
  expect((await footprintEffects(root)).get("POST /it")).toEqual(await flowEffects(root, "POST /it"));
});

test("a tRPC context that cannot be traced is known by its type, also in standalone middleware", async () => {
  const [{ footprint }] = await entriesOf(`import { experimental_trpcMiddleware, initTRPC } from "@trpc/server";
    interface Context { db: typeof db }
    const t = initTRPC.context<Context>().create();
    const owns = experimental_trpcMiddleware().create(async ({ ctx, next }) => {
      if (!(await ctx.db.owner.count())) throw new Error("no");
      return next();
    });
    export const router = t.router({ add: t.procedure.use(owns).mutation(({ ctx }) => ctx.db.post.create({})) });`);
  expect(labelsOf(footprint)).toEqual(["count owner", "create post"]);
  expect(footprint.guards.map(({ label }) => label)).toEqual(["owns"]);
});

test("calls that stand at the same offset of two files are two calls", async () => {
  const route = (name) => `import { app, db } from "./main"; app.post("/${name}", () => db.${name}.create({}));`;
  const entries = await entriesOf({ "main.ts": SERVER, "a.ts": route("cat"), "b.ts": route("dog") });
  expect(entries.map(({ label, footprint }) => `${label}: ${labelsOf(footprint)}`).toSorted()).toEqual([
    "POST /cat: create cat",
    "POST /dog: create dog",
  ]);
});

test("a nested write is not lost among the other writes of its field's name", async () => {
  const others = times(1200, (at) => `export function set${at}(user: any) { user.a.b.c.settings = {}; }`);
  const footprint = await footprintOf("await db.user.create({ data: { settings: { create: {} } } });", others);
  expect(labelsOf(footprint)).toEqual(["create settings", "create user"]);
});

test("a handler that several methods share has only the effects of each", async () => {
  const entries = await entriesOf(`import fastify from "fastify"; import { Hono } from "hono";
    fastify().route({ url: "/tag", method: ["GET", "DELETE"], async handler(req) {
      if (req.method === "DELETE") return db.tag.delete({});
      return db.tag.findMany();
    } });
    new Hono().on(["GET", "PUT"], "/pin", (c) => (c.req.method === "GET" ? db.pin.findMany() : db.pin.update({})));`);
  expect(entries.map(({ label, footprint }) => `${label}: ${labelsOf(footprint)}`).toSorted()).toEqual([
    "DELETE /tag: delete tag",
    "GET /pin: findMany pin",
    "GET /tag: findMany tag",
    "PUT /pin: update pin",
  ]);
});

test("a package whose name is kept in a constant is still known", async () => {
  const footprint = await footprintOf(
    `const fs = await import(FS); await fs.rm("a");`,
    `const FS = "node:fs/promises";`,
  );
  expect(footprint).toMatchObject({ effects: [{ system: "files" }], unknown: [] });
});
