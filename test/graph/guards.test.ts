// A guard is known by what it does. A `?` marks one that is conditional.
import { expect, test } from "vitest";
import { entriesOf, footprintOf } from "./support.js";

const HELPERS = `
import { middleware } from "supertokens-node/framework/express";
import * as Sentry from "@sentry/node";
import { AbilityBuilder, createMongoAbility, ForbiddenError, subject } from "@casl/ability";
import { getServerSession } from "next-auth";
import { redirect } from "next/navigation";
let calls = 0;
function admin(user: any) { calls++; console.log("asked"); if (!user.admin) throw new Error("no"); }
function role(user: any, wanted: string, message?: string) { if (user.role !== wanted) throw new Error(message); }
function both(user: any) { admin(user); role(user, "owner"); }
function strictly(user: any, { isOn }: { isOn: boolean }) { if (isOn && !user) throw new Error("no"); }
async function signedIn(req: any) { const user = await db.user.findFirst({}); if (!user) throw new HttpError(401); return user; }
async function load(id: string) { const row = await db.row.findFirst({}); if (!row) throw new HttpError(404); return row; }
async function insert(id: string) { if (!(await db.row.create({}))) throw new Error("failed"); }
async function audited(user: any) { if (!user.admin) { await db.denial.create({}); throw new Error("no"); } }
async function rateLimit(user: any) { if ((await db.hit.update({})) > 9) throw new Error("slow down"); }
function mayEdit(user: any, what: string) { return user.rights.includes(what); }
function fail(): never { throw new Error("no"); }
const stack: string[] = [];
function pushed(item: string) { if (stack.length > 9) throw new Error("full"); stack.push(item); }
async function place(user: any) { admin(user); await db.order.create({}); }
async function quietly(user: any) { try { admin(user); } catch {} }
async function loggedIn(req: any) { if (!req.user) redirect("/login"); return req.user; }
function opened(req: any) { if (!req.user) return { error: new Response("", { status: 401 }) }; return { id: 1 }; }
function caller(req: any) { if (!req.user) return new Response("", { status: 401 }); return req.user; }
function checkCache(req: any) { return stack.find((item) => item === req.id); }
async function verifyEmail(id: string) { if (!id) throw new Error("no"); await db.user.update({}); }
async function verifyToken(req: any) { return req.token ?? "expired"; }
function isNil(value: unknown) { return value == null; }
function abilityOf(user: any) { const { can, build } = new AbilityBuilder(createMongoAbility); can("read", "Page"); return build(); }
async function requireAdmin(req: any) { if (!req.user?.admin) throw new Error("admins only"); return req.user; }
async function requireAuthor(id: string) { const row = await db.author.findFirst({}); if (!row) throw new Error("none"); return row; }
async function checkAuth(req: any) { return db.session.findFirst({}); }
async function parsed(req: any, options?: { isPublic: boolean }) {
  let auth, error;
  if (!options?.isPublic) { auth = await checkAuth(req); if (!auth) error = () => new Response("", { status: 401 }); }
  return { auth, error };
}
const findActive = (id: string) => db.user.findFirst({});
async function active(req: any) { if (!(await findActive(req.id))) throw new HttpError(401); }
function updateAge(user: any) { if (user.isMinor) throw new HttpError(403); user.age = 18; }
async function runTask(task: any) { if (!task.name) throw new Error("no"); await task.service[task.name](); }
const config = { get(key: string) { if (!process.env[key]) throw new Error("unset"); return process.env[key]; } };
class Result { constructor(private value?: string) {} isFailed() { return !this.value; } getValue() { if (!this.value) throw new Error("no"); return this.value; } }
async function parents(id: string) { const row = await db.row.findFirst({}); if (row) await parents(row.parent); }
async function login(req: any) { if (!req.body) throw new HttpError(401); return { token: 1 }; }
class HttpError extends Error { constructor(readonly status: number) { super(); } }`;

const WRITE = "await db.it.create({});";

const namesOf = ({ guards }) => guards.map(({ label, conditional }) => label + (conditional ? "?" : "")).toSorted();

test.each([
  ["a call that may throw, with a counter and a log line", `admin(req.user); ${WRITE}`, ["admin"]],
  ["its constants, but not its message", `role(req.user, "owner", "Only an owner may"); ${WRITE}`, ["role owner"]],
  ["a guard inside a guard", `both(req.user); ${WRITE}`, ["admin", "both", "role owner"]],
  ["a guard inside a step", "await place(req.user);", ["admin"]],
  [
    "a used result, where its name insists on the caller",
    "res.json([await requireAdmin(req), await requireAuthor(req.id)]);",
    ["requireAdmin"],
  ],
  ["a used result, where it denies", `const user = await signedIn(req); res.json(user);`, ["signedIn"]],
  [
    "a result that is tested to stop",
    `if (!mayEdit(req.user, "edit")) return res.status(403).end(); ${WRITE}`,
    ["mayEdit edit"],
  ],
  [
    "the same through a constant",
    `const ok = mayEdit(req.user, "edit"); if (!ok) throw new Error("no"); ${WRITE}`,
    ["mayEdit edit"],
  ],
  ["a used result, where it redirects", `res.json(await loggedIn(req));`, ["loggedIn"]],
  [
    "an error that is passed on",
    `const { error } = opened(req); if (error) return error; admin(req.user); ${WRITE}`,
    ["admin", "opened"],
  ],
  [
    "a denial that is passed on",
    `const user = caller(req); if (user instanceof Response) return user; res.json(user);`,
    ["caller"],
  ],
  ["a guard in a tracer's scope", `await Sentry.withIsolationScope(async () => admin(req.user)); ${WRITE}`, ["admin"]],
  [
    "a session that is tested to deny, and then used",
    `const session = await getServerSession(); if (isNil(session)) return res.status(401).end(); res.json(session);`,
    ["getServerSession"],
  ],
  [
    "a check whose type is tested to deny",
    `const token = await verifyToken(req); if (typeof token === "string") return res.status(401).end(); res.json(token);`,
    ["verifyToken"],
  ],
  [
    "an ability, with what it is asked",
    `const ability = abilityOf(req.user); if (ability.cannot("edit", "Page")) throw new HttpError(403);
    ForbiddenError.from(ability).throwUnlessCan("share", subject("Page", req.page)); ${WRITE}`,
    ["cannot edit Page", "throwUnlessCan share Page"],
  ],
  [
    "an answer that is prepared, and then given",
    `const { error } = await parsed(req); if (error) return error(); admin(req.user); ${WRITE}`,
    ["admin", "checkAuth", "parsed"],
  ],
  ["no session that is only used", `res.json(await getServerSession());`, []],
  ["no test of a plain value", `if (isNil(req.user)) throw new HttpError(401); ${WRITE}`, []],
  ["no check that is the entry's own work", `await verifyEmail(req.id); res.end();`, []],
  ["no result that is found and returned", `const hit = checkCache(req); if (hit) return hit; ${WRITE}`, []],
  ["a write on the path that refuses", `await audited(req.user); ${WRITE}`, ["audited"]],
  ["a limiter that counts in a store", `await rateLimit(req.user); ${WRITE}`, ["rateLimit"]],
  ["a throw that the handler answers", `try { admin(req.user); ${WRITE} } catch { res.status(500).end(); }`, ["admin"]],
  [
    "a throw that is passed on",
    `try { admin(req.user); } catch (error) { console.log(error); throw error; } ${WRITE}`,
    ["admin"],
  ],
  [
    "a promise that is waited for later",
    `const asked = audited(req.user); await db.it.findMany(); await asked; ${WRITE}`,
    ["audited"],
  ],
  ["an earlier refusal", `if (!req.body) return res.status(400).end(); admin(req.user); ${WRITE}`, ["admin"]],
  [
    "each branch of a choice",
    `if (req.body) { admin(req.user); ${WRITE} } else { admin(req.user); } res.end();`,
    ["admin"],
  ],
  ["a recursive read before it", `await parents(req.id); admin(req.user); ${WRITE}`, ["admin"]],
  ["a branch", `if (req.body) admin(req.user); ${WRITE}`, ["admin?"]],
  ["a loop", `for (const user of req.body) admin(user); ${WRITE}`, ["admin?"]],
  ["a write before it", `${WRITE} admin(req.user); res.end();`, ["admin?"]],
  ["a write beside it", "await Promise.all([audited(req.user), db.it.create({})]);", ["audited?"]],
  ["an earlier success", `if (req.query.cached) return res.json({}); admin(req.user); ${WRITE}`, ["admin?"]],
  [
    "a catch that passes on only some",
    `try { admin(req.user); } catch (error) { if (req.body) throw error; } ${WRITE}`,
    ["admin?"],
  ],
  ["no call that gives the whole answer", "return await signedIn(req);", []],
  [
    "no getter of a result",
    `const made = new Result(req.body); if (made.isFailed()) throw new HttpError(401); res.json(made.getValue());`,
    [],
  ],
  ["no signing in, which is the work", "res.json(await login(req));", []],
  ["no lookup within a guard", `await active(req); ${WRITE}`, ["active"]],
  ["no step that changes what it is given", `updateAge(req.user); ${WRITE}`, []],
  ["no step that runs what is not known", `await runTask(req.body); ${WRITE}`, []],
  ["no reading of a setting", `if (!config.get("open")) throw new HttpError(403); ${WRITE}`, []],
  ["no lookup that finds nothing", `res.json(await load(req.id));`, []],
  ["no insert that throws on failure", `await insert(req.id); ${WRITE}`, []],
  ["no call that changes state", `pushed(req.id); ${WRITE}`, []],
  ["no call that always throws", `if (!req.body) fail(); ${WRITE}`, []],
  ["no throw that is caught here", `try { admin(req.user); } catch {} ${WRITE}`, []],
  ["no throw that is caught on the way", `await quietly(req.user); ${WRITE}`, []],
  ["no call that is not waited for", `void audited(req.user); ${WRITE}`, []],
  ["no call in a timer", `setTimeout(() => admin(req.user)); ${WRITE}`, []],
  ["no call that its constants turn off", `strictly(req.user, { isOn: false }); ${WRITE}`, []],
])("%s", async (_case, body, guards) => {
  expect(namesOf(await footprintOf(body, HELPERS))).toEqual(guards);
});

test("middleware counts where it can refuse, with the guards inside it, and an error handler does not", async () => {
  const [{ footprint }] = await entriesOf(`${HELPERS}
    const wrap = (run: any) => (req: any, res: any, next: any) => { Promise.resolve(run(req, res)).catch(next); };
    function track(req: any, res: any, next: any) { void db.visit.create({}); next(); }
    function session(req: any, res: any, next: any) { if (!req.user) return res.status(401).end(); admin(req.user); next(); }
    async function update(req: any, res: any) { role(req.user, "owner"); ${WRITE} res.end(); }
    async function lenient(req: any, res: any, next: any) { try { admin(req.user); return next(); } catch { return next(); } }
    const own = middleware(), tokens = (req: any, res: any, next: any) => own(req, res, next);
    app.use(track, lenient, tokens, session);
    app.post("/it", wrap(update));
    app.use((error: any, req: any, res: any, next: any) => { both(req.user); res.status(500).end(); });`);
  expect(namesOf(footprint)).toEqual(["admin", "role owner", "session"]);
});

test("a route that only a plain test protects has a note, whatever its status", async () => {
  const entries = await entriesOf(`
    const duringSetUp = (run: any) => async (req: any, res: any) => {
      if (await db.setting.count({})) return res.status(400).end();
      await run(req, res);
    };
    app.post("/setup", duringSetUp(async () => { await db.user.create({}); }));
    app.get("/list", async (req: any, res: any) => {
      const list = await db.list.findFirst({});
      if (!req.user) { if (!list.isPublic) return res.status(404).end(); }
      res.json(list);
    });
    app.get("/open", async (req: any, res: any) => {
      const list = await db.list.findFirst({});
      if (!list.user) return res.status(404).end();
      res.json(list);
    });`);
  expect(entries.flatMap(({ label, note }) => (note ? label : [])).sort()).toEqual(["GET /list"]);
});

test("the callbacks of Better Auth count where an endpoint runs them, and not where it is built", async () => {
  const entries =
    await entriesOf(`import { betterAuth } from "better-auth"; import { magicLink } from "better-auth/plugins";
    const build = () => betterAuth({
      emailAndPassword: { sendResetPassword: async () => { await db.reset.create({}); } },
      plugins: [magicLink({ sendMagicLink: async () => { await db.link.create({}); } })],
    });
    app.get("/me", async () => { await build().api.getSession({}); });
    app.post("/invite", async () => { await build().api.signInMagicLink({}); });`);
  const tablesOf = ({ label, footprint }) => [label, footprint.effects.flatMap(({ subject }) => subject ?? [])];
  expect(Object.fromEntries(entries.map(tablesOf))).toEqual({ "GET /me": [], "POST /invite": ["link"] });
});
