// An edit undoes an answer only if it touches what that answer used of a file.
import { expect, test } from "vitest";
import { inProject } from "../../src/commands/context.js";
import { makeProject } from "../support/project.js";

const FILES = {
  "main.ts": `import { bus, hooks, held, sender } from "./parts"; import { shared } from "./kit";
    export function main(stores: typeof held) { bus.emit("paid"); hooks.after(); sender.send(); stores.get("a").save(); shared(); }`,
  "kit.ts": `export function shared() { step(); }
    function step() {}
    export function other() { /* other */ }`,
  "parts.ts": `import { EventEmitter } from "node:events"; import { Cloud, Disk, Mail, noop, Text } from "./kinds";
    export const bus = new EventEmitter();
    export const hooks = { after: noop };
    export let sender: { send(): void } = new Mail();
    export declare const held: Map<string, ReturnType<typeof infer>>;
    function infer() { return new Disk(); }
    export function idle() { /* idle */ }
    export class Boot { /* between */ start() { /* start */ } }`,
  "kinds.ts": `export class Mail { send() {} } export class Text { send() {} }
    export function noop() {} export class Disk { save() {} } export class Cloud { save() {} }`,
};

async function run(root, cache = true) {
  const doings = [];
  const { flow } = await inProject({ root, cache, onProgress: (doing) => doings.push(doing) }, (context) =>
    context.cache.ask("flow", "main", { detail: "all" }),
  );
  return { flow, doings };
}

test.each([
  ["a comment at the top", /^/, "// A note.\n\n"],
  ["a comment between members", "/* between */", "\n/** Starts. */\n"],
  ["a function that nothing looked into", "/* idle */", "\nconsole.log(1);\n"],
  ["a method that nothing looked into", "/* start */", "for (const n of [1]) void n;"],
])("%s, in a file that the flow read, traces nothing", async (_name, from, to) => {
  const project = makeProject(FILES);
  const { flow } = await run(project.root);
  expect(await run(project.edit("parts.ts", from, to).root)).toEqual({ flow, doings: [] });
  // With a new file the layout is found again, and the answer still holds.
  project.edit("parts.ts", "idle() {", "idle() { void 0;").write({ "new.ts": "export {};" });
  expect(await run(project.root)).toEqual({ flow, doings: ["reading the sources"] });
  // What the answer used is still known after both.
  expect((await run(project.edit("parts.ts", "new Disk()", "new Cloud()").root)).flow).not.toEqual(flow);
});

test.each([
  ["adds a listener", "parts.ts", "/* idle */", 'bus.on("paid", function mail() {});'],
  ["replaces a method", "parts.ts", "/* start */", "hooks.after = function patched() {};"],
  ["assigns a variable of its file", "parts.ts", "/* idle */", "sender = new Text();"],
  ["assigns it under a name with an escape", "parts.ts", "/* idle */", "s\\u0065nder = new Text();"],
  ["changes a type that is inferred", "parts.ts", "new Disk()", "new Cloud()"],
  ["adds an annotation", "parts.ts", "export let sender", "/** @seq participant Post */ $&"],
  ["moves a line that is linked", "kit.ts", /^/, "// A note.\n"],
])("an edit that %s is seen", async (_name, file, from, to) => {
  const project = makeProject(FILES);
  const before = await run(project.root);
  const { flow } = await run(project.edit(file, from, to).root);
  expect(flow).not.toEqual(before.flow);
  expect(flow).toEqual((await run(project.root, false)).flow);
});

test("a syntax error in a function that nothing looked into is refused as with no cache", async () => {
  const project = makeProject(FILES);
  await run(project.root);
  await expect(run(project.edit("parts.ts", "/* idle */", "const = ;").root)).rejects.toThrow("parts.ts:7");
});

test("an import that is added in a function that nothing looked into is seen", async () => {
  const project = makeProject({
    "main.ts": `import { server } from "./server"; export function main(app) { app.decorate("limit", 1); }
      server.register(main);`,
    "server.ts": "export const server: any = {}; export function idle() { /* idle */ }",
  });
  const before = await run(project.root);
  const { flow } = await run(project.edit("server.ts", "/* idle */", 'void import("fastify");').root);
  expect(flow).not.toEqual(before.flow);
  expect(flow).toEqual((await run(project.root, false)).flow);
});
