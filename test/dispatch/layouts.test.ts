import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { trace } from "../../src/index.js";
import { arrowsOf, sketch, sketchOf, traceOf } from "../support/flows.js";
import { makeProject } from "../support/project.js";

const json = JSON.stringify;
const options = { lib: ["esnext"], types: [] };
const SAVE = "function write() {} export function save() { write(); }";

test("`paths` from an extended tsconfig with comments and a byte-order mark", async () => {
  const files = {
    "config/base.json": `\uFEFF{ // aliases\r\n "compilerOptions": { "lib": ["esnext"], "paths": { "@/*": ["../src/*"], }, }, }`,
    "tsconfig.json": '{ /* ours */ "extends": "./config/base" }',
    "src/main.ts": 'import { save } from "@/db/save"; export function main() { save(); }',
    "src/db/save.ts": SAVE,
  };
  expect(await sketchOf(files)).toBe("save(write)");
});

test("a tsconfig that is broken is an error with its file", async () => {
  await expect(sketchOf({ "tsconfig.json": '{\n"include": [src] oops' })).rejects.toThrow(/^tsconfig.json:2: /);
});

test("project references, with an import of the built output", async () => {
  const files = {
    "tsconfig.json": json({ files: [], references: [{ path: "app" }] }),
    "app/tsconfig.json": json({ compilerOptions: options, references: [{ path: "../db" }] }),
    "app/main.ts": 'import { save } from "../db/out/save.js"; export function main() { save(); }',
    "db/tsconfig.json": json({ compilerOptions: { ...options, composite: true, rootDir: "source", outDir: "out" } }),
    "db/source/save.ts": SAVE,
  };
  expect(await sketchOf(files)).toBe("save(write)");
});

describe.each([
  ["npm", { "package.json": json({ workspaces: ["packages/*"] }) }],
  ["pnpm", { "pnpm-workspace.yaml": "packages:\n  - 'packages/*'\n" }],
])("a %s workspace", (_name, manifest) => {
  const files = {
    ...manifest,
    "tsconfig.json": undefined,
    "packages/api/package.json": json({ name: "@shop/api" }),
    "packages/api/tsconfig.json": json({ compilerOptions: { ...options, paths: { "~/*": ["./src/*"] } } }),
    "packages/api/src/main.ts":
      'import { save } from "@shop/db"; import { name } from "~/name"; export function main() { save(); name(); }',
    "packages/api/src/name.ts": "export function name() {}",
    "packages/db/package.json": json({
      name: "@shop/db",
      exports: { ".": { types: "./dist/index.d.ts", import: "./dist/index.js" } },
    }),
    "packages/db/tsconfig.json": json({
      compilerOptions: { ...options, outDir: "dist", paths: { "~/*": ["./src/*"] } },
      include: ["src"],
    }),
    "packages/db/src/index.ts": 'export * from "~/name";',
    "packages/db/src/name.ts": SAVE,
  };

  test("gives the same flow bare, installed and built", async () => {
    const project = makeProject(files);
    const flow = async () => (await trace("main", { root: project.root })).flow;
    const bare = await flow();
    expect(sketch(bare.steps)).toBe("save(write) name");
    fs.mkdirSync(path.join(project.root, "node_modules/@shop"), { recursive: true });
    fs.symlinkSync(
      path.join(project.root, "packages/db"),
      path.join(project.root, "node_modules/@shop/db"),
      "junction",
    );
    expect(await flow()).toEqual(bare);
    project.write({
      "packages/db/dist/index.d.ts": "export declare function save(): void;",
      "packages/db/dist/index.js": "export function save() {}",
    });
    expect(await flow()).toEqual(bare);
  });

  test("is followed from inside one of its packages", async () => {
    const { flow } = await trace("main", { root: path.join(makeProject(files).root, "packages/api"), cache: false });
    expect(sketch(flow.steps)).toBe("save(write) name");
  });
});

test(".tsx, .mts and .cts", async () => {
  const files = {
    "main.tsx":
      'import { a } from "./a.mjs"; import b = require("./b.cjs"); export function main() { return <p title={a()} onClick={() => b.b()} />; }',
    "a.mts": "export function a() {}",
    "b.cts": "export function b() {}",
  };
  expect(await sketchOf(files)).toBe("a callback[callback from onClick: b]");
});

test("JavaScript, with CommonJS too, and no tsconfig at all", async () => {
  const files = {
    "tsconfig.json": undefined,
    "main.js": `const { save } = require("./save"); const Pool = require("./pool"); const util = require("./util");
      function main() { save(); new Pool().query(); util.trim(); } module.exports = { main };`,
    "save.js": "function write() {} function save() { write(); } module.exports = { save };",
    "pool.js": "class Pool { query() {} } module.exports = Pool;",
    "util.js": "exports.trim = function () {};",
    "dist/main.js": "function main() {}",
  };
  expect(await sketchOf(files)).toBe("save(write) Pool.query trim");
});

test("a generated client is a named leaf", async () => {
  const { flow } = await traceOf({
    "seqdoc.yaml": 'external: { "src/generated": Billing API }',
    "src/generated/client.ts": "function http() {} export class Client { charge() { http(); } }",
    "src/main.ts":
      'import type { Client } from "./generated/client"; export function main(client: Client) { client.charge(); }',
  });
  expect(arrowsOf(flow)).toEqual(["main.ts → Billing API: charge"]);
  expect(flow.steps[0].external).toBe(true);
});

test("a loop of symbolic links is read once", async () => {
  const { root } = makeProject({ "src/main.ts": `${SAVE} export function main() { save(); }` });
  fs.symlinkSync(path.join(root, "src"), path.join(root, "src/again"), "junction");
  fs.symlinkSync("knot.ts", path.join(root, "src/knot.ts"));
  expect(sketch((await trace("main", { root, cache: false })).flow.steps)).toBe("save(write)");
});

test("a source saved with CRLF, a byte-order mark or as UTF-16 gives the same flow", async () => {
  const source = 'function größe() {}\nexport function main(a: string) {\n  if (a === "é") größe();\n}\n';
  const { flow } = await traceOf(source);
  for (const saved of [source.replaceAll("\n", "\r\n"), `\uFEFF${source}`, Buffer.from(`\uFEFF${source}`, "utf16le")]) {
    expect((await traceOf({ "main.ts": saved })).flow).toEqual(flow);
  }
});

test("a file that git ignores is read only if it is imported", async () => {
  const implementation = (name) =>
    `import type { Store } from "../main"; export class ${name} implements Store { save() {} }`;
  const files = {
    ".gitignore": "scratch\ngenerated/\n",
    "main.ts":
      'import "./generated/client"; export interface Store { save(): void } export function main(store: Store) { store.save(); }',
    "scratch/try.ts": implementation("Trial"),
    "generated/client.ts": implementation("Client"),
  };
  expect(await sketchOf(files)).toBe("Client.save");
});
