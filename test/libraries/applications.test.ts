// Ways in which applications put their servers together.
import { expect, it } from "vitest";
import { callsIn, guardLabels } from "../support/calls.js";
import { arrowsOf, sketchOf, traceOf } from "../support/flows.js";

const HONO = `import { Hono } from "hono"; const app = new Hono();
  async function auth(c, next) { if (!c.get("user")) throw new Error(); await next(); }`;
const FASTIFY = `import Fastify from "fastify"; import fp from "fastify-plugin"; const app = Fastify();`;

async function arrows(source, symbol) {
  return arrowsOf((await traceOf(source, {}, symbol)).flow);
}

it("middleware for every path is certain under a prefix that is not known", async () => {
  const flow = await sketchOf(
    `${HONO} const orders = new Hono(); orders.get("/orders", (c) => c.json([]));
    async function beta(c, next) { await next(); }
    app.use("*", auth); app.use("/beta*", beta); app.route(String(Date.now()), orders);`,
    {},
    "GET /orders",
  );
  expect(flow).toMatch(/^auth\(.*\) choice\[the path matches \/beta\*: beta/);
});

it.each(["`${each.path}`", "`/${VERSION}${each.path}`", '"/" + VERSION + each.path'])(
  "a router of a table is mounted at %s",
  async (prefix) => {
    const source = `${HONO} const VERSION = "v1", orders = new Hono(), users = new Hono();
      orders.get("/all", auth, (c) => c.json([])); users.get("/all", (c) => c.json([]));
      for (const each of [{ path: "/orders", router: orders }, { path: "/users", router: users }])
        app.route(${prefix}, each.router);`;
    const base = prefix.includes("VERSION") ? "/v1" : "";
    const calls = callsIn(source);
    expect(guardLabels(calls(`GET ${base}/orders/all`))).toEqual(["auth"]);
    expect(guardLabels(calls(`GET ${base}/users/all`))).toEqual([]);
  },
);

it("middleware that only reports or identifies is no guard", () => {
  const calls =
    callsIn(`${HONO} import { sentry } from "@hono/sentry"; import { clerkMiddleware } from "@hono/clerk-auth";
    app.use(sentry(), clerkMiddleware(), auth); app.get("/orders", (c) => c.json([]));`);
  expect(guardLabels(calls("GET /orders"))).toEqual(["auth"]);
});

it("a platform's binding is a system of its own", () => {
  const calls = callsIn(`${HONO} app.post("/orders", async (c) => {
    await c.env.CACHE.put("a", "b"); await c.env.BILLING.fetch(c.req.raw); });`);
  expect(calls("POST /orders").map(({ targets }) => targets[0].effect)).toMatchObject([
    { system: "CACHE", action: "write" },
    { system: "BILLING", action: "unknown" },
  ]);
});

it.each([
  "response.success = function (data) { this.json(data); };",
  "app.response.success = function (data) { this.json(data); };",
  "app.use((req, res, next) => { res.success = (data) => { res.json(data); }; next(); });",
])("a method that is added to Express's responses is followed: %s", async (adding) => {
  const source = `import express, { response } from "express"; const app = express(); ${adding}
    app.get("/orders", (req, res) => { res.success([]); });`;
  const drawn = await arrows(source, "GET /orders");
  expect(drawn.at(-1)).toMatch(/→ client: json$/);
  expect(drawn.join()).not.toContain("→ express");
});

it("a guard that wraps Passport has its subject, and runs its callback in one place", async () => {
  const source = `import express from "express"; import passport from "passport"; const app = express();
    function check(user, rights) { if (!rights.every((right) => user.rights.includes(right))) throw new Error(); }
    const done = (rights, next) => (error, user) => { check(user, rights); next(); };
    const auth = (...rights) => (req, res, next) => { passport.authenticate("jwt", done(rights, next))(req, res, next); };
    app.get("/users", auth("listUsers"), (req, res) => { res.json([]); });`;
  const drawn = await arrows(source, "GET /users");
  expect(drawn).toContain("main.ts → guards: auth listUsers");
  expect(drawn.filter((arrow) => /: (authenticate\(\)|check)/.test(arrow)).map((each) => each.split(": ")[1])).toEqual([
    "authenticate()",
    "check listUsers",
  ]);
});

it("a Fastify hook that refuses through decorators is a guard, named for its call", () => {
  const calls = callsIn(`${FASTIFY}
    app.decorateReply("deny", function () { this.code(403).send(); });
    app.decorateRequest("verify", function (reply, role) { if (!this.roles.includes(role)) reply.deny(); });
    app.decorateRequest("isAdmin", async function (reply) { this.verify(reply, "admin"); });
    app.delete("/orders", { preHandler: (request, reply) => request.isAdmin(reply) }, async () => []);`);
  expect(guardLabels(calls("DELETE /orders"))).toEqual(["isAdmin"]);
});

it.each([
  ["{}", "{}", "session own limit late"],
  ["{}", "{ rateLimit: false }", "session own late"],
  ["{ global: false }", "{}", "session own late"],
  ["{ global: false }", "{ rateLimit: { max: 3 } }", "session own limit late"],
  ['{ hook: "preHandler" }', "{}", "session own late limit"],
])("Fastify's rate limiter with %s, on a route with %s", (options, config, expected) => {
  const hooks = ["session", "own", "late"].map(
    (name) => `async function ${name}(r) { if (r.${name}) throw new Error(); }`,
  );
  const calls = callsIn(`${FASTIFY} import limit from "@fastify/rate-limit"; ${hooks.join("\n")}
    app.register(limit, ${options}); app.addHook("onRequest", session);
    app.get("/orders", { config: ${config}, onRequest: own, preHandler: late }, async () => []);`);
  expect(guardLabels(calls("GET /orders")).join(" ")).toBe(expected);
});

it("a wrapped plugin's instance is Fastify's, and neither loading nor an upload is an effect", async () => {
  const source = `${FASTIFY} async function main(server) { await server.register(other); server.decorate("a", 1); }
    app.register(fp(main)); app.post("/files", async (request) => { await request.file(); });
    export function start() { app.register(fp(main)); }`;
  expect((await arrows(source, "start")).filter((arrow) => /decorate/.test(arrow))).toEqual([
    "main.ts → fastify: decorate",
  ]);
  const calls = callsIn(source);
  expect([...calls("main"), ...calls("POST /files")].flatMap(({ targets }) => targets[0].effect ?? [])).toEqual([]);
});

const NEST = `import { applyDecorators, Controller, Get, SetMetadata, UseGuards, UseInterceptors } from "@nestjs/common";
  import { Reflector } from "@nestjs/core"; import { Query, Resolver } from "@nestjs/graphql";`;

it("an interceptor knows that a resolver's context is GraphQL's", () => {
  const calls = callsIn(`${NEST}
    class Either { intercept(context, next) { if (["http", "graphql"].includes(context.getType())) return next.handle(); } }
    class Http { intercept(context, next) { if (context.getType() === "http") return next.handle(); } }
    @Resolver() class Loans { @Query() @UseInterceptors(Either, Http) loans() {} }`);
  expect(guardLabels(calls("Loans.loans"))).toEqual(["Http"]);
});

it("a decorator that is not traced sets no key of the project's, unless its code leads to a setter", () => {
  const calls = callsIn(`${NEST} import * as swagger from "@nestjs/swagger";
    const Paid = () => SetMetadata("paid", true);
    const made = Object.keys(swagger).reduce((all, name) => ({ ...all, [name]: () => swagger[name]() }), {});
    const Documented = () => applyDecorators(...Object.keys(made).map((name) => made[name]()));
    const tables = JSON.parse("[]").concat({ Paid }), Picked = () => tables.pop().Paid();
    const filled = {}; Object.assign(filled, JSON.parse("[]").concat({ Paid }).pop());
    class Plan { canActivate(context) { return !new Reflector().get("paid", context.getHandler()) || context.isPaid; } }
    @Controller() @UseGuards(Plan) class Loans {
      @Get("a") @Documented() free() {}
      @Get("b") @Picked() picked() {}
      @Get("c") @filled.Paid() late() {}
    }`);
  const guards = ["free", "picked", "late"].map((name) => guardLabels(calls(`Loans.${name}`)).join());
  expect(guards).toEqual(["", "Plan", "Plan"]);
});

it("a query that always runs is one arrow, although its table is known only on some paths", async () => {
  const source = `import { DataSource } from "typeorm"; class Loan {} const source = new DataSource({});
    const repository = (other) => (other ? source.getRepository(JSON.parse(other)) : source.getRepository(Loan));
    export async function main(other: string) { await repository(other).save({}); }`;
  const { output } = await traceOf(source);
  expect(output).toContain("save Loan or another");
  expect(output).not.toMatch(/^ *(alt|opt) /m);
});
