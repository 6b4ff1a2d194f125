import { describe, expect, test } from "vitest";
import { Cache } from "../../src/engine/cache.js";
import { loadConfig } from "../../src/config/load.js";
import { toText } from "../../src/formats/text.js";
import { ts } from "../../src/syntax/compiler.js";
import { readAnnotations } from "../../src/syntax/annotations/read.js";
import { makeProject } from "../support/project.js";

/** What every case may use. It comes last, so that a case's first line is the file's. */
const HELPERS = `
function a(...args: unknown[]): any { inner(); }
function b(...args: unknown[]): any {}
function inner() {}
declare const flag: boolean, items: number[], app: { post(path: string, handler: () => void): void };
function wrap(fn: () => void) { return fn; }
export {};`;

const load = (source) => new Cache(loadConfig(makeProject({ "m.ts": source }).root), { isEnabled: false });

/** The flow of `main` as an outline on one line: `|` parts the lines, and each `>` is a level of nesting. */
async function outline(source, view = { depth: 1 }) {
  const { flow } = await load(source).ask("flow", "main", view);
  const lines = toText(flow)
    .replaceAll(/ \(folded\)| {2}m\.ts:\d+|m\.ts → m\.ts: /g, "")
    .split("\n");
  const shown = flow.actor ? lines : lines.slice(1);
  return shown.map((line) => line.replace(/^ +/, ({ length }) => ">".repeat(length / 2 - 1))).join(" | ");
}

const inMain = (body) => `async function main() {\n${body}\n}`;

/** In a case, «text» is a comment that ends its line. Each case is run with every way of writing one. */
const STYLES = {
  "//": (source) => source.replaceAll(/«(.*?)»/g, "\n// @seq $1\n"),
  JSDoc: (source) => source.replaceAll(/«(.*?)»/g, "\n/** @seq $1 */\n"),
  "JSDoc with prose and CRLF": (source) =>
    source.replaceAll(/«(.*?)»/g, "\n/**\n * Prose.\n * @seq $1\n * More prose.\n */\n").replaceAll("\n", "\r\n"),
};

const USES_STORE = "function main(store: Store) { store.save(); }";

// prettier-ignore
const CASES = [
  ["flow on a function", "«flow main»function f() { b(); }", "b"],
  ["flow on a constant", "«flow main»const f = wrap(() => { b(); });", "b"],
  ["flow on a method", "class C {«flow main»f() { b(); } }", "C → m.ts: b"],
  ["flow on a property", "const o = {«flow main»f: () => b() };", "o → m.ts: b"],
  ["flow on a route", "«flow main»app.post('/', () => { b(); });", "b"],
  ["actor on a function", "«actor the user»function main() { b(); }", "the user → main | b"],
  ["actor on a route", "«flow main»«actor browser»app.post('/', () => { b(); });", "browser → main | b"],

  ["participant on a class", `«participant db»class Store { save() {} } ${USES_STORE}`, "m.ts → db: save"],
  ["participant on an interface", `«participant db»interface Store { save(): void } class S implements Store { save() {} } ${USES_STORE}`, "m.ts → db: save"],
  ["participant on an object type", `«participant db»type Store = { save(): void }; ${USES_STORE}`, "m.ts → db: save (unknown)"],
  ["participant on a function", "«participant db»function f() {} function main() { f(); }", "m.ts → db: f"],
  ["participant on a method", `class Store {«participant db»save() {} } ${USES_STORE}`, "m.ts → db: save"],
  ["participant on an object", "«participant db»const o = { f() {} }; function main() { o.f(); }", "m.ts → db: f"],
  ["participant on a route", "«flow main»«participant api»app.post('/', () => { b(); });", "api → m.ts: b"],
  ["participant on a wrapped function", "«participant api»const main = wrap(() => { b(); });", "api → m.ts: b"],
  ["participant on a file, above a gap", "«participant app»\nfunction main() { b(); }", "app → app: b"],
  ["participant on a file, above an import", "«participant app»import './m.js'; function main() { b(); }", "app → app: b"],
  ["participant on parameters", "class S { f() {} } function main(«participant old»x: S,«participant new»y: S) { x.f(); y.f(); }", "m.ts → old: f | m.ts → new: f"],
  ["participant on fields", "class S { f() {} } class C {«participant old»x = new S();«participant new»y = new S();«flow main»m() { this.x.f(); this.y.f(); } }", "C → old: f | C → new: f"],

  ["label on a function", "«label keep it»function f() {} function main() { f(); }", "keep it"],
  ["label on an interface's method", `interface Store {«label keep it»save(): void } class S implements Store { save() {} } ${USES_STORE}`, "m.ts → S: keep it"],
  ["label below a decorator", `class Store { @b()«label keep it»save() {} } ${USES_STORE}`, "m.ts → Store: keep it"],
  ["label on a method, over the interface's", `interface Store {«label any»save(): void } class S implements Store {«label mine»save() {} } ${USES_STORE}`, "m.ts → S: mine"],
  ["label on a class", "«label open»class C {} function main() { new C(); }", "m.ts → C: open"],
  ["label on a statement, for its outermost call", inMain("«label outer»const x = a(b());"), "b | outer"],
  ["label on a statement, over the function's", "«label any»function f() {} function main() {«label this one»f(); f(); }", "this one | any"],
  ["label on an if, for its test", inMain("«label ask»if (a()) b();"), "ask | when a(): | >b"],
  ["label on an argument", inMain("a(«label given»b());"), "given | a"],
  ["label on a property's value", inMain("return { x: a(),«label second»y: b() };"), "a | second"],
  ["label on one of several promises", inMain("await Promise.all([a(),«label second»b()]);"), "together: | >a | together: | >second"],
  ["label inside a chain", "class Q { x() { return this; } y() {} } function main(q: Q) { q«label first».x().y(); }", "m.ts → Q: first | m.ts → Q: y"],
  ["reply on a function", "«reply the id»function f() {} function main() { f(); }", "f | >reply: the id"],
  ["reply on a statement, with no words", inMain("«reply»b();"), "b | >reply:"],

  ["note on a statement", inMain("a();«note half way»b();"), "a | note: half way | b"],
  ["note at the end of a block", inMain("if (flag) { a();«note done»} b();"), "when flag: | >a | >note: done | b"],
  ["note in an empty block", inMain("if (flag) {«note nothing»}"), "when flag: | >note: nothing"],
  ["note after a return", inMain("if (flag) { return;«note gone»} b();"), "when flag: | >note: gone | >return | b"],

  ["when on an if", inMain("«when it rains»if (flag) a();"), "when it rains: | >a"],
  ["when on an else", inMain("if (flag) { a(); }«when it is dry»else { b(); }"), "when flag: | >a | else when it is dry: | >b"],
  ["when on an else if", inMain("if (flag) a(); else«when it snows»if (items) b();"), "when flag: | >a | else when it snows: | >b"],
  ["when on a branch that holds a loop", inMain("if (flag)«when it rains»items.forEach(() => b());"), "when it rains: | >loop forEach over items: | >>b"],
  ["when on a loop", inMain("«when each order»for (const item of items) b();"), "loop each order: | >b"],
  ["when on a callback's loop", inMain("«when each order»items.map(() => b());"), "loop each order: | >b"],
  ["when inside a chain", inMain("items«when each order».filter(() => a())«when each big one».map(() => b());"), "loop each order: | >a | loop each big one: | >b"],
  ["when on a case", inMain("switch (items[0]) {«when the first»case 1: a(); }"), "when the first: | >a"],
  ["when on a conditional expression", inMain("«when it rains»const x = flag ? a() : 0;"), "when it rains: | >a"],

  ["call on a statement", inMain("«call inner»b();"), "b | inner (async)"],
  ["call at the end of a block", inMain("b();«call inner»"), "b | inner (async)"],

  ["hide on a function", "«hide»function f() { a(); } function main() { f(); b(); }", "b"],
  ["hide on a class", `«hide»class Store { save() { a(); } } ${USES_STORE}`, ""],
  ["hide on a statement", inMain("«hide»a(a()); b();"), "b"],
  ["hide on a return, which still leaves", inMain("if (flag) {«hide»return a(); } b();"), "when flag: | >return | b"],
  ["hide on an argument", inMain("b(«hide»a());"), "b"],
  ["leaf on a function", "«leaf»function f() { b(); } function main() { f(); a(); }", "f | a | >inner", { depth: 9 }],
  ["leaf on a class", `«leaf»class Store { save() { a(); } } ${USES_STORE}`, "m.ts → Store: save", { depth: 9 }],
  ["leaf on a statement", inMain("«leaf»a(); a();"), "a | a | >inner", { depth: 9 }],
];

describe("each tag in each place", () => {
  test.each(CASES)("%s", async (_name, source, expected, view) => {
    expect(await outline(STYLES["//"](source) + HELPERS, view)).toBe(expected);
  });

  test.each(CASES)("%s is read alike in every style of comment", (_name, source) => {
    const [first, ...others] = Object.values(STYLES).map((style) => places(style(source)));
    expect(first).toHaveLength(source.split("«").length - 1);
    for (const other of others) expect(other).toEqual(first);
  });
});

function read(source, name = "m.ts") {
  return readAnnotations(ts.createSourceFile(name, source, ts.ScriptTarget.Latest, true), name);
}

/** Each tag, with the kind of syntax that it stands on. */
function places(source, name) {
  return Object.entries(read(source, name)).flatMap(([where, byNode]) =>
    [...byNode].flatMap(([{ kind }, tags]) => tags.map(({ word, text }) => [word, text, where, kind])),
  );
}

const textsIn = (source, name) => places(source, name).map(([word, text]) => `${word} ${text}`);

describe("where a comment belongs", () => {
  // prettier-ignore
  test.each([
    ["the statement that it trails", "a(); // @seq label first\nb();", "first | b"],
    ["the body of a one-line if that it trails", "if (a()) b(); // @seq label then", "a | when a(): | >then"],
    ["the body of a one-line loop that it trails", "while (a()) b(); // @seq label again", "loop while a(): | >a | >when !a(): | >>break | >again"],
    ["the link of a chain that it trails", "items\n.filter(() => a()) // @seq when all\n.concat(b());", "loop all: | >a | b"],
    ["the block that it opens, for `when`", "if (flag) { // @seq when it rains\na(); }", "when it rains: | >a"],
    ["the case that it is indented in", "switch (flag as any) {\ncase 1:\n  a();\n  break;\n  // @seq note one\n// @seq note two\ncase 2:\n  b();\n}", "when flag is 1: | >a | >note: one | else when flag is 2: | >note: two | >b"],
  ])("%s", async (_name, body, expected) => {
    expect(await outline(inMain(body) + HELPERS)).toBe(expected);
  });
});

describe("the words of a tag", () => {
  test.each([
    ["// @seq label one\n//   two\n//   three\n// prose\n//   more prose", ["label one two three"]],
    ["/**\r\n * @seq label one\r\n *   two\r\n * @seq reply\r\n *   @param x\r\n */", ["label one two", "reply "]],
    ["/**\n *   @seq label one\n *   prose\n */", ["label one"]],
    ["// @seq label one\n\n//   prose", ["label one"]],
    ["/* @seq label one @seq reply two */", ["label one", "reply two"]],
    ["// Mention @seq label in prose.\n// @seq/core is a package.\n/** Or `@seq label`, or me@seq.example. */", []],
  ])("%j", (comment, expected) => {
    expect(textsIn(`${comment}\nfunction f() {}`)).toEqual(expected);
  });

  test("are not looked for in strings, templates or JSX text", () => {
    const source = "const x = ['// @seq no', `${1} /* @seq no */`, /\\/* @seq no/, <p>\n// @seq no\n</p>];";
    expect(textsIn(source, "m.tsx")).toEqual([]);
  });

  test("stay out of a flow's description", async () => {
    const comment = "/**\r\n * Ships it.\r\n * @seq flow ship Shipping an\r\n *   order\r\n * @param x\r\n */\r\n";
    const { flows } = await load(`${comment}export function f() {}`).ask("annotations");
    expect(flows).toMatchObject([{ id: "ship", title: "Shipping an order", description: "Ships it." }]);
  });
});

describe("lifelines", () => {
  async function flowOf(source, view = {}) {
    return (await load(STYLES["//"](source)).ask("flow", "main", view)).flow;
  }
  const TWO = "«participant A»function a() {}«participant B»function b() {}";

  test("equal labels share one", async () => {
    const { participants } = await flowOf(`${TWO}«participant A»function main() { a(); b(); }`);
    expect(participants.map(({ label }) => label)).toEqual(["A", "B"]);
  });

  test("the nearest tag names it: function, parameter, class, base, file", async () => {
    const { participants } = await flowOf(`«participant file»\n
      «participant base»class Base { f() {}«participant function»own() {} }
      «participant class»class Named extends Base {} class Heir extends Base {} class Plain { f() {} }
      «participant entry»function main(«participant parameter»x: Named) {
        x.own(); x.f(); new Named().f(); new Heir().f(); new Plain().f();
      }`);
    expect(participants.map(({ label }) => label).join(" ")).toBe("entry function parameter class base file");
  });

  test("a note spans those that it names, changes no order, and adds one that no call reaches", async () => {
    const { participants, steps } = await flowOf(`${TWO} function main() {«note over C, B: at 9: sharp»a(); b(); }`);
    expect(participants.map(({ label }) => label)).toEqual(["m.ts", "A", "B", "C"]);
    expect(steps[0]).toEqual({ kind: "note", text: "at 9: sharp", over: [participants[3].id, participants[2].id] });
  });
});

test("`detail: annotated` keeps labelled calls at any depth, notes, and the blocks around them", async () => {
  const source = `function f() { if (flag) throw 1; b();«label deep»inner(); }
    function main() { a(); if (flag) b(); for (const item of items) f();«note done»}`;
  expect(await outline(STYLES["//"](source) + HELPERS, { detail: "annotated" })).toBe(
    "loop for each item of items: | >deep | note: done",
  );
});

test("`detail: annotated` keeps hops, and calls that have only a reply", async () => {
  const source = STYLES["//"](inMain("«call inner»a();«reply id»b();")) + HELPERS;
  expect(await outline(source, { detail: "annotated" })).toBe("inner (async) | b | >reply: id");
});

test("a view's words win over an annotation's", async () => {
  const source = STYLES["//"](inMain("«label mine»b();")) + HELPERS;
  expect(await outline(source, { labels: { b: "the page's" } })).toBe("the page's");
});

describe("a bad tag is an error with its line", () => {
  // prettier-ignore
  test.each([
    ["«lable x»function f() {}", "`@seq lable` is not an annotation. Did you mean `label`?"],
    ["«xyzzy»function f() {}", "Use one of: flow, actor,"],
    ["«»function f() {}", "`@seq` is not an annotation."],
    ["«label»function f() {}", "`@seq label` needs words after it."],
    ["«flow f»class C {}", "`@seq flow` must stand on a function"],
    ["«actor user»interface I {}", "`@seq actor` must stand on a function"],
    ["function f() {«participant db»g(); }", "`@seq participant` must stand on a class"],
    ["«label x»import 'y';", "`@seq label` must stand on a function"],
    ["function f(«label x»y) {}", "`@seq label` must stand on a function"],
    ["function f() {«reply»return 1; }", "`@seq reply` must stand on a function, or on a statement that makes a call."],
    ["«note x»function f() {}", "`@seq note` must stand on a statement inside a function."],
    ["function f() { g(«note x»h()); }", "`@seq note` must stand on a statement inside a function."],
    ["class C {«call g»f() {} }", "`@seq call` must stand on a statement inside a function."],
    ["«when x»function f() { if (y) g(); }", "`@seq when` must stand on a branch or a loop."],
    ["function f() {«when x»g(); }", "`@seq when` must stand on a branch or a loop."],
    ["«hide»import 'y';", "`@seq hide` must stand on a function, a class or a statement."],
    ["function f() {}«leaf»", "`@seq leaf` must stand on a function, a class or a statement."],
    ["function f() { g();«label x»}", "`@seq label` has nothing below it to stand on."],
    ["class C { f() {}«label x»}", "`@seq label` must stand on"],
    ["const o = { f() {},«lable x»};", "`@seq lable` is not an annotation."],
    ["function f() { g()«label x».then(h); }", "`@seq label` must stand on"],
    ["/** @seq label x */«label y»function f() {}", "`@seq label` is already given, on line 1."],
  ])("%s", (source, reason) => {
    for (const [style, line] of [["//", 2], ["JSDoc", 2], ["JSDoc with prose and CRLF", 4]]) {
      expect(() => read(STYLES[style](source))).toThrow(`m.ts:${line}: `);
      expect(() => read(STYLES[style](source))).toThrow(reason);
    }
  });

  test.each([
    ["«flow main»const x = 1;", "`@seq flow` must stand on a function"],
    ["«flow a/b»function f() {}", "The flow id `a/b` may hold only"],
    ["/** @seq flow x */ function f() {}«flow x»function g() {}", "The flow id `x` is already used at m.ts:1."],
  ])("%s", async (source, reason) => {
    await expect(load(STYLES["//"](source)).ask("annotations")).rejects.toThrow(`m.ts:2: ${reason}`);
  });

  test("a hop to a symbol that is gone", async () => {
    const source = STYLES["//"]("function main() {«call gone»main(); }");
    await expect(outline(source)).rejects.toThrow("m.ts:2: `@seq call`: `gone` is not in the code.");
  });
});
