// Stories of routes, as applications write them.
import { expect, test } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { arrowsOf, traceOf } from "../support/flows.js";

const arrowsIn = async (files, symbol = "main") => arrowsOf((await traceOf(files, { detail: "story" }, symbol)).flow);
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("\n");
const DB = 'import { PrismaClient } from "@prisma/client"; const db = new PrismaClient();';
/** More writes than a story has room for. */
const WRITES = times(30, (at) => `await db.table${at}.create({});`);

test("a wrapper that all handlers share names neither the route's lifeline nor its middleware", async () => {
  const files = {
    "wrap.ts": "export default (run) => (request, response, next) => { run(request, response, next).catch(next); };",
    "sessions.ts": `${DB} import express from "express"; import wrap from "./wrap";
      export default express.Router().use(wrap(async (request, response, next) => { await db.session.update({}); next(); }));`,
    "orders.ts": `${DB} import express from "express"; import wrap from "./wrap"; import sessions from "./sessions";
      const app = express(); app.use(sessions); app.post("/orders", wrap(async (request, response) => { await db.order.create({}); }));`,
  };
  const arrows = await arrowsIn(files, "POST /orders");
  expect(arrows).toContain("orders.ts → guards: sessions");
  expect(arrows).toContain("orders.ts → database: create order");
  expect(arrows.filter((arrow) => /wrap|next/.test(arrow))).toEqual([]);
});

test("pipes do not take the place of a route's guard", async () => {
  const source = `${DB} import { Body, Controller, Post, UseGuards } from "@nestjs/common";
    class Admins { canActivate() { return Math.random() > 0; } }
    ${times(6, (at) => `class Pipe${at} { transform(value) { if (!value) throw new Error(); return value; } }`)}
    @Controller() export class Orders {
      @Post() @UseGuards(Admins) async place(@Body(${times(6, (at) => `Pipe${at},`)}) body) { ${WRITES} }
    }`;
  expect(await arrowsIn(source, "Orders.place")).toContain("Orders → guards: Admins");
});

test("a method that unwraps a result is no guard", async () => {
  const source = `${DB} class Result { value = 1; getValue() { if (!this.value) throw new Error(); return this.value; } }
    export async function main(result: Result) { const value = result.getValue(); ${WRITES} }`;
  expect((await arrowsIn(source)).join()).not.toContain("getValue");
});

test("functions that a factory only hands over give way to those that are called", async () => {
  const source = `${DB} import { bind } from "binder";
    ${times(12, (at) => `async function unused${at}() { await db.other${at}.create({}); }`)}
    function repository() { return bind({ ${times(12, (at) => `unused${at},`)} }); }
    export async function main() { const store = repository(); ${times(20, (at) => `await db.table${at}.findFirst({});`)} }`;
  const arrows = await arrowsIn(source);
  expect(arrows.filter((arrow) => arrow.includes("findFirst"))).toHaveLength(20);
  expect(arrows.join()).not.toContain("unused");
});

test("what a container gives to a constructor is of the package that its type names", async () => {
  const source = `import { Container } from "some-container"; import type { Pool } from "pg";
    class Store { constructor(private pool: Pool) {} async save() { await this.pool.query("insert into orders values (1)"); } }
    const store = new Store(new Container().get("pool")); export async function main() { await store.save(); }`;
  expect((await arrowsIn(source)).at(-1)).toMatch(/^Store → database: /);
});

test("an error made for `next` is noise, and a method that the application gave its responses is not", async () => {
  const source = `${DB} import express from "express"; class ApiError extends Error { constructor(public code: number) { super(); } }
    express().get("/user", async (request, response, next) => {
      const user = await db.user.findFirst({});
      if (!user) { const error = new ApiError(404); return next(error); }
      response.vary("Accept");
      response.success(user);
    });`;
  expect(await arrowsIn(source, "GET /user")).toEqual([
    "main.ts → database: findFirst user",
    "main.ts → express: success",
  ]);
});

test("a password's hash is a step of a story, and no effect", async () => {
  const source = `${DB} import bcrypt from "bcryptjs";
    export async function main(text: string) { const hash = await bcrypt.hash(text, await bcrypt.genSalt()); ${times(24, (at) => `await db.table${at % 3}.create({ hash });`)} }`;
  const calls = allCalls((await traceOf(source, { detail: "story" }, "main")).flow.steps);
  expect(calls.filter(({ effect }) => !effect).map(({ label }) => label)).toEqual(["hash"]);
});

test("a route that a function begins is found by its handler", async () => {
  const source = `import express from "express"; const router = express.Router(); function auth(request, _s, next) { if (!request.user) throw new Error(); next(); }
    router.use(auth); function orders() { return router.route("/orders"); } export function main() {} orders().get(main);`;
  expect((await arrowsIn(source)).join()).toContain("auth");
});

test("a middleware that may be one of several functions is one arrow, and has one second half", async () => {
  const source = (body) => `${DB} import Koa from "koa"; import Router from "@koa/router";
    function audit() {
      if (process.env.FULL) return async (context, next) => { if (!context.user) throw new Error(); await next(); await db.visit.create({}); };
      return async (context, next) => { if (!context.key) throw new Error(); await next(); await db.count.update({}); };
    }
    const router = new Router(); new Koa().use(audit()).use(router.routes());
    router.post("/orders", async () => { ${body} });`;
  const cut = await arrowsIn(source(WRITES), "POST /orders");
  expect(cut.filter((arrow) => arrow.endsWith("guards: audit"))).toHaveLength(1);
  const { flow } = await traceOf(source(""), { detail: "all" }, "POST /orders");
  expect(flow.steps.map(({ branches }) => branches.map(({ steps }) => steps[0].label))).toEqual([
    ["audit", "audit"],
    ["audit, after next", "audit, after next"],
  ]);
});

test("a write that an early return makes too is drawn on both paths", async () => {
  const source = `${DB} async function lock() { await db.lock.create({}); }
    async function limited(isFree: boolean, count, create) {
      if (isFree) return create();
      await lock(); await count(); return create();
    }
    export async function main(isFree: boolean) {
      await limited(isFree, () => db.member.count({}), () => db.member.create({}));
      ${times(30, (at) => `await db.table${at}.findFirst({});`)}
    }`;
  expect((await arrowsIn(source)).filter((arrow) => arrow.endsWith("create member"))).toHaveLength(2);
});

test("a handler's steps come before its wrapper's", async () => {
  const source = `${DB} const withAuth = (handler) => async () => { ${times(30, (at) => `await db.token${at}.findFirst({});`)} await handler(); };
    export const main = withAuth(async () => { ${times(10, (at) => `await db.order${at}.findFirst({});`)} });`;
  expect((await arrowsIn(source)).filter((arrow) => arrow.includes("order"))).toHaveLength(10);
});

test("a large handler that its wrapper may run early is told on the main path", async () => {
  const source = `${DB} ${times(30, (at) => `async function load${at}() { ${times(6, () => "await db.row.findFirst({});")} }`)}
    const withAuth = (handler) => async (isGuest: boolean) => {
      if (isGuest) return await handler();
      await db.token.update({});
      await handler();
    };
    async function place() { ${times(30, (at) => `await load${at}();`)} await db.order.create({}); }
    export const main = withAuth(place);`;
  const arrows = await arrowsIn(source);
  const after = arrows.slice(arrows.findIndex((arrow) => arrow.endsWith("update token")));
  expect(after.filter((arrow) => arrow.endsWith("create order"))).toHaveLength(1);
});

const SIGN_IN = `async function signIn(request, action) { if (!request.user) throw new HttpError(401); return { ...request.user }; }
  async function authenticate(request) { if (!request.user) return { response: new Response("", { status: 401 }) }; return { id: 1 }; }`;

test.each([
  ["if (!format) throw new Error(); next();", "", /^(?![^]*#guard)/],
  ["if (!format) throw new HttpError(503); next();", "", /#guard/],
  ["const { format } = request; if (!format) throw new Error(); next();", "", /#guard/],
  [
    "next();",
    'const user = await signIn(request, "order:edit"); request.keep(user.id, user);',
    /signIn order.+edit.* #guard/,
  ],
  [
    "next();",
    'const auth = await authenticate(request); if ("response" in auth) return auth.response;',
    /authenticate.* #guard[^]*response.* in auth/,
  ],
  [
    "next();",
    "if (!request.id) return next(new Failure(404));",
    /^(?![^]*new Failure)[^]*throws Failure 404 if !request.id/,
  ],
  ["next();", "if (!request.id) return response.sendStatus(404);", /returns 404 if !request.id/],
  [
    "next();",
    "const fail = () => { throw new Failure(400); }; if (!request.id) fail();",
    /^(?![^]*: fail)[^]*throws 400 if !request.id/,
  ],
])("a story tells the refusals of `%s` and of a wrapped `%s`", async (middleware, start, expected) => {
  const source = `${DB} import express from "express"; ${SIGN_IN}
    class Failure { constructor(public status: number) {} }
    let format; export function configure(given) { format = given; }
    const wrap = (run) => (request, response, next) => Promise.resolve(run(request, response, next)).catch(next);
    const app = express(); app.use((request, response, next) => { ${middleware} });
    app.post("/orders", wrap(async (request, response, next) => {
      ${start}
      await db.order.create({});
    }));
    app.use((error, request, response, next) => response.end());`;
  expect((await traceOf(source, { detail: "story" }, "POST /orders")).output).toMatch(expected);
});
