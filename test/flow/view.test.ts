import { expect, test } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { arrowsOf, sketch, sketchOf, traceOf } from "../support/flows.js";

const SHOP = {
  "util/lock.ts":
    "export class Lock { async withLock(work: () => Promise<void>) { this.take(); await work(); } take() {} }",
  "main.ts": `import { Lock } from "./util/lock";
    class Logger { info(_text: string) {} }
    class Store { async save() { this.write(); } write() {} get size() { return 1; } }
    class Mailer { async send() {} }
    const [lock, logger, store, mailer] = [new Lock(), new Logger(), new Store(), new Mailer()];
    function trim(text: string) { return text.trim(); }
    function worker() { store.write(); }
    export async function main(urgent: boolean) {
      logger.info(trim("a") + store.size);
      await lock.withLock(async () => { await store.save(); });
      if (!urgent) await mailer.send();
      await store.save();
    }`,
};
const QUIET = ["Logger", "trim", "size"];

test("a literal keeps the depth of its writer, as a callback where its receiver may not run it", async () => {
  expect(await sketchOf(SHOP, { depth: 1, hide: QUIET })).toBe(
    "Lock.withLock!folded Store.save!folded choice[!urgent: Mailer.send] Store.save!folded",
  );
  const unsure = { ...SHOP, "util/lock.ts": SHOP["util/lock.ts"].replace("await", "if (Math.random()) await") };
  expect(await sketchOf(unsure, { depth: 1, hide: QUIET })).toBe(
    "Lock.withLock!folded callback[callback from withLock: Store.save!folded] choice[!urgent: Mailer.send] Store.save!folded",
  );
  expect(await sketchOf(unsure, { depth: 1, hide: [...QUIET, "util/**"] })).toMatch(
    /^callback\[callback from withLock: Store.save!folded\] choice/,
  );
});

test("a literal keeps the lifeline of its writer", async () => {
  const { flow } = await traceOf(SHOP, { depth: 2, hide: [...QUIET, "take", "write"] });
  expect(arrowsOf(flow).slice(0, 3)).toEqual([
    "main.ts → Lock: withLock",
    "Lock → main.ts: work",
    "main.ts → Store: save",
  ]);
});

test("`main` leaves out logging, accessors and small helpers", async () => {
  const { flow } = await traceOf(SHOP, { detail: "main" });
  expect(allCalls(flow.steps).map(({ callee }) => callee)).toEqual([
    "Lock.withLock",
    "(anonymous)",
    "Store.save",
    "Mailer.send",
    "Store.save",
  ]);
});

test("`leaf` closes and `expand` opens past the depth", async () => {
  const hide = [...QUIET, "Lock", "Mailer"];
  expect(await sketchOf(SHOP, { hide, leaf: ["Store.save"] })).toMatch(/ Store.save!folded$/);
  expect(await sketchOf(SHOP, { hide, depth: 1, expand: ["save"] })).toMatch(/ Store.save\(Store.write\)$/);
});

test("`to` keeps only the paths that lead there", async () => {
  expect(await sketchOf(SHOP, { to: "Store.write" })).toBe(
    "Lock.withLock((anonymous)(Store.save(Store.write))) Store.save(Store.write)",
  );
});

test("words for calls and conditions, an actor, and merged lifelines", async () => {
  const { flow, output, warnings } = await traceOf(SHOP, {
    depth: 1,
    hide: [...QUIET, "Lock"],
    labels: { "Store.save": "store it", "save@2": "store again" },
    replies: { send: "queued" },
    notes: { "save@2": "Last of all." },
    when: { "! urgent": "it can wait" },
    actor: "user",
    participants: [{ label: "backend", of: ["Mailer", "Store"] }],
  });
  expect(warnings).toEqual([]);
  expect(flow.participants.map(({ label }) => label)).toEqual(["user", "main.ts", "backend"]);
  expect(arrowsOf(flow)).toEqual([
    "main.ts → backend: store it",
    "main.ts → backend: send",
    "main.ts → backend: store again",
  ]);
  expect(sketch(flow.steps)).toMatch(/choice\[it can wait: Mailer.send\] Store.save!folded "Last of all."$/);
  expect(output).toContain("p_user->>p_main_ts: main");
  expect(output).toContain("p_backend-->>p_main_ts: queued");
});

test.each(["all", "story"])(
  "`log@3` counts the undrawn calls of a `console` that the project declares, in %s",
  async (detail) => {
    const source = `declare const console: { log(text: string): void };
    function log(text: string) { console.log(text); }
    export function main() { log("start"); log("done"); }`;
    const { flow, warnings } = await traceOf({ "main.ts": source }, { detail, labels: { "log@3": "finish" } });
    expect(warnings).toEqual([]);
    expect(allCalls(flow.steps).map(({ label }) => label)).toEqual(["log", "finish"]);
  },
);

test("`calls` draws a hop after its call", async () => {
  expect(await sketchOf(SHOP, { hide: [...QUIET, "Lock", "save"], calls: { send: "worker" } })).toBe(
    "choice[!urgent: Mailer.send worker!async(Store.write)]",
  );
});

test("a key that matches nothing is reported", async () => {
  const { warnings } = await traceOf(SHOP, { hide: ["Mutex"], when: { late: "x" }, labels: { "save@3": "x" } });
  expect(warnings.map((warning) => /`(.*?)`/.exec(warning)[1])).toEqual(["Mutex", "save@3", "late"]);
});

test("`choice` makes a chain one choice among its callbacks", async () => {
  const source = `class Select { all: (() => void)[] = []; case(_on: string, run: () => void) { this.all.push(run); return this; } }
    function select() { return new Select(); } function a() {} function b() {}
    export function main(left: string) { select().case(left, () => a()).case("right", b); }`;
  expect(await sketchOf(source, { choice: ["Select.case"] })).toBe('choice[left: a | "right": b]');
});

const tree = (width, depth) =>
  Array.from({ length: depth }, (_, level) =>
    Array.from({ length: width }, (_, at) => {
      const calls =
        level + 1 < depth ? Array.from({ length: width }, (_, next) => `await f${level + 1}_${next}();`).join(" ") : "";
      return `async function f${level}_${at}() { ${calls} }`;
    }).join("\n"),
  ).join("\n");

test("a tree that doubles at each of 60 levels is folded at 10,000 steps, with a warning", async () => {
  const { flow, warnings } = await traceOf(tree(2, 60), { depth: 99 }, "f0_0", { format: "json" });
  expect(allCalls(flow.steps).length).toBeLessThan(10_100);
  expect(warnings).toEqual([expect.stringContaining("10,000 steps")]);
  expect((await traceOf(`${tree(2, 60)} function z() {}`, { to: "z" }, "f0_0")).flow.steps).toEqual([]);
});

test("a chain of 5,000 calls is folded", async () => {
  const { flow, warnings } = await traceOf(tree(1, 5000), { detail: "all" }, "f0_0");
  expect(allCalls(flow.steps).at(-1).folded).toBe(true);
  expect(warnings).toHaveLength(1);
});

test("1,000 nested blocks are refused with their file", async () => {
  const source = `function a() {} function main(x: boolean) { ${"if (x) {".repeat(1000)} a(); ${"}".repeat(1000)} }`;
  await expect(traceOf(source)).rejects.toThrow(/^main.ts(:1)?: .*nest/);
});

test("a switch that falls through 2,000 cases draws each once", async () => {
  const cases = Array.from({ length: 2000 }, (_, at) => `case ${at}: a();`).join("\n");
  const { flow } = await traceOf(`function a() {} function main(x: number) { switch (x) { ${cases} } }`, {
    detail: "all",
  });
  expect(allCalls(flow.steps)).toHaveLength(2000);
});

test.each(["try { return first(); } catch { return; }", "if (isNew) return first(); else { first(); break; }"])(
  "a case that ends in `%s` does not fall into the next",
  async (ending) => {
    const source = `function first() {} function second() {}
    export function main(kind: string, isNew: boolean) { switch (kind) { case "a": { ${ending} } case "b": second(); } }`;
    expect((await sketchOf(source)).match(/second/g)).toHaveLength(1);
  },
);
