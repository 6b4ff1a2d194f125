import fs from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { trace } from "../../src/index.js";
import { makeProject, TSCONFIG } from "../support/project.js";

const FILES = {
  "src/main.ts":
    'import { Either } from "mail"; import { a } from "@/a"; export interface Store { save(): void }\nclass A { go() {} } class B { go() {} } export function main(store: Store, one: Either<A, B>) { store.save(); one.go(); a(); send(); }\nimport { send } from "mail";',
  "src/disk.ts": 'import type { Store } from "./main"; export class Disk implements Store { save() {} }',
  "src/a.ts": "function one() {} function two() {} export function a() { one(); }",
  "other/a.ts": "export function a() {}",
  "base.json": '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
  "tsconfig.json": JSON.stringify({ extends: "./base.json", ...JSON.parse(TSCONFIG) }),
  "node_modules/mail/index.d.ts": "export function send(): void; export type Either<A, B> = A;",
};

async function answer(root, cache = true) {
  const doings = [];
  const { output } = await trace("main", { root, cache, format: "json", onProgress: (doing) => doings.push(doing) });
  return { output, loadedCompiler: doings.includes("reading the sources") };
}

function cacheFile({ root }) {
  const folder = path.join(root, "node_modules/.cache/seqdoc");
  return path.join(
    folder,
    fs.readdirSync(folder).find((name) => name.endsWith(".json")),
  );
}

test("an unchanged run does not load the compiler, even after a page or the site changes", async () => {
  const project = makeProject({ ...FILES, "node_modules/mail/index.d.ts": undefined });
  const { output } = await answer(project.root);
  project.write({
    "README.md": "New.",
    "site/assets/site.js": "",
    "site/.seqdoc-site.json": "{}",
    "docs/new.md": "New.",
  });
  expect(await answer(project.root)).toEqual({ output, loadedCompiler: false });
});

test.each([
  [
    "a same-size edit that keeps its timestamp",
    (project) => {
      const { atime, mtime } = fs.statSync(path.join(project.root, "src/a.ts"));
      fs.utimesSync(path.join(project.edit("src/a.ts", "{ one(); }", "{ two(); }").root, "src/a.ts"), atime, mtime);
    },
  ],
  [
    "a new file that adds an implementation",
    (project) =>
      project.write({ "src/more/cloud.ts": FILES["src/disk.ts"].replace("Disk", "Cloud").replace("./", "../") }),
  ],
  ["a deleted file", (project) => project.write({ "src/disk.ts": undefined })],
  ["a changed base of the tsconfig", (project) => project.edit("base.json", "src", "other")],
  ["a new .gitignore", (project) => project.write({ ".gitignore": "a.ts" })],
  ["a changed config", (project) => project.write({ "seqdoc.yaml": "external: { mail: Post }" })],
])("%s changes the answer as it does without the cache", async (_name, change) => {
  const project = makeProject(FILES);
  const before = await answer(project.root);
  change(project);
  const after = await answer(project.root);
  expect(after.output).not.toBe(before.output);
  expect(after).toEqual(await answer(project.root, false));
});

test.each([
  ["truncated", (file) => fs.truncateSync(file, 200)],
  ["altered", (file) => fs.writeFileSync(file, fs.readFileSync(file, "utf8").replaceAll("Disk.save", "Disk.lose"))],
  [
    "that cannot be written",
    (file) => {
      // A file in the folder's place stops root too, which a permission would not.
      fs.rmSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(path.dirname(file), "");
    },
  ],
])("a cache %s costs only time", async (_name, damage) => {
  const project = makeProject(FILES);
  const before = await answer(project.root);
  damage(cacheFile(project));
  expect(await answer(project.root)).toEqual(before);
});

test("another version of seqdoc does not use this one's answers", async () => {
  const project = makeProject(FILES);
  await answer(project.root);
  vi.resetModules();
  vi.doMock("../../src/base/package.js", async (original) => ({ ...(await original()), VERSION: "99.0.0" }));
  const doings = [];
  await (
    await import("../../src/commands/trace.js")
  ).trace("main", { root: project.root, onProgress: (doing) => doings.push(doing) });
  expect(doings).toContain("reading the sources");
});

test("a file that is referred to before it is generated counts once it is", async () => {
  const project = makeProject({
    "main.ts":
      '/// <reference path=".generated/held.d.ts" />\nclass A { go() {} } class B { go() {} } function main(one: Held) { one.go(); }',
  });
  const before = await answer(project.root);
  const after = await answer(project.write({ ".generated/held.d.ts": "type Held = B;" }).root);
  expect([before.output, after.output].map((output) => output.includes("B.go"))).toEqual([false, true]);
});
