import { describe, expect, test } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { arrowsOf, sketch, traceOf } from "../support/flows.js";

const story = (files, view = {}, more = {}) => traceOf(files, { detail: "story", ...view }, "main", more);
const labelsOf = ({ flow }) => allCalls(flow.steps).map(({ label }) => label);
const times = (count, make) => Array.from({ length: count }, (_, at) => make(at)).join("\n");
const DB = 'import { PrismaClient } from "@prisma/client"; const db = new PrismaClient();';
/** Too many helpers to draw, and none that does anything. */
const HELPERS = times(30, (at) => `function pure${at}(n: number) { return n + ${at}; }`);
const COMPUTE = `const total = ${times(30, (at) => `pure${at}(1) +`)} 0;`;

test("a flow that fits is drawn whole, less its noise", async () => {
  const result = await story(`${DB} import pino from "pino"; import path from "node:path";
    const log = pino();
    class Missing extends Error { constructor() { super("missing"); } }
    function describe(id: string) { return id; }
    function round(n: number) { return n; }
    function price() { return round(1); }
    export async function main(id: string) {
      log.info(describe(id));
      if (!id) throw new Missing();
      await db.order.create({ data: { at: path.join("a"), price: price() } });
    }`);
  expect(arrowsOf(result.flow)).toEqual(["main.ts → main.ts: price", "main.ts → database: create order"]);
  expect(result.cut).toEqual({});
});

describe("a flow that does not fit", () => {
  const LAYERS = `${DB} ${HELPERS}
    class Repository { insert() { return db.order.create({}); } }
    class Orders {
      repository = new Repository();
      async place() { ${COMPUTE} await this.repository.insert(); await fetch("https://bank.example/charges", { method: "POST" }); }
    }
    export async function main(orders: Orders) { await orders.place(); }`;

  test("goes deep to its effects, and leaves out what only computes", async () => {
    const result = await story(LAYERS);
    expect(labelsOf(result)).toEqual(["place", "insert", "create order", "POST /charges"]);
    expect(result.cut).toEqual({ detail: "story" });
  });

  test("goes through the layers that only pass its main write on, when room is short", async () => {
    expect(labelsOf(await story(LAYERS, { budget: 2 }))).toEqual(["place", "create order"]);
  });

  test("says why it leaves a call out", async () => {
    const { flow } = await story(LAYERS, {}, { why: true });
    expect(flow.leftOut[0]).toMatchObject({ label: "pure0", why: "it only computes" });
  });

  test("shows what an option names, and never less than without it", async () => {
    const plain = labelsOf(await story(LAYERS));
    const expanded = await story(LAYERS, { expand: ["place"], labels: { pure3: "add three" } });
    expect(labelsOf(expanded)).toEqual(expect.arrayContaining([...plain, "pure29", "add three"]));
    expect(expanded.warnings.filter((warning) => warning.includes("matches nothing"))).toEqual([]);
  });

  test("finds a named call that lies beyond what it would look at", async () => {
    const chain = times(12, (at) => `function f${at}(): number { return f${at + 1}(); }`);
    const result = await story(`${chain} function f12() { return 1; } export function main() { return f0(); }`, {
      notes: { f12: "The end." },
    });
    expect(labelsOf(result).at(-1)).toBe("f12");
    expect(result.warnings).toEqual([]);
  });
});

test("the entry's own steps come before any one step's inside", async () => {
  const steps = times(
    20,
    (at) => `async function step${at}() { await db.a${at}.create({}); await db.b${at}.create({}); }`,
  );
  const labels = labelsOf(
    await story(`${DB} ${steps} export async function main() { ${times(20, (at) => `await step${at}();`)} }`),
  );
  expect(labels.filter((label) => label.startsWith("step"))).toHaveLength(20);
  expect(labels.length).toBeLessThanOrEqual(25);
});

test.each([{}, { detail: "main" }])("a guard call in the entry is never left out, with %o", async (view) => {
  const source = `${DB} function requireAdmin(user: { admin: boolean }) { if (!user.admin) throw new Error(); }
    export async function main(user: { admin: boolean }) { ${times(40, (at) => `await db.t${at}.create({});`)} requireAdmin(user); }`;
  expect(labelsOf(await story(source, view))).toContain("requireAdmin");
});

test("a call that is gone through keeps the condition of what it does", async () => {
  const { flow } = await story(
    `${DB} async function saveOnce(saved: boolean) { if (saved) return; await db.order.create({}); }
    export async function main(saved: boolean) { await saveOnce(saved); ${times(24, (at) => `await db.t${at}.findMany();`)} }`,
  );
  const [first] = flow.steps;
  const inside = first.kind === "call" ? first.steps : [first];
  expect(sketch(inside)).toMatch(/^choice\[saved:( return\] | \| else: )order.create!external/);
});

test("cases that only differ in their handler are one arrow, followed by what they share", async () => {
  const kinds = "User Team Group Share Star Pin View Comment Draft Import".split(" ");
  const result = await story(`${DB}
    async function send() { await db.delivery.create({}); await fetch("https://hooks.example/in", { method: "POST" }); }
    ${kinds.map((kind) => `async function handle${kind}Event() { await db.of${kind}.findFirst(); await send(); }`).join("\n")}
    export async function main(name: string) { switch (name) { ${kinds.map((kind) => `case "${kind}": return handle${kind}Event();`).join(" ")} } }`);
  expect(labelsOf(result)).toEqual(["handle…Event", "send", "create delivery", "POST /in"]);
});

test("the least busy modules give up their lifelines, and their labels say whose they are", async () => {
  const names = times(14, (at) => `check${at}`).split("\n");
  const { flow } = await story({
    ...Object.fromEntries(names.map((name) => [`rules/${name}.ts`, "export async function run() {}"])),
    "store/index.ts": "export default { async save() {} }",
    "main.ts": `import store from "./store"; ${names.map((name) => `import * as ${name} from "./rules/${name}";`).join(" ")}
      export async function main() { ${names.map((name) => `await ${name}.run();`).join(" ")} await store.save(); }`,
  });
  expect(flow.participants).toHaveLength(10);
  expect(arrowsOf(flow)).toHaveLength(15);
  expect(arrowsOf(flow)).toEqual(expect.arrayContaining(["main.ts → main.ts: check0.run", "main.ts → store: save"]));
});

test.each(["story", "all"])("`errors: false` leaves the path that succeeds, at detail %s", async (detail) => {
  const { flow } = await story(
    `function a() {} function b() {} function c() {} function undo() {}
    export function main(x: boolean, y: boolean, z: boolean) {
      if (x) throw new Error();
      if (y) return;
      try { a(); } catch { undo(); }
      if (z) { b(); return; }
      c();
    }`,
    { detail, errors: false },
  );
  expect(sketch(flow.steps)).toBe('"given no errors" a choice[z: b return] c');
});

test.each([
  ["a(); if (x) return 1; undo(); throw new Error();", "a"],
  ["if (y) return 0; if (x) { a(); return 1; } throw new Error();", "a"],
  ["for (const each of [x, y].filter(Boolean)) { a(); if (each) return 1; } undo(); throw new Error();", "loop"],
])("`errors: false` takes a return before a last `throw` for the success: %s", async (body, start) => {
  const { flow } = await story(
    `function a() {} function undo() {} export function main(x: boolean, y: boolean) { ${body} }`,
    { detail: "all", errors: false },
  );
  expect(sketch(flow.steps.slice(1))).toMatch(new RegExp(`^${start}`));
  expect(sketch(flow.steps)).not.toMatch(/undo|throw/);
});

test.each(["story", "main"])("an assertion in the entry is a guard, at detail %s", async (detail) => {
  const { flow } = await story(
    `import assert from "node:assert"; import invariant from "tiny-invariant"; import { rm } from "node:fs/promises";
    async function clear(path: string) { assert(path); await rm(path); }
    export async function main(user: any) { assert(user.isAdmin); invariant(user.active); await clear("a"); }`,
    { detail },
  );
  expect(sketch(flow.steps).match(/assert|invariant/g)).toEqual(["assert", "invariant"]);
});

test.each([
  "await users.find({}).sort({}).toArray();",
  "await users.find(query).sort(order).toArray();",
  "return users.find({}).toArray();",
])("a package's chain whose methods are named as a list's is one arrow: %s", async (statement) => {
  const { flow } = await story(
    `import { connect } from "some-db"; const users = connect().collection("users");
    export async function main(query: any, order: any) { ${statement} }`,
    { detail: "main" },
  );
  expect(arrowsOf(flow)).toEqual([expect.stringMatching(/→ some-db: toArray$/)]);
});

test("what only words a line for the console is left out with that line", async () => {
  const { flow } = await story(
    `function total(order: any) { return order.a + order.b; } async function save() {}
    export async function main(order: any) { console.log(\`total \${total(order)}\`); await save(); }`,
  );
  expect(sketch(flow.steps)).toBe("save");
});
