// What `build` must not touch, and what `check` must not pass over.
import fs from "node:fs";
import path from "node:path";
import remarkFrontmatter from "remark-frontmatter";
import remarkGfm from "remark-gfm";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { build, check } from "../../src/index.js";
import { parseMarkdown } from "../../src/pages/markdown.js";
import { parsePage } from "../../src/pages/parse.js";
import { parseInPieces } from "../../src/pages/pieces.js";
import { checkoutAt } from "../support/git.js";
import { makeProject, temporaryFolder } from "../support/project.js";

const SOURCE = "function a() {}\nexport function order() {\n  // @seq reply done\n  a();\n}\n";
const MARKER = "<!-- seqdoc order -->\n";
const projectWith = (files) => checkoutAt(makeProject({ "main.ts": SOURCE, ...files }).root);

test("markers as people type them work, and a second build changes nothing", async () => {
  const pages = {
    "Readme.md": MARKER,
    "docs/UP.MD": MARKER,
    "docs/colon.md": "<!-- seqdoc: order -->",
    "docs/tight.md": "<!--seqdoc:order-->",
    "docs/case.md": "<!-- SeqDoc order -->",
    "docs/dashes.md": "<!--- seqdoc order --->",
    "docs/spaces.md": "<!--\u00A0seqdoc\u00A0order\u00A0{\u00A0depth:\u00A01\u00A0}\u00A0-->\u00A0",
    "docs/spaced.mdx": "{ /* seqdoc order */ }",
    "docs/html.mdx": MARKER,
    "docs/docusaurus.md": '<Tabs>\n  <TabItem value="a">\n    {/* seqdoc order */}\n  </TabItem>\n</Tabs>\n',
    "docs/folded.md": `??? note\n    ${MARKER}`,
    "docs/tabs.md": `!!! tip "A"\n\n    Words.\n\n    === "One"\n\n        ${MARKER}\n    [it](# "code:order")\n\nEnd.\n`,
  };
  const project = projectWith(pages);
  expect(await project.build()).toMatchObject({ findings: [], checked: { diagrams: 12, links: 1 } });
  for (const file of Object.keys(pages)) expect(project.read(file).split("sequenceDiagram"), file).toHaveLength(2);
  expect(project.read("docs/docusaurus.md")).not.toContain("<!--");
  expect(await project.findings()).toEqual([]);
  expect((await project.build()).written).toEqual([]);
});

test.each([
  ["<!-- seqdoc-order -->", "Put a space"],
  ["<!– seqdoc order –>", "plain hyphens"],
  ["[//]: # (seqdoc order)", "This is no marker"],
  ["{/_ seqdoc order _/}", "A formatter"],
  ["[it](# “code:order”)", "straight quotes"],
  ["[`it`](# ‘code:order > a’)", "straight quotes"],
  ["[it]: # “code:order”", "straight quotes"],
  ['[it](#"code:order")', "Write a code link as"],
  ['[it](# "Code: order")', "Write a code link as"],
  ['[it] (# "code:order")', "Write a code link as"],
  ['[it](# "code:order)', "Write a code link as"],
  ['<div>\n[it](# "code:order")\n</div>', "inside HTML"],
])("%j is a finding that names the cause", async (page, cause) => {
  expect(await projectWith({ "notes/a.md": page }).findings()).toEqual([expect.stringContaining(cause)]);
});

test("words that only resemble a marker or a code link are left alone", () => {
  const page = String.raw`<!-- seqdocs --> <!-- see seqdoc --> \<!-- seqdoc a --> [a](vscode:x) [b] (exit code: 1)

\[it](# "code:a") <!-- [it](# "code:a") --> \`{/* seqdoc a */}\``.replaceAll("\\`", "`");
  expect(parsePage("a.md", page)).toMatchObject({ regions: [], links: [], nearMisses: [], isMdx: false });
});

test("a marker whose diagram would be read as code is refused", async () => {
  await expect(projectWith({ "README.md": `Words\n      ${MARKER}` }).build()).rejects.toThrow(
    "README.md:2: This marker is indented",
  );
});

test("`build` replaces only what it wrote", async () => {
  const project = projectWith({ "README.md": MARKER });
  await project.build();
  const built = project.read("README.md");
  for (const [from, to] of [
    [/autonumber[^`]*/, "Alice->>Bob: mine\n"],
    ["1. _done_", "1. _done_\n1. _my own words_"],
    ["1. _done_", "1. _my own words_"],
    ["1. _done_", "1. _done_\n- **3** _my own words_"],
    ["1. _done_", "1. _done_\n1. [see also](main.ts#L1)"],
  ]) {
    const edited = project.write({ "README.md": built }).edit("README.md", from, to).read("README.md");
    const line = edited.split("\n").findIndex((each) => /own words|see also/.test(each)) + 1 || 3;
    await expect(project.build(), to).rejects.toMatchObject({
      line,
      message: expect.stringContaining("would overwrite it"),
    });
    expect(project.read("README.md")).toBe(edited);
  }
});

test("a reply that changes is seqdoc's own, whatever its words", async () => {
  const project = projectWith({ "README.md": MARKER });
  const odd = [
    "a (unknown)",
    "b ×2",
    "c …",
    "d #write",
    "<e> & {{ f }}; `g`: 100%",
    "very long ".repeat(40),
    "x".repeat(300),
    "done",
  ];
  for (const words of odd) {
    expect((await project.edit("main.ts", /reply .*/, `reply ${words}`).build()).findings, words).toEqual([]);
  }
});

describe("which files are pages", () => {
  const elsewhere = {
    "README.md": "# Words",
    "website/package.json": "{}",
    "website/docs/a.md": MARKER,
    "src/content/docs/testing/b.mdx": '[it](# "code:order")',
    "notes/plain.md": "The word seqdoc, and `<!-- seqdoc order -->` in code.",
    ".gitignore": "out/\n",
    "out/c.md": MARKER,
    "website/versioned_docs/version-1/a.md": MARKER,
    "test/d.md": MARKER,
    "src/__fixtures__/e.md": MARKER,
    "examples/one/seqdoc.yaml": "",
    "examples/one/README.md": MARKER,
  };

  test("with no `pages`, any that holds a marker is checked, but not published", async () => {
    const project = projectWith(elsewhere);
    const { written } = await build({ root: project.root });
    expect(written).toEqual(["src/content/docs/testing/b.mdx", "website/docs/a.md"]);
    expect(project.read("site/.seqdoc-site.json")).not.toMatch(/website|testing/);
  });

  test("with `pages`, the author's list stands, and a hook's file outside it gets a warning", async () => {
    const project = projectWith({ ...elsewhere, "seqdoc.yaml": "pages: website/docs/**" });
    const files = ["main.ts", "website/docs/a.md", "test/d.md"].map((file) => path.join(project.root, file));
    expect(await project.build({ files })).toMatchObject({
      written: ["website/docs/a.md"],
      warnings: [expect.stringMatching(/^test\/d.md: .* not checked/)],
    });
    await expect(project.findings({ files: ["order"] })).rejects.toThrow("order: There is no such file");
  });

  test("a link to a secret, a large page and a Latin-1 one are left out, unless they hold a marker", async () => {
    const project = projectWith({
      "README.md": MARKER,
      ".env": "TOKEN=hunter2",
      "docs/large.md": "x".repeat(3 * 2 ** 20),
      "docs/old.md": Buffer.from("caf\xE9", "latin1"),
    });
    fs.symlinkSync("../.env", path.join(project.root, "docs/env.md"));
    const { warnings, checked } = await project.build();
    expect([checked.pages, ...warnings.map((each) => each.split(":")[0])]).toEqual([
      1,
      "docs/env.md",
      "docs/large.md",
      "docs/old.md",
    ]);
    project.write({ "docs/large.md": `${"x".repeat(3 * 2 ** 20)}\n\n${MARKER}` });
    await expect(project.findings()).rejects.toThrow("docs/large.md: This file is over the limit");
  });

  test("an ordinary link into the repository is nothing to check, and a hand-drawn diagram is a hint", async () => {
    const project = projectWith({
      "seqdoc.yaml": "repository: acme/shop",
      "README.md": "[Issues](https://github.com/acme/shop/issues)\n\n```mermaid\nsequenceDiagram\n  A->>B: hi\n```\n",
    });
    await expect(project.findings()).rejects.toThrow("There is nothing to check");
    const { hints } = await check({ root: project.write({ "docs/a.md": MARKER }).root });
    expect(hints).toEqual([expect.stringContaining("README.md:3 is not checked")]);
  });
});

describe("no page changes", () => {
  async function expectRefusal(project, message) {
    await expect(project.build()).rejects.toThrow(message);
    expect(project.read("README.md")).toBe(MARKER);
    expect(fs.readdirSync(project.root).filter((name) => name.endsWith(".tmp"))).toEqual([]);
  }

  test("when one is a link out of the project, or would be created through one", async () => {
    const outside = temporaryFolder();
    fs.writeFileSync(path.join(outside, "a.md"), MARKER);
    const project = projectWith({ "README.md": MARKER });
    fs.symlinkSync(outside, path.join(project.root, "content"));
    await expectRefusal(project, "content/a.md: It is a link that leads out of the project");
    fs.rmSync(path.join(outside, "a.md"));
    await expectRefusal(
      project.edit("main.ts", "function a", "/** @seq flow new */\nfunction a"),
      "content/new.md: It is a link",
    );
    expect(fs.readdirSync(outside)).toEqual([]);
  });

  test("when the config names one outside the repository", async () => {
    const outside = temporaryFolder();
    fs.writeFileSync(path.join(outside, "a.md"), MARKER);
    const config = `pages: [README.md, ../${path.basename(outside)}/a.md]`;
    await expectRefusal(
      projectWith({ "README.md": MARKER, "seqdoc.yaml": config }),
      "outside the project's repository",
    );
  });

  test("when one is read-only", async () => {
    const project = projectWith({ "README.md": MARKER, "docs/a.md": MARKER });
    fs.chmodSync(path.join(project.root, "docs/a.md"), 0o444);
    await expectRefusal(project, /docs\/a.md: .* read-only.* No page was changed/);
  });

  test("when the disk fills", async () => {
    const project = projectWith({ "README.md": MARKER, "docs/a.md": MARKER });
    const { writeFileSync } = fs;
    const spy = vi.spyOn(fs, "writeFileSync").mockImplementation((file, ...rest) => {
      if (String(file).includes("docs")) throw Object.assign(new Error("ENOSPC"), { syscall: "write" });
      writeFileSync(file, ...rest);
    });
    onTestFinished(() => spy.mockRestore());
    await expectRefusal(project, /docs\/a.md: .*ENOSPC.* No page was changed/);
  });

  test("when Docusaurus would publish the linked sources", async () => {
    const project = projectWith({
      "README.md": MARKER,
      "website/docusaurus.config.ts": "",
      "website/docs/a.md": MARKER,
    });
    await expectRefusal(project, /website\/docs\/a.md: With no `repository`/);
    expect((await project.write({ "seqdoc.yaml": "repository: acme/shop" }).build()).written).toHaveLength(2);
  });
});

describe("a long page", () => {
  test("parses in pieces to the same tree as in one", () => {
    const rows = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");
    const filler = "words ".repeat(30);
    const text = [
      "---\ntitle: a\n---\n",
      rows(200, (at) => `- item ${at} [ref] ${filler}\n${at === 150 ? "\n" : ""}`),
      `| a | b |\n|---|--:|\n${rows(200, (at) => `| ${at}[^1] | ${filler} |\n`)}`,
      `\`\`\`\n${rows(200, () => `- ${filler}\n\n`)}\`\`\`\n`,
      rows(100, (at) => `[d${at}]: u\nHeading ${at}\n---\n\n${filler}\n\n---\n\n`),
      `[e]: u\nHeading\n===\n${"\n".repeat(3000)}`,
      "[REF]: https://example.com\n\n[^1]: A note.\n",
    ].join("\n");
    const whole = unified().use(remarkParse).use(remarkGfm).use(remarkFrontmatter);
    let longest = 0;
    const parse = (piece) => ((longest = Math.max(longest, piece.length)), whole.parse(piece));
    expect(JSON.stringify(parseInPieces(text, parse).children)).toBe(JSON.stringify(whole.parse(text).children));
    expect(longest).toBeLessThan(text.length / 2);
  });

  test("is refused past its limit, or where one block cannot be split", () => {
    expect(() => parseMarkdown("| a | b |\n".repeat(150_000), false, "a.md")).toThrow(
      "a.md: This page is over the limit",
    );
    expect(() => parseMarkdown(`# A\n\n${"`a` ``b`` \n".repeat(10_000)}`, false, "a.md")).toThrow(
      /^a.md:3: .* over the limit/,
    );
  });
});
