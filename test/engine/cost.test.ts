// What a flow has no need of is not parsed. Each project has many files like `far-1.ts`, which mention what the flow does.
import { expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.js";
import { analyse } from "../../src/engine/analyse.js";
import { Project } from "../../src/project/project.js";
import { Sources } from "../../src/project/sources.js";
import { sketch } from "../support/flows.js";
import { makeProject } from "../support/project.js";

const FAR_FILES = 80;

function traced(main, far, symbol = "main") {
  const files = Array.from({ length: FAR_FILES }, (_, index) => [`far-${index}.ts`, far.replaceAll("%", index)]);
  const sources = new Sources(loadConfig(makeProject({ "main.ts": main, ...Object.fromEntries(files) }).root));
  const { flow } = analyse(new Project(sources)).flow(symbol, { detail: "all" });
  const parsed = sources.own.filter((file) => /far-\d+\.ts$/.test(file) && sources.program.isParsed(file));
  return { steps: sketch(flow.steps), parsed: parsed.length };
}

test.each([
  [
    "the writes of a program that shares no file with this one",
    "const hooks = { after() {} }; export function main() { hooks.after(); }",
    "export function set(target) { target.after = () => {}; }",
    "hooks.after",
  ],
  [
    "the readers of a list of data",
    `export interface Page { rows: { id: string }[] }
      function load(): Page { return { rows: [] }; } export function main() { load().rows.forEach((row: any) => row.show()); }`,
    'import type { Page } from "./main"; export const count = (page: Page) => page.rows.length;',
    "load loop[forEach over load().rows: row.show!unknown]",
  ],
  [
    "the writes of a row's column",
    `export class User { name: string; } function greet(name) { name.shout(); } export function main(user: User) { greet(user.name); }`,
    'import { User } from "./main"; export function rename(user: User) { user.name = "%"; }',
    "greet(name.shout!unknown)",
  ],
  [
    "the classes that extend a namesake",
    "export class Model { save() {} } export function main(model: Model) { model.save(); }",
    "export class Model {} export class Own extends Model {}",
    "Model.save",
  ],
])("it does not parse %s", (_name, main, far, steps) => {
  expect(traced(main, far)).toEqual({ steps, parsed: 0 });
});

test.each([
  ["a descriptor's getter", 'import "./main";', 'Object.defineProperty(node, "size", { get: () => 1 })'],
  ["a write in a program that shares no file with this one", "", "Object.assign(node, { get: () => 1 })"],
])("%s, on an object that is hard to trace, leaves a method of that name known", (_name, imports, write) => {
  const objects = Array.from({ length: 3000 }, () => "{}");
  const main = "class Store { get() {} } export function main() { new Store().get(); }";
  const far = `${imports} export function f%(at: number) { const node = [${objects}][at]; ${write}; }`;
  expect(traced(main, far).steps).toBe("Store.get");
});

test("it does not parse the other routes to find one by its path", () => {
  const main = `import express from "express"; export const app = express(); function place() {}
    app.post("/orders/:id/place", () => { place(); });`;
  const far = 'import { app } from "./main"; app.post("/orders/:id/other%", async () => { await Promise.all([]); });';
  expect(traced(main, far, "POST /orders/{id}/place")).toEqual({ steps: "place", parsed: 0 });
  expect(traced(main, far, "POST /orders/:id/other7")).toEqual({ steps: "", parsed: 1 });
});

test("it does not parse the other files of a Next.js application to find a route", () => {
  const route = "export function GET() { save(); } function save() {}";
  const names = ["orders/[id]", "(shop)/orders", "users", "users/[id]/orders/all"];
  const { root } = makeProject(Object.fromEntries(names.map((name) => [`app/${name}/route.ts`, route])));
  const sources = new Sources(loadConfig(root));
  const { flow } = analyse(new Project(sources)).flow("GET /orders/{key}", { detail: "all" });
  expect(flow.steps).toMatchObject([{ site: { file: "app/orders/[id]/route.ts" } }]);
  expect(sources.own.filter((file) => file.includes("/users/") && sources.program.isParsed(file))).toEqual([]);
});

test("a route whose first argument is its name is found by its path all the same", () => {
  const main = `import Router from "@koa/router"; const router = new Router(); const pathOf = () => "/people"; function list() {}
    router.get("users", pathOf(), () => { list(); });`;
  expect(traced(main, "export {};", "GET /people").steps).toBe("list");
});

test("it does not parse the namesakes of a method to find it by its class", () => {
  const main = "function step() {} export class Job { run() { step(); } }";
  expect(traced(main, "export class Other% { run() {} }", "Job.run")).toEqual({ steps: "step", parsed: 0 });
});

test("it stops parsing a function's callers once they are too many to follow", () => {
  const { steps, parsed } = traced(
    "export class Failure { constructor(public retry: () => void) {} } export function main(it: Failure) { it.retry(); }",
    'import { Failure } from "./main"; export const failure = new Failure(() => {});',
  );
  expect(steps).toBe("Failure.retry!unknown");
  expect(parsed).toBeLessThan(FAR_FILES);
});

test("a list of functions is followed wherever it is kept", () => {
  const main = `export interface Context { hooks: (() => void)[] } function create(): Context { return { hooks: [] }; }
    export const context = create(); export function main() { for (const hook of context.hooks) hook(); }`;
  const { root } = makeProject({
    "main.ts": main,
    "plugin.ts": 'import { context } from "./main"; function mail() {} context.hooks.push(mail);',
  });
  const { flow } = analyse(new Project(new Sources(loadConfig(root)))).flow("main", { detail: "all" }, false);
  expect(sketch(flow.steps)).toContain("mail");
});

/** An entry with more steps than a story has room for. Below each lies a chain of files, `1-0.ts` to `6-0.ts`. */
function storyOfSteps(view) {
  const steps = Array.from({ length: 30 }, (_, at) => at);
  const chain = (at) =>
    [1, 2, 3, 4, 5, 6].map((level) => [
      `${level}-${at}.ts`,
      level === 1
        ? `import { f2 } from "./2-${at}"; export async function step${at}() { ${"first(); ".repeat(5)} f2(); } function first() {}`
        : `import { f${level + 1} } from "./${level + 1}-${at}"; export function f${level}() { ${"first(); ".repeat(5)} ${level < 6 ? `f${level + 1}();` : ""} } function first() {}`,
    ]);
  const { root } = makeProject({
    "main.ts": `${steps.map((at) => `import { step${at} } from "./1-${at}";`).join("")}
      export async function main() { ${steps.map((at) => `await step${at}();`).join("")} }`,
    ...Object.fromEntries(steps.flatMap(chain)),
  });
  return (wishes) => {
    const sources = new Sources(loadConfig(root));
    const { unusedKeys } = analyse(new Project(sources)).flow("main", view, wishes);
    const parsed = (level) => steps.filter((at) => sources.program.isParsed(`${root}/${level}-${at}.ts`)).length;
    return { unusedKeys, parsed };
  };
}

test("only a key that is asked after is searched for", () => {
  const tell = storyOfSteps({ hide: ["absent"] });
  const keys = [{ option: "hide", key: "absent" }];
  expect([tell().parsed(6), tell({ keys }).parsed(6), tell({ keys }).unusedKeys]).toEqual([0, 30, keys]);
});

test("the search for a key ends where it is found", () => {
  const { unusedKeys, parsed } = storyOfSteps({ hide: ["f6"] })({ keys: [{ option: "hide", key: "f6" }] });
  expect([unusedKeys, parsed(6)]).toEqual([[], 1]);
});
