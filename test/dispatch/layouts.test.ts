import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { loadConfig } from "../../src/config/load.js";
import { trace } from "../../src/index.js";
import { Project } from "../../src/project/project.js";
import { Sources } from "../../src/project/sources.js";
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

test("code outside `sources` has the `paths` of the tsconfig that leads to it", async () => {
  const files = {
    "seqdoc.yaml": "sources: [{ tsconfig: api/tsconfig.json }]",
    "tsconfig.json": undefined,
    "api/tsconfig.json": json({ compilerOptions: { ...options, paths: { "@shop/*": ["../libs/*"] } } }),
    "api/main.ts": 'import { keep } from "@shop/keep"; export function main() { keep(); }',
    "libs/keep.ts": 'import { save } from "@shop/save"; export function keep() { save(); }',
    "libs/save.ts": SAVE,
  };
  expect(await sketchOf(files)).toBe("keep(save(write))");
});

test("a nested tsconfig that the top one leaves out is read, unless it is an example's", async () => {
  const nested = (folder) => ({
    "tsconfig.json": json({ compilerOptions: options, include: ["src"] }),
    "src/page.ts": "export {};",
    [`${folder}/tsconfig.json`]: json({ compilerOptions: options }),
    [`${folder}/job.ts`]: `${SAVE} export function main() { save(); }`,
  });
  expect(await sketchOf(nested("server"))).toBe("save(write)");
  await expect(sketchOf(nested("examples/server"))).rejects.toThrow("`main` is not in the code");
});

test("a folder under `baseUrl` comes before a workspace package of its name", async () => {
  const files = {
    "package.json": json({ workspaces: ["packages/*"] }),
    "tsconfig.json": json({ compilerOptions: { ...options, baseUrl: "src" } }),
    "packages/db/package.json": json({ name: "db" }),
    "packages/db/save.ts": "export function save() {}",
    "src/db/save.ts": SAVE,
    "src/main.ts": 'import { save } from "db/save"; export function main() { save(); }',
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
      '/** @jsxImportSource kit */ import { a } from "./a.mjs"; import b = require("./b.cjs"); export function main() { return <p title={a()} onClick={() => b.b()} />; }',
    "a.mts": "export function a() {}",
    "b.cts": "export function b() {}",
  };
  expect(await sketchOf(files)).toBe("a callback[callback from onClick: onClick(b)]");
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

test("a file that git ignores is no implementation, even if it is imported", async () => {
  const implementation = (name) =>
    `import type { Store } from "../main"; export class ${name} implements Store { save() {} }`;
  const files = {
    ".gitignore": "scratch\ngenerated/\n",
    "main.ts":
      'import "./generated/client"; export interface Store { save(): void } export function main(store: Store) { store.save(); }',
    "scratch/try.ts": implementation("Trial"),
    "generated/client.ts": implementation("Client"),
  };
  expect(await sketchOf(files)).toBe("Store.save!unknown");
});

const TSCONFIG = json({ compilerOptions: options });
const callsSave = (from) => `import { save } from "${from}"; export function main() { save(); }`;
const withOptions = (more) => json({ compilerOptions: { ...options, ...more } });
const ALIAS = { paths: { "~/*": ["./src/*"] } };
const MAIL = (manifest) => ({
  "package.json": json({ workspaces: ["packages/*"] }),
  "packages/mail/package.json": json({ name: "@acme/mail", version: "2.0.0", ...manifest }),
});

test.each([
  [
    "a base in a workspace package",
    {
      "package.json": json({ workspaces: ["tools/*"] }),
      "tools/config/package.json": json({ name: "@acme/config" }),
      "tools/config/base.json": withOptions({ paths: { "~/*": ["../../src/*"] } }),
      "tsconfig.json": json({ extends: "@acme/config/base.json" }),
    },
  ],
  [
    "a base that is not installed",
    { "tsconfig.json": json({ extends: "@tsconfig/node22", compilerOptions: { ...options, ...ALIAS } }) },
  ],
  [
    "a base that a framework has not generated yet",
    {
      "tsconfig.json": json({ extends: "./.svelte-kit/tsconfig.json", compilerOptions: options }),
      "src/lib/save.ts": SAVE,
      "src/main.ts": callsSave("$lib/save"),
    },
  ],
  [
    "references that a framework has not generated yet",
    {
      "tsconfig.json": json({
        files: [],
        references: [{ path: "./.nuxt/tsconfig.app.json" }],
        compilerOptions: options,
      }),
      "app/save.ts": SAVE,
    },
  ],
  ["only tsconfig.base.json", { "tsconfig.json": undefined, "tsconfig.base.json": withOptions(ALIAS) }],
  ...[undefined, json({ files: [] }), TSCONFIG].map((top) => [
    `a nested tsconfig below ${top}`,
    { "tsconfig.json": top, "src/tsconfig.json": withOptions({ paths: { "~/*": ["./*"] } }) },
  ]),
  ...[
    [{}, "node"],
    [{ module: "nodenext" }, "require"],
    [{ moduleResolution: "bundler" }, "default"],
  ].map(([more, condition]) => [
    `the ${condition} condition`,
    {
      "tsconfig.json": withOptions(more),
      "package.json": json({
        imports: { "#save": { require: "./src/require.js", node: "./src/node.js", default: "./src/default.js" } },
      }),
      ...Object.fromEntries(
        ["require", "node", "default"].map((name) => [`src/${name}.ts`, "export function save() {}"]),
      ),
      [`src/${condition}.ts`]: SAVE,
      "src/main.ts": callsSave("#save"),
    },
  ]),
  ...[{}, { "packages/mail/dist/acme-mail.cjs.js": "exports.save = () => {};" }].map((built) => [
    `a workspace package with a bundle, and ${Object.keys(built).length} built files`,
    {
      ...MAIL({ main: "dist/acme-mail.cjs.js" }),
      ...built,
      "packages/mail/src/index.ts": SAVE,
      "src/main.ts": callsSave("@acme/mail"),
    },
  ]),
  [
    "a workspace package under another name",
    {
      ...MAIL({ main: "save.ts" }),
      "package.json": json({ workspaces: ["packages/*"], dependencies: { post: "workspace:@acme/mail@*" } }),
      "packages/mail/save.ts": SAVE,
      "src/main.ts": callsSave("post"),
    },
  ],
  [
    "nested workspaces, and a pattern that includes again",
    {
      "package.json": json({ workspaces: ["packages/*", "!packages/old-*", "packages/old-tools"] }),
      "packages/old-tools/package.json": json({ name: "tools", workspaces: ["*"] }),
      "packages/old-tools/db/package.json": json({ name: "db", main: "save.ts" }),
      "packages/old-tools/db/save.ts": SAVE,
      "src/main.ts": callsSave("db"),
    },
  ],
  [
    "Deno's import map",
    { "deno.jsonc": '{ /* map */ "imports": { "~/": "./src/" } }', "src/main.ts": callsSave("~/save.ts") },
  ],
  [
    "a member of a Deno workspace",
    {
      "deno.json": json({ workspace: ["./db"] }),
      "db/deno.json": json({ name: "@acme/db", exports: "./mod.ts" }),
      "db/mod.ts": SAVE,
      "src/main.ts": callsSave("@acme/db"),
    },
  ],
  [
    "`moduleSuffixes`",
    {
      "tsconfig.json": withOptions({ moduleSuffixes: [".ios", ""] }),
      "src/vault.ios.ts": SAVE,
      "src/main.ts": callsSave("./vault"),
    },
  ],
])("an import leads to the project's own code with %s", async (_name, files) => {
  expect(await sketchOf({ "src/main.ts": callsSave("~/save"), "src/save.ts": SAVE, ...files })).toBe("save(write)");
});

test("a dependency on a version that the workspace's own does not satisfy is the package", async () => {
  const sketchWith = (range) =>
    sketchOf({
      ...MAIL({ main: "index.ts" }),
      "packages/mail/index.ts": SAVE,
      "packages/app/package.json": json({ name: "app", dependencies: { "@acme/mail": range } }),
      "packages/app/main.ts": callsSave("@acme/mail"),
    });
  expect(await sketchWith("^2.0.0")).toBe("save(write)");
  expect(await sketchWith("^1.4.0")).not.toContain("write");
});

test("declarations beside JavaScript hide nothing, and keep their types", async () => {
  const files = {
    "fare.js": SAVE,
    "fare.d.ts": "export function save(): void; export interface Meter { start(): void }",
    "main.ts": `import { save, type Meter } from "./fare"; class Taxi implements Meter { start() {} }
      export function main(meter: Meter) { save(); meter.start(); }`,
  };
  expect(await sketchOf(files)).toBe("save(write) Taxi.start");
  const cab = 'import type { Meter } from "./fare"; export const cab: Meter = { start() {} };';
  expect(await sketchOf({ ...files, "cab.ts": cab })).toMatch(/cab\.start/);
});

test("a .gitignore above the project counts, up to the repository's top", async () => {
  const implementation = (name) => `export class ${name} implements Store { save() {} }`;
  const { root } = makeProject({
    ".gitignore": "kept.ts",
    "repository/.gitignore": "scratch.ts",
    "repository/app/seqdoc.yaml": "directory: app",
    "repository/app/tsconfig.json": TSCONFIG,
    "repository/app/main.ts": "interface Store { save(): void } function main(store: Store) { store.save(); }",
    "repository/app/scratch.ts": implementation("Trial"),
    "repository/app/kept.ts": implementation("Disk"),
  });
  const { flow } = await trace("main", { root: path.join(root, "repository/app"), cache: false });
  expect(sketch(flow.steps)).toBe("Disk.save");
});

test("a default export is followed under any name, through a barrel", async () => {
  const files = {
    "main.ts":
      "export default abstract class Job { abstract run(): void } export function main(job: Job) { job.run(); }",
    "barrel.ts": 'export { default } from "./main";',
    "outer.ts": 'import inner from "./barrel"; export { inner as start };',
    "use.ts": 'import { start as Base } from "./outer"; export class Mail extends Base { run() {} }',
  };
  expect(await sketchOf(files)).toBe("Mail.run");
});

test("bytes that are not UTF-8 are refused in code, and harmless in a comment", async () => {
  const latin = (text) => ({
    "main.ts": Buffer.from(`${SAVE}\nexport function main(a) { ${text} save(); }`, "latin1"),
  });
  expect(await sketchOf(latin("/* é */"))).toBe("save(write)");
  await expect(sketchOf(latin('if (a === "é")'))).rejects.toThrow("main.ts:2: This file is not UTF-8");
});

describe("what is missing", () => {
  const open = (files) => {
    const config = loadConfig(makeProject(files).root);
    const sources = new Sources(config);
    return {
      warning: sources.layout.warning,
      why: (specifier) => new Project(sources).whyUnresolved(specifier, `${config.root}/main.ts`),
    };
  };

  test("is said in one line", () => {
    const { warning } = open({
      "tsconfig.json": json({ extends: "@tsconfig/node22", compilerOptions: options }),
      "package.json": json({ dependencies: { stripe: "1" } }),
      "main.ts": 'import "stripe";',
      "App.vue": "",
    });
    expect(warning).toMatch(/^Not found, .* `@tsconfig\/node22`\. \.vue files are not read\.$/);
    expect(open({ "main.ts": 'import "node:fs";' }).warning).toBeUndefined();
  });

  test("comes with what to do", () => {
    const { why } = open({
      "deno.json": json({ imports: { hono: "jsr:@hono/hono@^4" } }),
      "vault.ios.ts": "",
      "vault.android.ts": "",
    });
    expect(why("./vault")).toEqual({ advice: expect.stringContaining("`moduleSuffixes`") });
    expect(why("./App.vue").advice).toContain("does not read .vue files");
    expect(why("@/gone").advice).toContain("Correct the path");
    expect(why("stripe/lib")).toBeUndefined();
    expect([why("hono"), why("npm:stripe@^14")]).toEqual([undefined, undefined]);
  });
});

test("a doubled slash in the import of a workspace package leads to the same file", async () => {
  const files = {
    "package.json": '{ "workspaces": ["packages/*"] }',
    "packages/kit/package.json": '{ "name": "kit" }',
    "packages/kit/hooks/save.ts": "function write() {} export function save() { write(); }",
    "main.ts": 'import { save } from "kit/hooks//save"; export function main() { save(); }',
  };
  expect(await sketchOf(files, {}, "save")).toBe("write");
});

test("a workspace that starts below the root links its packages", async () => {
  const files = {
    "web/pnpm-workspace.yaml": "packages: [apps/*, internal/*]",
    "web/internal/db/package.json": '{ "name": "@acme/db", "main": "index.ts" }',
    "web/internal/db/index.ts": "export function save() { inner(); } function inner() {}",
    "web/apps/shop/package.json": '{ "name": "shop", "dependencies": { "@acme/db": "workspace:^" } }',
    "web/apps/shop/tsconfig.json": "{}",
    "web/apps/shop/main.ts": 'import { save } from "@acme/db"; export function main() { save(); }',
  };
  expect(arrowsOf((await traceOf(files, { detail: "all" }, "main")).flow).join()).toContain("inner");
});
