import fs from "node:fs";
import Ajv from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { list } from "../../src/index.js";
import { makeProject } from "../support/project.js";
import { entriesOf, SERVER } from "./support.js";

const FILES = {
  "main.ts": `${SERVER} import Stripe from "stripe"; import { notify } from "./mail";
    const stripe = new Stripe(""); declare const plugin: any;
    const needs = (right: string) => (req: any, res: any, next: any) => req.rights.has(right) ? next() : res.status(403).end();
    function owner(user: any) { if (!user.owns) throw new Error("no"); }
    class Orders { async save() { await db.orderItem.create({}); } }
    app.post("/orders", needs("order:create"), async (req: any) => { owner(req.user); await new Orders().save(); await stripe.charges.create({}); await notify(true); });
    app.delete("/orders", needs("order:delete"), async (req: any) => { if (req.query.all) owner(req.user); await db.orderItem.deleteMany({}); await notify(false); });
    app.get("/orders", async () => { await db.orderItem.findMany(); await plugin.run(); });
    export function unused() { owner(1); }`,
  "mail.ts": `export async function notify(isNew: boolean) {
    const greeting = "Hello";
    if (isNew)
      await fetch("https://mail.example/send", { method: "POST", body: greeting });
  }`,
};

async function ask(question) {
  const { entries, ...rest } = await list({ root: makeProject(FILES).root, cache: false, ...question });
  return {
    methods: entries
      .map(({ symbol }) => symbol.split(" ")[0])
      .toSorted()
      .join(),
    ...rest,
  };
}

test.each([
  [{ with: "write order_item" }, "DELETE,POST"],
  [{ with: "  Read ORDER-ITEM " }, "GET"],
  [{ with: "delete orderItem" }, "DELETE"],
  [{ with: "stripe" }, "POST"],
  [{ with: "Orders.save" }, "POST"],
  [{ with: "mail.ts:4" }, "POST"],
  [{ with: "./mail.ts:2" }, "DELETE,POST"],
  [{ with: "needs order:delete" }, "DELETE"],
  [{ with: "unused" }, ""],
  [{ without: "needs" }, "GET"],
  [{ without: "notify" }, "GET"],
  [{ with: ["write orderItem", "notify"], without: ["stripe"] }, "DELETE"],
])("%j lists %s", async (question, methods) => {
  expect((await ask(question)).methods).toBe(methods);
});

test("an answer says which entries pass a guard only under a condition, and which may hide a match", async () => {
  expect(await ask({ without: "owner" })).toMatchObject({ methods: "GET", conditional: ["DELETE /orders"] });
  expect((await ask({ with: "stripe" })).uncertain).toEqual(["GET /orders"]);
});

test.each([
  [{ with: "write orderItems" }, "Did you mean `write orderItem`?"],
  [{ without: "ownr" }, "Did you mean `owner`?"],
  [{ with: "absent.ts:3" }, "names no guard, system, function or line of code"],
])("%j is an error", async (question, message) => {
  await expect(ask(question)).rejects.toThrow(message);
});

test("the command line prints footprints as text, and as JSON that the shipped schema describes", () => {
  const project = makeProject(FILES);
  const { stdout, stderr } = project.seqdoc("list", "--with", "delete orderItem");
  expect(stdout).toMatch(
    /guards +needs order:delete, owner \(if req.query.all\)\n +writes +database: deleteMany orderItem/,
  );
  expect(stderr).toContain("1 entry matches. 1 entry has unknown calls that could hide a match.");
  const closed = (_key, value) => (value?.type === "object" ? { ...value, additionalProperties: false } : value);
  const isList = new Ajv().compile(JSON.parse(fs.readFileSync("schemas/list.schema.json", "utf8"), closed));
  for (const flags of [[], ["--footprint"], ["--without", "owner"]]) {
    isList(JSON.parse(project.seqdoc("list", "--format", "json", ...flags).stdout));
    expect(isList.errors).toBeNull();
  }
});

test("a guard may be asked for by its procedure, its factory or its base class", async () => {
  const { root } = makeProject({
    "main.ts": `${SERVER} import { initTRPC } from "@trpc/server";
      import { Controller, Get, UseGuards } from "@nestjs/common"; import { AuthGuard } from "@nestjs/passport";
      const t = initTRPC.create();
      const isAuthed = t.middleware(({ ctx, next }) => { if (!ctx.user) throw new Error("no"); return next(); });
      const protectedProcedure = t.procedure.use(isAuthed);
      export const router = t.router({ mine: protectedProcedure.query(() => 1), open: t.procedure.query(() => 1) });
      const role = (name) => (req, res, next) => (req.role === name ? next() : res.status(403).end());
      const adminOnly = role("admin");
      app.get("/admin", adminOnly, (req, res) => res.end());
      class JwtGuard extends AuthGuard("jwt") {}
      class StaffGuard extends JwtGuard {}
      function Staffed() { return UseGuards(StaffGuard); }
      @Controller() export class Staff { @Get("staff") @Staffed() all() {} }
      export function Marked() {}`,
  });
  const found = async (name) => (await list({ root, with: name })).entries.map(({ label }) => label).join();
  const names = {
    protectedProcedure: "query mine",
    Staffed: "GET /staff",
    role: "GET /admin",
    JwtGuard: "GET /staff",
    AuthGuard: "GET /staff",
  };
  for (const [name, label] of Object.entries(names)) expect.soft(await found(name), name).toBe(label);
  expect((await list({ root, without: "Marked" })).warnings.join()).toContain("No entry reaches `Marked`");
});

test("a wrapper that can refuse is a guard, and any wrapper can be asked for", async () => {
  const { root } = makeProject({
    "main.ts": `${SERVER}
      const withRole = (role, handler) => withLog((req, res) => (check(req, role), handler(req, res)));
      function check(req, role) { if (req.role !== role) throw new Error("no"); }
      const withUser = ({ handler }) => async (req, res) => { if (!req.user) return res.status(401).end(); await handler(req, res); };
      const withLog = (handler) => async (req, res) => {
        const result = await handler(req, res);
        if (!result) throw new Error("no result");
      };
      const remove = withRole("admin", async () => db.post.delete({}));
      app.delete("/posts", remove);
      app.put("/posts", withLog(withUser({ logAs: "posts", handler: async () => db.post.update({}) })));
      app.get("/posts", withLog(async () => db.post.findMany()));`,
  });
  const guards = async (question) =>
    (await list({ root, ...question })).entries
      .map(({ label, footprint }) => `${label}: ${footprint.guards.map((each) => each.label)}`)
      .toSorted();
  expect(await guards({ without: "withUser" })).toEqual(["DELETE /posts: withRole admin,check admin", "GET /posts: "]);
  expect(await guards({ with: "withLog", without: "withRole" })).toEqual(["GET /posts: ", "PUT /posts: withUser"]);
});

test("a route whose router a loader adds does not look open", async () => {
  const entries = await entriesOf(`
    app.get("/open", (req: any, res: any) => res.end());
    app.use(require(process.argv[2]).router);
    export const router = express.Router().get("/loaded", (req: any, res: any) => res.end());`);
  expect(entries.flatMap(({ label, note }) => (note ? label : []))).toEqual(["GET /…/loaded"]);
});
