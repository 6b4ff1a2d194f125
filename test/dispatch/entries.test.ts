import { expect, test } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { list, trace } from "../../src/index.js";
import { arrowsOf, sketch, traceOf } from "../support/flows.js";
import { makeProject, TSCONFIG } from "../support/project.js";

const ALL = { detail: "all" };
const labelsOf = ({ steps }) => allCalls(steps).map(({ label }) => label);

const SHOP = {
  "app.ts": `import express, { urlencoded } from "express";
    import cron from "node-cron";
    import { Command } from "commander";
    import { auth, audit, place, sweep } from "./shop";
    const app = express();
    const orders = express.Router();
    app.use(urlencoded());
    if (process.env.AUDIT) app.use(audit);
    app.get("/ping", (_req, res) => res.send("pong"));
    app.use("/api/orders", orders);
    app.use(["/v2/orders"], orders);
    async function create(req, res) { res.json(await place(req.body)); }
    orders.post("/", auth(), create);
    const show = (_req, res) => res.json({});
    orders.get("/:id", show);
    orders.get("/:id/copy", auth(), show);
    express.Router().delete("/loose", (_req, res) => res.end());
    cron.schedule("0 3 * * *", () => sweep());
    new Command().command("db").command("seed <count>").action(async () => { await place({}); });`,
  "shop.ts": `import { Pool } from "pg";
    const pool = new Pool();
    export const auth = () => (req, res, next) => (req.get("token") ? next() : res.sendStatus(401));
    export function audit(_req, _res, next) { next(); }
    export async function place(order) { await pool.query("insert into orders values ($1)", [order]); }
    export async function sweep() { await pool.query("delete from carts"); }`,
};

test("a route is named by its request, by its call or by its handler, and starts with the client", async () => {
  for (const symbol of ["POST /api/orders", "post  /api/orders/", "app.ts#POST /api/orders", "post(/)", "create"]) {
    const { flow } = await traceOf(SHOP, { detail: "story" }, symbol);
    expect(flow).toMatchObject({ actor: "client", label: "POST /api/orders" });
    expect(arrowsOf(flow)).toEqual(expect.arrayContaining(["app.ts → guards: auth", "app.ts → client: json"]));
    expect(arrowsOf(flow)).not.toContain("app.ts → guards: urlencoded");
    expect(flow.participants.find(({ label }) => label === "guards").role).toBe("around");
  }
});

test("a view's actor takes the client's place, and its response", async () => {
  const { flow } = await traceOf(SHOP, { ...ALL, actor: "Customer" }, "POST /v2/orders");
  expect(flow.label).toBe("POST /v2/orders");
  expect(arrowsOf(flow).at(-1)).toBe("app.ts → Customer: json");
});

test("middleware that is added under a condition, or that may stop the request, says so", async () => {
  const { flow } = await traceOf(SHOP, { ...ALL, depth: 1 }, "GET /api/orders/{key}/copy");
  expect(sketch(flow.steps)).toMatch(
    /^express.urlencoded!external choice\[process.env.AUDIT: audit\] .* choice\[auth stops the request: return\]/,
  );
});

test("a handler of several routes has the guards of all, and the others under a condition", async () => {
  const source = `import express from "express"; const app = express(); function show(_req, res) { res.json({}); }
    const need = (role) => (req, res, next) => (req.get("role") === role ? next() : res.sendStatus(403));
    function signedIn(req, res, next) { if (!req.get("token")) return res.sendStatus(401); next(); }
    app.use(signedIn); app.get("/a", need("member"), show); app.get("/b", need('member'), need("admin"), show);`;
  const { flow } = await traceOf(source, ALL, "show");
  expect(flow).toMatchObject({ actor: "client", label: "GET /a or GET /b" });
  const guards = (steps) => steps.filter(({ guard }) => guard).map(({ label }) => label.split(" ")[0]);
  expect(guards(flow.steps)).toEqual(["signedIn", "need"]);
  const own = flow.steps.find((step) => step.branches?.[0].label === "it serves GET /b");
  expect(guards(own.branches[0].steps)).toEqual(["need"]);
});

test("an unmounted router has no known prefix", async () => {
  expect((await traceOf(SHOP, ALL, "DELETE /any/loose")).flow.label).toBe("DELETE /…/loose");
  await expect(traceOf(SHOP, ALL, "POST /orders")).rejects.toThrow("Did you mean `POST /api/orders`");
});

test("a line names its handler by the route", async () => {
  expect((await traceOf(SHOP, ALL, "app.ts:9")).flow.entry).toBe("GET /ping");
});

test("list groups entries by kind, puts first what does most, and gives symbols that can be traced", async () => {
  const { root } = makeProject(SHOP);
  const { entries } = await list({ root, cache: false });
  expect(entries[0].symbol).toBe("POST /api/orders");
  expect(entries.filter(({ kind }) => kind !== "route").map(({ kind, symbol }) => `${kind}: ${symbol}`)).toEqual([
    "job: job cron 0 3 * * *",
    "command: command db seed",
    "function: sweep",
    "function: place",
  ]);
  const actors = [];
  for (const { symbol } of entries) actors.push((await trace(symbol, { root, view: ALL })).flow.actor);
  expect([...new Set(actors)]).toEqual(["client", "scheduler", "user", undefined]);
});

test("list numbers namesakes as a symbol does, and finds the routes of a framework that has no model", async () => {
  const { root } = makeProject({
    "a.ts": `import { server } from "other"; import { save } from "./b";
      server.get("/a", () => save()); server.get("/a", async () => { await save(); });
      export const run = () => save();`,
    "b.ts": "export function save() {} export function run() { save(); }",
  });
  const symbols = (await list({ root, cache: false })).entries.map(({ symbol }) => symbol);
  expect(symbols).toEqual(["a.ts#handler get /a@2", "a.ts#handler get /a@1", "a.ts#run", "b.ts#run"]);
});

test("an entry is the function that another only returns, and runs inside its own decorators", async () => {
  const files = {
    "tsconfig.json": TSCONFIG.replace('"strict"', '"experimentalDecorators":true,"strict"'),
    "main.ts": `function load() {} function begin() {}
      export const loader = (_client) => async () => { load(); };
      export function auth() { begin(); return async function check() { load(); }; }
      function transactional(_target, _key, descriptor) {
        const method = descriptor.value;
        descriptor.value = function (...args) { begin(); return method.apply(this, args); };
      }
      export class Shop { @transactional buy() { load(); } }
      [1].forEach(() => load());`,
  };
  const drawn = async (symbol) => sketch((await traceOf(files, ALL, symbol)).flow.steps);
  expect(await drawn("loader")).toBe("load");
  expect(await drawn("check")).toBe("load");
  expect(await drawn("Shop.buy")).toBe("begin Shop.buy(load)");
  expect(await drawn("main.ts:9")).toBe("load");
  await expect(drawn("App.vue#setup")).rejects.toThrow("does not read `.vue` files");
});

test("Next.js runs its middleware before the handlers that its matcher takes", async () => {
  const files = {
    "src/middleware.ts": `import { NextResponse } from "next/server";
      export function middleware(request) {
        if (!request.cookies.get("session")) return NextResponse.redirect("/login");
        return NextResponse.next();
      }
      export const config = { matcher: ["/api/loans/:path*", "/((?!api|_next).*)"] };`,
    "src/app/(library)/api/loans/[id]/route.ts": `import { NextResponse } from "next/server"; import { renew } from "../../../../loans";
      const handler = async () => NextResponse.json(renew());
      export { handler as PUT };`,
    "src/app/api/health/route.ts": "function probe() {} export function GET() { probe(); }",
    "src/pages/api/cards/index.ts": "export default function (_req, res) { res.status(200).json([]); }",
    "src/app/layout.ts": "export default function Layout() {}",
    "src/app/loans.ts": "export function renew() {}",
    "src/app/actions.ts": `"use server"; import { redirect } from "next/navigation"; import { renew } from "./loans";
      export async function renewAll() { renew(); redirect("/"); renew(); }`,
  };
  const flowOf = async (symbol) => (await traceOf(files, { ...ALL, depth: 1 }, symbol)).flow;
  const renewal = await flowOf("PUT /api/loans/:id");
  expect(labelsOf(renewal)).toEqual(["middleware", "renew", "json"]);
  expect(renewal.steps[0]).toMatchObject({ via: "around", guard: true });
  expect(labelsOf(await flowOf("GET /api/health"))).toEqual(["probe"]);
  expect(arrowsOf(await flowOf("GET /api/cards"))).toEqual(["cards/index.ts → client: json"]);
  const action = await flowOf("renewAll");
  expect([action.actor, ...labelsOf(action)]).toEqual(["client", "middleware", "renew", "redirect"]);
});

test("Fastify's autoload gives a route its folders' prefix and hooks", async () => {
  const plugin = (body) => `import type { FastifyInstance } from "fastify";
    export default async function (app: FastifyInstance) { ${body} }`;
  const { flow } = await traceOf(
    {
      "app.ts": `import path from "node:path"; import autoload from "@fastify/autoload"; ${plugin(`
        app.register(autoload, { dir: path.join(import.meta.dirname, "plugins") });
        app.register(autoload, { dir: path.join(import.meta.dirname, "routes"), autoHooks: true, cascadeHooks: true, routeParams: true });`)}`,
      "plugins/session.ts": `import fp from "fastify-plugin";
        export default fp(async (app) => { app.addHook("onRequest", async function session() {}); });`,
      "plugins/apart.ts": plugin('app.addHook("onRequest", async function apart() {});'),
      "routes/api/autohooks.ts": plugin('app.addHook("onRequest", async function signedIn() {});'),
      "routes/staff/autohooks.ts": plugin('app.addHook("onRequest", async function staff() {});'),
      "routes/api/_id/index.ts": plugin('app.get("/due", async (_request, reply) => reply.send());'),
    },
    ALL,
    "GET /api/:id/due",
  );
  expect([flow.label, ...labelsOf(flow)]).toEqual(["GET /api/:id/due", "session", "signedIn", "send"]);
});

test("a handler that is taken out of an object by a pattern is an entry", async () => {
  const { root } = makeProject({
    "package.json": '{ "dependencies": { "next": "15" } }',
    "app/own/route.ts": `function save() {} const handlers = { async PUT() { save(); } }; export const { PUT } = handlers;`,
  });
  const routes = (await list({ root })).entries.filter(({ kind }) => kind === "route").map(({ symbol }) => symbol);
  expect(routes).toEqual(["PUT /own"]);
  expect(labelsOf((await trace("PUT /own", { root, view: ALL })).flow)).toEqual(["save"]);
});

test("a helper that takes a route's path adds a route only for its callers", async () => {
  const { root } = makeProject({
    "main.ts": `import express from "express"; function save() {}
      class Controller {
        router = express.Router();
        upload(path: string, run) { this.router.post(path, async () => { await run(); }); }
        replace(path: string, run) { this.router.put(path, async () => { await run(); }); }
      }
      class Books extends Controller { constructor() { super(); this.replace("/cover", save); } }
      express().use("/books", new Books().router);`,
  });
  const routes = (await list({ root })).entries.filter(({ kind }) => kind === "route").map(({ symbol }) => symbol);
  expect(routes).toEqual(["PUT /books/cover"]);
  await expect(trace("POST /books/7", { root })).rejects.toThrow("is not in the code");
});

test("a helper that registers for several callers gives each its own handler", async () => {
  const { root } = makeProject({
    "mail.ts": "function send() {} export async function mail() { send(); }",
    "sweep.ts": "function drop() {} export async function sweep() { drop(); }",
    "main.ts": `import express from "express"; import { Worker } from "bullmq"; import { mail } from "./mail"; import { sweep } from "./sweep";
      const app = express(); const timed = (run) => async () => { await run(); };
      function work(name: string, run) { new Worker(name, timed(run)); }
      function serve(path: string, run) { app.post(path, run); }
      work("mail", mail); work("sweep", sweep); serve("/mail", mail); serve("/sweep", sweep);`,
  });
  const drawn = {};
  for (const { symbol } of (await list({ root })).entries.filter(({ kind }) => kind !== "function"))
    drawn[symbol] = arrowsOf((await trace(symbol, { root, view: ALL })).flow).join("; ");
  expect(drawn).toEqual({
    "POST /mail": "mail.ts → mail.ts: send",
    "POST /sweep": "sweep.ts → sweep.ts: drop",
    "job mail job": "mail.ts → mail.ts: mail; mail.ts → mail.ts: send",
    "job sweep job": "sweep.ts → sweep.ts: sweep; sweep.ts → sweep.ts: drop",
  });
});

test.each([
  ["express", "server()", "for (const { path, run } of TABLE) app.post(path, run);"],
  [
    "express",
    "server()",
    "for (const [path, run] of Object.entries({ '/mail': mail, '/sweep': sweep })) app.post(path, run);",
  ],
  ["@koa/router", "new server()", "TABLE.forEach((each) => app.post(each.path, each.run));"],
  [
    "fastify",
    "server()",
    "for (const [path, run] of [['/mail', mail], ['/sweep', sweep]] as const) app.post(path, run);",
  ],
])("each row of a table is a route of its own: %s, %s, %s", async (name, made, loop) => {
  const source = `import server from "${name}"; const app = ${made}; function send() {} function drop() {}
    function mail() { send(); } function sweep() { drop(); }
    const TABLE = [{ path: "/mail", run: mail }, { path: "/sweep", run: sweep }]; ${loop}`;
  expect(labelsOf((await traceOf(source, ALL, "POST /mail")).flow)).toEqual(["send"]);
  expect(labelsOf((await traceOf(source, ALL, "POST /sweep")).flow)).toEqual(["drop"]);
});
