// A page names the guards, writes and sends that it folds, so that `check` sees inside folded calls.
import { expect, test } from "vitest";
import { SERVER } from "../graph/support.js";
import { checkoutAt } from "../support/git.js";
import { makeProject } from "../support/project.js";

const SOURCE = `${SERVER} import { Queue, Worker } from "bullmq";
const mail = new Queue("mail"); declare const plugin: any;
new Worker("mail", async function deliver() { await db.receipt.create({}); });
function requireRole(user: any, role: string) { if (user.role !== role) throw new Error("no"); }
function requireUser(user: any) { if (!user) throw new Error("nobody"); }
function loadSession(req: any) { if (!req.session) throw new Error("who"); }
function signedIn(req: any, res: any, next: any) { loadSession(req); next(); }
async function save() { await db.order.create({}); }
async function place(user: any) {
  requireRole(user, "buyer");
  await db.price.findMany();
  await save();
  await fetch("https://pay.example/charge", { method: "POST" });
}
async function tidy() { await db.cart.deleteMany({}); }
app.post("/orders", signedIn, async (req: any, res: any) => {
  await place(req.user);
  await tidy();
  await mail.add("receipt", {});
  res.end();
});`;

async function built(view = "leaf: [place, tidy]") {
  const { root } = makeProject({
    "seqdoc.yaml": "repository: https://github.com/acme/shop\nsite: false\n",
    "main.ts": SOURCE,
    "README.md": `<!-- seqdoc POST /orders { ${view} } -->\n`,
  });
  const project = checkoutAt(root);
  await project.build();
  return project;
}

const remarks = (project) =>
  [...project.read("README.md").matchAll(/^1\. \[(.+?)\]\(.*\) _(.*:.*)_$/gm)].map(
    ([, step, remark]) => `${step} ${remark}`,
  );

test("each step names what it folds, and a receiver its own writes", async () => {
  expect(remarks(await built())).toEqual([
    "signedIn folded: guards loadSession",
    "place folded: guards requireRole buyer; POST /charge on pay.example, create order",
    "tidy folded: deleteMany cart",
    "deliver folded: create receipt",
  ]);
});

test("what no step folds stands on a last line", async () => {
  expect((await built("budget: 3")).read("README.md")).toMatch(/^Not drawn: .*\n\n<\/details>/m);
});

test.each([
  ["hide: [save, tidy], leaf: [place]", /create order|deleteMany cart/],
  ["to: tidy", /create order|requireRole/],
  ["detail: annotated", /create order|requireRole|deleteMany cart/],
])("what `%s` leaves out is not named", async (view, absent) => {
  expect((await built(view)).read("README.md")).not.toMatch(absent);
});

test("a key of `hide` that only keeps a name off the page is no mistake", async () => {
  const project = await built("depth: 1, hide: [save]");
  expect([await project.findings(), project.read("README.md").includes("create order")]).toEqual([[], false]);
});

const CHANGES = [
  [
    "await save();",
    "$& await db.user.deleteMany({});",
    "writes with `deleteMany user` inside `place`, which its page does not name",
  ],
  ["await save();", "", "no longer calls `create order` inside `place`"],
  [
    "await save();",
    "await plugin.save();",
    "is no longer known to call `create order` inside `place`: `plugin.save` cannot be followed",
  ],
  ["pay.example", "other.example", "sends `POST /charge on other.example`"],
  ['"buyer"', '"guest"', "now passes `requireRole guest` inside `place`, not `requireRole buyer`"],
  [
    /requireRole/g,
    "needRole",
    "has its guard `requireRole buyer` renamed to `needRole buyer` inside `place`, or replaced by it",
  ],
  [
    /requireRole([^]*)requireRole\(user, "buyer"/,
    'needRole$1needRole(user, "guest"',
    "now passes `needRole guest` inside `place`, not `requireRole buyer`",
  ],
  [
    /function requireRole.*([^]*)requireRole.*/,
    '$1if (!user.role) throw new Error("no");',
    "by `requireRole buyer` inside `place`, unless its tests were inlined (main.ts:13)",
  ],
  [/signedIn/g, "loggedIn", "has its guard `signedIn` renamed to `loggedIn`, or replaced by it"],
  [
    'requireRole(user, "buyer");',
    "requireUser(user);",
    "now passes `requireUser` inside `place`, not `requireRole buyer`",
  ],
  ['requireRole(user, "buyer");', "if (user) $&", "can write or succeed without passing `requireRole buyer`"],
  ['throw new Error("no");', "console.log(1);", "can no longer be stopped by `requireRole buyer` inside `place`"],
  ['throw new Error("who");', "console.log(1);", "can no longer be stopped by `signedIn`"],
  ["db.receipt.create", "db.user.delete", "writes with `delete user` inside `deliver`"],
  [
    /await save\(\);([^]*)await db.cart/,
    "$1 await save(); await db.cart",
    "now writes with `create order` inside `tidy`, not inside `place`",
  ],
];

test.each(CHANGES)("replacing %s with '%s' is a finding that `build` mends", async (from, to, words) => {
  const project = (await built()).edit("main.ts", from, to);
  expect(await project.findings()).toContainEqual(expect.stringContaining(words));
  await project.build();
  expect(await project.findings()).toEqual([]);
});

test("a route with a named handler has that handler's calls, and its lost middleware is placed at the route", async () => {
  const { root } = makeProject({
    "seqdoc.yaml": "repository: https://github.com/acme/shop\nsite: false\n",
    "handlers.ts": `export function save() {}\nexport function create(req: any, res: any) { save(); res.end(); }`,
    "main.ts": `${SERVER} import { create } from "./handlers";
const hasRole = (role: string) => (req: any, res: any, next: any) => { if (req.role !== role) return res.status(403).end(); next(); };
app.post("/orders", hasRole("buyer"), create);`,
    "README.md": `It [saves](# "code:POST /orders > save").\n\n<!-- seqdoc create -->\n`,
  });
  const project = checkoutAt(root);
  await project.build();
  expect([await project.findings(), project.read("README.md").includes("handlers.ts")]).toEqual([[], true]);
  expect(await project.edit("main.ts", '"buyer"', '"guest"').findings()).toEqual([
    expect.stringContaining("now passes `hasRole guest`, not `hasRole buyer`"),
  ]);
  expect(await project.edit("main.ts", 'hasRole("guest"), ', "").findings()).toEqual([
    expect.stringContaining("no longer passes `hasRole buyer` (main.ts:7)"),
  ]);
});

test("with `steps: none`, the names are kept in comments", async () => {
  const project = await built("leaf: [place, tidy], steps: none");
  expect(await project.findings()).toEqual([]);
  const [from, to, words] = CHANGES[1];
  expect(await project.edit("main.ts", from, to).findings()).toEqual([expect.stringContaining(words)]);
});

test.each([
  ["a read", "await db.price.findMany();", "await db.tax.findFirst();"],
  ["a renamed helper", /\bsave\(/g, "store("],
  ["an inlined helper", "await save();", "await db.order.create({});"],
  ["a second way to a write", "await db.cart.deleteMany({});", "$& await save();"],
  ["a test inside a guard", "user.role !== role", "user?.role !== role"],
])("%s inside a folded call fails nothing", async (_case, from, to) => {
  const project = (await built()).edit("main.ts", from, to);
  expect([await project.findings(), (await project.build()).written]).toEqual([[], []]);
});

test("a name stays text, and reads back as it was written", async () => {
  const project = (await built())
    .edit("main.ts", '"buyer"', '"*_[www.x.org]_*"')
    .edit("main.ts", '"receipt"', '"a, b; <i>"');
  await project.edit("README.md", "leaf: [place, tidy]", "budget: 2").build();
  expect(await project.findings()).toEqual([]);
  expect(project.read("README.md")).not.toMatch(/<i>|www\./);
});
