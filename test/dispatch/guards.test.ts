// What a guard is called, what its subject is, and whether it is one on a given route.
import { expect, test } from "vitest";
import { callsIn, guardLabels } from "../support/calls.js";
import { arrowsOf, traceOf } from "../support/flows.js";

test("a call's subject is its constants, less messages and what may be a secret", () => {
  const subjects = {
    'can(user, "task:create")': "task:create",
    "can(user, Role.Admin, Level.High)": "admin High",
    'can(user, [Role.Admin, "owner"], ...EDITORS)': "admin owner editor",
    'can(user, { role: Role.Admin, strict: true, tries: 3, message: "Forbidden" })': "admin",
    "can(user, Plan.PRO, permissions.createApiKey)": "PRO createApiKey",
    'can(user, "You may not do this", "a,b", 403, process.env.ROLE, user.role)': undefined,
    'can(user, ADMIN_PASSWORD, { apiKey: "sesame" }, "sk_live_4eC39HqLyjWDarjtT1zdp7dc")': undefined,
    'ensure(user, "Missing")': undefined,
    'requireApiKey(request, "sesame")': undefined,
    'gate(request, "x-gate", "sesame")': "x-gate",
    'gateAny(request, ["sesame", "open"])': undefined,
    'same(request.query.word, "sesame")': undefined,
    'signed(request, "sesame")': undefined,
    'hasRole(request, "admin")': "admin",
    'hasPlan(request, "pro")': "pro",
    'assert(user, "missing")': undefined,
  };
  const calls =
    callsIn(`import assert from "node:assert"; import { Plan } from "billing"; import jwt from "jsonwebtoken";
    enum Role { Admin = "admin" } enum Level { Low, High }
    const EDITORS = ["editor"], ADMIN_PASSWORD = "sesame", permissions = { createApiKey: "createApiKey" } as const;
    function can(user, ...wanted) { if (!user.can(wanted)) throw new Error(); }
    function ensure(value, message) { if (!value) throw new Error(message); }
    function requireApiKey(request, wanted) { if (request.given !== wanted) throw new Error(); }
    function gate(request, name, word) { const given = request.headers[name]; if (given !== word) throw new Error(); }
    function gateAny({ cookies: { word } }, words) { if (!words.includes(word)) throw new Error(); }
    function same(a, b) { if (a !== b) throw new Error(); }
    function sent(request) { return request.get("x-word").trim(); }
    function signed(request, word) { same(sent(request), \`Word \${word}\`); }
    async function hasPlan(request, plan) { const team = await db.query.teams.findFirst(request.query.team); same(team.plan, plan); }
    function hasRole(request, role) { const claims = jwt.verify(request.headers.authorization); same(claims.role, role); }
    export function main(user, request) { ${Object.keys(subjects).join(";\n")} }`)("main");
  expect(Object.fromEntries(Object.keys(subjects).map((call, at) => [call, calls[at].guardSubject()]))).toEqual(
    subjects,
  );
});

/** @param routes For each route, the labels of the guards around it. */
function expectGuards(source, routes) {
  const calls = callsIn(source);
  const found = Object.keys(routes).map((route) => [route, guardLabels(calls(route)).join("; ")]);
  expect(Object.fromEntries(found)).toEqual(routes);
}

const EXPRESS = `import express from "express"; const app = express(); const handle = (request, response) => response.end();
  const caught = (inner) => (request, response, next) => Promise.resolve(inner(request, response, next)).catch(next);`;
const routesOn = (handlers) =>
  Object.keys(handlers)
    .map((each, at) => `app.get("/${at}", ${each}, handle);`)
    .join("\n");
const byRoute = (handlers) => Object.fromEntries(Object.values(handlers).map((guards, at) => [`GET /${at}`, guards]));

test("a factory's constants are its guard's subject", () => {
  const handlers = {
    'requireRole("admin")': "requireRole admin",
    'auth({ role: "owner", optional: false })': "auth owner",
    adminOnly: "adminOnly admin",
    'caught(requireRole("editor", "owner"))': "requireRole editor owner",
    'may("task")("create")': "may task create",
    "requireOwner()": "requireOwner owner",
    'check.bind(null, "auditor")': "check auditor",
    'gate("sesame")': "gate",
    'requireToken("sesame")': "requireToken",
    'timed("tasks")': "",
  };
  expectGuards(
    `${EXPRESS} function check(role, request, response, next) { if (request.user.role !== role) throw new Error(); next(); }
    const requireRole = (...roles) => (request, response, next) => (roles.includes(request.user.role) ? next() : response.end());
    function auth({ role }) { return function middleware(request, response, next) { check(role, request, response, next); }; }
    const may = (kind) => (verb) => (request, response, next) => check(kind + verb, request, response, next);
    const adminOnly = requireRole("admin"), requireOwner = () => requireRole("owner");
    const gate = (word) => (request, response, next) => (request.query.word === word ? next() : response.end());
    const requireToken = (word) => (request, response, next) => (request.given === word ? next() : response.end());
    const timed = (name) => (request, response, next) => { console.time(name); next(); };
    ${routesOn(handlers)}`,
    byRoute(handlers),
  );
});

test("a package's middleware is a guard unless it lets everybody through", () => {
  const handlers = {
    "auth.required": "auth.required",
    "auth.optional": "",
    'passport.authenticate("jwt")': "passport.authenticate jwt",
    'passport.authenticate(["jwt", "anonymous"])': "",
    "passport.session(), swagger.serve": "",
    'expressjwt({}).unless({ path: [/^\\/[05]/, "/login"] })': "",
    'expressjwt({}).unless({ path: [{ url: "/6", methods: ["POST"] }] })': "express-jwt",
  };
  expectGuards(
    `${EXPRESS} import { expressjwt } from "express-jwt"; import passport from "passport"; import swagger from "swagger-ui-express";
    const auth = { required: expressjwt({}), optional: expressjwt({ credentialsRequired: false }) }; ${routesOn(handlers)}`,
    byRoute(handlers),
  );
});

test("a hook is a guard if it refuses on purpose, however far down", () => {
  const hook = (body) => `async function hook(request, response, next) { ${body} }`;
  const handlers = {
    [hook("await signIn(request); next();")]: "signIn",
    [hook("try { await signIn(request); } catch {} next();")]: "",
    [hook("try { await signIn(request); next(); } catch (error) { next(error); }")]: "signIn",
    [hook("try { await db.visit.create({}); next(); } catch (error) { next(error); }")]: "",
    [hook("request.user = jwt.verify(request.token); next();")]: "verify",
    [hook("helmet()(request, response, next);")]: "",
    [`caught(${hook("await signIn(request); next();")})`]: "signIn",
    [`caught(${hook("await db.visit.create({}); next();")})`]: "",
  };
  expectGuards(
    `${EXPRESS} import jwt from "jsonwebtoken"; import helmet from "helmet"; import { PrismaClient } from "@prisma/client"; const db = new PrismaClient();
    async function signIn(request) { await load(request.token); } async function load(token) { find(token); }
    function find(token) { if (!token) throw new Error(); } ${routesOn(handlers)}`,
    byRoute(handlers),
  );
});

test("a hook is no guard for reading a setting that may be missing", () => {
  const hook = (body) => `(request, response, next) => { ${body} next(); }`;
  const handlers = {
    [hook('request.limit = config.get("limit");')]: "",
    [hook('request.region = requireEnv("REGION");')]: "",
    [hook('request.limit = nest.getOrThrow("limit");')]: "",
    [hook("request.tenant = config.get(request.hostname);")]: "get",
    [hook('config.get("open");')]: "get",
    [hook('request.level = requireSetting("sharing");')]: "requireSetting",
    [hook('if (request.size > config.get("limit")) throw new Error();')]: "check(size)",
  };
  expectGuards(
    `${EXPRESS} import { ConfigService } from "@nestjs/config"; const nest = new ConfigService();
    class Config { get(key) { if (!process.env[key]) throw new Error(); return process.env[key]; } } const config = new Config();
    function requireEnv(key) { return config.get(key); }
    function requireSetting(key) { if (!process.env[key]) throw new ForbiddenError(); return process.env[key]; } ${routesOn(handlers)}`,
    byRoute(handlers),
  );
});

test("an anonymous guard is named for what gives it, or else for what it calls or tests", () => {
  const hook = (body) => `(request, response, next) => { ${body} next(); }`;
  const handlers = {
    [hook("note(); if (!isAdmin(request.user)) return response.end();")]: "isAdmin",
    [hook("if (!request.user) return response.end();")]: "check(user)",
    [hook('const given = request.get("x-team"); if (!given) return response.end();')]: "check(x-team)",
    [hook("const { admin } = load(); request.seen = note(); if (!admin) return response.end();")]: "load",
    "caught(signedIn)": "signedIn",
    "...wrap(limit())": "limit",
  };
  expectGuards(
    `${EXPRESS} function note() {} function load() {} const isAdmin = (user) => user.admin;
    const signedIn = ${hook("if (!request.user) throw new Error();")};
    const limit = () => ${hook("if (request.count) throw new Error();")};
    const wrap = (middleware) => [middleware]; ${routesOn(handlers)}`,
    byRoute(handlers),
  );
});

test("Fastify's hooks know the route's URL and config", () => {
  expectGuards(
    `import fastify from "fastify"; const app = fastify();
    app.addHook("onRequest", async function signedIn(request, reply) {
      if (request.routeOptions.config.isOpen || request.routeOptions.url === "/files/:id") return;
      if (!request.user) return reply.send();
    });
    app.get("/open", { config: { isOpen: true } }, () => {}); app.get("/files/:id", () => {});
    app.get("/shut", { config: { other: true } }, () => {}); app.get("/plain", () => {});`,
    { "GET /open": "", "GET /files/:id": "", "GET /shut": "signedIn", "GET /plain": "signedIn" },
  );
});

test("tRPC's middleware knows the procedure's type and meta", () => {
  expectGuards(
    `import { initTRPC } from "@trpc/server"; const t = initTRPC.meta().create();
    const base = t.procedure.use(({ meta, ctx, next }) => { if (meta?.isPrivate && !ctx.user) throw new Error(); return next(); });
    const writable = base.use(({ type, ctx, next }) => { if (type === "mutation" && ctx.isDemo) throw new Error(); return next(); });
    const hasRole = (role) => t.middleware(({ ctx, next }) => { if (ctx.role !== role) throw new Error(); return next(); });
    export const router = t.router({
      list: writable.query(() => {}),
      mine: writable.meta({ isPrivate: true }).query(() => {}),
      purge: writable.use(hasRole("admin")).mutation(() => {}),
    });`,
    { "router.list": "", "router.mine": "base", "router.purge": "writable; hasRole admin" },
  );
});

test("NestJS's guard of roles is none on a route with no roles, also where its context has no type", () => {
  const guard = (name, answer) => `class ${name} { constructor(private reflector) {}
    canActivate(context) { const roles = this.reflector.get("roles", context.getHandler()); ${answer} } }`;
  expectGuards(
    `import { Controller, Get, SetMetadata, UseGuards } from "@nestjs/common";
    ${guard("Early", "if (!roles) return true; return roles.includes(context.role);")}
    ${guard("Chained", "return roles?.includes(context.role) ?? true;")}
    @Controller() @UseGuards(Early, Chained) class Desk {
      @Get("open") open() {} @Get("closed") @SetMetadata("roles", ["admin"]) closed() {} }`,
    { "GET /open": "", "GET /closed": "Early admin; Chained admin" },
  );
});

test("an anonymous guard is named for what it always asks, and for the test that denies", () => {
  expectGuards(
    `${EXPRESS} function checkAdmin(request) { return request.admin; } function verifyToken(token) { if (!token.ok) throw new Error(); }
    const allow = (roles, options) => (request, response, next) => (request.has(roles, options) ? next() : response.sendStatus(403));
    app.get("/admin", (request, response, next) => {
      if (checkAdmin(request)) return next();
      if (request.token) { verifyToken(request.token); return next(); }
      response.sendStatus(401); }, handle);
    app.get("/site", (request, response, next) => {
      if (!request.visitor) return response.sendStatus(401);
      if (!request.app.locals.ready) return response.sendStatus(400);
      next(); }, handle);
    app.get("/either", allow(["admin", "editor"], { type: "or" }), handle);`,
    { "GET /admin": "checkAdmin", "GET /site": "check(visitor)", "GET /either": "allow admin or editor" },
  );
});

test("a hook's list of open routes is read through a variable that nothing assigns to", () => {
  expectGuards(
    `import Fastify from "fastify"; const app = Fastify(); const OPEN: string[] = ["/health", "/track"];
    app.addHook("onRequest", async function signedIn(request, reply) {
      const { url } = request.raw; if (!url) return; let address = url;
      if (OPEN.some((route) => address.includes(route))) return;
      if (!request.user) return reply.status(401).send(); });
    app.post("/track", async () => 1); app.post("/sites", async () => 1);`,
    { "POST /track": "", "POST /sites": "signedIn" },
  );
});

test("a path that the project rewrites is not fixed", () => {
  const source = `${EXPRESS} app.use(function signedIn(req, res, next) { if (req.path === "/open" || req.user) next(); else res.end(); });`;
  expectGuards(`${source} app.get("/open", handle);`, { "GET /open": "" });
  expectGuards(`${source} app.use((req, res, next) => { req.url = "/open"; next(); }); app.get("/open", handle);`, {
    "GET /open": "signedIn",
  });
});

test("tRPC's caller on the server calls a procedure and its guards, with no hop", async () => {
  const { flow } =
    await traceOf(`import { initTRPC } from "@trpc/server"; const t = initTRPC.create(); function save() {} function load() {}
    const signedIn = t.procedure.use(({ ctx, next }) => { if (!ctx.user) throw new Error(); return next(); });
    const posts = t.router({ add: signedIn.mutation(() => save()) });
    const app = t.mergeRouters(t.router({ posts }), t.router({ tags: { list: t.procedure.query(() => load()) } }));
    const createCaller = t.createCallerFactory(app);
    export async function main(ctx) {
      await createCaller(ctx).posts.add({}); await app.createCaller(ctx).tags.list();
      await posts.createCaller(ctx).add({}); await createCaller(ctx).gone();
    }`);
  expect(
    arrowsOf(flow)
      .map((arrow) => arrow.split(": ")[1])
      .join(" "),
  ).toBe("add signedIn save list load add signedIn save gone");
  expect(flow.steps.at(-1).unknown).toBe(true);
  expect(JSON.stringify(flow)).not.toMatch(/"hop"|"effect"/);
});

test("a test of the route is decided only where every request gives one answer", () => {
  const tests = {
    'req.path === "/files/open"': "undecided",
    'req.path === "/files"': "false",
    'req.path.startsWith("/files/")': "true",
    'req.path.includes("open")': "undecided",
    'req.url.endsWith(".css")': "undecided",
    "/^\\/files\\/\\d+$/.test(req.path)": "undecided",
    "req.path.match(/^\\/files/)": "true",
    "/^\\/docs|open/.test(req.path)": "undecided",
    "/^\\/docs\\//.test(req.path)": "false",
    'req.method !== "GET"': "false",
    "config.open.find((each) => req.path.startsWith(each.prefix) && each.method === req.method)": "true",
    "config.open.every((each) => each.method !== req.method)": "false",
    "grown.includes(req.method)": "undecided",
    "(config.none ?? []).includes(req.path)": "false",
  };
  const hooks = Object.keys(tests).map(
    (test) => `app.use((req, res, next) => { if (${test}) yes(); else no(); next(); });`,
  );
  const calls =
    callsIn(`${EXPRESS} function yes() {} function no() {} const grown = ["PUT"]; grown.push(process.env.MORE);
    const config = { open: [{ prefix: "/docs", method: "GET" }, { prefix: "/files", method: "GET" }] };
    ${hooks.join("\n")} app.get("/files/:id", handle);`)("GET /files/:id");
  const outcome = ({ targets }) =>
    ({ yes: "true", no: "false", "yes,no": "undecided" })[
      [...targets[0].routine.calls()].flatMap(({ name }) => name.match(/^(yes|no)$/g) ?? [])
    ];
  expect(Object.fromEntries(Object.keys(tests).map((test, at) => [test, outcome(calls[at])]))).toEqual(tests);
});

test("Next.js's middleware knows the route", () => {
  const route = "export function GET() {}";
  const calls = callsIn("", {
    "middleware.ts": `import { NextResponse } from "next/server";
      export function middleware(request) {
        const { pathname } = request.nextUrl;
        if (pathname.startsWith("/api/open") || request.cookies.has("session")) return NextResponse.next();
        return new Response(null, { status: 401 });
      }`,
    "app/api/open/[id]/route.ts": route,
    "app/api/shut/route.ts": route,
  });
  expect(["GET /api/open/:id", "GET /api/shut"].map((each) => guardLabels(calls(each)))).toEqual([[], ["middleware"]]);
});

test("what middleware puts in Koa's state is followed", () => {
  const calls = callsIn(`import Router from "@koa/router"; const router = new Router(); class User { save() {} }
    router.use((ctx, next) => { ctx.state.auth = { user: new User() }; return next(); });
    router.post("/me", (ctx) => { const { user } = ctx.state.auth; user.save(); });`)("POST /me");
  expect(calls.at(-1).targets.map(({ callee }) => callee)).toEqual(["User.save"]);
});
