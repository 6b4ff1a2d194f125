// What `diff` tells of each kind of edit. Each case is a route in a file of its own, and one review covers them all.
import fs from "node:fs";
import Ajv from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { diff } from "../../src/index.js";
import { makeRepository } from "../support/git.js";

const SHARED = `
import { PrismaClient } from "@prisma/client";
export const db = new PrismaClient();
export class Forbidden extends Error {}
export function requireAdmin(req, res, next) { if (!req.user.isAdmin) return res.status(403).end(); next(); }
export function authorize(user, action: string) { if (!user.rights.includes(action)) throw new Forbidden(); }
function atLeast(level: number) {
  return (req, res, next) => { if (req.user.level < level) return res.status(403).end(); next(); };
}
export const forStaff = atLeast(5);
export const forMembers = atLeast(1);
`;

const OWNER = `if (req.user.id !== req.params.owner) throw new Forbidden("not yours");`;
const HELPER = `function requireOwner(user, owner) { if (user.id !== owner) throw new Forbidden("not yours"); }`;
const CALL = `requireOwner(req.user, req.params.owner);`;
const WRITE = `await db.post.delete({});`;
const STAFF = `function signedIn(req, res, next) { if (!req.user) return res.status(401).end(); next(); }
  function staffOnly(req, res, next) { if (!req.user || !req.user.isStaff) return res.status(401).end(); next(); }`;
const ASSERT = `import assert from "node:assert";`;
const VERIFY = `try { JSON.parse(req.token); } catch { throw new Forbidden(); }`;
const MAY_POST = `function mayPost(user) { authorize(user, "read"); return user.isPoster; }`;
const JWT = `import { expressjwt } from "express-jwt";`;
const PREDICATES = `function canEdit(user) { return user.isEditor || user.isAdmin; }
  function fits(text) { return text.length < 80; }`;
const BODY = `if (!canEdit(req.user)) return res.status(403).end();
  if (!fits(req.body.title)) return res.status(400).end(); ${WRITE}`;

const DENY = `import { error } from "@sveltejs/kit";
  function fail() { throw new Forbidden(); } function turnAway(res) { res.status(403).end(); }`;
const USERS = `import { Sequelize } from "sequelize"; const sequelize = new Sequelize();
  const Users = sequelize.define("member", {}, { tableName: "people" });`;
const RETURNS = `function isStaff(user) { return user.isStaff; }
  function checkStaff(req) { if (!isStaff(req.user)) return new Response("", { status: 403 }); }`;
const HEEDED = `const denied = checkStaff(req); if (denied) return denied; ${WRITE}`;
const IGNORED = "guard removed: can no longer be stopped by `checkStaff`";
const EDITOR = `${PREDICATES} function editor(req, res, next) { if (!canEdit(req.user)) return res.status(403).end(); next(); }`;
const onlyIf = (test, before = "") => route(`${before} if (${test}) authorize(req.user, "x"); ${WRITE}`);
/** The body of the handler, the helpers beside it, and its middleware. */
const route = (body, helpers = "", middleware = "") => ({ body, helpers, middleware });

const CASES = {
  "guard-renamed": [
    route(
      `requireAuthor(req.user); ${WRITE}`,
      `function requireAuthor(user) { if (!user.isAuthor) throw new Forbidden(); }`,
    ),
    route(
      `ensureWriter(req.user); ${WRITE}`,
      `function ensureWriter(who) { if (!who.isAuthor) throw new Forbidden(); }`,
    ),
  ],
  "guard-extracted": [route(OWNER + WRITE), route(CALL + WRITE, HELPER)],
  "guard-inlined": [route(CALL + WRITE, HELPER), route(OWNER + WRITE)],
  "guard-inverted": [
    route(CALL + WRITE, HELPER),
    route(CALL + WRITE, `function requireOwner(u, id) { if (id === u.id) return; throw new Forbidden("not yours"); }`),
  ],
  "test-extracted": [
    route(OWNER + WRITE),
    route(
      `if (!isOwner(req.user, req.params.owner)) throw new Forbidden("not yours"); ${WRITE}`,
      `function isOwner(user, owner) { return user.id === owner; }`,
    ),
  ],
  "guard-wrapped": [
    route(`authorize(req.user, "delete"); ${WRITE}`),
    route(`requireDeleter(req.user); ${WRITE}`, `function requireDeleter(user) { authorize(user, "delete"); }`),
  ],
  "tests-joined": [
    route(`if (!req.body.a) throw new Error("bad"); if (!req.body.b) throw new Error("bad"); ${WRITE}`),
    route(`const isBad = !req.body.a || !req.body.b; if (isBad) throw new Error("bad"); ${WRITE}`),
  ],
  "body-extracted": [
    route(BODY, PREDICATES),
    route(
      `return remove(req, res);`,
      `${PREDICATES} async function remove(request, res) { ${BODY.replaceAll("req.", "request.")} }`,
    ),
  ],
  "package-guard-named": [
    route(WRITE, JWT, `expressjwt({ algorithms: [] }),`),
    route(WRITE, `${JWT} const signedIn = expressjwt({ algorithms: [] });`, "signedIn,"),
  ],
  "body-in-a-callback": [
    route(`if (!req.user.isEditor) return res.status(403).end(); ${WRITE}`),
    route(
      `ready.then(async () => { if (!req.user.isEditor) return res.status(403).end(); ${WRITE} });`,
      "const ready = Promise.resolve();",
    ),
  ],
  "test-held-by-a-local": [
    route(`if (req.user.isLocked || !canEdit(req.user)) throw new Forbidden(); ${WRITE}`, PREDICATES),
    route(
      `const isBarred = req.user.isLocked || !canEdit(req.user); if (isBarred) throw new Forbidden(); ${WRITE}`,
      PREDICATES,
    ),
  ],
  "assertion-extracted": [
    route(`assert(req.user); ${WRITE}`, ASSERT),
    route(`needUser(req); ${WRITE}`, `${ASSERT} function needUser(req) { assert(req.user); }`),
  ],
  "catch-extracted": [
    route(VERIFY + WRITE),
    route(`verifyOrThrow(req); ${WRITE}`, `function verifyOrThrow(req) { ${VERIFY} }`),
  ],
  "write-extracted": [route(WRITE), route(`console.log("bye"); await drop();`, `async function drop() { ${WRITE} }`)],
  "refusal-extracted": [
    route(`if (!req.user.ok) return res.status(403).end(); ${WRITE}`),
    route(`if (!req.user.ok) return turnAway(res); ${WRITE}`, DENY),
  ],
  "throw-extracted": [route(OWNER + WRITE), route(`if (req.user.id !== req.params.owner) fail(); ${WRITE}`, DENY)],
  "tests-chained": [
    route(`if (!req.user || !req.user.isAdmin) throw new Forbidden(); ${WRITE}`),
    route(`if (!req.user?.isAdmin) throw new Forbidden(); ${WRITE}`),
  ],
  "subjects-reordered": [
    route(`authorize(req.user, "read", "list"); ${WRITE}`),
    route(`authorize(req.user, "list", "read"); ${WRITE}`),
  ],
  "table-named-in-sql": [
    route(`await Users.destroy({});`, USERS),
    route(`await sequelize.query("DELETE FROM people");`, USERS),
  ],
  "writes-joined": [
    route(`if (req.isNew) await db.post.create({}); else await db.post.update({});`),
    route(`await db.post.upsert({});`),
  ],
  "condition-held-by-a-local": [onlyIf("!req.query.force"), onlyIf("!isForced", "const isForced = req.query.force;")],
  "condition-nested": [onlyIf("req.body.a && req.body.b"), onlyIf("req.body.b", "if (req.body.a)")],
  "condition-chained": [onlyIf("req.body.a && req.body.a.b"), onlyIf("req.body.a?.b")],

  "condition-narrowed": [
    onlyIf("req.body.a"),
    onlyIf("req.body.a && !req.query.force"),
    "guard changed: now passes `authorize x` if `req.body.a && !req.query.force`, in place of `req.body.a`",
  ],
  "condition-inverted": [
    onlyIf("req.body.b"),
    onlyIf("!req.body.b"),
    "guard changed: now passes `authorize x` if `!req.body.b`, in place of `req.body.b`",
  ],
  "throwing-call-lost": [
    route(`if (!req.user.isOwner) error(401); ${WRITE}`, DENY),
    route(WRITE),
    "condition removed: no longer stops if `!req.user.isOwner`",
  ],
  "upsert-narrowed": [
    route(`await db.tag.upsert({});`),
    route(`await db.tag.update({});`),
    "effect added: now updates `tag` (`update tag` on `database`)",
    "effect removed: no longer writes with `upsert tag` on `database`",
  ],
  "guard-lost": [route(WRITE, "", "requireAdmin,"), route(WRITE), "guard removed: no longer passes `requireAdmin`"],
  "guard-lost-beside-a-stricter-one": [
    route(WRITE, STAFF, "signedIn, staffOnly,"),
    route(WRITE, STAFF, "staffOnly,"),
    "guard removed: no longer passes `signedIn`",
  ],
  "guard-lost-around-a-kept-one": [
    route(`authorize(req.user, "read"); if (!mayPost(req.user)) throw new Forbidden(); ${WRITE}`, MAY_POST),
    route(`authorize(req.user, "read"); ${WRITE}`, MAY_POST),
    "guard removed: no longer passes `mayPost`",
  ],
  "guard-added": [route(WRITE), route(WRITE, "", "requireAdmin,"), "guard added: now passes `requireAdmin`"],
  "guard-swapped": [
    route(WRITE, "", "forStaff,"),
    route(WRITE, "", "forMembers,"),
    "guard removed: no longer passes `forStaff`",
    "guard added: now passes `forMembers`",
  ],
  "subject-changed": [
    route(`authorize(req.user, "delete"); ${WRITE}`),
    route(`authorize(req.user, "read"); ${WRITE}`),
    "guard changed: now passes `authorize read` in place of `authorize delete`",
  ],
  "subject-lost": [
    route(`authorize(req.user, "read"); authorize(req.user, "delete"); ${WRITE}`),
    route(`authorize(req.user, "read"); ${WRITE}`),
    "guard removed: no longer passes `authorize delete`",
  ],
  "tested-guard-lost": [
    route(`const allowed = canEdit(req.user); if (!allowed) return res.status(403).end(); ${WRITE}`, PREDICATES),
    route(WRITE, PREDICATES),
    "guard removed: no longer passes `canEdit`",
  ],
  "tested-guard-admits-all": [
    route(BODY, PREDICATES),
    route(BODY, PREDICATES.replace("user.isEditor || user.isAdmin", "true")),
    "guard removed: can no longer be stopped by `canEdit`",
  ],
  "refusal-ignored": [route(HEEDED, RETURNS), route(`checkStaff(req); ${WRITE}`, RETURNS), IGNORED],
  "refusal-unread": [route(HEEDED, RETURNS), route(`const denied = checkStaff(req); ${WRITE}`, RETURNS), IGNORED],
  "refusal-renamed": [route(HEEDED, RETURNS), route(HEEDED.replaceAll("denied", "answer"), RETURNS)],
  "return-lost": [
    route(WRITE, EDITOR, "editor,"),
    route(WRITE, EDITOR.replace("return res", "res"), "editor,"),
    "guard removed: can no longer be stopped by `editor`",
    "guard removed: can no longer be stopped by `canEdit`",
  ],
  "test-behind-a-write": [
    route(OWNER + WRITE),
    route(WRITE + OWNER),
    "condition changed: can now run `delete post` before the test `req.user.id !== req.params.owner`",
  ],
  "test-behind-a-read": [route(`${OWNER} await db.post.findMany();`), route(`await db.post.findMany(); ${OWNER}`)],
  "or-becomes-and": [
    route(`if (!req.user || req.isLocked) throw new Forbidden(); ${WRITE}`),
    route(`if (!req.user && req.isLocked) throw new Forbidden(); ${WRITE}`),
    "condition changed: now stops if `!req.user && req.isLocked` in place of `!req.user || req.isLocked`",
  ],
  "guard-caught": [
    route(CALL + WRITE, HELPER),
    route(`try { ${CALL} } catch {} ${WRITE}`, HELPER),
    "guard removed: can no longer be stopped by `requireOwner`",
  ],
  "guard-moved-under-a-condition": [
    route(`authorize(req.user, "delete"); ${WRITE}`),
    route(
      `checkRights(req); ${WRITE}`,
      `function checkRights(req) { if (!req.query.force) authorize(req.user, "delete"); }`,
    ),
    "guard changed: can now skip `authorize delete`, which runs only if `!req.query.force`",
  ],
  "test-moved-under-a-condition": [
    route(OWNER + WRITE),
    route(`if (req.query.strict) ${CALL} ${WRITE}`, HELPER),
    "guard changed: can now skip `requireOwner`, which runs only if `req.query.strict`",
  ],
  "test-before-a-guard": [
    route(`if (!canEdit(req.user)) throw new Forbidden(); ${WRITE}`, PREDICATES),
    route(`if (!req.user || req.user.isLocked || !canEdit(req.user)) throw new Forbidden(); ${WRITE}`, PREDICATES),
    "condition added: now stops if `!req.user`",
    "condition added: now stops if `req.user.isLocked`",
  ],
  "way-around-a-guard": [
    route(`if (!req.user || !canEdit(req.user)) throw new Forbidden(); ${WRITE}`, PREDICATES),
    route(`if (!req.user || (!req.query.force && !canEdit(req.user))) throw new Forbidden(); ${WRITE}`, PREDICATES),
    "guard changed: can now skip `canEdit`, which runs only if `!req.query.force`",
  ],
  "test-of-another-path": [
    route(`if (req.post.author.id !== req.user.id) throw new Forbidden(); ${WRITE}`),
    route(`if (req.post.id !== req.user.id) throw new Forbidden(); ${WRITE}`),
    "condition changed: now stops if `req.post.id !== req.user.id` in place of `req.post.author.id !== req.user.id`",
  ],
  "test-lost": [
    route(OWNER + WRITE),
    route(WRITE),
    "condition removed: no longer stops if `req.user.id !== req.params.owner`",
  ],
  "test-loosened": [
    route(CALL + WRITE, HELPER),
    route(CALL + WRITE, HELPER.replace("!== owner", "!== owner && !user.isGuest")),
    "condition changed: now stops if `user.id !== owner && !user.isGuest` in place of `user.id !== owner`, in `requireOwner`",
  ],
  "test-with-a-secret": [
    route(WRITE),
    route(`if (req.headers.apiKey !== "hunter2") throw new Forbidden(); ${WRITE}`),
    'condition added: now stops if `req.headers.apiKey !== "…"`',
  ],
  "refusal-at-the-end": [
    route(WRITE),
    route(`if (req.token) { if (req.token.isFresh) { ${WRITE} return res.end(); } } throw new Forbidden();`),
    "condition added: now stops if `!(req.token && req.token.isFresh)`",
  ],
  "write-changed": [
    route(WRITE),
    route(`await db.post.update({}); await db.user.findMany();`),
    "effect added: now updates `post` (`update post` on `database`)",
    "effect removed: no longer deletes `post` (`delete post` on `database`)",
    "effect added: now reads `user` (`findMany user` on `database`)",
  ],
  "write-hidden": [
    route(WRITE),
    route(`await req.plugin.remove();`),
    "effect changed: is no longer known to delete `post`, since `plugin.remove` cannot be followed (`delete post` on `database`)",
  ],
};

function filesAt(side) {
  const names = Object.keys(CASES);
  const source = (name, { body, helpers, middleware }) => `
import { Router } from "express";
import { authorize, db, Forbidden, forMembers, forStaff, requireAdmin } from "./shared";
export const router = Router();
${helpers}
router.post("/${name}", ${middleware} async (req, res) => { ${body} });`;
  return {
    "shared.ts": SHARED,
    "app.ts": `import express from "express"; const app = express();
      ${names.map((name, at) => `import { router as r${at} } from "./${name}"; app.use(r${at});`).join("\n")}`,
    ...Object.fromEntries(names.map((name) => [`${name}.ts`, source(name, CASES[name][side])])),
  };
}

test("each edit is told as what it does, and one that does nothing is not told", async () => {
  const repository = makeRepository(filesAt(0));
  repository.write(filesAt(1));
  const { changes, markdown } = await diff("HEAD", { root: repository.root });
  const toldOf = (name) =>
    changes
      .filter(({ entries }) => entries.some(({ label }) => label === `POST /${name}`))
      .map(({ kind, change, text }) => `${kind} ${change}: ${text}`)
      .sort();
  for (const [name, [, , ...expected]] of Object.entries(CASES))
    expect.soft(toldOf(name), name).toEqual(expected.sort());

  const order = ["can now skip", "now updates `post`", "now passes `requireAdmin`", "<summary>Changes to", "now reads"];
  const places = order.map((words) => markdown.indexOf(words));
  expect(places).toEqual(places.filter((place) => place >= 0).toSorted((a, b) => a - b));
  expect(markdown).toContain("`POST /guard-swapped` now passes `forMembers` in place of `forStaff`.");
  expect(markdown.match(/```mermaid/g)).toHaveLength(3);

  const closed = (_key, value) => (value?.type === "object" ? { ...value, additionalProperties: false } : value);
  const isValid = new Ajv().compile(JSON.parse(fs.readFileSync("schemas/diff.schema.json", "utf8"), closed));
  isValid(JSON.parse(JSON.stringify({ changes })));
  expect(isValid.errors).toBeNull();
});

test("a guard that only a framework calls is compared, and a test that it may now skip is told", async () => {
  const guard = (body) => `
import { AuthGuard } from "@nestjs/passport";
class SignedIn extends AuthGuard("jwt") { canActivate(context) { return super.canActivate(context); } }
export class OwnerGuard extends SignedIn {
  async canActivate(context) { const share = context.getArgs()[0].share; ${body} return share.isMine; }
}`;
  const [signedIn, isOpen] = [
    "if (!(await super.canActivate(context))) return false;",
    "if (share.isOpen) return true;",
  ];
  const repository = makeRepository({
    "guard.ts": guard(signedIn + isOpen),
    "shares.ts": `
import { Controller, Delete, UseGuards } from "@nestjs/common";
import { OwnerGuard } from "./guard";
@Controller("shares") export class Shares { @Delete(":id") @UseGuards(OwnerGuard) remove() {} }`,
  });
  repository.write({ "guard.ts": guard(isOpen + signedIn) });
  expect((await diff("HEAD", { root: repository.root })).markdown).toBe(
    "**`DELETE /shares/:id` can now succeed without the test `!super.canActivate(context)`, in `OwnerGuard`.** guard.ts:5",
  );
});

test("listeners that differ only in their order are matched by what they do", async () => {
  const listeners = (...tables) => `import { EventEmitter } from "node:events";
import { db } from "./shared";
const bus = new EventEmitter();
export function pay() { bus.emit("paid"); }
${tables.map((table) => `bus.on("paid", async () => { await db.${table}.create({}); });`).join("\n")}`;
  const repository = makeRepository({ "shared.ts": SHARED, "bus.ts": listeners("receipt", "audit", "point") });
  repository.write({ "bus.ts": listeners("coupon", "receipt", "audit", "point") });
  const { changes } = await diff("HEAD", { root: repository.root });
  expect(changes.map(({ kind, change, site }) => `${kind} ${change} ${site.line}`)).toEqual([
    "entry added 5",
    "effect added 5",
  ]);
  expect(changes[0].text).toContain("coupon");
});

test("a wrapper that is swapped is told, and one that takes over a test is not", async () => {
  const routes = (first, second) => `import express from "express"; const app = express();
const only = (test) => (handler) => (req, res) => { if (!test(req)) return res.status(403).end(); return handler(req, res); };
const withUser = (handler) => (req, res) => { if (!req.user) return res.status(401).end(); return handler(req, res); };
const withAdmin = only((req) => req.isAdmin);
app.get("/first", ${first}((req, res) => res.end()));
app.get("/second", ${second});`;
  const repository = makeRepository({
    "app.ts": routes("withAdmin", "(req, res) => { if (!req.user) return res.status(401).end(); res.end(); }"),
  });
  repository.write({ "app.ts": routes("withUser", "withUser((req, res) => res.end())") });
  const { markdown, changes } = await diff("HEAD", { root: repository.root });
  expect(markdown).toContain("**`GET /first` now passes `withUser` in place of `withAdmin`.**");
  expect(changes.flatMap(({ entries }) => entries.map(({ label }) => label))).not.toContain("GET /second");
});
