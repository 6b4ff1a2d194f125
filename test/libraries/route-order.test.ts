// Which route answers a request, and which middleware it meets on the way. Each application runs on its real package, on loopback.
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { build, check, list } from "../../src/index.js";
import { flowsAt } from "../support/calls.js";
import { isPath } from "../support/paths.js";
import { makeProject } from "../support/project.js";
import { watchProgram } from "../support/record.js";

const OPTIONS = { experimentalDecorators: true, emitDecoratorMetadata: true, esModuleInterop: true };
const TSCONFIG = JSON.stringify({ compilerOptions: { ...OPTIONS, lib: ["esnext"], types: [] } });

/** A route that is tested calls `reached`, and those that stand in its way do not. Each gives its guards, or that it never runs. */
const APPLICATIONS = {
  express: {
    source: `import express from "express"; const app = express(), first = express.Router(), second = express.Router();
      const own = (req, res) => { reached(); res.end(); }, other = (req, res) => { res.end(); };
      const safely = (fn) => (req, res, next) => Promise.resolve(fn(req, res, next)).catch(next);
      function members(req, res, next) { if (!req.get("x-user")) return next("route"); next(); }
      function signedIn(req, res, next) { if (!req.get("x-user")) return res.sendStatus(401); next(); }
      app.get("/a/:id", other); app.get("/a/me", own);
      app.get("/b/:id", safely(async (req, res, next) => { try { res.end(); } catch (error) { next(error); } })); app.get("/b/me", own);
      app.get("/c/:id", safely((req, res, next) => (req.params.id === "me" ? next() : res.end()))); app.get("/c/me", own);
      app.get("/d/:id", (req, res, next) => next("route"), other); app.get("/d/me", own);
      app.post("/e/:id", other); app.get("/e/me", own);
      if (process.env.NEVER) app.get("/f/:id", other); app.get("/f/me", own);
      first.all("/:id", other); second.get("/me", own); app.use("/g", first); app.use("/g", second);
      app.use("/h", other); app.get("/h/me", own);
      app.get("/i/me", members, own);
      app.all(/^\\/j\\//, signedIn); app.get("/j/me", own);
      app.get(\`/k/\${process.env.NEVER}\`, other); app.get("/k/me", own);
      export const start = () => app.listen(0, "127.0.0.1");`,
    routes: {
      a: "never",
      b: "never",
      c: "check(id)",
      d: "guard",
      e: "",
      f: "",
      g: "never",
      h: "never",
      i: "members",
      j: "signedIn",
      k: "",
    },
  },
  koa: {
    source: `import Koa from "koa"; import Router from "@koa/router"; const first = new Router(), second = new Router();
      const own = (ctx) => { reached(); ctx.body = ""; }, other = (ctx) => { ctx.body = ""; };
      function signedIn(ctx, next) { if (!ctx.get("x-user")) ctx.throw(401); return next(); }
      first.get("/a/:id", other); second.get("/a/me", own);
      first.get("/b/:id", signedIn); second.get("/b/me", own);
      first.use("/c", signedIn); second.get("/c/me", own);
      second.use("/", signedIn); second.get("/d/me", own);
      const app = new Koa().use(first.routes()).use(second.routes()); app.silent = true;
      export const start = () => app.listen(0, "127.0.0.1");`,
    routes: { a: "never", b: "signedIn", c: "", d: "" },
  },
  hono: {
    source: `import { Hono } from "hono"; import { every, except, some } from "hono/combine"; import { serve } from "@hono/node-server";
      import { bearerAuth } from "hono/bearer-auth"; import { HTTPException } from "hono/http-exception"; const app = new Hono();
      const own = (c) => { reached(); return c.text(""); }, other = (c) => c.text("");
      async function signedIn(c, next) { if (!c.req.header("x-user")) throw new HTTPException(401); await next(); }
      async function hasKey(c, next) { if (!c.req.header("x-key")) throw new HTTPException(401); await next(); }
      function isMember(c) { return c.req.header("x-user") !== undefined; }
      app.onError((error, c) => c.text("", 401));
      app.on(["GET", "POST"], "/a/*", other); app.get("/a/me", own);
      app.get("/b/me/", other); app.get("/b/me", own);
      app.get("/c/:id{[0-9]+}", other); app.get("/c/me", own);
      app.use("/d/*", some(hasKey, signedIn)); app.get("/d/me", own);
      app.use("/e/*", every(isMember, signedIn)); app.get("/e/me", own);
      app.use("/f/*", except("/f/open", every(signedIn))); app.get("/f/me", own);
      function byHand(c, next) { return c.req.header("x-user") ? next() : bearerAuth({ token: "a" })(c, next); }
      app.get("/g/me", byHand, own);
      app.get("/h/me", async (c, next) => { await Promise.race([next(), new Promise((_, reject) => c.set("stop", reject))]); }, own);
      export const start = () => serve({ fetch: app.fetch, port: 0, hostname: "127.0.0.1" });`,
    routes: {
      a: "never",
      b: "",
      c: "",
      d: "signedIn",
      e: "isMember, signedIn",
      f: "signedIn",
      g: "byHand, bearerAuth()",
      h: "",
    },
  },
  nest: {
    source: `import "reflect-metadata"; import { Controller, Get, Module, Next, UseGuards } from "@nestjs/common"; import { NestFactory } from "@nestjs/core";
      class SignedIn { canActivate(context) { return context.switchToHttp().getRequest().headers["x-user"] !== undefined; } }
      @Controller() class Early { @Get("b/:id") other() {} }
      @Controller() class Late {
        @Get("a/:id") other() {} @Get("a/me") a() { reached(); } @Get("b/me") b() { reached(); }
        @Get("c/me") c() { reached(); } @Get("c/:id") later() {}
      }
      @Controller("d") class Base { @Get("me") me() { this.answer(); } answer() { reached(); } }
      @Controller("e") @UseGuards(SignedIn) class Heir extends Base { answer() { inherited(); reached(); } }
      @Controller("f") class Overrider extends Base { me() {} }
      function inherited() {}
      @Module({ controllers: [Early, Late, Base, Heir, Overrider] }) class Root {}
      export const start = async () => (await NestFactory.create(Root, { logger: false })).listen(0, "127.0.0.1");`,
    routes: { a: "never", b: "never", c: "", d: "", e: "SignedIn" },
  },
};

it.each(Object.entries(APPLICATIONS))(
  "%s's routes run as their flows say, or never",
  async (_name, { source, routes }) => {
    const { root } = makeProject({ "main.ts": `function reached() {}\n${source}`, "tsconfig.json": TSCONFIG });
    const { entries } = await list({ root, cache: false, footprint: true, all: true });
    const flowOf = flowsAt(root);
    const own = entries
      .filter(({ label }) => /^GET \/\w\/me$/.test(label))
      .map((entry) => ({ ...entry, flow: flowOf(entry.symbol) }))
      .filter(({ flow }) => allCalls(flow.steps).some(({ callee }) => callee === "reached"));
    const told = ({ note, footprint }) =>
      note?.includes("never runs") ? "never" : footprint.guards.map(({ label }) => label).join(", ");
    expect.soft(Object.fromEntries(own.map((entry) => [entry.label[5], told(entry)]))).toEqual(routes);

    if (routes.e === "SignedIn") expect.soft(flowOf("Heir.me").label).toBe("GET /e/me");

    fs.symlinkSync(path.join(import.meta.dirname, "node_modules"), path.join(root, "node_modules"));
    const program = watchProgram(path.join(root, "main.ts"), OPTIONS);
    const server = await program.load().start();
    onTestFinished(() => void server.close());
    if (!server.listening) await once(server, "listening");
    for (const entry of own) {
      const address = `http://127.0.0.1:${server.address().port}${entry.label.slice(4)}`;
      const { calls } = await program.during(() => fetch(address, { headers: { "x-user": "a" } }));
      expect.soft(calls.includes("reached"), entry.label).toBe(told(entry) !== "never");
      const steps = calls.filter((name) => !/^(own|Late\.\w|Base\.me)$/.test(name));
      if (calls.includes("reached"))
        expect.soft(isPath(entry.flow.steps, steps, program.watched), `${entry.label}: ${steps}`).toBe(true);
    }
  },
);

it("a page that draws a route which never runs is a finding that `build` cannot mend", async () => {
  const project = makeProject({
    "main.ts": `import express from "express"; const app = express();\n// earlier\napp.delete("/users/:id", (req, res) => { res.end(); });`,
    "docs/users.md": "<!-- seqdoc DELETE /users/:id -->\n",
  });
  const options = { root: project.root, cache: false };
  expect((await build({ ...options, site: false })).findings).toEqual([]);
  project.edit("main.ts", "// earlier", `app.delete("/:kind/:id", (req, res) => { res.end(); });`);
  const shadowed = { rule: "shadowed", mendable: false, source: { file: "main.ts", line: 2 } };
  expect((await build({ ...options, site: false })).findings).toMatchObject([shadowed]);
  expect((await check(options)).findings).toMatchObject([shadowed]);
});

it("a request hops to the route that answers it, and not to a closer one that never runs", () => {
  const { root } = makeProject({
    "main.ts": `import express from "express"; const app = express(); function byId() {} function me() {}
      app.get("/users/:id", (req, res) => { byId(); }); app.get("/users/me", (req, res) => { me(); });
      export async function load() { await fetch("/users/me"); }`,
  });
  expect(allCalls(flowsAt(root)("load").steps).at(-1).callee).toBe("byId");
});
