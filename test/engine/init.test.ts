import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { REPORTERS } from "../../src/check/reporters.js";
import { workflowFor } from "../../src/commands/workflow.js";
import { loadConfig } from "../../src/config/load.js";
import { build, check, init, list } from "../../src/index.js";
import { makeProject, REPOSITORY, TSCONFIG } from "../support/project.js";

const MAIN = "function save() {} export async function main() { save(); }";

test("`init` fits a package of a monorepo, on a fresh clone", async () => {
  const project = makeProject({
    "pnpm-lock.yaml": "lockfileVersion: '9.0'",
    "apps/api/package.json": JSON.stringify({ name: "api", dependencies: { stripe: "1" } }),
    "apps/api/tsconfig.json": TSCONFIG,
    "apps/api/main.ts": `import "stripe"; ${MAIN}`,
    "apps/api/site/index.html": "Ours.",
  });
  const git = (line) => execFileSync("git", line.split(" "), { cwd: project.root, stdio: "ignore" });
  git("init --initial-branch=develop");
  git("-c user.name=A -c user.email=a@example.com commit --allow-empty -m start");
  git("remote add origin https://someone:token@github.com/acme/shop.git");
  git("update-ref refs/remotes/origin/develop HEAD");
  const root = path.join(project.root, "apps/api");
  const { workflow, notes, warnings } = await init({ root });

  expect(parse(project.read("apps/api/seqdoc.yaml"))).toEqual({
    title: "api",
    repository: "https://github.com/acme/shop",
    directory: "apps/api",
    site: "seqdoc-site",
  });
  expect(notes[0]).toContain("https://github.com/acme/shop, from the remote `origin`");
  expect(warnings).toEqual([]);
  const { on, defaults, jobs } = parse(workflow);
  expect([on.push.branches, defaults.run["working-directory"]]).toEqual([["develop"], "apps/api"]);
  expect(jobs.check.steps).toContainEqual({ run: "pnpm install --frozen-lockfile", "working-directory": "." });
  expect(jobs.check.steps.at(-1).with.path).toBe("apps/api/seqdoc-site");
  expect(jobs.repin.steps).toContainEqual({ run: "pnpm exec seqdoc build --repin --no-site" });
  expect((await check({ root })).findings).toEqual([]);
  expect((await build({ root, site: false })).written).toEqual([]);
});

test("with no remote, the workflow runs on the local default branch", async () => {
  const { root } = makeProject({ "main.ts": MAIN });
  const git = (line) => execFileSync("git", line.split(" "), { cwd: root, stdio: "ignore" });
  git("init --initial-branch=master");
  git("-c user.name=A -c user.email=a@example.com commit --allow-empty -m start");
  git("checkout -b docs");
  expect(parse((await init({ root })).workflow).on.push.branches).toEqual(["master"]);
});

test.each([
  [{}, "npm install", "npx --no -- seqdoc"],
  [{ "package-lock.json": "{}" }, "npm ci", "npx --no -- seqdoc"],
  [{ "yarn.lock": "# yarn lockfile v1" }, "yarn install --frozen-lockfile", "yarn --silent seqdoc"],
  [{ "yarn.lock": "\n__metadata:\n  version: 8" }, "yarn install --immutable", "yarn seqdoc"],
  [{ "bun.lock": "{}" }, "bun install --frozen-lockfile", "bun run --silent seqdoc"],
])("the workflow for %j", async (files, install, run) => {
  const { jobs } = parse(await workflowFor(loadConfig(makeProject(files).root), "main"));
  expect(jobs.check.steps).toEqual(expect.arrayContaining([{ run: install }, { run: `${run} check --format github` }]));
});

test("this repository uses the workflow that `init` prints", async () => {
  const own = fs.readFileSync(path.join(REPOSITORY, ".github/workflows/seqdoc.yml"), "utf8");
  expect(own).toBe(await workflowFor(loadConfig(REPOSITORY), "main"));
});

test("GitHub gets no more annotations than it shows, and the log gets every finding", () => {
  const findings = Array.from({ length: 25 }, (_, at) => ({
    file: "a.md",
    line: at + 1,
    rule: "link",
    message: `Gone ${at}.`,
  }));
  const output = REPORTERS.github(findings);
  expect(output.match(/^::error/gm)).toHaveLength(10);
  expect(findings.filter(({ message }) => !output.includes(message))).toEqual([]);
});

test("a script that was copied into `public` is suggested after the project's own code", async () => {
  const { root } = makeProject({
    "tsconfig.json": JSON.stringify({ compilerOptions: { allowJs: true } }),
    "public/worker.js": `function a() {} function b() {} function c() {} export function copied() { a(); b(); c(); }`,
    "src/main.ts": MAIN,
  });
  expect((await list({ root })).entries.map(({ symbol }) => symbol)).toEqual(["main", "copied"]);
});

test("the first page is of an entry that passes a guard and writes", async () => {
  const steps = (action, count) => Array.from({ length: count }, (_, at) => `await db.t${at}.${action}({});`).join(" ");
  const { root } = makeProject({
    "main.ts": `import express from "express"; import { PrismaClient } from "@prisma/client";
      const db = new PrismaClient(); const app = express();
      function auth(request, _response, next) { if (!request.user) throw new Error(); next(); }
      app.post("/mcp", auth, async () => { ${steps("findMany", 9)} ${steps("update", 9)} });
      app.post("/search", async () => { ${steps("findMany", 9)} ${steps("count", 9)} });
      app.post("/orders", auth, async () => { ${steps("create", 5)} });`,
  });
  expect((await init({ root })).written[0]).toMatch(/post-orders/);
});
