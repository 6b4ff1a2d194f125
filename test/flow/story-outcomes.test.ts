// What a story says of how an entry ends, and what it leaves out so that this can be read.
import { expect, test } from "vitest";
import { build, check } from "../../src/index.js";
import { traceOf } from "../support/flows.js";
import { makeProject } from "../support/project.js";

const HEAD = `import { PrismaClient } from "@prisma/client"; const db = new PrismaClient();
  import { TRPCError } from "@trpc/server"; import { error, redirect } from "@sveltejs/kit";
  import { AsyncLocalStorage } from "node:async_hooks"; import { waitLocale } from "svelte-i18n";`;
const READS = Array.from({ length: 16 }, (_, at) => `await db.row${at}.findMany();`).join("\n");
const ERRORS = "function errorResponse(status) { return { status }; } class ApiError { toResponse() { return {}; } }";
const textOf = async (body, rest = "") => {
  const files = {
    "main.ts": `${HEAD} import { withLogger } from "./log"; ${rest} export async function main(given) { ${body} }`,
    "log.ts": `${HEAD} const store = new AsyncLocalStorage(); export function withLogger(work) { return store.run({}, work); }`,
  };
  const { output } = await traceOf(files, { detail: "story" }, "main");
  return output
    .replace(/^\s*%%.*\n/gm, "")
    .replaceAll("<br/>", " ")
    .replaceAll("#58;", ":");
};

test.each([
  ['throw new TRPCError({ code: "NOT_FOUND", message: "GONE" });', /throws NOT_FOUND if !given/],
  ["throw new AppError(ErrorCode.LIMIT_REACHED);", /throws LIMIT_REACHED if !given/],
  ['throw new NotFoundError({ code: "order" });', /throws NotFoundError if !given/],
  ['error(401, "Sign in");', /throws 401 if !given/],
  ['return { error: "No order" };', /returns an error if !given/],
  ["return answer.json({}, 409 as const);", /returns 409 if !given/],
  ["return errorResponse(404);", /^(?![^]*errorResponse)[^]*returns 404 if !given/],
  ["return new ApiError().toResponse();", /^(?![^]*toResponse)[^]*returns an error if !given/],
  ["redirect(303, `/orders/${given.id}?token=abc`);", /redirect \/orders\/:id #send\n\s*end/],
])("`%s` is told by what it answers", async (exit, expected) => {
  expect(await textOf(`if (!given) ${exit} await db.order.create({});`, ERRORS)).toMatch(expected);
});

test.each([
  ["create", "new Error()", false],
  ["update", 'new TRPCError({ code: "INTERNAL_SERVER_ERROR" })', false],
  ["create", 'new TRPCError({ code: "BAD_REQUEST" })', false],
  ["update", "new Error()", true],
  ["create", 'new TRPCError({ code: "CONFLICT" })', true],
])("a check that `%s` gave a result, with %s, is drawn: %s", async (write, thrown, isDrawn) => {
  const text = await textOf(
    `const row = await db.order.${write}({}); if (!row) throw ${thrown}; await db.a.findMany();`,
  );
  expect(text.includes("throws")).toBe(isDrawn);
});

test.each([
  ["", "throw new Failed();", false],
  ["if (given) throw new Gone();", "throw new Failed();", true],
  ["if (given) throw new Gone();", "if (cause instanceof Gone) throw cause; throw new Failed();", false],
  ["", "await db.failure.create({}); throw cause;", true],
])("a `try` with `%s` and a `catch` with `%s` has a box: %s", async (tried, caught, hasBox) => {
  const text = await textOf(
    `try { await db.a.findMany(); ${tried} await db.order.create({}); } catch (cause) { ${caught} }`,
  );
  expect(text.includes("critical")).toBe(hasBox);
});

test("a `catch` that only throws has no box in a function that the entry calls", async () => {
  const rest = "async function save() { try { return await db.order.create({}); } catch { throw new Failed(); } }";
  expect(await textOf("await save();", rest)).not.toMatch(/critical|Failed/);
});

test("a `catch` names the one step of its `try` that is not drawn", async () => {
  const text = await textOf(
    "try { z.string().parse(given); } catch { return; } await db.order.create({});",
    'import { z } from "zod";',
  );
  expect(text).toContain("returns if parse fails");
});

test("the end of the process is a note with no arrow", async () => {
  expect(await textOf("if (!given) process.exit(1); await db.order.create({});")).toMatch(
    /^(?![^]*: exit\n)[^]*exits if !given/,
  );
});

test("an answer with an error says so where its status is not constant", async () => {
  const source = `${HEAD} import express from "express"; express().post("/orders", async (request, response) => {
    try { await db.order.create({}); response.json({}); } catch (error) { response.status(error.status).json({ error }); } });`;
  expect((await traceOf(source, { detail: "story" }, "POST /orders")).output).toMatch(/json #send[^]*json error #send/);
});

test("Next.js's middleware is named for its file where it is the default export", async () => {
  const files = {
    "middleware.ts": `import { NextResponse } from "next/server"; export default async function middleware(request) {
      if (!(await fetch("https://id.example.com")).ok) return NextResponse.redirect("/login"); }`,
    "app/orders/route.ts": `${HEAD} export async function POST() { await db.order.create({}); }`,
  };
  expect((await traceOf(files, { detail: "story" }, "POST /orders")).output).toMatch(/guards: middleware/);
});

test("Fastify's plugins keep their own prefixes and hooks where only their variables have types", async () => {
  const source = `${HEAD} import fastify, { type FastifyPluginCallback as Plugin } from "fastify";
    const login: Plugin = (app) => { app.post("/login", async () => { await db.session.create({}); }); };
    const users: Plugin = (app) => {
      app.register((open) => { open.register(login); });
      app.register((closed) => { closed.addHook("onRequest", async function auth(request) { if (!request.user) throw new Error(); }); });
    };
    const api: Plugin = (app) => { app.register(users, { prefix: "/users" }); };
    fastify().register(api, { prefix: "/v1" });`;
  expect((await traceOf(source, { detail: "story" }, "POST /v1/users/login")).output).not.toContain("auth");
});

test("what a look-up writes is not the main write, and stays folded", async () => {
  const rest =
    "async function getOrder() { const order = await db.order.findFirst(); await db.copy.create({}); return order; }";
  const text = await textOf(
    `given.keep(await getOrder()); if (given.isPaid) await db.invoice.update({}); ${READS.split("\n").slice(4).join("\n")}`,
    rest,
  );
  expect(text).toContain("update invoice");
  expect(text).not.toContain("create copy");
});

test("what tRPC's context holds is certain where an arrow function makes it and one caller cannot be traced", async () => {
  const source = `${HEAD} import { initTRPC } from "@trpc/server"; import { serve } from "adapter";
    const t = initTRPC.context().create();
    class Notes { constructor(private db) {} async save() { await this.db.note.create({}); } }
    const withNotes = t.procedure.use(({ ctx, next }) => next({ ctx: { ...ctx, notes: new Notes(ctx.db) } }));
    export const router = t.router({ save: withNotes.mutation(async ({ ctx }) => { await ctx.notes.save(); }) });
    serve({ router, createContext: (given) => ({ db: given.db }) });
    router.createCaller({ db });`;
  expect((await traceOf(source, { detail: "story" }, "router.save")).output).toMatch(
    /^(?![^]*(alt|opt) )[^]*create note/,
  );
});

test("a story names its parties and its status, and does not draw the making of a client", async () => {
  const files = {
    "main.ts": `import express from "express"; import { getDb, createCache } from "./store"; import { sendMail } from "./mail/config";
      const cache = createCache();
      express().post("/orders", async (request, response) => {
        await getDb().order.create({}); await cache.clear(); await sendMail(); response.status(201).json({}); });`,
    "store.ts": `${HEAD} export function getDb() { return db; }
      export function createCache() { return { async clear() { await db.copy.deleteMany(); } }; }`,
    "mail/config.ts":
      'export async function sendMail() { await fetch("https://mail.example.com", { method: "POST" }); }',
  };
  const { output } = await traceOf(files, { detail: "story" }, "POST /orders");
  expect(output).toMatch(/as Cache\n[^]*as mail.config.ts[^]*json 201/);
  expect(output).not.toMatch(/: getDb/);
});

test.each([
  ["BAD_REQUEST", true],
  ["INTERNAL_SERVER_ERROR", false],
])("that the failure of one step is thrown as %s is a note: %s", async (code, isDrawn) => {
  const text = await textOf(`try { await db.order.create({}); } catch { throw new TRPCError({ code: "${code}" }); }`);
  expect(text.includes(code)).toBe(isDrawn);
});

test("a function that a wrapper made has the name by which it is called", async () => {
  const rest = `function cached(find) { const cachedFn = async () => { await db.copy.findFirst(); return find(); }; return cachedFn; }
    const findOwner = cached(() => db.owner.findFirst());`;
  expect(await textOf("await db.order.create(await findOwner());", rest)).toMatch(/^(?![^]*cachedFn)[^]*: findOwner/);
});

test("the options of a tRPC adapter are no part of a procedure's path", async () => {
  const source = `${HEAD} import { initTRPC } from "@trpc/server"; import { serve } from "adapter"; const t = initTRPC.create();
    export const api = t.router({ save: t.procedure.mutation(async () => { await db.note.create({}); }) });
    serve({ trpcOptions: { router: api } });`;
  expect((await traceOf(source, { detail: "story" }, "api.save")).flow.label).toBe("mutation save");
});

test.each([
  ["{}", false],
  ["{ authorized: ({ auth }) => !!auth }", true],
])("Auth.js's middleware with the callbacks %s is a guard: %s", async (callbacks, isGuard) => {
  const files = {
    "middleware.ts": `import NextAuth from "next-auth"; const { auth } = NextAuth({ providers: [], callbacks: ${callbacks} }); export { auth as middleware };`,
    "app/orders/route.ts": `${HEAD} import "next/server"; export async function POST() { await db.order.create({}); }`,
  };
  expect((await traceOf(files, { detail: "story" }, "POST /orders")).output.includes("#guard")).toBe(isGuard);
});

test("a helper that takes a function or a promise runs the function once", async () => {
  const rest =
    'async function attempt(work) { const value = await (typeof work === "function" ? work() : work); return { value }; }';
  expect(
    (await textOf("await attempt(async () => { await db.order.create({}); });", rest)).match(/create order/g),
  ).toHaveLength(1);
});

test("a function that a hook puts on Fastify's request is followed", async () => {
  const source = `${HEAD} import fastify from "fastify"; const app = fastify();
    app.addHook("preHandler", async (request) => { request.getMember = async () => db.member.findFirst(); });
    app.post("/orders", async (request) => { await db.order.create(await request.getMember()); });`;
  expect((await traceOf(source, { detail: "story" }, "POST /orders")).output).toMatch(
    /^(?![^]*fastify)[^]*findFirst member/,
  );
});

test("a server action draws neither `noStore` nor the wording of the error that it returns", async () => {
  const text = await textOf(
    "noStore(); try { await db.order.create({}); } catch (cause) { return { error: messageOf(cause) }; } await db.a.findMany();",
    'import { unstable_noStore as noStore } from "next/cache"; function messageOf(cause) { return cause.message; }',
  );
  expect(text).toMatch(/^(?![^]*(noStore|messageOf))[^]*returns an error if create order fails/);
});

test("a short flow keeps a check of several steps folded", async () => {
  const rest =
    "async function requireMember() { await db.user.findFirst(); if (!(await db.member.findFirst())) throw new Error(); }";
  expect(await textOf("await requireMember(); await db.order.create({});", rest)).not.toContain("findFirst");
});

test("to ask for the session is a read, and to ask a language model is a send", async () => {
  const rest =
    'import NextAuth from "next-auth"; import { streamText, createUIMessageStreamResponse } from "ai"; const { auth } = NextAuth({});';
  const text = await textOf("await auth(); return createUIMessageStreamResponse(streamText({}));", rest);
  expect(text.match(/\w+ #\w+$/gm)).toEqual(["auth #read", "streamText #send"]);
});

test("a callback that an early return runs too is drawn on both paths", async () => {
  const text = await textOf(
    `await once(given, async () => { await db.order.create({}); ${READS} }, async () => { await db.seen.update({}); });`,
    `async function once(key, work, mark) { if (!key) return work(); await mark(); return work(); }`,
  );
  expect(text).toMatch(/!key\n.*work …[^]*create order/);
});

test("a wrapper in a logger's file is no logger, and its callback is the entry's own", async () => {
  const text = await textOf(
    `await withLogger(async () => { if (!given) return; await db.order.create({}); ${READS} });`,
  );
  expect(text).not.toMatch(/callback|log\.ts/);
});

test("the arrow for several implementations is no wrapper", async () => {
  const rest = `interface Sink { put(): Promise<void> } declare const sink: Sink;
    class Disk implements Sink { async put() { await db.a.findMany(); } } class Cloud implements Sink { async put() { await db.b.findMany(); } }`;
  expect(await textOf(`await (given as Sink).put(); await db.order.create({}); ${READS}`, rest)).toContain("Sink: put");
});

test("a story draws a send, and not the inside of a lock, many nested writes or a loaded translation", async () => {
  const text = await textOf(
    `const words = await translate(); await acquireLock();
      await db.order.create({ data: { words, a: { create: {} }, b: { create: {} }, c: { create: {} } } });
      ${READS.split("\n").slice(4).join("\n")} const sent = await sendMail(); if (!sent) throw new Error();`,
    `async function translate() { await waitLocale(); return "words"; }
      async function acquireLock() { await db.held.create({}); }
      async function sendMail() { await db.sender.findFirst(); return fetch("https://mail.example.com/send", { method: "POST" }); }`,
  );
  expect(text).toContain("POST /send");
  expect(text).not.toMatch(/translate|create (held|a)\b/);
});

test("a helper that is assigned to the response is no answer", async () => {
  const source = `${HEAD} import express from "express";
    express().post("/orders", async (request, response) => { response.fail = () => response.end(); await db.order.create({}); });`;
  expect((await traceOf(source, { detail: "story" }, "POST /orders")).output).not.toContain("callback in");
});

test("a page that was recorded before keeps its words", async () => {
  const project = makeProject({
    "seqdoc.yaml": "repository: https://github.com/acme/shop\nsite: false\n",
    "README.md": "<!-- seqdoc app/orders/route.ts#POST -->\n",
    "app/orders/route.ts": `${HEAD} export async function POST(given) { if (!given) throw new HttpError(404); await db.order.create({}); }`,
  });
  const options = { root: project.root, cache: false };
  await build(options);
  expect(project.read("README.md")).toMatch(/as orders route[^]*throws 404/);
  expect((await check(options)).findings).toEqual([]);
  project.edit("README.md", "  %% story reworded\n", "");
  await build(options);
  expect(project.read("README.md")).toMatch(/as orders\n[^]*throws HttpError/);
});

test.each([
  ["CONFLICT", false],
  ["GONE", true],
])("a function that always throws, %s or GONE, is noted as throwing GONE: %s", async (code, isNamed) => {
  const rest = `function fail(cause): never { const kind = cause.kind;
    if (kind) throw new TRPCError({ code: "${code}" }); throw new TRPCError({ code: "GONE" }); }`;
  const text = await textOf(`if (!given) fail(given); await db.order.create({}); ${READS}`, rest);
  expect(/Note over p_main_ts: throws GONE/.test(text)).toBe(isNamed);
});

test("a query under a condition in a list that nothing waits for is not waited for", async () => {
  const text = await textOf("given.waitUntil(Promise.allSettled([given.id && db.order.update({})]));");
  expect(text).toMatch(/-\)p_database: update order/);
});

test.each([
  ["if (!given) throw new Gone();", true],
  ["", false],
])("a query that is kept for a batch across `%s` may not be sent: %s", async (between, isOptional) => {
  const text = await textOf(`const old = db.order.deleteMany(); ${between} await db.$transaction([old]);`);
  expect(/opt given to #36;transaction\n.*deleteMany order/.test(text)).toBe(isOptional);
});

test("a handler that its wrapper also runs on an early path is folded there", async () => {
  const source = `${HEAD} import express from "express";
    function requireOwner(request) { if (!request.user) throw new Error(); }
    const withUser = (handler) => async (request) => { if (request.isOpen) return await handler(request); ${READS} await handler(request); };
    express().post("/orders", withUser(async (request) => { requireOwner(request); await db.order.create({}); await db.line.create({}); }));`;
  const { output } = await traceOf(source, { detail: "story" }, "POST /orders");
  expect(output).toMatch(/%% request.isOpen\n.*: handler …\n[^]*create order/);
});

test("a helper that answers in the entry's `catch` is drawn in a long story", async () => {
  const source = `${HEAD} import express from "express"; function report(response) { response.status(500).json({}); }
    express().post("/orders", async (request, response) => {
      try { ${READS} await db.order.create({}); } catch { report(response); } });`;
  expect((await traceOf(source, { detail: "story" }, "POST /orders")).output).toMatch(/option catch\n.*: report/);
});

test("schemas and the platform's hooks for later work have no arrows, unless a page has drawn them", async () => {
  const source = `${HEAD} import { after } from "next/server"; import { waitUntil } from "@vercel/functions";
    import { z } from "@hono/zod-openapi"; import { createSelectSchema } from "drizzle-zod";
    const [input, row] = [z.object({}), createSelectSchema()];
    export async function main(given) {
      row.parse(await db.order.create(input.parse(given)));
      waitUntil(db.line.create({})); after(async () => { await db.mail.create({}); }); }`;
  const project = makeProject({
    "seqdoc.yaml": "repository: https://github.com/acme/shop\nsite: false\n",
    "README.md": "<!-- seqdoc main -->\n",
    "main.ts": source,
  });
  const options = { root: project.root, cache: false };
  await build(options);
  expect(project.read("README.md")).toMatch(/^(?![^]*: (parse|after|waitUntil))[^]*create line[^]*opt callback/);
  project.edit("README.md", "  opt callback", "  p_main_ts->>p_next: after\n  opt callback");
  await build(options);
  expect(project.read("README.md")).toContain("p_next: after");
});

test("a function that sends in one of two ways is not opened for one of them", async () => {
  const rest = `async function hosted() { await fetch("https://hosted.example.com", { method: "POST" }); }
    async function own() { await fetch("https://own.example.com", { method: "POST" }); }
    async function notify(given) { if (given.isHosted) return await hosted(); await own(); }`;
  const text = await textOf(
    `${READS.split("\n").slice(3).join("\n")} await db.order.create({}); await notify(given);`,
    rest,
  );
  expect(text).toContain("notify …");
  expect(text).not.toContain("returns if");
});

test("the note of a wrapper that is not followed names the package, where the project's wrapper is drawn", async () => {
  const files = {
    "app/orders/route.ts": `${HEAD} import "next/server"; import { logged } from "telemetry";
      const withUser = (handler) => logged(async (request) => { await db.user.findFirst(); return handler(request); });
      export const POST = withUser(async () => { await db.order.create({}); });`,
  };
  const { output } = await traceOf(files, { detail: "story" }, "POST /orders");
  expect(output).toMatch(/telemetry wraps this[^]*findFirst user/);
});
