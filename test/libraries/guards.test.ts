// Each application runs on its real package, on loopback. A hook is a guard on the routes where it refuses a request.
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { callsAt, guardLabels } from "../support/calls.js";
import { makeProject } from "../support/project.js";
import { watchProgram } from "../support/record.js";

const OPTIONS = { experimentalDecorators: true, emitDecoratorMetadata: true, esModuleInterop: true };
const TSCONFIG = JSON.stringify({ compilerOptions: { ...OPTIONS, lib: ["esnext"], types: [] } });

/** Starts `main.ts`. Gives the guards that are found for a route, and a way to send it requests. */
async function serve(source) {
  const { root } = makeProject({ "main.ts": source, "tsconfig.json": TSCONFIG });
  fs.symlinkSync(path.join(import.meta.dirname, "node_modules"), path.join(root, "node_modules"));
  const calls = callsAt(root);
  const server = await watchProgram(path.join(root, "main.ts"), OPTIONS).load().start();
  onTestFinished(() => void server.close());
  if (!server.listening) await once(server, "listening");
  return {
    guards: (route) => guardLabels(calls(route)),
    async send(route, headers = {}) {
      const [method, address] = route.split(" ");
      const response = await fetch(`http://127.0.0.1:${server.address().port}${address}`, { method, headers });
      await response.text();
      return response.status;
    },
  };
}

/** When a middleware lets a request by. */
const SKIPS = [
  'PATH === "/hook"',
  'PATH === "/api/hook" && METHOD === "POST"',
  'PATH.startsWith("/api/files/")',
  '!PATH.startsWith("/api")',
  'PATH.endsWith("/raw")',
  'PATH === "/api/files/public/raw"',
  "OPEN.includes(PATH)",
  "OPEN.some((each) => PATH.startsWith(each))",
  "SAFE.has(METHOD)",
  "isOpen(PATH)",
  "/^\\/api\\/(hook|tasks)$/.test(PATH)",
  'PATH.toLowerCase().indexOf("/files") === 0',
  '`${METHOD} ${PATH}` === "GET /api/tasks"',
  'ADDRESS.split("?")[0].endsWith("/hook")',
  'ADDRESS.replace(/\\?.*$/, "").replace(/\\/+$/, "").endsWith("/tasks")',
  'new URL(ADDRESS, "http://host").pathname === "/api/hook"',
];
const ROUTES = ["GET /health", "POST /api/hook", "GET /api/tasks", "PUT /api/files/:id/raw"];

/** Each has every middleware on the application, under a prefix and on the router. A header says which of them is on. */
const SERVERS = {
  express: {
    hook: (skip, name) => `function ${name}(req, res, next) {
      const { method: METHOD, originalUrl: ADDRESS } = req, PATH = req.path;
      if (${skip}) return next(); if (req.get("x-on") === "${name}") return res.sendStatus(401); next(); }`,
    application: (hooks) => `import express from "express"; const app = express(), api = express.Router();
      const handle = (req, res) => { res.end(); };
      app.use(${hooks("app")}); app.use("/api", ${hooks("prefix")}); api.use(${hooks("router")}); api.use("/files/:id", ${hooks("inner")});
      app.get("/health", handle); api.post("/hook", handle); api.get("/tasks", handle); api.put("/files/:id/raw", handle);
      app.use("/api", api); export const start = () => app.listen(0, "127.0.0.1");`,
  },
  koa: {
    hook: (skip, name) => `async function ${name}(ctx, next) {
      const { method: METHOD, originalUrl: ADDRESS } = ctx, PATH = ctx.request.path;
      if (!(${skip}) && ctx.get("x-on") === "${name}") ctx.throw(401); await next(); }`,
    application: (hooks) => `import Koa from "koa"; import Router from "@koa/router"; import mount from "koa-mount";
      import compose from "koa-compose"; const app = new Koa(), api = new Koa(), top = new Router(), router = new Router(), files = new Router();
      const handle = (ctx) => { ctx.body = "done"; };
      app.use(compose([${hooks("app")}])); api.use(compose([${hooks("prefix")}])); router.use(${hooks("router")}); files.use(${hooks("inner")});
      top.get("/health", handle); router.post("/hook", handle); router.get("/tasks", handle); files.put("/:id/raw", handle);
      router.use("/files", files.routes()); api.use(router.routes()); app.use(top.routes()); app.use(mount("/api", api));
      export const start = () => app.listen(0, "127.0.0.1");`,
  },
  hono: {
    hook: (skip, name) => `async function ${name}(c, next) {
      const { method: METHOD, url: ADDRESS } = c.req, PATH = c.req.path;
      if (${skip}) return next(); if (c.req.header("x-on") === "${name}") return c.text("no", 401); await next(); }`,
    application: (
      hooks,
    ) => `import { Hono } from "hono"; import { serve } from "@hono/node-server"; import { except } from "hono/combine";
      const app = new Hono(), api = new Hono(); const handle = (c) => c.text("done");
      app.use(${hooks("app")}); app.use("/api/*", except("/api/tasks", ${hooks("prefix")})); api.use(${hooks("router")});
      app.get("/health", handle); api.post("/hook", handle); api.get("/tasks", handle); api.put("/files/:id/raw", handle);
      app.route("/api", api); export const start = () => serve({ fetch: app.fetch, port: 0, hostname: "127.0.0.1", overrideGlobalObjects: false });`,
  },
  fastify: {
    hook: (skip, name) => `async function ${name}(request, reply) {
      const { method: METHOD, url: ADDRESS } = request, PATH = ADDRESS.split("?")[0];
      if (${skip}) return; if (request.headers["x-on"] === "${name}") return reply.code(401).send(); }`,
    application: (hooks) => `import fastify from "fastify"; const app = fastify(); const handle = async () => "done";
      ${hooks("app")
        .map((name) => `app.addHook("onRequest", ${name});`)
        .join("")} app.get("/health", handle);
      app.register(async (api) => { api.post("/hook", handle); api.get("/tasks", handle); api.put("/files/:id/raw", handle); }, { prefix: "/api" });
      export async function start() { await app.listen({ port: 0, host: "127.0.0.1" }); return app.server; }`,
  },
};

it.each(Object.entries(SERVERS))("%s's middleware is judged by the route's method and path", async (_, server) => {
  const sources = new Map();
  const application = server.application((place) =>
    SKIPS.map((skip, index) => sources.set(place + index, server.hook(skip, place + index)) && place + index),
  );
  const { guards, send } = await serve(`const OPEN = ["/health", "/api/hook"], SAFE = new Set(["GET", "HEAD"]);
    function isOpen(path) { switch (path) { case "/health": case "/tasks": return true; default: return false; } }
    ${[...sources.values()].join("\n")} ${application}`);
  for (const route of ROUTES) {
    const request = route.replace(":id", "7");
    expect(await send(request)).toBe(200);
    const names = [...sources.keys()];
    const statuses = await Promise.all(names.map((name) => send(request, { "x-on": name })));
    const refusing = names.filter((_name, index) => statuses[index] === 401);
    expect.soft({ route, guards: guards(route).toSorted() }).toEqual({ route, guards: refusing.toSorted() });
  }
});

const NEST = `import "reflect-metadata"; import passport from "passport"; import { Strategy } from "passport-custom";
  import { applyDecorators, Controller, ForbiddenException, Get, Injectable, mixin, Module, Post, SetMetadata, UseGuards } from "@nestjs/common";
  import { APP_GUARD, NestFactory, Reflector } from "@nestjs/core"; import { AuthGuard } from "@nestjs/passport";
  passport.use("jwt", new Strategy((request, done) => done(null, false)));
  enum Role { User, Admin } const OPEN = Symbol("open");
  const Public = () => SetMetadata(OPEN, true), Roles = (...roles: Role[]) => SetMetadata("roles", roles);
  const Scopes = Reflector.createDecorator<string[]>(), Paid = Reflector.createDecorator();
  const Can = (options) => applyDecorators(Public(), SetMetadata("can", options), UseGuards(CanGuard));
  const ByHand = () => (target, key, descriptor) => { Reflect.defineMetadata("roles", [Role.User], descriptor.value); };
  @Injectable() class Jwt extends AuthGuard("jwt") {
    constructor(private reflector: Reflector) { super(); }
    canActivate(context) {
      if (this.reflector.getAllAndOverride(OPEN, [context.getHandler(), context.getClass()])) return true;
      return super.canActivate(context);
    }
  }
  @Injectable() class RolesGuard {
    constructor(private reflector: Reflector) {}
    canActivate(context) {
      const roles = this.rolesOf(context);
      if (roles.length === 0) return true;
      return roles.includes(context.switchToHttp().getRequest().role);
    }
    private rolesOf(context) { const targets = [context.getHandler(), context.getClass()]; return this.reflector.getAllAndOverride("roles", targets) ?? []; }
  }
  @Injectable() class ScopesGuard {
    constructor(private reflector: Reflector) {}
    canActivate(context) {
      const scopes = this.reflector.getAllAndMerge(Scopes, [context.getHandler(), context.getClass()]);
      if (this.reflector.get(Paid, context.getHandler())) throw new ForbiddenException();
      return scopes.length === 0 || scopes.includes(context.switchToHttp().getRequest().scope);
    }
  }
  class CanGuard {
    canActivate(context) {
      const { action, isShared } = Reflect.getMetadata("can", context.getHandler());
      if (!isShared && action !== context.switchToHttp().getRequest().action) throw new ForbiddenException();
      return true;
    }
  }
  @Injectable() class Named {
    constructor(private reflector: Reflector) {}
    canActivate(context) { return this.reflector.get("__skip__", context.getHandler())?.includes(this.constructor.name) ?? false; }
  }
  class Inherited extends AuthGuard("jwt") {}
  class Optional extends AuthGuard("jwt") { handleRequest(error, user) { return user; } }
  class Guests extends AuthGuard("jwt") {
    handleRequest(error, user, info, context) {
      if (!user && !new Reflector().get("guests", context.getHandler())) throw new ForbiddenException();
    }
  }
  class Awaiting extends AuthGuard("jwt") { async canActivate(context) { await super.canActivate(context); return true; } }
  class ReadOnly { canActivate(context) { const request = context.switchToHttp().getRequest(); return request.method === "GET" || request.isAdmin === true; } }
  class Plan { constructor(private plan: string) {} canActivate(context) { return context.switchToHttp().getRequest().plan === this.plan; } }
  function Team(team: string) { class Made { canActivate(context) { return context.switchToHttp().getRequest().team === team; } } return mixin(Made); }
  @Controller("a") class Closed {
    @Get("plain") plain() {}
    @Get("open") @Public() open() {}
    @Get("can") @Can({ action: "read" }) can() {}
    @Get("shared") @Can({ action: "read", isShared: true }) shared() {}
  }
  @Public() class Base {}
  @Controller("b") class Open extends Base {
    @Get("plain") plain() {}
    @Get("shut") @SetMetadata(OPEN, false) shut() {}
    @Get("roles") @Roles(Role.Admin, Role.User) roles() {}
    @Get("hand") @ByHand() hand() {}
    @Get("paid") @Paid() paid() {}
    @Get("inherited") @UseGuards(Inherited) inherited() {}
    @Get("optional") @UseGuards(Optional) optional() {}
    @Get("guests") @UseGuards(Guests) @SetMetadata("guests", true) guests() {}
    @Get("members") @UseGuards(Guests) members() {}
    @Get("awaiting") @UseGuards(Awaiting) awaiting() {}
    @Get("read") @UseGuards(ReadOnly) read() {}
    @Post("read") @UseGuards(ReadOnly) write() {}
    @Get("skipped") @UseGuards(Named) @SetMetadata("__skip__", [Named.name]) skipped() {}
    @Get("named") @UseGuards(Named) @SetMetadata("__skip__", [Jwt.name]) named() {}
    @Get("plan") @UseGuards(new Plan("pro")) plan() {}
    @Get("team") @UseGuards(Team("sales")) team() {}
  }
  @Controller("c") @Public() @Roles(Role.Admin) class Admin {
    @Get("plain") plain() {}
    @Get("none") @Roles() none() {}
  }
  @Controller("d") @Public() @Scopes(["read"]) class Scoped { @Get("both") @Scopes(["write"]) both() {} }
  @Module({
    controllers: [Closed, Open, Admin, Scoped],
    providers: [{ provide: APP_GUARD, useClass: Jwt }, { provide: APP_GUARD, useClass: RolesGuard }, { provide: APP_GUARD, useClass: ScopesGuard }],
  }) class App {}
  export async function start() { const app = await NestFactory.create(App, { logger: false }); return app.listen(0, "127.0.0.1"); }`;

it("NestJS's guards are judged by the route's metadata", async () => {
  const expected = {
    "GET /a/plain": "Jwt",
    "GET /a/open": "",
    "GET /a/can": "CanGuard read",
    "GET /a/shared": "",
    "GET /b/plain": "",
    "GET /b/shut": "Jwt",
    "GET /b/roles": "RolesGuard Admin User",
    // What this decorator sets is not known, so no guard that reads metadata is ruled out.
    "GET /b/hand": "Jwt; RolesGuard; ScopesGuard",
    "GET /b/paid": "ScopesGuard",
    "GET /b/inherited": "Inherited jwt",
    "GET /b/optional": "",
    "GET /b/guests": "",
    "GET /b/members": "Guests jwt",
    "GET /b/awaiting": "Awaiting",
    "GET /b/read": "",
    "POST /b/read": "ReadOnly",
    "GET /b/skipped": "",
    "GET /b/named": "Named",
    "GET /b/plan": "Plan pro",
    "GET /b/team": "Team sales",
    "GET /c/plain": "RolesGuard Admin",
    "GET /c/none": "",
    "GET /d/both": "ScopesGuard write read",
  };
  const { guards, send } = await serve(NEST);
  for (const [route, labels] of Object.entries(expected)) {
    const isRefused = [401, 403].includes(await send(route));
    expect.soft([route, guards(route).join("; "), isRefused]).toEqual([route, labels, labels !== ""]);
  }
});
