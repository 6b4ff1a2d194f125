// Routes that the project's own helpers, base classes and tables add. Each program also runs, on Express.
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { list } from "../../src/index.js";
import { flowsAt } from "../support/calls.js";
import { makeProject } from "../support/project.js";
import { watchProgram } from "../support/record.js";

const NAMES = "abcdefghijklmnopqrstuvwxyz".split("");
const handlers = NAMES.map(
  (name) => `function ${name}Step() {} function ${name}(_req, res) { ${name}Step(); res.end(); }`,
).join("\n");

const MAIN = `import express, { Router } from "express";
${handlers}
function guard(_req, _res, next) { next(); }
export const app = express();

enum Verb { Read = "get", Send = "post" }
abstract class Section {
  readonly router = Router();
  protected offer(spec: { verb: Verb; at: string; run: Function; isGuarded?: boolean }) {
    const before = [];
    if (spec.isGuarded) before.push(guard);
    this.router[spec.verb](spec.at, ...before, this.safely(spec.run.bind(this)));
  }
  protected post(at: string, run: Function) { this.offer({ verb: Verb.Send, at, run, isGuarded: true }); }
  protected patch(at: string, run: Function) { this.router.patch(at, run as any); }
  protected mount(at: string, section: Section) { this.router.use(at, section.router); }
  private safely(run: Function) { return async (req, res, next) => { try { await run(req, res); } catch (error) { next(error); } }; }
}
class Kennels extends Section {
  constructor() { super(); this.offer({ verb: Verb.Read, at: "/free", run: a }); this.post("/book", b); this.post("/leave", this.leave); }
  leave(req, res) { c(req, res); }
}
class Stables extends Section { constructor() { super(); this.post("/book", d); } }
class Farm extends Section { constructor() { super(); this.mount("/kennels", new Kennels()); this.mount("/stables", new Stables()); } }
app.use("/farm", new Farm().router);

const table = [
  { method: "GET", path: "/rows", handler: e, before: [] },
  { method: "DELETE", path: "/rows/:id", handler: f, before: [guard] },
];
table.forEach(({ method, path, handler, before }) => (app as any)[method.toLowerCase()](path, before, handler));

for (const method of ["put", "patch"] as const) app[method]("/both", g);
app.get(["/one", "/other"], h);

for (const [key, handler] of Object.entries({ "GET /keys": i, "POST /keys": j })) {
  const [method, path] = key.split(" ");
  app[method.toLowerCase()](path, handler);
}

const groups = [{ base: "/cats", routes: [{ at: "/", run: k }] }, { base: "/dogs", routes: [{ at: "/", run: l }, { at: "/old", run: m }] }];
for (const group of groups) {
  const router = Router();
  for (let index = 0; index < group.routes.length; index++) router.get(group.routes[index].at, group.routes[index].run);
  app.use(group.base, router);
}

function add(method: string, path: string, handler) {
  switch (method) {
    case "read": app.get(path, handler); break;
    case "write": app.post(path, guard, handler); break;
  }
}
function resource(name: string, actions) {
  add("read", \`/\${name}\`, actions.show);
  add("write", \`/\${name}\`, actions.save);
}
resource("hens", { show: n, save: o });
resource("geese", { show: p, save: q });

for (const row of [{ path: "/wrapped/:id", run: t }, { path: "/wrapped/:id/*rest", run: u }]) app.get(row.path, (req, res) => row.run(req, res));

const byPath = { "/nested": { get: r, post: s } };
for (const path in byPath) for (const method of Object.keys(byPath[path])) app.route(path)[method](byPath[path][method]);
`;

const ROUTES =
  `GET /farm/kennels/free, POST /farm/kennels/book, POST /farm/kennels/leave, POST /farm/stables/book, GET /rows,
  DELETE /rows/:id, PUT /both, PATCH /both, GET /one, GET /other, GET /keys, POST /keys, GET /cats, GET /dogs, GET /dogs/old,
  GET /hens, POST /hens, GET /geese, POST /geese, GET /nested, POST /nested,
  GET /wrapped/:id, GET /wrapped/:id/*rest`.split(/,\s+/);

it("lists each route that a helper, a base class or a loop adds, with its own handler and guard", async () => {
  const { root } = makeProject({ "main.ts": MAIN });
  const { entries } = await list({ root, cache: false, all: true });
  const routes = entries.filter(({ kind }) => kind === "route");
  expect.soft(routes.map(({ symbol }) => symbol).sort()).toEqual(ROUTES.toSorted());
  const lineOf = (text) => MAIN.split("\n").findIndex((line) => line.includes(text)) + 1;
  expect
    .soft(routes.find(({ symbol }) => symbol === "POST /farm/stables/book").site.line)
    .toBe(lineOf("class Stables"));

  const flowOf = flowsAt(root);
  const isWatched = (name) => name === "guard" || name.endsWith("Step");
  const drawn = {};
  for (const route of ROUTES) {
    const flow = flowOf(route);
    const names = allCalls(flow.steps).map(({ callee }) => callee);
    const isCertain = flow.steps.some(({ callee }) => callee === "guard") || !names.includes("guard");
    drawn[route] = [...names.filter(isWatched), ...(isCertain ? [] : ["?"])];
  }
  expect.soft(flowOf("Kennels.leave").label).toBe("POST /farm/kennels/leave");
  expect.soft(flowOf("f").label).toBe("DELETE /rows/:id");
  expect.soft(flowOf("q").label).toBe("POST /geese");

  fs.symlinkSync(path.join(import.meta.dirname, "../libraries/node_modules"), path.join(root, "node_modules"));
  const program = watchProgram(path.join(root, "main.ts"), { esModuleInterop: true });
  const server = program.load().app.listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const ran = {};
  for (const route of ROUTES) {
    const [method, address] = route.split(" ");
    const { calls } = await program.during(() =>
      fetch(`http://127.0.0.1:${server.address().port}${address}`, { method }),
    );
    ran[route] = calls.filter(isWatched);
  }
  expect(drawn).toEqual(ran);
});
