import { expect, test } from "vitest";
import { compareWith } from "../../src/check/diagrams.js";
import { compare } from "../../src/diagram/changes.js";
import { drawChanges } from "../../src/diagram/draw-changes.js";
import { sentencesOf } from "../../src/diagram/sentences.js";
import { allCalls } from "../../src/flow/model.js";
import { diagramOf, fitForMermaid, parseMermaid } from "../../src/formats/mermaid.js";
import { flowsOf, seenIn } from "./support.js";

const MORE = `import { PrismaClient } from "@prisma/client";
const prisma = new PrismaClient();
function three() { a(); b(); c(); }
function helper() { b(); }
async function bill() { await prisma.invoice.create({}); }
class Stock { hold() {} free() {} } class Depot { hold() {} free() {} }
const stock = new Stock(), depot = new Depot();`;

const EDITS = [
  ["three();", "three(); d(); three();", "now calls `d`", "now calls `three` more often"],
  ["d(); three();", "if (p) three(); d(); three();", "now also calls `three` when `p`"],
  ["a(); a(); a();", "a(); a(); b(); a();", "now calls `b`"],
  ["a(); a(); a(); a();", "a(); a(); a();", "now calls `a` less often"],
  ["stock.hold(); stock.free();", "depot.hold(); depot.free();", "has `Stock` renamed to `Depot`, or replaced by it"],
  ["stock.hold(); stock.free();", "depot.hold(); stock.free();", "now calls `hold` on Depot, not on Stock"],
  ["a(); b();", "a(); helper();", "now calls `b` inside `helper`, not directly", "now calls `helper`"],
  ["b(); helper();", "helper();", "no longer calls `b` directly"],
  ["a(); b(); a();", "a(); b(); if (p) a();", "now makes one of its calls of `a` only when `p`"],
  ["if (u && u.on) a();", "if (u?.on) a();", "has the condition `u && u.on` rewritten as `u?.on`"],
  [
    "if (!u || !u.on) throw new Denied(); a();",
    "if (!u?.on) throw new Denied(); a();",
    "has the condition `!u || !u.on` rewritten as `!u?.on`",
  ],
  [
    "if (u.on) a();",
    "if (v.on) a();",
    "has a variable of the condition `u.on` renamed or replaced, so that it reads `v.on`",
  ],
  ["if (u.on) a();", "if (u.off) a();", "now calls `a` when `u.off`, not when `u.on`"],
  ["a(); b();", "b(); a();", "now calls `b` before `a`"],
  ["if (p) a(); else b();", "if (!p) b(); else a(); c();", "now calls `c`"],
  ["a(); b();", "if (p) { a(); b(); }", "now calls `a` only when `p`"],
  [
    "if (p) a(); else a();",
    "if (p) { a(); b(); } else a();",
    "now calls `b` when `p`",
    "now also calls `a` unless `p`",
  ],
  ["if (p) { a(); return; }", "if (p) { a(); return; } b();", "now calls `b`"],
  ["if (p) throw new Denied(); else b();", "if (p) { a(); throw new Denied(); } else b();", "now calls `a` when `p`"],
  [
    "try { a(); b(); } catch (error) { throw error; }",
    "try { a(); b(); } catch (error) { c(); throw error; }",
    "now calls `c` in `catch`",
  ],
  ["if (p) return; if (q) throw new Denied(); a();", "if (p) return; a();", "no longer throws `Denied` when `q`"],
  ["if (p) return; a();", "if (!p) return; a();", "now returns early when `!p`, not when `p`"],
  [
    "if (p) throw new Denied(); a();",
    "a(); if (p) throw new Denied();",
    "now calls `a` before it throws `Denied` when `p`",
  ],
  [
    "a();",
    "a(); b(); await bill();",
    "now writes `invoice` with `create invoice` on database inside `bill`",
    "now calls `b`",
    "now calls `bill`",
  ],
  [
    "a(); await prisma.order.create({});",
    "b();",
    "no longer writes `order` with `create order` on database",
    "no longer calls `a`",
    "now calls `b`",
  ],
  ["await bill();", "bill();", "now calls `bill` without waiting for it"],
];

const LONG = [
  "a(); b(); c(); d(); if (p) { e(); f(); } g(); three(); a();",
  "a(); b(); c(); d(); if (p) { helper(); f(); } g(); three(); a();",
  "a(); if (p) { b(); c(); } if (q) d(); e();",
  "if (p) b(); e();",
];
const flowOf = flowsOf([...LONG, ...EDITS.flatMap((edit) => edit.slice(0, 2))], MORE);

function changed(before, after) {
  const [old, now] = [parseMermaid(diagramOf(before).mermaid), diagramOf(after).drawing];
  const comparison = compare(old, now);
  return {
    words: sentencesOf(comparison).map(({ words }) => words),
    drawn: seenIn(fitForMermaid(drawChanges(old, now, comparison, after.owner)).mermaid),
  };
}

test.each(EDITS.map(([before, after, ...words], at) => [before, after, words, at]))(
  "%s → %s",
  async (_a, _b, words, at) => {
    const [before, after] = [await flowOf(LONG.length + 2 * at), await flowOf(LONG.length + 2 * at + 1)];
    expect(changed(before, after).words).toEqual(words);
    expect(changed({ ...before, mergesGuards: true }, after).words).toEqual(words);
  },
);

test("a guard that is gone comes first, and the page alone tells that it was one", async () => {
  const before = await flowOf(0);
  Object.assign(
    allCalls(before.steps).find(({ label }) => label === "e"),
    { guard: true },
  );
  expect(changed(before, await flowOf(1)).words).toEqual(["no longer passes `e`", "now calls `helper` when `p`"]);
});

test("a difference is drawn with a few arrows around it", async () => {
  expect(changed(await flowOf(0), await flowOf(1)).drawn).toBe(
    "[… 2 more calls]; c; d; opt p; removed · e; end; added · helper; b; end; f; end; [… 6 more calls]",
  );
});

test("a call that is gone is drawn in the boxes that it stood in, and in no others", async () => {
  expect(changed(await flowOf(2), await flowOf(3)).drawn).toBe(
    "removed · a; end; opt p; b; removed · c; end; end; opt q; removed · d; end; end; e",
  );
});

test("a call that only left the picture is not said to be gone", async () => {
  const wordsAfter = async (at, view) => {
    const uncut = (depth) => flowOf(at, { depth });
    const { sentences } = await compareWith(diagramOf(await flowOf(2)).mermaid, {
      ...diagramOf(await flowOf(at, view)),
      uncut,
    });
    return sentences.map(({ words }) => words);
  };
  expect(await wordsAfter(2, { hide: ["d"] })).toEqual(["still calls `d`, but its diagram no longer shows that"]);
  expect(await wordsAfter(2, { labels: { d: "deliver it" } })).toEqual([
    "has `d` renamed to `deliver it`, or replaced by it",
  ]);
  expect(await wordsAfter(3, {})).toEqual(["a", "c", "d"].map((name) => `no longer calls \`${name}\``));
});

test("one new call is one new line", async () => {
  const [before, after] = [await flowOf(0), await flowOf(0)];
  const branch = after.steps.find(({ kind }) => kind === "choice").branches[0];
  branch.steps.push({ ...branch.steps[0], label: "create order", effect: { system: "database", action: "write" } });
  const [old, now] = [before, after].map((flow) => diagramOf(flow).mermaid.split("\n"));
  expect(now.filter((line) => !line.includes("create order"))).toEqual(old);
});
