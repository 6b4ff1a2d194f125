import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { format } from "prettier";
import { describe, expect, test } from "vitest";
import { build, check } from "../../src/index.js";
import { CLI, makeProject } from "../support/project.js";

const SOURCE = `function a() {} function _b$() {}
export function main(x: boolean) {
  a();
  // @seq label <b>*1* & {2} | [3] \`4\` ~5~ {{ 6 }} \\ www.example.com
  // @seq reply _done_
  if (x) _b$();
}`;

function withPage(page, file = "README.md", more = {}) {
  const project = makeProject({ "main.ts": SOURCE, [file]: page, ...more });
  const { root } = project;
  return {
    ...project,
    build: (options) => build({ root, site: false, ...options }),
    findings: async () => (await check({ root })).findings,
  };
}

const outsideRegions = (text) =>
  text.replace(/(?<=<!-- seqdoc main -->)\r?\n\r?\n```mermaid[^]*?<!-- \/seqdoc -->/g, "");

test("front matter, a byte-order mark and CRLF keep every byte outside the regions", async () => {
  const page =
    '\uFEFF---\r\ntitle: "é 🙂"\r\n---\r\n\r\n*  odd   spacing\t\r\n\r\n<!-- seqdoc main -->\r\n\r\nThe end, with no line break';
  const project = withPage(page);
  await project.build();
  expect(outsideRegions(project.read("README.md"))).toBe(page);
  expect(project.read("README.md")).not.toMatch(/[^\r]\n/);
  expect(await project.findings()).toEqual([]);
});

test("a marker in a fence, in code or in another comment is text", async () => {
  const page =
    '````md\n<!-- seqdoc gone -->\n[a](# "code:gone")\n````\n\n`<!-- /seqdoc -->`\n\n    <!-- seqdoc gone -->\n\n<!-- seqdoc main -->\n';
  const project = withPage(page);
  expect((await project.build()).findings).toEqual([]);
  expect(outsideRegions(project.read("README.md"))).toBe(page);
});

test("a source at app/(admin)/[id]/route.ts gets a link that works", async () => {
  const file = "app/(admin)/[id]/my route.ts";
  const project = withPage(`[it](# "code:${file}#GET")\n\n<!-- seqdoc ${file}#GET -->`, "docs/a.md", {
    [file]: "function c() {}\nexport function GET() { c(); }",
  });
  await project.build();
  const targets = [...project.read("docs/a.md").matchAll(/\]\(([^\s()]+)#L2[ )]/g)].map(([, url]) =>
    path.join(project.root, "docs", decodeURIComponent(url)),
  );
  expect(targets).toEqual(Array(2).fill(path.join(project.root, file)));
  expect(await project.findings()).toEqual([]);
});

describe.each([
  ["at the top level", "docs/a.md", '# T\n\n[it](# "code:main > a")\n\n<!-- seqdoc main -->\nText.\n'],
  [
    "with an open list",
    "docs/a.md",
    "<!-- seqdoc main\nsteps: open\nnotes:\n  a: Words.\n-->\n\n- an item of the author's\n",
  ],
  ["in a list item", "docs/a.md", "1. First\n\n   <!-- seqdoc main { depth: 1 } -->\n\n2. Second\n"],
  ["as a list item, with options", "docs/a.md", "- <!-- seqdoc main\n  notes:\n    a: Words.\n  -->\n- Second\n"],
  ["in a block quote", "docs/a.md", "> Note\n>\n> <!-- seqdoc main\n> depth: 1\n> -->\n>\n> More\n"],
  [
    "in MDX",
    "docs/a.mdx",
    'import Tabs from "./tabs";\n\n<Tabs>\n\n{/* seqdoc main { depth: 1 } */}\n\n</Tabs>\n\n```\n{/* seqdoc gone */}\n```\n',
  ],
])("a region %s", (_name, file, page) => {
  test("survives Prettier in either order with `build`", async () => {
    const project = withPage(page, file);
    const prettify = async () =>
      project.write({ [file]: await format(project.read(file), { filepath: file, proseWrap: "always" }) });
    await project.build();
    expect(project.read(file)).toContain("sequenceDiagram");
    expect(await project.findings()).toEqual([]);
    await prettify();
    expect(await project.findings()).toEqual([]);
    project.edit("main.ts", "  a();", "  a();\n  main(x);");
    expect((await project.build()).written).toEqual([file]);
    await prettify();
    expect((await project.build()).written).toEqual([]);
  });
});

test.each([
  ["\n<!-- seqdoc main\ndepht: 2\n-->", "README.md:3: Unknown key `depht`. Did you mean `depth`?"],
  ["<!-- seqdoc main { depth: 0 } -->", "README.md:1: Bad value for `depth`"],
  ["<!-- seqdoc main { hide: [a } -->", "README.md:1: This is not valid YAML"],
  ["<!-- seqdoc main {depth:2} -->", "README.md:1: `depth:2` is read as a key with no value. Put a space"],
  ["<!-- seqdoc:entries\n{ without: a, b } -->", "README.md:2: `b` is read as a key with no value. Write a list"],
  ["<!-- seqdoc:map\nmatch: */a\n-->", "README.md:2: This is not valid YAML: `*/a` names no anchor. Put quotes"],
  ["<!-- seqdoc:map { match: /a/{id} } -->", "Put quotes around the value."],
  ["<!-- seqdoc -->", "README.md:1: This marker names no symbol"],
  ["<!-- seqdoc main\n\ntext <!-- other -->", "README.md:1: This marker is never closed"],
  ["See <!-- seqdoc main --> here", "README.md:1: A seqdoc marker must stand on a line of its own"],
  ["\n\n<!-- /seqdoc -->", "README.md:3: This closing marker has no opening one"],
  ["<!-- seqdoc main -->\n\nMy words.\n\n<!-- /seqdoc -->", "README.md:3: This is inside a diagram's region"],
  [
    "<!-- seqdoc main -->\n- **1** [a](b) and my words\n<!-- /seqdoc -->",
    "README.md:2: This is inside a diagram's region",
  ],
  [Buffer.from("ok\ncaf\xE9", "latin1"), "README.md:2: This file is not UTF-8"],
])("%j is refused", async (page, message) => {
  await expect(withPage(page).build()).rejects.toThrow(message);
});

describe("no prose is lost", () => {
  const PROSE = ["Before.", "- **1** a bullet between", "```mermaid\ngraph TD\n```", "After."];
  const page = PROSE.join("\n\n<!-- seqdoc main { steps: open } -->\n\n");

  test("when any one or two markers are deleted", async () => {
    const project = withPage(page);
    await project.build();
    const lines = project.read("README.md").split("\n");
    const markers = lines.flatMap((line, at) => (line.startsWith("<!--") ? [at] : []));
    expect(markers).toHaveLength(6);
    for (const [first, second] of markers.flatMap((one) =>
      markers.filter((other) => other >= one).map((other) => [one, other]),
    )) {
      project.write({
        "README.md": lines.filter((_line, at) => at !== first && at !== second).join("\n"),
        "main.ts": `${"\n".repeat(first + second)}${SOURCE}`,
      });
      await project.build().catch((error) => expect(error.name).toBe("SeqdocError"));
      for (const words of PROSE) expect(project.read("README.md")).toContain(words);
    }
  });

  test("when the author saves the page during a build", async () => {
    const project = withPage(page);
    const save = (doing) => doing.startsWith("page") && project.write({ "README.md": `${page}\n\nJust typed.` });
    await project.build({ onProgress: save });
    expect(project.read("README.md")).toMatch(/sequenceDiagram[^]*Just typed\.$/);
    expect(await project.findings()).toEqual([]);
  });

  test("when two builds run at once", async () => {
    const project = withPage(page);
    const runs = [0, 1].map(() =>
      once(spawn(process.execPath, [CLI, "build", "--no-site"], { cwd: project.root }), "exit"),
    );
    expect((await Promise.all(runs)).map(([code]) => code)).toEqual([0, 0]);
    for (const words of PROSE) expect(project.read("README.md").split(words)).toHaveLength(2);
    expect(await project.findings()).toEqual([]);
  });

  test("when the process is killed while writing", async () => {
    const killer = `const fs = require("node:fs"); const { writeSync } = fs;
      fs.writeSync = (fd, data, ...rest) => {
        if (!String(data).includes("sequenceDiagram")) return writeSync(fd, data, ...rest);
        writeSync(fd, String(data).slice(0, 20));
        process.kill(process.pid, "SIGKILL");
      };`;
    const project = withPage(page, "README.md", { "killer.cjs": killer });
    const [code] = await once(
      spawn(process.execPath, ["-r", "./killer.cjs", CLI, "build", "--no-site"], { cwd: project.root }),
      "exit",
    );
    expect(code).not.toBe(0);
    expect(project.read("README.md")).toBe(page);
    const leftovers = () => fs.readdirSync(project.root).filter((name) => name.endsWith(".tmp"));
    expect(leftovers()).toHaveLength(1);
    expect((await project.build()).written).toEqual(["README.md"]);
    expect(leftovers()).toEqual([]);
  });

  test("when a page is a symbolic link", async () => {
    const project = withPage(page);
    fs.mkdirSync(path.join(project.root, "docs"));
    fs.symlinkSync("../README.md", path.join(project.root, "docs/index.md"));
    expect((await project.build()).written).toEqual(["README.md"]);
    expect(fs.lstatSync(path.join(project.root, "docs/index.md")).isSymbolicLink()).toBe(true);
  });
});
