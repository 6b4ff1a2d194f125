// Every value that an expression may have is a target, traced or not, and no other is.
import { describe, expect, test } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { sketchOf, traceOf } from "../support/flows.js";

const STORES = `interface Store { save(): Promise<void> } class Disk implements Store { async save() {} }`;
const PRISMA = `import { PrismaClient } from "@prisma/client";`;
const repeated = (count, text) => Array.from({ length: count }, (_, index) => text(index)).join("\n");

/** The effects, and the calls that are unknown. */
async function reached(source) {
  const { flow } = await traceOf(source, {}, "main", { why: true });
  return allCalls(flow.steps).flatMap((call) => (call.unknown ? call.why : call.effect ? call.label : []));
}

describe("a receiver that is either traced or untraced", () => {
  test.each(["env.store as any", "env.store", "JSON.parse(env.text)"])("keeps both: %s", async (other) => {
    const source = `${STORES} export async function main(env: { store: Store; text: string }) {
      const store: Store = env.text ? new Disk() : ${other}; await store.save(); }`;
    expect(await sketchOf(source)).toBe("choice[Disk: Disk.save | something else: Store.save!unknown]");
  });

  test("keeps both where the member is a property", async () => {
    const source = `interface Job { run: () => void } function work() {}
      export function main(env: any) { const job: Job = env.own ? { run: work } : env.job; job.run(); }`;
    expect(await sketchOf(source)).toBe("choice[work: work | something else: Job.run!unknown]");
  });

  test("is any implementation where it is the entry's parameter", async () => {
    const source = `${STORES} export async function main({ store }: { store: Store }) { await store.save(); }
      main({ store: new Disk() });`;
    expect(await sketchOf(source)).toBe("Disk.save");
  });
});

describe("an impossible value is no branch", () => {
  test.each(["{} as Store", "Object.create(null)", "false as any", "(() => {}) as any"])("%s", async (first) => {
    const source = `${STORES} let store: Store = ${first}; export function open() { store = new Disk(); }
      export async function main() { await store.save(); }`;
    expect(await sketchOf(source)).toBe("Disk.save");
  });

  test("but an object that is filled under any key is no placeholder", async () => {
    const source = `${STORES} const made = {} as Store; export function fill(key: "save", fn: any) { made[key] = fn; }
      export async function main(isOwn: boolean) { await (isOwn ? new Disk() : made).save(); }`;
    expect(await sketchOf(source)).toContain("save!unknown");
  });

  test.each([
    `const value = Reflect.get(client(), key); return typeof value === "function" ? value.bind(client()) : value;`,
    `const value = (client() as any)[key];
      return typeof value === "function" ? (...args: any[]) => value.apply(client(), args) : value;`,
  ])("a lazy proxy: %s", async (trap) => {
    const source = `${PRISMA} let made: PrismaClient | undefined; const client = () => (made ??= new PrismaClient());
      const db = new Proxy({} as PrismaClient, { get(_, key) { ${trap} } });
      export async function main() { await db.user.create({}); await db.$executeRaw\`DELETE FROM logs\`; }`;
    expect(await sketchOf(source)).toBe("user.create!external PrismaClient.$executeRaw!external");
  });

  test("what a registry holds beside the type that is asked for", async () => {
    const source = `interface Job { id: string; run(): void } class Mail implements Job { id = ""; run() {} }
      class Server { run() {} } const all: Record<string, unknown> = { a: new Mail(), b: new Server(), c: { run() {} }, d() {} };
      export function main(key: string) { (all[key] as Job).run(); (all[key] as () => void)(); }`;
    expect(await sketchOf(source)).toBe("Mail.run all.d");
  });

  test("the cycle in a builder that a field holds", async () => {
    const source = `import knex from "knex"; class Purge { query: any = knex({})("logs");
        async run(day: number) { if (day) this.query = this.query.where("day", day); await this.query.del(); } }
      export async function main(day: number) { await new Purge().run(day); }`;
    expect(await reached(source)).toEqual(["del logs"]);
  });

  test("a method that is replaced before the call, or only after it", async () => {
    const source = `function send() {} export function main() { const client = { send() {} }; const patch = { send };
      client.send(); Object.assign(client, patch); client.send(); client["send"](); }`;
    expect(await sketchOf(source)).toBe("client.send send send");
  });
});

test.each([
  ["const log = module.exports = Object.create(null);", "log", "log.main", "log.write"],
  ["", "exports", "main", "write"],
])("`this` is the object that a function is assigned to: %s", async (start, holder, symbol, callee) => {
  const source = `${start} ${holder}.write = function () {}; ${holder}.main = function () { this.write(); };`;
  const files = {
    "log.js": source,
    "tsconfig.json": `{ "compilerOptions": { "allowJs": true, "lib": ["esnext"], "types": [] } }`,
  };
  expect(await sketchOf(files, {}, symbol)).toBe(callee);
});

describe("a container gives only what it binds to the token", () => {
  const IMPORTS = `import { Module, Injectable as Provider } from "@nestjs/common"; import { Container, inject as from } from "inversify";
    import { container } from "tsyringe"; import { Component, Injectable, inject } from "@angular/core";`;
  const KINDS = `abstract class Store { abstract save(): void }
    class Disk extends Store { save() {} } class Cloud extends Store { save() {} }`;
  const user = (decorator, member) => `${decorator} class User { ${member} main() { this.store.save(); } }`;

  test.each(
    Object.entries({
      "a NestJS class that has an heir": `@Provider() class Disk { save() {} } @Provider() class Cloud extends Disk { save() {} }
      ${user("@Provider()", "constructor(private store: Disk) {}")}`,
      "a NestJS module that is passed on": `${KINDS}
      @Module({ providers: [{ provide: Store, useClass: Disk }], exports: [Store] }) class OnDisk {}
      @Module({ providers: [{ provide: Store, useClass: Cloud }], exports: [Store] }) class InCloud {}
      @Module({ imports: [OnDisk], exports: [OnDisk] }) class Storage {}
      ${user("@Provider()", "constructor(private store: Store) {}")} @Module({ imports: [Storage], providers: [User] }) class App {}`,
      "an Angular provider that nothing uses": `@Injectable({ providedIn: "root" }) class Disk { save() {} } class Cloud { save() {} }
      export const spare = { provide: Disk, useClass: Cloud }; ${user("@Component({})", "store = inject(Disk);")}`,
      "an Angular component's own provider": `${KINDS} @Component({ providers: [{ provide: Store, useClass: Cloud }] }) class Other {}
      ${user("@Component({ providers: [{ provide: Store, useClass: Disk }] })", "constructor(private store: Store) {}")}`,
      inversify: `${KINDS} const made = new Container(); made.bind("near").to(Disk); made.bind("far").to(Cloud);
      ${user("", 'constructor(@from("near") private store: Store) {}')}`,
      tsyringe: `${KINDS} container.register("near", { useClass: Disk }); container.registerSingleton("far", Cloud);
      ${user("", 'store: Store = container.resolve("near");')}`,
    }),
  )("%s", async (_, source) => {
    expect(await sketchOf(IMPORTS + source, {}, "User.main")).toBe("Disk.save");
  });
});

test("values are followed through a utility over a list, and through an AsyncLocalStorage", async () => {
  const source = `${PRISMA} import { sortBy, groupBy } from "lodash"; import { AsyncLocalStorage } from "node:async_hooks";
    const current = new AsyncLocalStorage<any>(); const db = new PrismaClient(); const plugins: any[] = [];
    export const atomically = (work: any) => db.$transaction((tx) => current.run(tx, work));
    plugins.push({ run: () => (current.getStore() ?? db).user.delete({}) });
    export async function main(key: string) {
      for (const plugin of sortBy(plugins, "rank")) await plugin.run();
      for (const plugin of groupBy(plugins, "kind")[key]) await plugin.run();
    }`;
  expect(await reached(source)).toEqual(["delete user", "delete user"]);
});

test("what is put on Koa's `app.context` is a member of each request's context", async () => {
  const source = `import Koa, { type Context } from "koa"; function leave() {} const app = new Koa(); app.context.leave = leave;
    export function main(ctx: Context) { ctx.leave(); }`;
  expect(await sketchOf(source)).toBe("leave");
});

describe("a limit loses no write in silence", () => {
  const registry = (callers) => `${PRISMA} const db = new PrismaClient(); const hooks: (() => unknown)[] = [];
    function add(hook: () => unknown) { hooks.push(hook); } function idle() {}
    ${repeated(callers - 1, () => "add(idle);")} add(() => db.user.delete({}));
    export async function main() { for (const hook of hooks) await hook(); }`;

  test("a registry is followed past the usual number of callers", async () => {
    expect(await reached(registry(61))).toEqual(["delete user"]);
  });

  test("past its own limit, the call is unknown and says why", async () => {
    expect(await reached(registry(501))).toEqual([expect.stringContaining("limit on the callers of one function")]);
  });

  test("a value that is passed down too far is unknown and says why", async () => {
    const source = `${PRISMA} let db: any; function set0(given: any) { db = given; }
      ${repeated(7, (at) => `function set${at + 1}(given: any) { set${at}(given); }`)} set7(new PrismaClient());
      export async function main() { await db.user.delete({}); }`;
    expect(await reached(source)).toEqual([expect.stringContaining("limit on how many callers back")]);
  });

  test("the targets near at hand are kept where the steps run out", async () => {
    const source = `${PRISMA} function far0(): any { return JSON.parse(""); }
      ${repeated(14, (at) => `function far${at + 1}(): any { return Math.random() ? far${at}() : [far${at}()][0]; }`)}
      let db: any; export function reset() { db = far14(); } db = new PrismaClient();
      export async function main() { await db.user.delete({}); }`;
    expect(await reached(source)).toEqual(["delete user", expect.stringContaining("limit on the steps")]);
  });
});

describe("a variable has the functions that can reach its use", () => {
  test.each([
    ["let f = a; f = b; f();", "b"],
    ["let f = a; f(); f = b; f();", "a b"],
    ["let f = a; f = b; if (x) f = c; f();", "choice[b: b | c: c]"],
    ["let f = a; if (x) { f = b; } f(); f = c;", "choice[a: a | b: b]"],
    ["let f = a; try { f = b; } finally { f(); }", "choice[a: a | b: b]"],
    ["let f = a; f = b; while (x) { f(); f = c; }", "choice[b: b | c: c]"],
    ["let f = a; while (x) { f = b; f(); f = c; }", "while x: b]"],
    ["for (let f = a; x; f = b) f();", "choice[a: a | b: b]"],
    ["let f = a; const reset = () => { f = c; }; f = b; reset(); f();", "choice[a: a | b: b | c: c]"],
    ["let f = a, g = b; while (x) { f = g; if (x) g = f; } f();", "choice[a: a | b: b]"],
    ["const o = { run: a }; o.run = b; const { run } = o; run();", "b"],
    ["const o = { run: a }; const { run } = o; o.run = b; run();", "b] a"],
    ["const o = { run: a }; if (x) o.run = b; const { run } = o; run();", "choice[a: a | b: b]"],
  ])("%s", async (body, calls) => {
    const found = await sketchOf(`function a() {} function b() {} function c() {}
      export function main(x: boolean) { ${body} }`);
    if (calls.includes("]")) expect(found).toContain(calls);
    else expect(found).toBe(calls);
  });
});

test.each(["", ": Cache", ": Shared | Map<string, string>", ": any"])(
  "a method is not certain to run where `cache%s` may be a Map",
  async (type) => {
    const source = `interface Cache { get(key: string): unknown } class Shared { get(key: string) {} }
    export function main(isShared: boolean) { const cache${type} = isShared ? new Shared() : new Map(); cache.get("a"); }`;
    expect(await sketchOf(source)).toBe("choice[cache is not a built-in collection: Shared.get]");
  },
);

test("a replacement is a callback only where it is known to be a function", async () => {
  const source = `import * as words from "words"; const own = { upper(text: string) { return text; } };
    export function main(text: string, given: any, options: { escape: (text: string) => string }) {
      text.replace(/a/, words.slug(text)); text.replace(/b/, words.dash); text.replaceAll("c", given.name);
      text.replace(/d/, own.upper); text.replace(/e/, options.escape); }`;
  const { flow } = await traceOf(source);
  expect(allCalls(flow.steps).map(({ label }) => label)).toEqual(["slug", "upper", "escape"]);
});

describe("a package's value is known by the project's own types", () => {
  const DRIZZLE = `import { drizzle } from "drizzle-orm/node-postgres"; import { pgTable } from "drizzle-orm/pg-core";
    const db = drizzle(""); const posts = pgTable("posts", {}); interface Context { db: typeof db }`;

  test.each([
    `Context["db"]`,
    "Parameters<Parameters<typeof db.transaction>[0]>[0]",
    `Parameters<Parameters<Context["db"]["transaction"]>[0]>[0]`,
  ])("%s", async (type) => {
    const source = `${DRIZZLE} export async function main(tx: ${type}) { await tx.delete(posts); }`;
    expect(await reached(source)).toEqual(["delete posts"]);
  });

  test("an interface that nothing implements only describes it", async () => {
    const source = `import pg from "pg"; export const route = { query: "a" };
      async function clear(db: { query(sql: string): Promise<void> }) { await db.query("DELETE FROM posts"); }
      export async function main() { await clear(new pg.Pool()); }`;
    expect(await reached(source)).toEqual(["delete posts"]);
  });
});

describe("a table of functions that a package with no model is given", () => {
  const TABLE = `${PRISMA} import { bindAll } from "binder";
    async function find({ db }: { db: PrismaClient }) { await db.post.findMany(); }
    async function remove({ db }: { db: PrismaClient }) { await db.post.delete({}); }`;

  test("runs only the function whose member is called", async () => {
    const source = `${TABLE} const posts = () => bindAll({ find, remove }, { db: new PrismaClient() });
      export async function main() { await posts().find({}); } export async function other() { await posts().remove({}); }`;
    expect(await reached(source)).toEqual(["findMany post"]);
  });

  test("holds callbacks where the project calls no such members", async () => {
    const source = `${TABLE} export function main() { return bindAll({ find, remove }); }`;
    expect(await reached(source)).toEqual(["findMany post", "delete post"]);
  });
});

test("a property that is copied under its own key keeps its own value", async () => {
  const source = `function save() {} function remove() {}
    function pick(from: any, keys: string[]) { const to: any = {}; for (const key of keys) to[key] = from[key]; return to; }
    const store = pick({ save, remove }, ["save", "remove"]); export function main() { store.save(); }`;
  expect(await sketchOf(source)).toBe("save");
});

test("a member that a package's class supplies is not lost among other writes of its name", async () => {
  const source = `${PRISMA} class Db extends PrismaClient {} const db = new Db();
    export async function main() { await db.settings.upsert({}); }`;
  const others = repeated(400, (at) => `export function set${at}(user: any) { user.a.b.c.settings = {}; }`);
  const { flow } = await traceOf({ "main.ts": source, "others.ts": `import "./main"; ${others}` });
  expect(allCalls(flow.steps).filter(({ effect }) => effect)).toMatchObject([{ label: "upsert settings" }]);
});

test.each([
  ["if (!id) { insert(); id = 1; } else update();", "save(insert)"],
  ["id ??= Math.random(); if (!id) insert(); else update();", "save(choice[!id: insert | else: update])"],
  ["for (;;) { if (id) return update(); id = 1; }", expect.stringContaining("update")],
])("a parameter has its argument until it may have been assigned to: %s", async (body, expected) => {
  const source = `function insert() {} function update() {} function save(id?: number) { ${body} }
    export function main() { save(undefined); }`;
  expect(await sketchOf(source)).toEqual(expected);
});
