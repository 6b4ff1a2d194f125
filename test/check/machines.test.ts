// A page is the same on every machine, whatever is installed, generated or checked out there.
import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { check, list, trace } from "../../src/index.js";
import { checkoutAt, git, makeRepository } from "../support/git.js";
import { makeProject } from "../support/project.js";

const json = JSON.stringify;

async function built(files) {
  const project = checkoutAt(makeProject({ "README.md": "<!-- seqdoc main { detail: all } -->\n", ...files }).root);
  const { findings, warnings } = await project.build();
  expect(findings).toEqual([]);
  return { project, warnings, page: project.read("README.md") };
}

test.each([
  ["a `require` in a `try`", 'let mfa; try { mfa = require("./mfa"); } catch {} if (mfa) await mfa.saveCode();'],
  ["an `import()` that may fail", 'const mfa = await import("./mfa").catch(() => null); await mfa?.saveCode();'],
  ["a plain import", "await saveCode();", 'import { saveCode } from "./mfa";'],
  ["an alias", "await saveCode();", 'import { saveCode } from "@/mfa";'],
])("a missing module is an unknown call, with a warning: %s", async (_name, body, head = "") => {
  const { page, warnings } = await built({ "main.ts": `${head} export async function main() { ${body} }` });
  expect(page).toMatch(/: saveCode \(unknown\)$/m);
  expect(warnings).toContainEqual(expect.stringMatching(/^main.ts:1: The import of ".\/mfa" does not resolve/));
});

const OWN = `interface Jobs { run(): Promise<void> }
  class LocalJobs { async run() { note(); } }
  function note() {}
  export const local = new LocalJobs();`;

test.each([
  ["a type argument", 'await kit.service<Jobs>("jobs").run();', "run (unknown)"],
  ["a class that a container is given", "await kit.resolve(LocalJobs).run();", "run (unknown)"],
  ["a member of a type argument", "await kit.service<{ jobs: Jobs }>('all').jobs.run();", "jobs.run (unknown)"],
  ["an annotation", "const jobs: LocalJobs = kit.resolve(LocalJobs); await jobs.run();", "note"],
  ["a method that only shares a name", "await kit.table<{ id: string }>().run();", "run"],
  ["a global type of a package", "await (one as First<LocalJobs, Jobs>).run();", "run (unknown)"],
  ["a global of Node.js", "new TextDecoder().decode(one); note();", "note"],
])("a page is the same with packages and without: %s", async (_name, body, label) => {
  const { project, page } = await built({
    "package.json": json({ dependencies: { kit: "1" } }),
    "tsconfig.json": json({ compilerOptions: { lib: ["esnext"] } }),
    "main.ts": `import kit from "kit"; ${OWN} export async function main(one: any) { ${body} }`,
  });
  const labels = page.match(/(?<=>>p_\w+: ).*?(?= #|$)/gm);
  expect(labels.at(-1)).toBe(label);
  expect(labels.slice(0, -1).join()).not.toContain("unknown");
  project.write({
    "node_modules/kit/index.d.ts": `declare global { type First<A, B> = A }
      declare const kit: { service<T>(name: string): T; resolve<T>(type: new () => T): T; table<T>(): { run(): Promise<T> } };
      export default kit;`,
  });
  expect(await project.findings({ cache: false })).toEqual([]);
});

test("a dependency by path is followed, linked or not", async () => {
  const { project, page } = await built({
    "package.json": json({ dependencies: { mail: "file:vendor/mail" } }),
    "vendor/mail/package.json": json({ name: "other", main: "index.ts" }),
    "vendor/mail/index.ts": "function render() {} export function send() { render(); }",
    "main.ts": 'import { send } from "mail"; export function main() { send(); }',
  });
  expect(page).toContain(": render");
  fs.mkdirSync(path.join(project.root, "node_modules"), { recursive: true });
  fs.symlinkSync("../vendor/mail", path.join(project.root, "node_modules/mail"));
  expect(await project.findings()).toEqual([]);
});

test("so is that of a package in a folder of its own, with no workspace", async () => {
  const { page } = await built({
    "shop/tsconfig.json": "{}",
    "shop/package.json": json({ dependencies: { mail: "file:../mail" } }),
    "mail/package.json": json({ name: "mail" }),
    "mail/send.ts": "function render() {} export function send() { render(); }",
    "shop/main.ts": 'import { send } from "mail/send"; export function main() { send(); }',
  });
  expect(page).toContain(": render");
});

describe("git-ignored code", () => {
  const FILES = {
    ".gitignore": "generated/\n*.gen.ts",
    "generated/api.ts": "function encode() {} export function createUser() { encode(); }",
    "keys.gen.ts": "function derive() {} export function rotate() { derive(); }",
    "main.ts": `import { createUser } from "./generated/api.js"; import { rotate } from "./keys.gen";
      export function main() { createUser(); rotate(); }`,
  };

  test.each([
    ["is unknown", "", "createUser (unknown)"],
    ["keeps the name that `external` gives it", "external: { generated: Users API }", "p_Users_API: createUser"],
  ])("%s, present or absent", async (_name, config, text) => {
    const { project, page, warnings } = await built({ ...FILES, "seqdoc.yaml": config });
    expect(page).toContain(text);
    expect(page).not.toMatch(/encode|derive/);
    expect(warnings).toContainEqual(expect.stringContaining("Git ignores it"));
    project.write({ generated: undefined, "keys.gen.ts": undefined });
    expect(await project.findings()).toEqual([]);
  });

  test("is followed where `sources` names it", async () => {
    const sources = "sources: [{ tsconfig: tsconfig.json }, { root: generated }, { root: ., include: [keys.gen.ts] }]";
    expect((await built({ ...FILES, "seqdoc.yaml": sources })).page).toMatch(/encode[^]*derive/);
  });
});

describe("a nested checkout", () => {
  const server = (route) => `import express from "express"; express().get("${route}", () => {});`;
  const routes = async ({ root }) => (await list({ root })).entries.map(({ symbol }) => symbol).toSorted();

  test("adds no route, name, package or page, unless it is a submodule or is named", async () => {
    const repository = makeRepository({
      "package.json": json({ workspaces: ["**/packages/*"] }),
      "seqdoc.yaml": 'pages: ["**/*.md"]',
      "README.md": "<!-- seqdoc main -->\n",
      "packages/db/package.json": json({ name: "db", main: "index.ts" }),
      "packages/db/index.ts": "export function save() {}",
      "server.ts": `${server("/own")} import { save } from "db"; function main() { save(); }`,
    });
    const before = await routes(repository);
    repository.git("worktree", "add", "trees/topic");
    repository.git("clone", ".", "copy");
    repository.write({ "tool/server.ts": server("/tool") });
    expect(await routes(repository)).toContain("GET /tool");
    git(path.join(repository.root, "tool"), "init");
    expect(await routes(repository)).toEqual(before);
    expect((await repository.build()).written).toEqual(["README.md"]);
    expect(await check({ root: repository.root })).toMatchObject({ findings: [], checked: { pages: 1 } });
    const { flow } = await trace("main", { root: repository.root });
    expect(flow.steps[0].declaration.file).toBe("packages/db/index.ts");

    repository.write({ ".gitmodules": '[submodule "tool"]\n\tpath = tool\n\turl = ../tool.git\n' });
    expect(await routes(repository)).toContain("GET /tool");
    repository.write({ ".gitmodules": undefined, "seqdoc.yaml": "sources: [{ root: . }, { root: tool }]" });
    expect(await routes(repository)).toEqual([...before, "GET /tool"].toSorted());
  });

  test("is read in a folder that only holds clones", async () => {
    const project = makeProject({ "tsconfig.json": undefined, "api/.git/HEAD": "", "api/server.ts": server("/api") });
    expect(await routes(project)).toEqual(["GET /api"]);
  });
});
