// An earlier seqdoc copied strings into pages that are now withheld. Nothing that is said about such a page repeats them.
import { expect, test } from "vitest";
import { diff } from "../../src/index.js";
import { makeRepository } from "../support/git.js";

const TOKEN = "9f8e7d6c5b4a39281706";

const source = (key, password, query, command) => `import { execSync } from "node:child_process";
import Redis from "ioredis";
const redis = new Redis();
export async function main(id: string, pw: string) {
  await redis.get("${key}");
  if (${password}) throw new Error("no");
  if (!(await fetch("https://api.example/ping${query}")).ok) await redis.del("state");
  while (${command}.length) await redis.incr("tries");
}`;

/** A committed page that shows the secrets. It is built from harmless stand-ins, which are then replaced. */
async function projectWithLeakyPage() {
  const project = makeRepository({
    "main.ts": source("standIn", 'id === "standIn"', "", 'execSync("vault")'),
    "docs/main.md": "<!-- seqdoc main { detail: all } -->\n",
  });
  await project.build();
  const page = project
    .read("docs/main.md")
    .replaceAll("get standIn", `get ${TOKEN}`)
    .replace(/\bid(?= ===)/g, "pw")
    .replaceAll("standIn", "letmein")
    .replaceAll('/ping"', '/ping?key=letmein"')
    .replaceAll("vault#34;", "vault login letmein#34;")
    .replaceAll('"vault"', '"vault login letmein"');
  expect(page.match(/letmein/g).length).toBeGreaterThanOrEqual(3);
  project.write({
    "docs/main.md": page,
    "main.ts": source(TOKEN, 'pw === "letmein"', "?key=letmein", 'execSync("vault login letmein")'),
  });
  project.commit();
  return project;
}

const saidAbout = async (project) =>
  [...(await project.findings()), (await diff("HEAD", { root: project.root })).markdown].join("\n");

const SECRETS = new RegExp(`letmein|${TOKEN}`);

test("findings and `diff` say that a page has more text than is now shown, and `build` takes it out", async () => {
  const project = await projectWithLeakyPage();
  const said = await saidAbout(project);
  expect(said).toContain('now has `pw === "…"`, where its diagram has more text, which may be a secret');
  expect(said).not.toMatch(SECRETS);
  await project.build();
  expect(project.read("docs/main.md")).not.toMatch(SECRETS);
});

test("nor do they repeat a secret whose code is gone", async () => {
  const project = await projectWithLeakyPage();
  project.write({ "main.ts": "function log() {}\nexport function main() { log(); }" });
  const said = await saidAbout(project);
  expect(said).toContain('`pw === "…"`');
  expect(said).not.toMatch(SECRETS);
});
