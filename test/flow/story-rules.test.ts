// The rules that every story keeps: its main write is drawn, and what runs around a route takes three arrows.
import { expect, test } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { build, check, trace } from "../../src/index.js";
import { makeProject } from "../support/project.js";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("\n");
const READS = times(30, (at) => `await db.row${at}.findMany();`);
const guard = (name) =>
  `function ${name}(request, _response, next) { if (!request.${name}) throw new Error(); next(); }`;
const FILES = {
  "seqdoc.yaml": "repository: https://github.com/acme/shop\nsite: false\n",
  "main.ts": `import express from "express"; import { PrismaClient } from "@prisma/client";
    const db = new PrismaClient(); const app = express();
    ${["https", "origin", "csrf", "quota", "auth", "valid"].map(guard).join("\n")}
    function locale(_request, _response, next) { next(); }
    app.use(https, origin, locale, csrf, quota);
    app.post("/pages", auth, valid, async () => { await db.page.create({}); });
    express().post("/plain", locale, auth, async () => { await db.page.create({}); });

    ${times(14, (at) => `async function layer${at}() { await db.a.findMany(); await db.b.findMany(); await layer${at + 1}(); }`)}
    async function layer14() { await db.vault.create({}); }
    export async function far() { await layer0(); ${READS} }
    express().post("/far", far);

    async function checkQuota() { if (await db.quota.update({})) throw new Error(); }
    export async function createPage() { await checkQuota(); await db.tag.create({}); await db.page.create({}); ${READS} }
    export async function audited() { await db.auditLog.create({}); await db.order.update({}); ${READS} }
    export async function rescued() { try { ${READS} } catch { await db.failure.create({}); } await db.order.update({}); }
    export async function deleteUser() { await db.user.update({}); await db.user.delete({}); ${READS} }

    async function step() { ${READS} }
    export async function short() { await db.order.create({}); await step(); await step2(); }
    async function step2() { ${READS} }

    interface Sink { put(): Promise<void> }
    class Disk implements Sink { async put() { await db.disk.create({}); } }
    class Cloud implements Sink { async put() { await db.cloud.create({}); } }
    class Void implements Sink { async put() {} }
    export async function store(sink: Sink) { await sink.put(); await step(); await step2(); }`,
};
const storyOf = (symbol, view) => trace(symbol, { root: makeProject(FILES).root, cache: false, view });
const labelsOf = async (symbol, view) => allCalls((await storyOf(symbol, view)).flow.steps).map(({ label }) => label);

test.each([
  ["createPage", "create page"],
  ["audited", "update order"],
  ["rescued", "update order"],
  ["deleteUser", "delete user"],
  ["far", "create vault"],
])("with room for one arrow, %s draws %s", async (symbol, write) => {
  const labels = await labelsOf(symbol, { budget: 1 });
  expect(labels.filter((label) => /^(create|update|delete) /.test(label))).toEqual([write]);
});

test("a middleware that cannot stop the request and writes nothing is left out, though there is room", async () => {
  expect(await labelsOf("POST /plain")).toEqual(["auth", "create page"]);
});

test("a story does not fill its budget with the inside of its lesser steps, unless the budget is the author's", async () => {
  expect((await labelsOf("short")).length).toBeLessThanOrEqual(10);
  expect(await labelsOf("short", { budget: 25 })).toHaveLength(25);
});

test("a choice of targets says that it leaves some out", async () => {
  const { output } = await storyOf("store");
  expect(output).toMatch(/alt Cloud[^]*else Disk[^]*else otherwise\n.*others are not drawn/);
});

test("guards share an arrow, the steps name each, and the page holds a far write", async () => {
  const project = makeProject({ ...FILES, "README.md": "<!-- seqdoc POST /pages -->\n\n<!-- seqdoc far -->\n" });
  const options = { root: project.root, cache: false };
  await build(options);
  const page = project.read("README.md");
  expect(await labelsOf("POST /pages")).toEqual(["quota and 3 more guards", "auth", "valid", "create page"]);
  expect(page).toMatch(/quota and 3 more guards.*guards csrf, https, origin, quota/);
  expect(page).toContain("create vault #write");
  expect((await check(options)).findings).toEqual([]);
  project.edit("main.ts", /layer13/g, "renamed");
  await build(options);
  expect(project.read("README.md")).toContain("create vault #write");
  project.edit("main.ts", "if (!request.origin) throw new Error();", "");
  expect((await check(options)).findings.map(({ message }) => message).join()).toContain("stopped by `origin`");
});

const MORE = `import express from "express"; import { PrismaClient } from "@prisma/client"; import { EventEmitter } from "node:events";
  import { server } from "some-tools"; import { drizzle } from "drizzle-orm/node-postgres"; const store = drizzle("");
  const db = new PrismaClient(); const bus = new EventEmitter();
  function subscribe(name: string, handler) { bus.on(name, async (event) => { try { await handler(event.data); } catch (error) { console.error(error); } }); }
  async function sendReceipt() { await db.mail.create({}); } async function restock() { await db.stock.update({}); }
  subscribe("paid", sendReceipt); subscribe("paid", (data) => restock());
  export function pay() { bus.emit("paid", {}); }

  const caught = (handler) => (request, response, next) => { Promise.resolve(handler(request, response)).catch(next); };
  express().post("/orders", caught(async (request) => { if (await db.order.findFirst({})) throw new Error(); await db.order.create({}); }));

  async function signIn(token) { const session = await db.session.findFirst({}); return session && db.user.findFirst({}); }
  function addTool(name: string, run) { server.tool(name, run); }
  function addTools() { ${times(4, (at) => `addTool("t${at}", async () => { await db.tool${at}.create({}); });`)} }
  ${times(20, (at) => `function pure${at}() { return ${at}; }`)}
  export async function serve(token) {
    const user = await signIn(token);
    if (!user) throw new Error();
    addTools();
    await db.report.findMany({ take: ${times(20, (at) => `pure${at}() +`)} 0 });
  }

  async function traced(run) { await run(); }
  ${times(9, (at) => `async function onCase${"ABCDEFGHI"[at]}x() { await db.a${at}.findMany(); await db.b${at}.create({}); }`)}
  export async function dispatch(kind: number) { switch (kind) { ${times(9, (at) => `case ${at}: return traced(() => onCase${"ABCDEFGHI"[at]}x());`)} } }

  export async function chain() {
    await store
      .insert(rows)
      .values({})
      .returning();
  }`;
const moreOf = (symbol) => trace(symbol, { root: makeProject({ "main.ts": MORE }).root, cache: false });
const labelsIn = async (symbol) => allCalls((await moreOf(symbol)).flow.steps).map(({ label }) => label);

test("a listener is named for the handler that it wraps", async () => {
  expect(await labelsIn("pay")).toEqual(["emit paid", "sendReceipt", "restock"]);
});

test("a wrapper that hands a handler's errors to the framework does not seem to swallow them", async () => {
  const { output } = await moreOf("POST /orders");
  expect(output).toContain("throws Error");
  expect(output).not.toContain("catch");
});

test("a sign-in helper stays folded, and so do the callbacks that a step registers", async () => {
  expect((await labelsIn("serve")).filter((label) => label !== "addTools")).toEqual(["signIn", "findMany report"]);
});

test("a dispatcher names its handlers, not the wrapper that they share", async () => {
  expect(await labelsIn("dispatch")).toEqual(expect.arrayContaining(["onCaseAx", "onCaseIx"]));
});

test("a query's link opens the start of its chain", async () => {
  const [{ site }] = allCalls((await moreOf("chain")).flow.steps);
  expect(MORE.split("\n")[site.line - 1]).toContain(".insert(");
});

test("a refusal is a note with its status, and a page that draws it as an arrow keeps that", async () => {
  const project = makeProject({
    "seqdoc.yaml": FILES["seqdoc.yaml"],
    "README.md": "<!-- seqdoc GET /user -->\n",
    "main.ts": `import express from "express"; import { PrismaClient } from "@prisma/client"; const db = new PrismaClient();
      express().get("/user", async (request, response) => {
        try {
          const user = await db.user.findFirst({ take: 500 });
          if (!user) return response.status(404).json({});
          if (user.isBanned) { response.status(HttpStatus.FORBIDDEN).end(); return; }
          response.json(user);
        } catch { response.status(500).json({}); }
      });`,
  });
  const options = { root: project.root, cache: false };
  await build(options);
  expect(project.read("README.md")).toMatch(/returns 404 if !user[^]*returns 403 if user.isBanned[^]*json 500/);
  expect(project.read("README.md")).not.toContain("break");
  expect((await check(options)).findings).toEqual([]);
  project.edit("README.md", "  %% story notes refusals\n", "");
  await build(options);
  expect(project.read("README.md")).toMatch(/break !user\n.*json #send/);
});

test("a story passes over getters, loops that compute and piles of `try`, and says how an error is answered", async () => {
  const source = `import express from "express"; import fs from "node:fs"; import { PrismaClient } from "@prisma/client";
    const db = new PrismaClient();
    const settings = { key: "", get main() { if (!this.key) fs.writeFileSync("key", ""); return this.key; } };
    function abs(n: number) { return n; }
    ${times(4, (at) => `async function step${at}() { try { await db.a${at}.update({}); await db.b${at}.update({}); } catch {} }`)}
    async function remove(id) { const row = await db.row.findFirst({}); if (!row) throw new Error(); if (row.next) await remove(row.next); await db.row.delete({}); }
    async function twice() { try { try { await db.a.update({}); await db.b.update({}); } catch {} } catch {} }
    express().post("/rows", async (request, response) => {
      try {
        if (settings.main) request.body.rows.sort((a, b) => abs(a) - abs(b));
        await db.row.create({}); ${times(4, (at) => `await step${at}();`)}
      } catch { response.status(500).json({}); }
    });`;
  const { root } = makeProject({ "main.ts": source });
  const drawn = async (symbol) => (await trace(symbol, { root, cache: false })).output.replace(/%%.*/g, "");
  const rows = await drawn("POST /rows");
  expect(rows).toContain("json 500");
  expect(rows).not.toMatch(/abs|writeFileSync/);
  expect(rows.match(/critical/g)).toHaveLength(2);
  expect((await drawn("twice")).match(/critical/g)).toHaveLength(1);
  expect(await drawn("remove")).toMatch(/remove \(recursive\)\n/);
});
