import { beforeAll, expect, test } from "vitest";
import { draw } from "../../src/diagram/draw.js";
import { sizeOf } from "../../src/diagram/drawing.js";
import { diagramOf, isSameDiagram, parseMermaid } from "../../src/formats/mermaid.js";
import { renderSvg } from "../../src/formats/svg.js";
import { flowsOf, seen } from "./support.js";

const CASES = [
  // Guards
  ["if (!p) throw new NotFound(); a();", "[throws NotFound if !p]; a"],
  ["if (p ? q : r) return; if (list) return; a();", "[returns if (p ? q : r) || list]; a"],
  ["if (p) throw new NotFound(); if (q) return; a();", "[throws NotFound if p returns if q]; a"],
  ["if (p) { if (q) return; } else if (r) return; a();", "[returns if (p && q) || (!p && r)]; a"],
  ["if (p) { a(); } else throw new Denied(); b();", "[throws Denied if !p]; a; b"],
  ["if (p) { a(); return; } b();", "break p; a; end; b"],
  ["if (p) { a(); throw new Denied(); } b();", "break p; a; [throws Denied]; end; b"],
  [
    "for (const x of list) { if (p) continue; if (x) throw new Denied(); } a();",
    "[throws Denied if !p && x (for each x of list)]; a",
  ],
  ["list.forEach((x) => { if (x) return; a(); }); b();", "loop forEach over list; [continues if x]; a; end; b"],
  ["(() => { if (p) return; a(); })(); b();", "opt !p; a; end; b"],
  [
    'switch (kind) { case "x": if (p) break; a(); break; default: b(); } c();',
    'alt kind is "x"; opt !p; a; end; else otherwise; b; end; c',
  ],
  [
    "all: for (const x of list) { for (const y of x) { if (y) continue all; if (p) break all; a(); } b(); } c();",
    "loop for each x of list; loop for each y of x; [continues the outer loop if y breaks the outer loop if p]; a; end; b; end; c",
  ],
  // Choices
  ["if (p) a(); else b();", "alt p; a; else otherwise; b; end"],
  ["if (p) a(); else a();", "a"],
  ["if (p) a(); else if (q) a();", "opt p || q; a; end"],
  ["if (p) a(); else if (q) {} else b();", "alt p; a; else otherwise, if !q; b; end"],
  ['if (kind === "x") {} else if (kind === "y") a();', 'opt kind === "y"; a; end'],
  ['switch (kind) { case "x": case "y": break; default: a(); }', 'opt kind is not "x" or "y"; a; end'],
  ["if (p) { if (q || r) a(); }", "opt p && (q || r); a; end"],
  // try
  [
    "try { a(); if (p) throw q; b(); } catch (error) { console.log(error); } c();",
    "critical try, and catch errors; a; [throws if p]; b; end; c",
  ],
  ["try { check(); } catch {}", "critical try, and catch errors; check; [throws Denied if q]; end"],
  ["try { a(); b(); } catch (error) { if (!p) throw error; c(); }", "critical try; a; b; option catch if p; c; end"],
  [
    "try { a(); b(); } catch (error) { if (!p) throw error; } c();",
    "critical try, and catch errors if p; a; b; end; c",
  ],
  ["try { a(); b(); } catch {} c();", "critical try, and catch errors; a; b; end; c"],
  ["try { if (p) a(); else b(); } catch {} c();", "alt p; a; else otherwise; b; end; c"],
  [
    "for (const x of list) { try { a(); break; } catch {} b(); }",
    "loop for each x of list; critical try, and catch errors; a; [breaks]; end; b; end",
  ],
  ["try { JSON.parse(p); return; } catch {} b();", "[returns if nothing fails]; b"],
  [
    "try { try { a(); } catch {} b(); } catch { c(); }",
    "critical try; critical try, and catch errors; a; end; b; option catch; c; end",
  ],
  [
    "try { JSON.parse(p); } catch { return; } finally { a(); } b();",
    "critical try; [no calls]; option catch; [returns]; option finally; a; end; b",
  ],
  [
    "try { try { a(); } catch { throw new Denied(); } } finally { b(); }",
    "critical try; a; [throws Denied if a fails]; option finally; b; end",
  ],
  ["try { a(); } catch {} b();", "a; b"],
  ["try { a(); b(); } catch (error) { throw error; } c();", "a; b; c"],
  ["try { a(); } catch { throw new Denied(); } c();", "a; [throws Denied if a fails]; c"],
  ["try { JSON.parse(p); } catch { a(); } c();", "opt an error is caught; a; end; c"],
  ["try { a(); } catch { b(); } finally { c(); }", "critical try; a; option catch; b; option finally; c; end"],
  // Conditions
  [
    "if (p.additions.pods.length === 0 && p.removals.pods.length === 0 && p.updates.length === 0) a();",
    "opt p.additions.pods.length === 0 && p.removals.pods.length === 0 && …; a; end",
  ],
  [
    "if (p.wasCancelledByItsOwner || p.hasPassedItsDeadline) {} else if (q) a(); else if (r) b();",
    "alt q && …; a; else r && …; b; end",
  ],
  ["if (p && !a(q) && r) b();", "opt p; a; opt !a && r; b; end; end"],
  ["if (p && a()) return; b();", "opt p; a; [returns if a]; end; b"],
  ["if (p) a(); if (p && q) b();", "opt p; a; end; opt p && q; b; end"],
  ["if (!(await a(p.first, p.second))) return; b();", "a; [returns if !a]; b"],
  [
    'if (p.status.phase === "Succeeded" || p.status.phase === "Failed") a();',
    'opt p.status.phase is "Succeeded" or "Failed"; a; end',
  ],
  [
    "if (p.usageLimits?.conversations && q > p.usageLimits?.conversations) a();",
    "opt p.usageLimits?.conversations && q > p.usageLimits?.conversations; a; end",
  ],
  ["if (p.plan.limits.monthly.conversations > q.length) a();", "opt p…monthly.conversations > q.length; a; end"],
  [
    "if (this.remainingAllowance - remainingAllowance > 0) a();",
    "opt (this.remainingAllowance - remainingAllowance) > 0; a; end",
  ],
  ["a(); if (list.a(p)) return; b();", "a; a (unknown); [returns if list.a(p)]; b"],
  [
    "if (p.spec.containers.some((each) => each.restartPolicy === q.policy)) a();",
    "opt p.spec.containers.some(…); a; end",
  ],
  [
    "if (p.isScheduledHere && p.hasAllItsVolumes && p.hasAllItsImages && p.hasItsSecrets && p.isAdmitted) a();",
    "opt p.isScheduledHere && p.hasAllItsVolumes && p.hasAllItsImages && …; a; end",
  ],
];

const GUARDED =
  "if (p) return; a(); for (const x of list) if (x) throw new Denied(); b(); if (r) { c(); throw new Denied(); } d();";
const OTHERS = [
  GUARDED,
  "try { a(); throw p; } catch {} c();",
  "if (p) { if (q) {} else return; } if (r) return; a();",
  "for (const x of list) { if (p) continue; a(); if (q) throw new Denied(); b(); if (r) continue; c(); }",
];
const flowOf = flowsOf([...OTHERS, ...CASES.map(([body]) => body)], "function check() { if (q) throw new Denied(); }");

const flows = [];
beforeAll(async () => {
  for (const at of [...OTHERS, ...CASES].keys()) flows.push(await flowOf(at));
  flows.push(await flowOf(1, { when: { catch: "on failure" } }));
  flows.push(await flowOf(2, { when: { p: "an error", q: "a missing pod", r: "too late" } }));
});

test.each(CASES.map((each, at) => [...each, at]))("%s", (_body, expected, at) => {
  expect(seen(flows[OTHERS.length + at])).toBe(expected);
});

test("words change nothing else, and are joined and negated as words", () => {
  expect(seen(flows.at(-2))).toBe("critical try; a; [throws]; option on failure; [no calls]; end; c");
  expect(seen(flows.at(-1))).toBe("[returns if an error and not a missing pod or if too late]; a");
});

test("merged guards are one note that keeps their order, and mean the same", () => {
  const merged = { ...flows[0], mergesGuards: true };
  expect(seen(merged)).toBe("[stops if p or later if x]; a; b; break r, then throws Denied; c; end; d");
  expect(sizeOf(draw(merged))).toMatchObject({ messages: 4, lifelines: 1, boxes: 2 });
  expect(isSameDiagram(diagramOf(merged).mermaid, diagramOf(flows[0]).mermaid)).toBe(true);
});

test("a guard that only leaves its loop is not merged with those that stop the function", () => {
  expect(seen({ ...flows[3], mergesGuards: true })).toBe(
    "loop for each x of list; [continues if p or later if r]; a; [throws Denied if q]; b; c; end",
  );
});

test("a shortened title shows whole when it is pointed at", () => {
  const svg = renderSvg(diagramOf(flows[OTHERS.length + CASES.length - 1]).mermaid);
  expect(svg).toMatch(/<title>p.isScheduledHere &amp;&amp; .*p.isAdmitted<\/title><text class="loopText"/);
});

test("a page is compared by meaning: not by its wrapping, its short forms or its record", () => {
  const { mermaid } = diagramOf({ ...flows[OTHERS.length + CASES.length - 1], record: ["open a", "100% {{ x }}"] });
  expect(parseMermaid(mermaid).record).toEqual(["open a", "100% {{ x }}"]);
  const edited = (from, to) => {
    expect(mermaid).toMatch(from);
    return isSameDiagram(mermaid, mermaid.replace(from, to));
  };
  expect(edited(/opt .*/, "opt isScheduledHere<br/>and …")).toBe(true);
  expect(edited("%% open a", "%% open b")).toBe(true);
  expect(edited("isAdmitted", "isRejected")).toBe(false);
  expect(edited(/opt .*/, "opt the pod is fine")).toBe(false);
  expect(edited("  end", "  end\n  p_main_ts->p_main_ts: by hand")).toBe(false);
});
