// Each fixture runs on its real package, on loopback, and what it enters is held against its flows.
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { trace } from "../../src/index.js";
import { arrowsOf } from "../support/flows.js";
import { isPath } from "../support/paths.js";
import { makeProject } from "../support/project.js";
import { watchProgram } from "../support/record.js";

const OPTIONS = { experimentalDecorators: true, emitDecoratorMetadata: true, esModuleInterop: true };
const TSCONFIG = JSON.stringify({
  compilerOptions: { ...OPTIONS, strict: true, lib: ["esnext"], types: [], moduleResolution: "bundler" },
});

/** For each route its usual run, and its arrows to the guards and to the client. A `!` marks a guard. */
const SERVERS = {
  express: {
    "PUT /api/loans/:id": {
      run: "timed verify loadLoan hasRole check save",
      arrows: `express.json; timed; verify!; loadLoan; requireRole!; sendStatus; middleware; cookie seen; json;
        translate; report; sendStatus`,
    },
    "GET /api/shelves/archive": { run: "timed hasRole check note", unreached: ["translate", "report"] },
    "POST /api/cards": { run: "timed hasRole save", handler: "Cards.issue", unreached: ["translate", "report"] },
  },
  koa: {
    "PUT /api/v1/loans/:id": {
      run: "stored errors open shared signedIn inTransaction begin save commit close",
      arrows: `stored; errors; shared; signedIn!; transaction; cookies.set seen; redirect; transaction, after next;
        errors, on error; errors, after next`,
    },
  },
  hono: {
    "PUT /api/loans/:id": {
      run: "open isMember Store.save count close",
      arrows: `cors; middleware; middleware; signedIn!; text; setCookie seen; json; onError; text; signedIn, after next; onError;
        text; middleware, after next; onError; text`,
    },
  },
  fastify: {
    "PUT /api/loans/:id": {
      run: "first late signedIn validated parsed Store.save stamp logged",
      arrows: `first; late; signedIn!; send; validated; parsed; send; errorHandler; send; stamp; logged`,
    },
    "POST /api/cards": { run: "first late parsed signedIn stamp logged", unreached: ["unused"] },
  },
  nest: {
    "PUT /api/v2/library/loans/:id": {
      run: `stamp Tenant.use Provided.canActivate Global.canActivate Inherited.canActivate SignedIn.canActivate
        Roles.canActivate Last.canActivate Audit.intercept findUser Trim.transform Trim.transform ParseId.transform
        Loans.renew DiskStore.save Relay.send Mail.send Mail.send Text.send audit`,
      handler: "LoansController.renew",
      arrows: `stamp; Tenant; Provided; Global; Inherited; SignedIn!; Roles; Last; Audit; User; Trim; Trim; ParseId;
        Audit, after next; NotFound; json; Fallback; sendStatus; Fallback; sendStatus`,
    },
  },
  trpc: {
    renew: {
      request: "POST /library.loans.renew",
      run: "open count isMember parseId Store.save close",
      arrows: `timed; publicProcedure; protectedProcedure!; parseId; timed, after next`,
    },
  },
};

/** One that succeeds, one that fails in the handler, one that is refused, and one with no role. */
const REQUESTS = [
  { id: "7", role: "member" },
  { id: "0", role: "member" },
  { id: "7", role: "guest" },
  { id: "7", role: "" },
];

async function recordRuns(program, port, route) {
  const [method, address] = route.split(" ");
  const runs = [];
  for (const { id, role } of REQUESTS) {
    const { calls, error } = await program.during(async () => {
      const headers = { "x-role": role, "content-type": "application/json", connection: "close" };
      const body = method === "GET" ? undefined : address.includes(".") ? `"${id}"` : "{}";
      const url = `http://127.0.0.1:${port}${address.replace(":id", id)}`;
      await (await fetch(url, { method, headers, body, redirect: "manual" })).text();
      // A hook may run after the response is sent.
      await pause(5);
    });
    if (error) throw error;
    runs.push(calls);
  }
  return runs;
}

function projectOf(folder, isInstalled) {
  const files = fs.readdirSync(folder).map((file) => [file, fs.readFileSync(path.join(folder, file), "utf8")]);
  const { root } = makeProject({ ...Object.fromEntries(files), "tsconfig.json": TSCONFIG });
  if (isInstalled) fs.symlinkSync(path.join(import.meta.dirname, "node_modules"), path.join(root, "node_modules"));
  return root;
}

function outerArrows({ steps }) {
  return allCalls(steps)
    .filter(({ via, to }) => via === "around" || to === "actor")
    .map(({ label, guard }) => label + (guard ? "!" : ""))
    .join("; ");
}

describe.each(Object.entries(SERVERS))("%s", (name, routes) => {
  it("has every real run as a path, and draws nothing that does not run", async () => {
    const folder = path.join(import.meta.dirname, "fixtures/servers", name);
    const program = watchProgram(path.join(folder, "main.ts"), OPTIONS);
    const server = await program.load().start();
    onTestFinished(() => void server.close());
    if (!server.listening) await once(server, "listening");
    const [bare, installed] = [projectOf(folder, false), projectOf(folder, true)];

    for (const [symbol, { run, arrows, handler, request = symbol, unreached = [] }] of Object.entries(routes)) {
      const all = await recordRuns(program, server.address().port, request);
      const runs = all.map((calls) => calls.filter((each) => each !== handler));
      expect.soft(runs[0]).toEqual(run.split(/\s+/));

      const flowIn = async (root) =>
        (await trace(symbol, { root, cache: false, view: { detail: "all", depth: 9 } })).flow;
      const flow = await flowIn(bare);
      expect
        .soft(flow)
        .toMatchObject({ actor: "client", label: symbol === request ? symbol : "mutation library.loans.renew" });
      expect.soft(runs.filter((each) => !isPath(flow.steps, each, program.watched))).toEqual([]);
      const drawn = allCalls(flow.steps).flatMap(({ callee }) => (program.watched.has(callee) ? [callee] : []));
      expect.soft(drawn.filter((callee) => !runs.flat().includes(callee))).toEqual(unreached);
      expect.soft(isPath(flow.steps, runs[0].toReversed(), program.watched)).toBe(false);
      if (arrows === undefined) continue;
      expect.soft(outerArrows(flow)).toBe(arrows.replace(/\s+/g, " "));
      expect.soft(arrowsOf(await flowIn(installed))).toEqual(arrowsOf(flow));
    }
  });
});

/** Bodies of a middleware. `x` and `y` come from the request. */
const SHAPES = {
  koa: [
    "if (x) return next(); a(); await next(); b();",
    "if (x) { await next(); a(); } else if (y) { b(); } c();",
    "try { a(); if (x) return; await next(); b(); } catch { c(); } d();",
    "try { return await next(); } catch (error) { a(); if (x) throw error; } b();",
    "if (x) return next(); try { await next(); } finally { a(); }",
    "try { if (x) fail(); if (y) return; await next(); } finally { a(); }",
    "try { if (x) fail(); } catch { a(); if (y) return next(); return; } await next(); b();",
    "try { try { await next(); a(); } finally { b(); } } catch { c(); }",
    "return next().then(a).catch(() => b());",
    "await within(async () => { if (x) return; await next(); a(); }); b();",
    "switch (x) { case true: await next(); a(); break; default: b(); } c();",
  ],
  express: [
    "if (x) return next(new Error()); a(); next();",
    "a(); next(x ? new Error() : undefined);",
    "try { if (x) fail(); a(); next(); } catch (error) { b(); next(error); }",
    "try { if (x) return next(new Error()); if (y) fail(); next(); } catch { a(); response.end(); }",
    "await within(async () => a()); if (x) return response.end(); next(); b();",
    "Promise.resolve().then(() => { a(); if (x) fail(); next(); }).catch(next);",
  ],
};
const APPLICATIONS = {
  koa: (bodies) => `import Koa from "koa"; import Router from "@koa/router"; const router = new Router();
    ${bodies.map((body, index) => `router.get("/${index}", async (context, next) => { const x = !!context.query.x, y = !!context.query.y; ${body} }, (context) => { handle(context.query.z); context.body = ""; });`).join("\n")}
    export const app = new Koa().use(router.routes()); app.silent = true;`,
  express: (bodies) => `import express from "express"; export const app = express();
    ${bodies.map((body, index) => `app.get("/${index}", async (request, response, next) => { const x = !!request.query.x, y = !!request.query.y; ${body} }, (request, response) => { handle(request.query.z); response.end(); });`).join("\n")}
    app.use((_error, _request, response, _next) => { d(); response.end(); });`,
};

it.each(Object.entries(SHAPES))("%s's middleware is cut at `next` wherever that stands", async (name, bodies) => {
  const { root } = makeProject({
    "main.ts": `function a() {} function b() {} function c() {} function d() {} function fail() { throw new Error(); }
      function handle(fails) { if (fails) throw new Error(); }
      async function within(work) { await work(); c(); }
      ${APPLICATIONS[name](bodies)}`,
  });
  const flows = [];
  for (const index of bodies.keys())
    flows.push(await trace(`GET /${index}`, { root, cache: false, view: { detail: "all", depth: 9 } }));
  fs.symlinkSync(path.join(import.meta.dirname, "node_modules"), path.join(root, "node_modules"));
  const program = watchProgram(path.join(root, "main.ts"), OPTIONS);
  const server = program.load().app.listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const untrue = [];
  for (const [index, { flow }] of flows.entries()) {
    for (const flags of ["", "x", "y", "z", "xy", "xz", "yz", "xyz"]) {
      const url = `http://127.0.0.1:${server.address().port}/${index}?${[...flags].map((flag) => `${flag}=1`).join("&")}`;
      const { calls, error } = await program.during(async () => (await fetch(url)).text());
      if (error || !isPath(flow.steps, calls, program.watched))
        untrue.push(`${bodies[index]} [${flags}] ${error ?? calls}`);
    }
    if (isPath(flow.steps, ["handle", "handle"], program.watched))
      untrue.push(`${bodies[index]} runs its handler twice`);
  }
  expect(untrue).toEqual([]);
});

/** Handlers that go on while a library runs something else. Each has its real run, and a sketch of its flow. */
const OVERLAPS = {
  express: {
    application: (routes) => `import express from "express"; const app = express();
      function timed(_request, _reply, next) { next(); stamp(); }
      app.use(timed); ${routes}
      export async function start() { const server = app.listen(0, "127.0.0.1"); await new Promise((on) => server.on("listening", on)); return server; }`,
    handlers: [
      ["(_request, reply) => { audit(); reply.end(); }", "audit stamp", "audit stamp"],
      ["async (_request, reply) => { await load(); audit(); reply.end(); }", "load stamp audit", "stamp | load audit"],
    ],
  },
  fastify: {
    application: (routes) => `import Fastify from "fastify"; const app = Fastify();
      app.addHook("onSend", async () => stamp()); app.addHook("onResponse", async () => logged()); ${routes}
      export async function start() { await app.listen({ port: 0, host: "127.0.0.1" }); return app.server; }`,
    handlers: [
      ["(_request, reply) => { audit(); reply.send(); }", "audit stamp logged", "audit stamp logged"],
      ["(_request, reply) => { reply.send(); audit(); }", "stamp audit logged", "stamp audit stamp? logged"],
      [
        "(_request, reply) => { answer(reply); audit(); }",
        "answer stamp audit logged",
        "answer stamp audit stamp? logged",
      ],
      [
        "async (_request, reply) => { await reply.send(); audit(); }",
        "stamp audit logged",
        "stamp logged? audit stamp? logged?",
      ],
      [
        "async (_request, reply) => { reply.send(); await load(); audit(); }",
        "stamp load logged audit",
        "stamp logged? load audit stamp? logged?",
      ],
    ],
  },
};

/** The watched calls, with `?` after one that may not run and `|` between those that run side by side. */
function overlapsIn(steps, watched, mark = "") {
  return steps.flatMap((step) => {
    if (step.kind === "call")
      return [...(watched.has(step.callee) ? [step.callee + mark] : []), ...overlapsIn(step.steps, watched, mark)];
    const inner = ["choice", "callback"].includes(step.kind) ? "?" : mark;
    const parts = (step.branches ?? []).map((branch) => overlapsIn(branch.steps, watched, inner));
    return parts.flatMap((part, index) => (index > 0 && step.kind === "parallel" ? ["|", ...part] : part));
  });
}

it.each(Object.entries(OVERLAPS))(
  "%s's hooks stand where they run beside a handler",
  async (_name, { application, handlers }) => {
    const { root } = makeProject({
      "main.ts": `function stamp() {} function logged() {} function audit() {} function answer(reply) { reply.send(); }
      async function load() { await new Promise((resolve) => setTimeout(resolve, 100)); }
      ${application(handlers.map(([handler], index) => `app.get("/${index}", ${handler});`).join("\n"))}`,
    });
    fs.symlinkSync(path.join(import.meta.dirname, "node_modules"), path.join(root, "node_modules"));
    const program = watchProgram(path.join(root, "main.ts"), OPTIONS);
    const server = await program.load().start();
    onTestFinished(() => void server.close());
    const watched = new Set(["stamp", "logged", "audit", "answer", "load"]);
    for (const [index, [, run, drawn]] of handlers.entries()) {
      const { calls } = await program.during(async () => {
        await (await fetch(`http://127.0.0.1:${server.address().port}/${index}`)).text();
        await pause(run.includes("load") ? 150 : 20);
      });
      expect.soft(calls.filter((name) => watched.has(name)).join(" ")).toBe(run);
      const { flow } = await trace(`GET /${index}`, { root, cache: false, view: { detail: "all", depth: 9 } });
      expect.soft(overlapsIn(flow.steps, watched).join(" ")).toBe(drawn);
    }
  },
);
