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
  project.edit("main.ts", "if (!request.origin) throw new Error();", "");
  expect((await check(options)).findings.map(({ message }) => message).join()).toContain("stopped by `origin`");
});
