// The comment as a reviewer reads it, what is analysed for it, and what bad input does, on real git repositories.
import fs from "node:fs";
import path from "node:path";
import { fromMarkdown } from "mdast-util-from-markdown";
import { visit } from "unist-util-visit";
import { expect, test } from "vitest";
import { build, diff } from "../../src/index.js";
import { commentOn } from "../../src/review/comment.js";
import { asMarkdown, code } from "../../src/review/words.js";
import { makeRepository } from "../support/git.js";

const SHOP = {
  "src/db.ts": `import { PrismaClient } from "@prisma/client";\nexport const db = new PrismaClient();\n`,
  "src/auth.ts": `export function auth(req, res, next) {\n  if (!req.user) return res.status(401).end();\n  next();\n}\n`,
  "src/audit.ts": `import { db } from "./db";\nexport async function withAudit(work) {\n  await work();\n}\n`,
  "src/users.ts": `import { Router } from "express";
import { withAudit } from "./audit";
import { auth } from "./auth";
import { db } from "./db";
export const users = Router();
users.get("/", auth, async (req, res) => res.json(await db.user.findMany()));
users.post("/", auth, () => withAudit(() => db.user.create({})));
users.put("/:id", auth, () => withAudit(() => db.user.update({})));
users.patch("/:id", auth, () => withAudit(() => db.user.update({})));
users.delete("/:id", auth, () => withAudit(() => db.user.delete({})));
`,
  "src/status/health.ts": `import { Router } from "express";
export const health = Router();
health.get("/health", (req, res) => res.end());
`,
  "src/app.ts": `import express from "express";
import { health } from "./status/health";
import { users } from "./users";
const app = express();
app.use("/api/users", users);
app.use(health);
`,
  "web/page.ts": `function title() { return "Shop"; }\ndocument.title = title();\nexport {};\n`,
};

const AUDITED = ["src/audit.ts", "  await work();", "  await work();\n  await db.auditLog.create({});"];

/** The review, and how many entries were compared for it. */
async function review({ root }, ref = "HEAD", options = {}) {
  let compared = 0;
  const onProgress = (doing) => void (compared += Number(doing.startsWith("entry ")));
  return { ...(await diff(ref, { root, onProgress, ...options })), compared };
}

test("the comment leads with the lost guard, tells one cause once, and links the commit", async () => {
  const repository = makeRepository(SHOP);
  repository.edit(...AUDITED);
  repository.edit("src/users.ts", `users.delete("/:id", auth,`, `users.delete("/:userId",`);
  repository.edit("src/app.ts", `import { health } from "./status/health";\n`, "");
  repository.edit("src/app.ts", "app.use(health);", "");
  fs.rmSync(path.join(repository.root, "src/status"), { recursive: true });
  const [base, head] = [repository.git("rev-parse", "HEAD"), repository.commit()];
  const link = (file, line, ref = head) =>
    `[${file}:${line}](https://github.com/acme/shop/blob/${ref}/${file}#L${line})`;
  const { markdown } = await review(repository, "origin/main");
  expect(markdown.split("\n").slice(0, 4)).toEqual([
    `**\`DELETE /api/users/:userId\` no longer passes \`auth\`.** ${link("src/users.ts", 10)}`,
    "",
    `- 4 routes, such as \`DELETE /api/users/:userId\`, now create \`auditLog\`, through \`withAudit\`. ${link("src/audit.ts", 4)}`,
    `- Removed: \`GET /health\`. ${link("src/status/health.ts", 3, base)}`,
  ]);
});

test("a new route is held against the others of its file", async () => {
  const repository = makeRepository(SHOP);
  const routes = `users.post("/purge", () => db.report.deleteMany());\nusers.post("/hook", (req) => req.plugin.run().then(() => {}));`;
  repository.write({
    "src/users.ts": SHOP["src/users.ts"] + routes.replace("(req) => req", "async (req) => await req"),
  });
  const { markdown, changes } = await review(repository);
  expect(markdown.split("\n").slice(0, 2)).toEqual([
    "- New: `POST /api/users/purge` deletes `report`, and no guard was found. The other 5 routes of its file pass `auth`. src/users.ts:11",
    "- New: `POST /api/users/hook` makes calls that cannot be followed. src/users.ts:12",
  ]);
  expect(changes.map(({ kind }) => kind)).toEqual(["entry", "entry", "effect"]);
});

test("only the entries that an edit can affect are compared, and the answer is that for all", async () => {
  const repository = makeRepository(SHOP);
  const edits = [
    [0, "web/page.ts", "Shop", "Store"],
    [0, "src/auth.ts", "  next();", "  // Go on.\n  next()"],
    [1, "src/users.ts", "db.user.findMany", "db.member.findMany"],
    [4, ...AUDITED],
    [6, "src/app.ts", "const app = express();", `import { auth } from "./auth"; const app = express(); app.use(auth);`],
  ];
  for (const [count, ...edit] of edits) {
    repository.edit(...edit);
    const { changes, compared, markdown } = await review(repository);
    expect([edit[0], compared, changes.length > 0]).toEqual([edit[0], count, count > 0]);
    if (count === 0) expect(markdown).toBe("No entry or documented flow has changed since HEAD.");
    if (count === 4)
      expect(changes).toEqual((await review(repository, "HEAD", { isWhole: true, cache: false })).changes);
    repository.git("checkout", ".");
  }
});

test("a base that is broken, or has no config, gives an answer for the rest, and nothing is touched", async () => {
  const repository = makeRepository({ ...SHOP, "src/status/health.ts": `${SHOP["src/status/health.ts"]}function (` });
  repository.write({
    "src/status/health.ts": SHOP["src/status/health.ts"],
    "seqdoc.yaml": "sources: [{ tsconfig: src/tsconfig.json }]",
    "src/tsconfig.json": "{}",
  });
  repository.edit(...AUDITED);
  const index = () => fs.readFileSync(path.join(repository.root, ".git/index"));
  const [status, before] = [repository.git("status", "--porcelain"), index()];
  const { changes, warnings } = await review(repository);
  expect(changes.map(({ text }) => text)).toEqual(["now creates `auditLog` (`create auditLog` on `database`)"]);
  expect(warnings).toEqual([
    "`src/status/health.ts` had a syntax error at the merge base, so what it has gained is not told.",
  ]);
  expect([index().equals(before), repository.git("status", "--porcelain")]).toEqual([true, status]);

  repository.git("checkout", "src/status/health.ts");
  expect(await review(repository)).toMatchObject({ changes, warnings: [expect.stringContaining("not be read")] });
  repository.write({ "src/auth.ts": "export function (" });
  await expect(review(repository)).rejects.toThrow("src/auth.ts:1: Syntax error");
});

test("a guard that is lost in a file which had a syntax error is told", async () => {
  const repository = makeRepository({ ...SHOP, "src/users.ts": `${SHOP["src/users.ts"]}function (` });
  repository.write({ "src/users.ts": SHOP["src/users.ts"].replace(`delete("/:id", auth,`, `delete("/:id",`) });
  expect((await review(repository)).changes.map(({ text }) => text)).toEqual(["no longer passes `auth`"]);
});

test("a project whose folder is renamed is compared with what it was, and a documented change is told once", async () => {
  const files = { ...SHOP, "seqdoc.yaml": "", "docs/users.md": "<!-- seqdoc GET /api/users -->\n" };
  const repository = makeRepository(
    Object.fromEntries(Object.entries(files).map(([file, text]) => [`server/${file}`, text])),
  );
  await build({ root: path.join(repository.root, "server") });
  repository.commit();
  repository.git("mv", "server", "api");
  const moved = { root: path.join(repository.root, "api") };
  expect((await review(moved)).changes).toEqual([]);
  repository.edit("api/src/users.ts", `get("/", auth,`, `get("/",`);
  const { markdown, changes } = await review(moved);
  expect(changes.map(({ kind, change }) => `${kind} ${change}`)).toEqual(["guard removed", "diagram changed"]);
  expect([markdown.match(/`auth`/g).length, markdown.match(/```mermaid/g).length]).toEqual([1, 1]);
});

test("a clone may lack a file that is no source, and one that lacks a source says so", async () => {
  const repository = makeRepository({ ...SHOP, "data/large.json": "[1]", "video.mp4": "0" });
  const lose = (file) => {
    const blob = repository.git("rev-parse", `HEAD:${file}`);
    fs.rmSync(path.join(repository.root, ".git/objects", blob.slice(0, 2), blob.slice(2)));
  };
  for (const file of ["data/large.json", "video.mp4"]) lose(file);
  repository.write({ "data/large.json": "[2]" });
  fs.rmSync(path.join(repository.root, "video.mp4"));
  repository.edit(...AUDITED);
  expect((await review(repository)).changes).toHaveLength(1);
  lose("src/audit.ts");
  await expect(review(repository, "HEAD", { cache: false })).rejects.toThrow(
    /lacks `src\/audit.ts`.*`git fetch --refetch`/,
  );
});

test("a name mentions nobody and starts no markup, and any review fits a comment", () => {
  const name = "@octocat fixes #1 ` **</details><img src=x> [a](b)\n```\n/close";
  const causes = Array.from({ length: 3000 }, (_, at) => ({
    kind: "effect",
    section: ["weakened", "effects", "folded"][at % 3],
    words: [`now sends ${code(name)}`],
    site: { file: "@octocat/#1.ts", line: 1 },
    entries: [{ symbol: `${at} ${name}`, kind: "job", owner: name }],
    arrows: [{ label: name, trail: [], shade: "added" }],
  }));
  const markdown = commentOn({ causes, notes: [] }, [{ markdown: "é".repeat(40_000) }], "main", ({ file }) =>
    asMarkdown(file),
  );
  expect(Buffer.byteLength(markdown)).toBeLessThan(65_536);
  expect(markdown).toMatch(/And \d+ more\.[^]*The rest does not fit here/);
  const found = { text: [], html: [], link: [], code: [] };
  visit(fromMarkdown(markdown), (node) => void found[node.type]?.push(node.value));
  expect(found.text.join(" ")).not.toMatch(/@\w|#\d|\/close/);
  expect(found.html.join(" ")).not.toMatch(/octocat|img/);
  expect([found.link.length, found.code.length]).toEqual([0, 3]);
});

test("routes that are found by their files are compared when what they share is edited", async () => {
  const repository = makeRepository({
    "package.json": '{ "dependencies": { "next": "15" } }',
    "db.ts": SHOP["src/db.ts"],
    "app/a/route.ts": `import { db } from "../../db";
export async function GET() { await db.post.findMany(); }
export const POST = GET;`,
    "app/b/route.ts": `export { GET } from "../a/route";`,
    "middleware.ts": `export function middleware(request) {}`,
  });
  const reached = async () =>
    (await review(repository)).changes.map(({ entries }) => entries.map(({ label }) => label).sort());
  repository.edit("app/a/route.ts", "findMany();", "findMany(); await db.post.deleteMany();");
  expect(await reached()).toEqual([["GET /a", "GET /b", "POST /a"]]);
  repository.commit();
  repository.edit(
    "middleware.ts",
    "{}",
    `{ if (!request.cookies.has("id")) return new Response("", { status: 401 }); }`,
  );
  expect(await reached()).toEqual([["GET /a", "GET /b", "POST /a"]]);
});

test("routes that move under another prefix take one line", async () => {
  const repository = makeRepository(SHOP);
  repository.edit("src/app.ts", "/api/users", "/v2/users");
  const { markdown, changes } = await review(repository);
  expect(markdown).toMatch(/^- `DELETE \/api\/users\/:id` is now `DELETE \/v2\/users\/:id`, .* and 3 more\. [^\n]*$/);
  expect(changes.filter(({ kind }) => kind === "entry")).toHaveLength(10);
});
