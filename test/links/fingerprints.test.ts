// What a code link knows of what it named. None of it needs git.
import { format } from "prettier";
import { expect, test } from "vitest";
import { checkoutAt } from "../support/git.js";
import { makeProject } from "../support/project.js";

const HEAD = "function save(_x?: unknown) {}\nfunction a() {}\nfunction b() {}\nfunction c() {}\n";
const program = (body) => `${HEAD}export function run(x: boolean) {\n${body.replaceAll("; ", ";\n")}\n}\n`;

/** One project for all cases: each has a file and a link of its own. */
async function afterEdits(cases, sourceOf, referenceOf) {
  const sources = (side) => Object.fromEntries(cases.map((each, at) => [`f${at}.ts`, sourceOf(each[side])]));
  const page = cases.map((each, at) => `[it](# "code:f${at}.ts#${referenceOf(each)}")\n`).join("\n");
  const project = checkoutAt(
    makeProject({ "seqdoc.yaml": "repository: acme/shop", "README.md": page, ...sources(0) }).root,
  );
  expect((await project.build()).findings).toEqual([]);
  return project.write(sources(1));
}

test("a link to a call follows that call, or says that it cannot", async () => {
  const cases = [
    // Before, after, as written, and as it must then be written.
    ["save(1); a(); save(2)", "save(0); save(1); a(); save(2)", "save@2", "save@3"],
    ["save(1); a(); save(2)", "save(1); a(); save(2); save(3)", "save@2", "save@2"],
    ["save(1); a(); save(2)", "save(1); a(); save(20)", "save@2", "save@2"],
    ["save(1); a(); save(2)", "save(10); b(); save(20)", "save@2", "save@2"],
    ["save(1); a(); save(2)", "save(2); a(); save(1)", "save@2", "save@1"],
    ["save(1); a(); save(2)", "a(); save(2)", "save@2", "save"],
    ["save(1); a(); save(2)", "save(0); save(1); a(); save(20)", "save@2", "save@3"],
    ["save(1); save(2); save(3)", "save(2); save(3); save(4)", "save@2", "save@1"],
    ["save(); a(); save(); b()", "save(); c(); save(); a(); save(); b()", "save@2", "save@3"],
    ["save(); a(); save(); b()", "a(); save(); b(); save(); c()", "save@2", "save@1"],
    ["save(); a(); save(); b()", "save(); a(); if (x) save(); b()", "save@2", "save@2"],
    ["save(); a(); save(); b()", "save(); a(); save(1); b()", "save@2", "save@2"],
    ["a(); save(1)", "save(0); a(); save(1)", "save", "save@2"],
    ["save(1); save(2); save(3)", "save(1); save(3)", "save@2", undefined],
    ["save(1); save(2)", "save(0); save(1)", "save@2", undefined],
    ["save(); a(); save(); b()", "save(); a(); save(); save(); b()", "save@2", undefined],
  ];
  const project = await afterEdits(cases, program, ([, , call]) => `run > ${call}`);
  const loud = cases.filter(([, , from, to]) => from !== to);
  expect(await project.findings()).toEqual(
    loud.map(([, , from, to]) => expect.stringContaining(to ? `as \`${from}\` is now \`${to}\`` : "cannot tell")),
  );
  expect((await project.build()).findings).toHaveLength(3);
  expect(project.read("README.md").match(/(?<=> )\S+/g)).toEqual(cases.map(([, , from, to]) => to ?? from));
  project.write({ "README.md": project.read("README.md").replace(/ ~[\w.]+/g, "") });
  expect((await project.build()).findings).toEqual([]);
  expect(await project.findings()).toEqual([]);
});

test("a link knows the constants that its value is made from, and no others", async () => {
  // Each has its one `3` changed to `4`.
  const changed = [
    "const SECOND = 1000, BASE = 3, X = BASE * SECOND",
    "const A = 3, B = A + 1, C = [B], X = `${C}`",
    "const A = 3, X = { A }",
    "const A = 3, X = seconds(A)",
    "enum E { A = 3, B } const X = E.B",
    "const A = 3; enum X { B = A }",
    "const O: Options = { inner: { a: 3 } }, X = O.inner['a']",
    "const O = { a: 3 }, P = { a: 1, ...O }, X = P.a",
    "const O = { a: 3 }, { a } = O, X = a",
    "const { a = 3 } = options, X = a",
    "const L = [1, 3], [, b] = L, X = b",
    "class C { static A = 3 } const X = C.A",
    "namespace N { export const A = 3 } const X = N.A",
    "const A = [B, 3], B = [A], X = B",
    "const L = [3] as const; type X = (typeof L)[number]",
    "type A = 3; type X = A | X[]",
    "interface A { a: 3 } interface X extends A {}",
  ];
  const same = [
    "const O = { a: 1, b: 3 }, X = O.a",
    "const O = Object.freeze({ a: 1, b: 3 }), { a } = O, X = a",
    "enum E { A, B = 3 } const X = E.A",
    "const f = () => 3, X = { f }",
    "const a = 3, X = { a: 1 }",
    "interface A { a: 3 } interface X { a: A }",
    "type A = 1 | 3; const X: A = 1",
  ];
  const cases = [
    ...[...changed, ...same].map((source) => [source, source.replace("3", "4")]),
    ["const A = 2 * 5, X = A * 2", "const B = 2 * 5, X = B * 2"],
    ["const X = 5 * 2", "const A = 5, X = A * 2"],
  ];
  const project = await afterEdits(
    cases,
    (source) => `${source}\nexport {};`,
    () => "X",
  );
  expect(await project.findings()).toEqual(
    changed.map((_, at) => expect.stringMatching(`^\`f${at}.ts#X\` has changed`)),
  );
});

test("a link follows a constant through imports, and may name a member of an enum", async () => {
  const links = ["A", "B", "C", "Status.Paid", "Status.Open", "Shop.Size.Large"];
  const project = checkoutAt(
    makeProject({
      "seqdoc.yaml": "repository: acme/shop",
      "README.md": links.map((name) => `[it](# "code:${name}")\n`).join("\n"),
      "base.ts": "export const BASE = 30; export default { base: BASE };",
      "index.ts": 'export * from "./base"; export { default as settings } from "./base";',
      "main.ts": `import { BASE as START, settings } from "./index"; import * as all from "./index";
        export const A = START * 2, B = all.BASE, C = settings.base;
        export const enum Status { Open, Paid }
        namespace Shop { export enum Size { Large = "L" } }`,
    }).root,
  );
  expect((await project.build()).findings).toEqual([]);
  project.edit("base.ts", "30", "5").edit("main.ts", "Open, Paid", "Open, Held, Paid");
  expect((await project.findings()).map((message) => message.split("`")[1])).toEqual(links.slice(0, 4));
});

test("a constant, a type or an enum that changes is a finding, which `build` accepts", async () => {
  const changed = [
    ["const X = 3", "const X = 10"],
    ["const X = (1 + 2) * 3", "const X = 1 + 2 * 3"],
    ['const X = { a: "b" }', "const X = { a: b }"],
    ["const X = { a() {} }", "const X = { b() {} }"],
    ["enum X { A, B }", "enum X { B, A }"],
    ["type X = (1 | 2)[]", "type X = 1 | 2[]"],
    ["interface X { a: 1 }", "interface X { a?: 1 }"],
  ];
  const long = `const X = { 'a': [0XFF, 1.50, x => x], b: a && (b && c), c: new Map, d: \`a\${1}\` as | 'first one' | 'second one' }`;
  const same = [
    [long, await format(`/** A comment. */ export ${long}`, { parser: "typescript", printWidth: 10 })],
    ["type X = 'first one' | { a: 1, b: 2 }", 'export type X =\r\n  | "first one"\r\n  | { /** Doc. */ a: 1; b: 2; };'],
    ["function X() { return 1 }", "function X() { return 2 }"],
    ["const X = () => 1", "const X = () => 2"],
    ["const X = { a() { return 1 } }", "const X = { a() { return 2 } }"],
    ["class X { a = 1 }", "class X { a = 2 }"],
  ];
  const project = await afterEdits(
    [...changed, ...same],
    (source) => `${source}\nexport {};`,
    () => "X",
  );
  expect(await project.findings()).toEqual(
    changed.map((_, at) => expect.stringMatching(`^\`f${at}.ts#X\` has changed since this paragraph`)),
  );
  const { findings, reread } = await project.build();
  expect([findings, reread.map(({ line }) => line)]).toEqual([[], changed.map((_, at) => 2 * at + 1)]);
  expect(await project.findings()).toEqual([]);
});
