// Random tables of middleware and routes run on each real framework, on loopback, and are held against their flows.
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { closeness, covers, likeness, requestStart } from "../../src/libraries/servers/paths.js";
import { entriesAt } from "../support/calls.js";
import { makeProject } from "../support/project.js";
import { watchProgram } from "../support/record.js";

const OPTIONS = { experimentalDecorators: true, emitDecoratorMetadata: true, esModuleInterop: true };
const TSCONFIG = JSON.stringify({ compilerOptions: { ...OPTIONS, lib: ["esnext"], types: [] } });
const SEEDS = Array.from({ length: Number(process.env.SEQDOC_TABLES ?? 1) }, (_, index) => index + 1);

/** What may stand for a parameter in a request. */
const VALUES = ["a", "b", "7", "a.b", "ab", "A", "z"];
const EXPRESS_PARTS = ["/a", "/a", "/b", "/A", "/7", "/:p", "/:p.b", "/a:p"];
const EXPRESS_ENDS = ["", "", "", "/*p", "{/*p}", "/{*p}", "{/:p}", "{/b}"];

const quoted = (text) => JSON.stringify(text);
const lines = (list, write) => list.map(write).join("\n");

/** A header picks the route that answers, so that none shadows another. */
const FRAMEWORKS = {
  express: {
    parts: EXPRESS_PARTS,
    ends: EXPRESS_ENDS,
    program: (hooks, routes) => `import express from "express"; const app = express(), beside = express.Router();
      ${lines(hooks, (_, at) => `function hook${at}(req, res, next) { next(); }`)}
      ${lines(hooks, (each, at) => `${at % 3 ? "app" : "beside"}.${at % 2 ? "use" : "all"}(${quoted(each)}, hook${at});`)}
      app.use("/a", beside);
      ${lines(routes, (each) => `app.get(${quoted(each)}, (req, res) => { res.end(); });`)}
      export const start = () => app.listen(0, "127.0.0.1");`,
  },
  koa: {
    parts: EXPRESS_PARTS,
    ends: EXPRESS_ENDS,
    program: (hooks, routes) => `import Koa from "koa"; import Router from "@koa/router"; const router = new Router();
      ${lines(hooks, (_, at) => `function hook${at}(context, next) { return next(); }`)}
      ${lines(hooks, (each, at) => `router.${["use", "all", "get"][at % 3]}(${quoted(each)}, hook${at});`)}
      ${lines(routes, (each) => `router.get(${quoted(each)}, (context) => { context.body = ""; });`)}
      export const start = () => new Koa().use(router.routes()).listen(0, "127.0.0.1");`,
  },
  hono: {
    parts: ["/a", "/a", "/b", "/A", "/7", "/:p", "/:p{[0-9]+}", "/:p{[a-b]+}", "/*"],
    ends: ["", "", "", "/*", "/*", "/:p?"],
    program: (hooks, routes) => `import { Hono } from "hono"; import { except } from "hono/combine";
      import { serve } from "@hono/node-server"; const app = new Hono();
      ${lines(hooks, (_, at) => `function hook${at}(c, next) { return next(); }`)}
      ${lines(hooks, (each, at) => (at % 3 ? `app.use(${quoted(each)}, hook${at});` : `app.use(except(${quoted(each)}, hook${at}));`))}
      ${lines(routes, (each) => `app.get(${quoted(each)}, (c) => c.text(""));`)}
      export const start = () => serve({ fetch: app.fetch, port: 0, hostname: "127.0.0.1" });`,
  },
  nest: {
    parts: ["/a", "/a", "/b", "/7", "/:p"],
    ends: ["", "", "", "/*p", "/{*p}", "{/:p}", "/*"],
    program: (hooks, routes) => `import "reflect-metadata"; import { NestFactory } from "@nestjs/core";
      import { Controller, Get, Module, RequestMethod, type MiddlewareConsumer } from "@nestjs/common";
      ${lines(hooks, (_, at) => `function hook${at}(req, res, next) { next(); }`)}
      @Controller() class All { ${lines(routes, (each, at) => `@Get(${quoted(each)}) route${at}() { return ""; }`)} }
      @Module({ controllers: [All] }) class Root { configure(consumer: MiddlewareConsumer) {
        ${lines(hooks, (each, at) => `consumer.apply(hook${at}).${[`forRoutes(${quoted(each)})`, `forRoutes({ path: ${quoted(each)}, method: RequestMethod.ALL })`, `exclude(${quoted(each)}).forRoutes("*")`][at % 3]};`)} } }
      export const start = async () => (await NestFactory.create(Root, { logger: false })).listen(0, "127.0.0.1");`,
  },
};

function randomPaths(parts, ends, seed, count) {
  const route = fc.tuple(fc.array(fc.constantFrom(...parts), { maxLength: 2 }), fc.constantFrom(...ends));
  const paths = fc.sample(route, { seed, numRuns: count, unbiased: true }).map(([start, end]) => start.join("") + end);
  let names = 0;
  return [...new Set(paths)]
    .filter((each) => each.startsWith("/"))
    .map((each) => each.replace(/(?<=[:*])p/g, () => `p${names++}`));
}

function requestsFor(route) {
  const [variable] = /:p\d+/.exec(route) ?? [];
  return variable ? VALUES.flatMap((value) => requestsFor(route.replace(variable, value))) : [route];
}

function howOften(routine, hook) {
  const isIt = ({ name }) => name === hook;
  return routine.body().some(isIt) ? "always" : [...routine.calls()].some(isIt) ? "sometimes" : "never";
}

it.each(Object.keys(FRAMEWORKS).flatMap((name) => SEEDS.map((seed) => [name, seed])))(
  "%s draws a middleware on a route as often as it runs there (table %i)",
  async (name, seed) => {
    const { parts, ends, program } = FRAMEWORKS[name];
    const hooks = randomPaths(parts, ends, seed, 30);
    const routes = randomPaths(["/a", "/a", "/b", "/7", "/:p"], ["", "", "/b"], -seed, 12);
    const { root } = makeProject({ "main.ts": program(hooks, routes), "tsconfig.json": TSCONFIG });
    const entry = entriesAt(root);
    const drawn = routes.map((route) => entry(`GET ${route}`).target.routine);
    fs.symlinkSync(path.join(import.meta.dirname, "node_modules"), path.join(root, "node_modules"));
    const real = watchProgram(path.join(root, "main.ts"), OPTIONS);
    const server = await real.load().start();
    onTestFinished(() => void server.close());
    if (!server.listening) await once(server, "listening");

    const untrue = [];
    for (const [index, route] of routes.entries()) {
      const runs = [];
      for (const request of requestsFor(route))
        runs.push(
          await real.during(async () => (await fetch(`http://127.0.0.1:${server.address().port}${request}`)).text()),
        );
      for (const [at, pattern] of hooks.entries()) {
        const ran = runs.map((run) => run.calls.includes(`hook${at}`));
        const truth = ran.every(Boolean) ? "always" : ran.some(Boolean) ? "sometimes" : "never";
        const said = howOften(drawn[index], `hook${at}`);
        if (said !== truth) untrue.push(`hook${at} ${pattern} on ${route}: ${said}, but runs ${truth}`);
      }
    }
    expect(untrue).toEqual([]);
  },
);

it.each([
  ["/admin/*", "/admin", false],
  ["/admin*", "/administer/users", true],
  ["/admin/(.*)", "/admin/users/:id", true],
  ["/admin/:rest*", "/admin", true],
  ["/admin/:rest+", "/admin", false],
  ["/users/:id?", "/users", true],
  ["/users/:id(\\d+)", "/users/me", false],
  ["/users/:id(\\d+)", "/users/:user(\\d+)", true],
  ["/users/:id(\\d+)", "/users/:user", "sometimes"],
  ["/(users|teams)/:id", "/teams/7", true],
  ["/files/:name{.+\\.png}", "/files/a/b.png", true],
  ["/files/**", "/files", true],
  ["/files/:name", "/files/*rest", "sometimes"],
  ["/…/admin", "/…/admin", true],
  ["/…/admin", "/…/users", false],
  ["/admin/*", "/…/users", "sometimes"],
  ["/a[", "/a", "sometimes"],
  ["/share/:folder(*)", "/user/login", false],
])("in the syntax of older versions and other routers, %s on %s is %s", (pattern, route, expected) => {
  const answer = covers(pattern, route, false);
  expect(typeof answer === "object" ? "sometimes" : answer).toBe(expected);
});

it("a label leaves a long regular expression out, and a symbol may still spell it", () => {
  const route = "/files/:id([0-9a-f]{8}-[0-9a-f]{4}[^/]*)/:page(\\d+)";
  const { label } = requestStart("get", route, () => []);
  expect(label).toBe("GET /files/:id/:page(\\d+)");
  expect([route, label.slice(4), "/files/:id"].map((typed) => likeness(route, typed) > 0)).toEqual([true, true, false]);
});

it("a request goes to the closest route that takes it", () => {
  const routes = ["/users/:id(\\d+)", "/users/me", "/users{/*rest}", "/cron.:period"];
  const closest = (request) => routes.toSorted((a, b) => closeness(b, request) - closeness(a, request) || 0)[0];
  expect(["/users/7", "/users/:id", "/users/me", "/users/you", "/cron.daily"].map(closest)).toEqual(
    [0, 0, 1, 2, 3].map((index) => routes[index]),
  );
});
