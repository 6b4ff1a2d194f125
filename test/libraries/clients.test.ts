// Databases and outgoing calls. In `fixtures/clients`, the comment above a function says what its flow must hold.
import { describe, expect, it } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { parseStatement } from "../../src/libraries/databases/sql.js";
import { shownText } from "../../src/base/secrets.js";
import { parseUrl } from "../../src/libraries/outgoing/urls.js";
import { list, trace } from "../../src/index.js";
import { makeProject } from "../support/project.js";
import { flowOf, outline, traceExamples } from "./examples.js";

it.each([false, true])("draws each client's effects (packages installed: %s)", async (isInstalled) => {
  const { expected, drawn, calls, stepsOf } = await traceExamples("clients", { isInstalled });
  expect(Object.keys(expected).length).toBeGreaterThan(40);
  expect(drawn).toEqual(expected);
  expect(JSON.stringify(calls)).not.toMatch(/secret|s3cret/);
  // A query that is sent when it is waited for does not run beside its caller.
  expect(outline(calls.filter((call) => call.effect?.system === "database" && call.async))).toBe("");
  // Nor does a command that waits in a pipeline.
  expect(allCalls(stepsOf("pipeline")).filter((call) => call.async)).toEqual([]);
  expect(allCalls(stepsOf("pipeline")).at(-1).to).toBe("package:redis");
  expect(allCalls(stepsOf("ofPackage")).at(-1).to).toBe("package:@acme/router");
});

it("a builder that the entry returns is a query, since its caller may wait for it", async () => {
  const files = { "main.ts": `import knex from "knex"; export const main = () => knex({})("users").where({});` };
  expect(outline((await flowOf(files, "main")).steps)).toBe("read select users");
});

it("a call that gives no promise is not asynchronous where a `try` returns it", async () => {
  const code = `
    import type { Response } from "express";
    import knex from "knex";
    export async function main(res: Response, isQuery: boolean) {
      try {
        if (isQuery) return knex({})("users").first();
        return res.status(201).json({});
      } finally {
        await fetch("https://log.example");
      }
    }`;
  const effects = allCalls((await flowOf({ "main.ts": code }, "main")).steps).filter((call) => call.effect);
  expect(effects.map((call) => [call.label, call.async])).toEqual([
    ["first users", true],
    ["json", undefined],
    ["GET", undefined],
  ]);
});

it("a query that `waitUntil` is given runs beside its caller", async () => {
  const code = `import knex from "knex"; export function main(ctx: any) { ctx.waitUntil(knex({})("users").del()); }`;
  const effects = allCalls((await flowOf({ "main.ts": code }, "main")).steps).filter((call) => call.effect);
  expect(effects.map((call) => call.async)).toEqual([true]);
});

it("Kysely's `$if` runs its callback only if the condition holds", async () => {
  const code = `
    import { Kysely } from "kysely";
    function filter() {} function always() {} function never() {}
    export async function main(db: Kysely<any>, name?: string) {
      await db.selectFrom("pet").$if(!!name, filter).$if(true, always).$if(false, never).execute();
    }`;
  const { steps } = await flowOf({ "main.ts": code }, "main");
  expect(outline(steps)).toBe("filter, always, read selectFrom pet");
  const choices = steps.filter(({ kind }) => kind === "choice");
  expect(choices.map(({ branches: [first] }) => [first.label, outline(first.steps)])).toEqual([["!!name", "filter"]]);
});

it.each([
  ['{ groupBy } from "lodash"', "groupBy(items, work)", "loop"],
  ['groupBy from "lodash/groupBy"', "groupBy(items, work)", "loop"],
  ['_ from "lodash"', "_.chain(items).sortBy(work)", "loop"],
  ['debounce from "lodash/debounce"', "debounce(work, 10)", "callback"],
  ['* as R from "ramda"', "R.map(work)", "callback"],
  ['* as TE from "fp-ts/TaskEither"', "TE.tryCatch(work, String)", "callback"],
  ['{ ok } from "neverthrow"', "ok(items).andThen(work)", "callback"],
  ['{ retry } from "radash"', "retry({}, work)", "callback"],
  ['assert from "node:assert"', "assert.throws(work)", "callback"],
  ['{ produce } from "immer"', "produce(items, work)", "call"],
])("a utility's callback is a loop only over items: %s, %s", async (imported, call, kind) => {
  const code = `import ${imported}; function work() {} export function main(items: string[]) { ${call}; }`;
  const { steps } = await flowOf({ "main.ts": code }, "main");
  expect(steps.find((step) => outline([step]) === "work").kind).toBe(kind);
});

it("next-safe-action runs its chain's middleware around the action, after that of Next.js", async () => {
  const files = {
    "middleware.ts": "export function middleware() {}",
    "app/layout.ts": "export default function Layout() {}",
    "app/actions.ts": `"use server";
      import { createMiddleware, createSafeActionClient } from "next-safe-action";
      function session() {} function record() {} function owns() {} function remove() {}
      const timing = createMiddleware().define(async ({ next }) => { const result = await next(); record(); return result; });
      const signedIn = createSafeActionClient().use(timing).use(({ next }) => { session(); return next(); });
      const owner = signedIn.inputSchema({}).useValidated(({ next }) => { owns(); return next(); });
      export const removeLoan = owner.action(async () => remove());`,
  };
  expect(outline((await flowOf(files, "removeLoan")).steps)).toBe(
    "middleware, timing, signedIn(session), owner(owns), remove, timing, after next(record)",
  );
});

it.each([
  ["types.d.ts", "type Bindings = { DB: D1Database; JOBS: Queue };"],
  ["app.ts", `import { Hono } from "hono"; new Hono<{ Bindings: { DB: D1Database; JOBS: Queue } }>();`],
])("a Worker's bindings are known by a type literal in %s, and its globals are the language's", async (file, types) => {
  const { root } = makeProject({
    "tsconfig.json": JSON.stringify({ compilerOptions: { lib: ["esnext"], types: ["@cloudflare/workers-types"] } }),
    [file]: types,
    "main.ts": `import type { Context } from "hono";
      export async function main(c: Context, stream: any) {
        await new Response(stream).text();
        await c.env.DB.prepare("DELETE FROM " + "users WHERE id = ?").bind(1).run();
        await c.env.JOBS.send({});
      }`,
  });
  const { flow } = await trace("main", { root, cache: false, view: { detail: "all" } });
  expect(outline(flow.steps)).toBe("write delete users, send send JOBS");
});

it("a story names the hooks of a write that lies too far in to look into them", async () => {
  const layers = [1, 2].map((level) => [
    `layer${level}.ts`,
    `import { step${level + 1} } from "./layer${level + 1}";
      export async function step${level}() { await fetch("/a"); await fetch("/b"); await step${level + 1}(); }`,
  ]);
  const { root } = makeProject({
    ...Object.fromEntries(layers),
    "layer3.ts": `import { AfterInsert, DataSource, Entity } from "typeorm";
      @Entity() class Loan { @AfterInsert() async notify() { await fetch("https://mail.example", { method: "POST" }); } }
      export async function step3() { await new DataSource({}).getRepository(Loan).save(new Loan()); }`,
  });
  expect((await trace("step1", { root, cache: false })).output).toContain("notify");
});

it("escaping SQL is no step of a story", async () => {
  const { root } = makeProject({
    "main.ts": `import SqlString from "sqlstring"; import { Pool } from "pg";
      export async function main(id: string) { await new Pool().query("select * from goals where id = " + SqlString.escape(id)); }`,
  });
  const { flow } = await trace("main", { root, cache: false });
  expect(allCalls(flow.steps).map(({ label }) => label)).toEqual(["select goals"]);
});

it("a job whose schedule is not constant is named for its id, its name or what it runs", async () => {
  const { root } = makeProject({
    "jobs.ts": `import schedule from "node-schedule"; import cron from "node-cron";
      const logger = { info() {} }; const scanner = { run() {} }; function sweep() {} function remind() {}
      export function start(at: string, jobs: object[]) {
        jobs.push({ id: "full-scan", name: "Full scan", job: schedule.scheduleJob(at, () => scanner.run()) });
        cron.schedule(at, () => sweep(), { name: "nightly" });
        schedule.scheduleJob(at, () => { logger.info(); scanner.run(); });
        schedule.scheduleJob(at, remind);
        schedule.scheduleJob(at, () => { sweep(); remind(); });
      }`,
  });
  const jobs = (await list({ root, cache: false })).entries.filter(({ kind }) => kind === "job");
  expect(jobs.map(({ symbol }) => symbol).sort()).toEqual(
    ["full-scan", "nightly", "remind", "scanner.run", "scheduleJob"].map((name) => `job ${name}`),
  );
  expect((await trace("job full-scan", { root, cache: false })).flow.actor).toBe("scheduler");
});

describe("an address", () => {
  it.each([
    ["https://user:secret@api.example/v1/items?key=secret#secret", "api.example", "/v1/items"],
    ["https://user:se/cr#et@api.example/items", "api.example", "/items"],
    ["https://:user::password@api.example:8443/items", "api.example", "/items"],
    ["user:secret@api.example/items", undefined, "/items"],
    ["https://api.example/items;jsessionid=secret", "api.example", "/items"],
    ["https://api.example:8443/@team/page", "api.example", "/@team/page"],
    ["https://chat.example/services/T0AB12CD3/B0EF45GH6/xoxbQrStUvWxYzAbCdEfGhIj", "chat.example", "/services/…/…/…"],
    ["https://bots.example/bot123456:ABC-DEF1234ghIkl/sendMessage", "bots.example", "/…/sendMessage"],
    ["https://api.example/hooks/3f2b8c1e-77aa-4c0d-9b1e-5d6f7a8b9c0d", "api.example", "/hooks/…"],
    ["https://api.example/key=secret/deadbeefcafe", "api.example", "/…/…"],
    ["https://k3y9d8f7a6s5d4f3g2h1.hooks.example/in", "….hooks.example", "/in"],
    ["https://api.example/2024-01/oauth2/two-factor-setup-v2", "api.example", "/2024-01/oauth2/two-factor-setup-v2"],
    ["http://localhost::port/loans/:id", undefined, "/loans/:id"],
    [":base/loans", undefined, "/loans"],
  ])("%s", (url, host, shown) => {
    const address = parseUrl(url);
    expect([address.host, shownText(address.path)]).toEqual([host, shown]);
  });
});

describe("a statement of SQL", () => {
  it.each([
    ['-- update users set\nSELECT \'delete from x\' FROM "public"."users" FOR UPDATE', "select public.users"],
    ["select extract(year from born), (select 1 from pets) from people", "select people"],
    ["with due as (select * from loans) select * from due", "select loans"],
    ["with old as (delete from loans returning *) select * from old", "delete loans!"],
    ["INSERT OR REPLACE INTO `loans`(id) VALUES (1)", "insert loans!"],
    ["insert into loans values (1) on conflict (id) do update set id = 2", "insert loans!"],
    ["update loans as l set due = 1", "update loans!"],
    ["select * from :table", "select"],
    ["create table loans (id int)", "create loans!"],
  ])("%s", (sql, meaning) => {
    const { verb, table, action } = parseStatement(sql);
    expect([verb, table].filter(Boolean).join(" ") + (action === "write" ? "!" : "")).toBe(meaning);
  });
});

it("asking a language model sends, and storing a file there writes", async () => {
  const code = `import OpenAI from "openai"; const client = new OpenAI();
    export async function main() { await client.chat.completions.create({}); await client.files.create({}); }`;
  expect(outline((await flowOf({ "main.ts": code }, "main")).steps)).toBe(
    "send completions.create, write files.create",
  );
});

it("a guard that asks Passport's reaches no system by that", async () => {
  const code = `import { AuthGuard } from "@nestjs/passport";
    export class JwtGuard extends AuthGuard("jwt") { async canActivate(context) { return await super.canActivate(context); } }`;
  expect(outline((await flowOf({ "main.ts": code }, "JwtGuard.canActivate")).steps)).toBe("");
});
