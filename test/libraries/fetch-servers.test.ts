// Elysia, h3 and Middy run here within the process, and what they enter is held against their flows.
import fs from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { expect, it, onTestFinished, vi } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { analysisOf } from "../support/entries.js";
import { isPath } from "../support/paths.js";
import { makeProject } from "../support/project.js";
import { watchProgram } from "../support/record.js";

/** The sources are read before the packages are there. */
function programOf(source, files = {}) {
  const { root, write } = makeProject({ "main.ts": source, ...files });
  const analysis = analysisOf(root);
  const flows = Object.fromEntries(Object.keys(analysis.guards).map((symbol) => [symbol, analysis.flowOf(symbol)]));
  fs.symlinkSync(path.join(import.meta.dirname, "node_modules"), path.join(root, "node_modules"));
  return { ...analysis, flows, write, program: watchProgram(path.join(root, "main.ts"), { esModuleInterop: true }) };
}

function requestFor(symbol, role = "") {
  const [method, address] = symbol.replace("ALL", "PATCH").replace(":id", "7").split(" ");
  return new Request(`http://localhost${address}`, { method, headers: { "x-role": role } });
}

/** @param expected For each route its guards, and the run of a request that passes them. */
async function expectRuns({ guards, flows, program }, send, expected) {
  expect(guards).toEqual(Object.fromEntries(Object.entries(expected).map(([symbol, [names]]) => [symbol, names])));
  for (const [symbol, [, usual]] of Object.entries(expected)) {
    for (const role of ["staff", "member", "", "broken"]) {
      const { calls } = await program.during(() => send(requestFor(symbol, role)));
      if (role === "staff") expect.soft(calls.join(" "), symbol).toBe(usual);
      expect.soft(isPath(flows[symbol].steps, calls, program.watched), `${symbol} as ${role}: ${calls}`).toBe(true);
    }
  }
}

const STEPS = `function open() {} function close() {} function check() {} function staff() {} function report() {}
  function save(role) { if (role === "broken") throw new Error(); return "saved"; }`;

it("Elysia's guards, groups and macros stop the routes that they cover", async () => {
  const project = programOf(`import { Elysia } from "elysia"; ${STEPS}
    const session = new Elysia({ name: "session" })
      .decorate("store_", { save })
      .macro({ signedIn: { resolve({ headers, status }) { check(); if (!headers["x-role"]) return status(401); return { user: 1 }; } },
        role: (role) => ({ beforeHandle({ headers }) { staff(); if (headers["x-role"] === "member") return role; } }) });
    const cards = (app) => app.post("/cards", ({ headers }) => save(headers["x-role"]), { signedIn: true });
    const loans = new Elysia({ prefix: "/loans" }).use(session)
      .get("/", () => save(), { signedIn: false })
      .guard({ signedIn: true }, (app) => app.put("/:id", ({ store_, headers }) => store_.save(headers["x-role"]), { role: "staff" }));
    export const app = new Elysia()
      .onError(() => { report(); return ""; })
      .onBeforeHandle(function closed({ path, status }) { if (path.startsWith("/cards") && Date.now() < 0) return status(503); })
      .onAfterHandle(() => { close(); })
      .use(session).use(cards)
      .group("/api", (api) => api.use(loans))
      .onRequest(() => { open(); });`);
  const { app } = project.program.load();
  await expectRuns(project, (request) => app.handle(request), {
    "GET /api/loans": ["", "open save close"],
    "PUT /api/loans/:id": ["signedIn, role staff", "open check staff save close"],
    "POST /cards": ["closed, signedIn", "open check save close"],
  });
});

it("Elysia's hooks reach the routes that their order and scope say, in random applications", async () => {
  const link = fc.record({
    kind: fc.constantFrom("hook", "hook", "hook", "route", "route", "use", "use", "as", "guard", "group"),
    method: fc.constantFrom("onRequest", "onTransform", "derive", "onBeforeHandle", "resolve", "onAfterHandle"),
    scope: fc.constantFrom("local", "scoped", "global"),
  });
  const applications = fc.sample(
    fc.array(fc.array(link, { minLength: 3, maxLength: 5 }), { minLength: 3, maxLength: 3 }),
    {
      seed: 7,
      numRuns: Number(process.env.SEQDOC_ELYSIA ?? 3),
    },
  );
  let count = 0;
  // A route with no hook of its own shares its instance's list, and so Elysia lets some later hooks reach it.
  const route = () => `.get("/${++count}", () => "", { transform() {}, beforeHandle() {}, afterHandle() {} })`;
  const sources = applications.map((plugins, at) =>
    plugins.map((links, level) => {
      let isUsed = level === 0;
      const use = () => (isUsed ? "" : ((isUsed = true), `.use(app${at}_${level - 1})`));
      const written = links.map(({ kind, method, scope }) => {
        const hook = `() => { hook${++count}(); ${/derive|resolve/.test(method) && kind === "hook" ? "return {};" : ""} }`;
        if (kind === "hook") return `.${method}(${method === "onRequest" ? "" : `{ as: "${scope}" }, `}${hook})`;
        if (kind === "guard") return `.guard({ as: "${scope}", beforeHandle: ${hook} })`;
        if (kind === "group") return `.group("/g", { beforeHandle: ${hook} }, (app) => app${use()}${route()})`;
        return kind === "as" ? `.as("${scope === "global" ? scope : "scoped"}")` : kind === "use" ? use() : route();
      });
      return `export const app${at}_${level} = new Elysia({ prefix: "/${at}" })${written.join("")}${use()}${route()};`;
    }),
  );
  const hooks = Array.from({ length: count }, (_, index) => `function hook${index + 1}() {}`);
  const { flows, program } = programOf(['import { Elysia } from "elysia";', ...hooks, ...sources.flat()].join("\n"));
  const exported = program.load();
  const served = applications.flatMap((_, at) => exported[`app${at}_2`].routes.map((each) => `GET ${each.path}`));
  expect(Object.keys(flows).toSorted()).toEqual(served.toSorted());
  for (const symbol of served) {
    const at = symbol.split("/")[1];
    const { calls } = await program.during(() => exported[`app${at}_2`].handle(requestFor(symbol)));
    const drawn = allCalls(flows[symbol].steps).flatMap(({ callee }) => (program.watched.has(callee) ? [callee] : []));
    expect.soft(drawn, `${symbol}\n${sources[at].join("\n")}`).toEqual(calls);
  }
});

it("h3 1 runs what was added before a router, and stops at a value", async () => {
  const project =
    programOf(`import { createApp, createError, createRouter, defineEventHandler, getHeader, toWebHandler, useBase } from "h3"; ${STEPS}
    const app = createApp(), api = createRouter(), loans = createRouter(), pages = createRouter();
    loans.put("/:id", defineEventHandler((event) => save(getHeader(event, "x-role"))));
    api.use("/loans/**", useBase("/loans", loans.handler));
    pages.use("/about", defineEventHandler(() => save()));
    app.use(defineEventHandler(() => { open(); }));
    app.use("/api", defineEventHandler(function signedIn(event) { check(); if (!getHeader(event, "x-role")) return "Sign in"; }));
    app.use("/api", api.handler);
    app.use(pages);
    app.use(defineEventHandler(() => { throw createError({}); }));
    export const send = toWebHandler(app);`);
  const quiet = vi.spyOn(console, "error").mockImplementation(() => {});
  onTestFinished(() => quiet.mockRestore());
  await expectRuns(project, project.program.load().send, {
    "PUT /api/loans/:id": ["signedIn", "open check save"],
    "ALL /about": ["", "open save"],
  });
});

it("h3 2 runs middleware wherever it was added, with or without `next`", async () => {
  const source = `import { H3, HTTPError } from "h3"; ${STEPS}
    const loans = new H3().put("/:id", (event) => save(event.req.headers.get("x-role")), { middleware: [
      function staffOnly(event) { staff(); if (event.req.headers.get("x-role") === "member") throw new HTTPError({ status: 403 }); }] });
    loans.use(function signedIn(event) { check(); if (!event.req.headers.get("x-role")) return "Sign in"; });
    export const app = new H3({ silent: true }).on("GET", "/about", () => save());
    app.use(async (event, next) => { if (event.url.pathname === "/about") return; open(); try { return await next(); } finally { close(); } });
    app.mount("/loans", loans);`;
  const project = programOf(source);
  project.write({ "main.ts": source.replace('"h3"', '"h3-2"') });
  const { app } = project.program.load();
  await expectRuns(project, (request) => app.fetch(request), {
    "PUT /loans/:id": ["signedIn, staffOnly", "open check staff save close"],
    "GET /about": ["", "save"],
  });
});

it("Middy runs `before` in order, and `after` and `onError` in reverse", async () => {
  const template = `functions:
    renew: { handler: main.handler, events: [{ httpApi: "PUT /loans/{id}" }] }`;
  const project = programOf(
    `import middy from "@middy/core"; ${STEPS}
    const signedIn = () => ({ before({ event }) { check(); if (!event.role) return { statusCode: 401 }; }, after() { staff(); } });
    export const handler = middy(async (event) => save(event.role))
      .use({ before() { open(); }, after() { close(); }, onError() { report(); } })
      .use([signedIn()]);`,
    { "serverless.yml": template },
  );
  const { handler } = project.program.load();
  await expectRuns(project, (request) => handler({ role: request.headers.get("x-role") }, {}), {
    "PUT /loans/:id": ["signedIn", "open check save staff close"],
  });
});

it("itty-router runs earlier routes until one gives a value, behind the Worker that calls it", async () => {
  const project = programOf(
    `import { Router, error } from "itty-router"; ${STEPS}
    const staffOnly = (request) => { staff(); if (request.headers.get("x-role") === "member") return error(403); };
    const loans = Router({ base: "/loans" }).put("/:id", staffOnly, (request) => save(request.headers.get("x-role")));
    const router = Router({ before: [() => { open(); }] });
    router.get("/about", () => save()).all("*", () => { close(); }).all("/loans/*", loans.fetch);
    export default {
      async fetch(request) {
        if (new URL(request.url).pathname !== "/about") { check(); if (!request.headers.get("x-role")) return error(401); }
        try { return await router.fetch(request); } catch { report(); }
      },
    };`,
    { "wrangler.toml": 'main = "main.ts"' },
  );
  delete project.guards["ALL /*"];
  await expectRuns(project, project.program.load().default.fetch, {
    "GET /about": ["", "open save"],
    "PUT /loans/:id": ["Worker, staffOnly", "check open close staffOnly staff save"],
  });
});
