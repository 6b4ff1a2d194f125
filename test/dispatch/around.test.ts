// What runs around an entry, where an application puts that together in pieces.
import { expect, test } from "vitest";
import { analysisOf } from "../support/entries.js";
import { arrowsOf, sketchOf, traceOf } from "../support/flows.js";
import { makeProject } from "../support/project.js";

const TSCONFIG = JSON.stringify({ compilerOptions: { lib: ["esnext"], experimentalDecorators: true } });
const NEST = `import { Controller, Get, Module } from "@nestjs/common"; import { APP_GUARD, NestFactory } from "@nestjs/core";`;
const guards = (...names) => names.map((name) => `export class ${name} { canActivate() { return true; } }`).join("\n");
const HELLO = "@Controller() export class Hello { @Get() greet() {} }";
const around = (files) => sketchOf({ "tsconfig.json": TSCONFIG, ...files }, { depth: 1 }, "Hello.greet");

test("global guards that a variable lists run in its order, and those of another application do not", async () => {
  expect(
    await around({
      "main.ts": `${NEST} ${HELLO} ${guards("First", "Paid")}
        const paid = process.env.PAID ? [{ provide: APP_GUARD, useClass: Paid }] : [];
        const providers = [{ provide: APP_GUARD, useClass: First }, ...paid];
        @Module({ controllers: [Hello], providers }) class App {}
        NestFactory.create(App);`,
      "other.ts": `${NEST} ${guards("Other")} const providers = [{ provide: APP_GUARD, useClass: Other }];
        @Module({ providers }) class App {}
        NestFactory.create(App);`,
    }),
  ).toMatch(/^First\S+ choice\[process.env.PAID: Paid\S+\]$/);
});

test("a guard that a test provides does not run, though the tests have a tsconfig of their own", async () => {
  expect(
    await around({
      "main.ts": `${NEST} ${HELLO} ${guards("Open")}`,
      "tsconfig.json": JSON.stringify({ ...JSON.parse(TSCONFIG), files: ["main.ts"], references: [{ path: "tests" }] }),
      "tests/tsconfig.json": TSCONFIG,
      "tests/app.ts": `${NEST} import { Open } from "../main"; export const providers = [{ provide: APP_GUARD, useClass: Open }];`,
    }),
  ).toBe("");
});

test("middleware that a helper adds keeps the condition of its call, and runs once however the application is started", async () => {
  const start = "const app = await NestFactory.create(App); if (process.env.COOKIES) useSessions(app);";
  expect(
    await around({
      "main.ts": `${NEST} ${HELLO} @Module({ controllers: [Hello] }) class App {}
        function session(request, response, next) { next(); } function useSessions(app) { app.use(session); }
        export async function serve() { ${start} } export async function handle() { ${start} }`,
    }),
  ).toBe("choice[process.env.COOKIES: session]");
});

test("in Express too, but not a condition that the route shares", async () => {
  const source = `import express from "express"; function auth(request, response, next) { next(); }
    function useAuth(app) { app.use(auth); } function useRoutes(app) { app.get("/", () => {}); }
    const app = express(); if (process.env.HTTP) { if (process.env.AUTH) useAuth(app); useRoutes(app); }`;
  expect(await sketchOf(source, {}, "GET /")).toBe("choice[process.env.AUTH: auth]");
});

test("a wrapper of the project runs, though it is given to a package's", async () => {
  const source = `import { logged } from "some-logger"; function check() {} function save() {} function audit() {}
    const withAuth = (handler) => logged(async () => { check(); await handler(); audit(); });
    const timed = (handler) => logged(handler, () => audit());
    export const main = withAuth(async () => { save(); });
    export const plain = timed(async () => { save(); });`;
  expect(await sketchOf(source)).toMatch(/^check \S*save\S* audit$/);
  expect(await sketchOf(source, {}, "plain")).toBe("save");
});

test("a controller that two applications serve is drawn in the one that `main.ts` starts", async () => {
  expect(
    await around({
      "hello.ts": `${NEST} ${HELLO} @Module({ controllers: [Hello] }) export class Shared {}`,
      "collab.ts": `${NEST} import { Shared } from "./hello"; @Module({ imports: [Shared] }) class App {} NestFactory.create(App);`,
      "main.ts": `${NEST} import { Shared } from "./hello"; ${guards("Auth")}
        @Module({ imports: [Shared], providers: [{ provide: APP_GUARD, useClass: Auth }] }) class App {} NestFactory.create(App);`,
    }),
  ).toMatch(/^Auth\S+$/);
});

test("a Next.js route that passes on a handler from elsewhere has its middleware", async () => {
  const files = {
    "middleware.ts": "export function middleware() {}",
    "contacts.ts": "function read() {} export const GET = async () => { read(); };",
    "app/contacts/route.ts": 'export { GET } from "../../contacts";',
  };
  expect(await sketchOf(files, {}, "GET /contacts")).toBe("middleware read");
});

test("a Koa router's heir has the prefix that it gives its base", async () => {
  const source = `import Koa from "koa"; import Router from "@koa/router"; function save() {}
    class Crud extends Router { constructor(name: string) { super({ prefix: "/" + name }); } }
    const teams = new Crud("teams"); teams.put("/:id", () => { save(); }); new Koa().use(teams.routes());`;
  expect(await sketchOf(source, {}, "PUT /teams/:id")).toBe("save");
});

test("a tRPC middleware that a factory makes is named for the factory", async () => {
  const source = `import { initTRPC } from "@trpc/server"; const t = initTRPC.create();
    const withLimit = (most: number) => t.middleware(async ({ next }) => next());
    export const main = t.procedure.use(withLimit(1)).query(() => {});`;
  expect(arrowsOf((await traceOf(source)).flow)).toEqual(["main.ts → guards: withLimit"]);
});

test("routers that plugins register, alone or in a list, have the prefix and the guard of the loop that mounts them", () => {
  const plugin = (name, spread, add) => ({
    [`${name}/about.json`]: JSON.stringify({ id: name, tokens: { hook: "letmein" } }),
    [`${name}/index.ts`]: `import Router from "koa-router"; import { add } from "../main";
      import about, { id } from "./about.json"; import defaults from "some-package"; const router = new Router();
      router.get("/" + about.id, () => {}); router.put("/" + id + "/" + about.tokens.hook, () => {});
      const plugin = { ...${spread}, router }; ${add};`,
  });
  const { root } = makeProject({
    "main.ts": `import Koa from "koa"; import Router from "koa-router"; const plugins = []; const auth = new Router();
      export function add(given) { if (Array.isArray(given)) given.forEach((each) => plugins.push(each)); else plugins.push(given); }
      async function signedIn(ctx, next) { if (!ctx.headers.user) ctx.throw(401); await next(); }
      for (const { router } of plugins) auth.use("/auth", signedIn, router.routes());
      new Koa().use(auth.routes());`,
    ...plugin("mail", "defaults", "add(plugin)"),
    ...plugin("keys", "about", "add([plugin])"),
  });
  expect(analysisOf(root).guards).toEqual({
    "GET /auth/mail": "signedIn",
    "GET /auth/keys": "signedIn",
    "PUT /auth/mail/:hook": "signedIn",
    "PUT /auth/keys/:hook": "signedIn",
  });
});

test("middleware that is added on the right of `??` runs only if the left is nullish", async () => {
  const source = `import express from "express";
    function auth(req: any, res: any, next: any) { next(); }
    const app = express(); process.env.OPEN ?? app.use(auth); app.get("/", () => {});`;
  expect(await sketchOf(source, {}, "GET /")).toBe("choice[process.env.OPEN == null: auth]");
});

test("a module's own provider is injected, however many other modules there are", async () => {
  const others = Array.from(
    { length: 400 },
    (_, at) => `class S${at} {} @Module({ providers: [S${at}, ...[S${at}]] }) class M${at} {}`,
  );
  const source = `${NEST} import { Inject } from "@nestjs/common";
    interface Store { save(): void }
    class Disk implements Store { save() {} } class Cloud implements Store { save() {} }
    @Controller() export class Hello { constructor(@Inject("store") private store: Store) {} @Get() greet() { this.store.save(); } }
    ${others.join("\n")}
    @Module({ providers: [{ provide: "store", useClass: Cloud }] }) class Backup {}
    @Module({ controllers: [Hello], providers: [{ provide: "store", useClass: Disk }] }) class App {}`;
  expect(await around({ "main.ts": source })).toBe("Disk.save");
});
