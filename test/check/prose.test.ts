import { expect, test } from "vitest";
import { build, check } from "../../src/index.js";
import { makeProject } from "../support/project.js";

const SOURCE = `function open() {} function read() {} function skip() {} function close() {}
export function load(full: boolean) {
  open();
  if (full) read();
  else skip();
  close();
  close();
}`;

async function findingsOf(page, more = {}) {
  const { root } = makeProject({ "main.ts": SOURCE, "README.md": page, ...more });
  const built = await build({ root, site: false });
  const { findings } = await check({ root });
  expect(findings.map(({ message }) => message)).toEqual(built.findings.map(({ message }) => message));
  return findings.map(({ rule, file, line, message }) => `${rule} ${file}:${line} ${message}`);
}

const link = (call) => `[it](# "code:load > ${call}")`;

test("a link to a call that is gone, or that could mean several", async () => {
  expect(await findingsOf(`${link("opne")}\n${link("close")}\n${link("close@2")}\n${link("close@3")}`)).toEqual([
    "symbol README.md:1 `load` does not call `opne`. Did you mean `open`?",
    "symbol README.md:2 `load` calls `close` 2 times. Write `close@1` (line 6) or `close@2` (line 7).",
    expect.stringMatching(/^symbol README.md:4 /),
  ]);
});

test("a numbered list must follow the code, but branches have no order and bullets claim none", async () => {
  const list = (mark, ...calls) => calls.map((call) => `${mark} ${link(call)}`).join("\n");
  expect(await findingsOf(list("1.", "open", "skip", "read", "close@1"))).toEqual([]);
  expect(await findingsOf(list("-", "read", "open"))).toEqual([]);
  expect(await findingsOf(list("1.", "read", "open"))).toEqual([
    "order README.md:2 This list has `read` before `open`, but `load` calls `open` first (main.ts:3). Reorder the list.",
  ]);
});

test("a numbered list follows the order of the run, not that of the source", async () => {
  const more = {
    "main.ts": "function a() {} function b(): any {}\nexport function load() { const { x = a() } = b(); }",
  };
  expect(await findingsOf(`1. ${link("b")}\n1. ${link("a")}`, more)).toEqual([]);
  expect(await findingsOf(`1. ${link("a")}\n1. ${link("b")}`, more)).toEqual([expect.stringMatching(/^order /)]);
});

test("a region's option that matches nothing is a finding, and a default is not", async () => {
  const findings = await findingsOf("<!-- seqdoc load { labels: { reed: x }, calls: { open: gone } } -->", {
    "seqdoc.yaml": "view: { hide: [Logger] }",
  });
  expect(findings).toEqual([
    expect.stringMatching(/^option README.md:1 `reed` under `labels` .* Did you mean `read`/),
    expect.stringContaining("`gone` is not in the code"),
  ]);
});

test("terms are whole words, by case, in prose and annotations, and never in code or symbols", async () => {
  const page =
    "The Loader and\nits component\nconfig. `Loader`, Loader.load, Loaders, loader, component configuration.\n\n```\nLoader\n```\n";
  const more = {
    "seqdoc.yaml": "terms: { Loader: loader, component config: component configuration }",
    "other.ts": "\n/** @seq label ask the Loader */\nexport function ask() {}",
  };
  expect(await findingsOf(page, more)).toEqual([
    'term README.md:1 Write "loader", not "Loader".',
    'term README.md:2 Write "component configuration", not "component config".',
    'term other.ts:2 Write "loader", not "Loader".',
  ]);
});

test("an annotated flow with no page is a finding, and `build` creates the page from its JSDoc", async () => {
  const project = makeProject({
    "main.ts": SOURCE.replace(
      "export",
      "/**\n * Loads <b>all</b>.\n * @seq flow loading Loading a file\n * @param full Whether to read.\n */\nexport",
    ),
  });
  expect((await check({ root: project.root })).findings).toMatchObject([{ rule: "flow", file: "main.ts" }]);
  expect((await build({ root: project.root, site: false })).written).toEqual(["content/loading.md"]);
  expect(project.read("content/loading.md")).toMatch(
    /^# Loading a file\n\nLoads \\<b>all\\<\/b>.\n\n<!-- seqdoc loading -->\n\n```mermaid/,
  );
  expect((await check({ root: project.root })).findings).toEqual([]);
});

test("a region shows an annotated flow by its id or by its symbol, wherever the tag stands", async () => {
  const source = `declare const app: any;
/** @seq flow one */ export const first = () => {};
// @seq flow two
app.get("/", () => {});
export class C { /** @seq flow three */ third() {} }
export const o = { /** @seq flow four */ fourth: () => {} };`;
  for (const symbols of [
    ["one", "two", "three", "four"],
    ["first", "get(/)", "C.third", "o.fourth"],
  ]) {
    const { root } = makeProject({
      "main.ts": source,
      "README.md": symbols.map((each) => `<!-- seqdoc ${each} -->\n\n`).join(""),
    });
    expect(await build({ root, site: false })).toMatchObject({ written: ["README.md"], findings: [] });
  }
});

test("the file that a page already links breaks a tie", async () => {
  const project = makeProject({ "main.ts": SOURCE, "README.md": `${link("open")}\n\n<!-- seqdoc load -->` });
  await build({ root: project.root, site: false });
  project.write({ "lib/main.ts": SOURCE });
  expect((await check({ root: project.root })).findings).toEqual([]);
  project.write({ "docs/new.md": "<!-- seqdoc load -->" });
  expect((await check({ root: project.root })).findings).toMatchObject([
    { file: "docs/new.md", message: expect.stringContaining("ambiguous") },
  ]);
});

test("a mistyped code link is a finding, at its line in the page as `build` wrote it", async () => {
  const project = makeProject({ "main.ts": SOURCE, "README.md": "<!-- seqdoc load -->\n\n[it](code:load)" });
  const { findings } = await build({ root: project.root, site: false });
  expect(findings).toMatchObject([{ rule: "link", line: project.read("README.md").split("\n").length }]);
});

test("with no link to break a tie, the diagram does", async () => {
  const project = makeProject({ "main.ts": SOURCE, "README.md": "<!-- seqdoc load { steps: none } -->" });
  await build({ root: project.root, site: false });
  expect((await check({ root: project.write({ "a.ts": "export function load() {}" }).root })).findings).toEqual([]);
});
