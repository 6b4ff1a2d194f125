import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { build } from "../../src/commands/build.js";
import { CLI, makeProject, projectAt, temporaryFolder } from "../support/project.js";
import { filesIn, PIXEL, SHOP } from "./shop.js";

async function built(files) {
  const project = makeProject({ ...SHOP, ...files });
  const { warnings } = await build({ root: project.root });
  return { project, warnings, site: filesIn(project) };
}

const sidebarOf = (html) =>
  [.../class="sidebar".*?<\/nav>/s.exec(html)[0].matchAll(/>([^<>\n]+)</g)].map(([, title]) => title);

test("Markdown becomes HTML with diagrams, links and images that need no script", async () => {
  const { site, warnings } = await built({ "seqdoc.yaml": "repository: https://github.com/acme/shop\n" });
  expect(warnings.filter((warning) => !warning.includes("can name only a file"))).toEqual([]);
  expect(Object.keys(site)).toEqual(expect.arrayContaining([".nojekyll", "index.html", "docs/dot.png"]));
  for (const part of [
    '<a href="docs/checkout.html#the-flow">paying</a>',
    '<img src="docs/dot.png" alt="A dot">',
    '<div class="alert warning">',
    "<td>A drawer</td>",
    '<span class="hljs-keyword">const</span>',
    ">by hand</text>",
  ])
    expect(site["index.html"]).toContain(part);
  const checkout = site["docs/checkout.html"];
  const arrows = [...checkout.matchAll(/<a class="step" id="([^"]*)"[^>]* href="([^"]*)"/g)];
  expect(arrows.map(([, id, href]) => `${id} ${href}`)).toEqual([
    "flow-checkout-step-1 https://github.com/acme/shop/blob/HEAD/src/shop.ts#L9",
    "flow-checkout-step-2 https://github.com/acme/shop/blob/HEAD/src/shop.ts#L10",
    "flow-checkout-step-3 https://github.com/acme/shop/blob/HEAD/src/shop.ts#L11",
  ]);
  expect(checkout).toMatch(/class="code-link"[^>]* href="https:[^"]*src\/shop.ts#L10"/);
  expect(checkout).toMatch(/rel="prev" href="..\/index.html".*rel="next" href="cancel.html"/s);
});

test("a reply links the call that it answers, and an annotated flow is indexed under its function", async () => {
  const { site } = await built({
    "src/ask.ts": `function inner() {}
// @seq reply done
function outer() { inner(); }
// @seq flow asking
export function ask() {
  outer();
}`,
  });
  expect(site["content/asking.html"]).toMatch(/aria-label="3\. done[^>]*ask\.ts" data-line="6"/);
  expect(site["_seqdoc/functions.html"]).toContain("<code>ask</code>");
});

test("the sidebar goes by front matter, then by name, and a folder takes its index page's title", async () => {
  const { site } = await built({
    "content/index.md": "---\ntitle: Guides\norder: 1\n---\n",
    "content/10-run.md": "",
    "content/2-setup.md": "",
    "content/z.md": "---\norder: 3\n---\n# First\n",
  });
  expect(sidebarOf(site["index.html"]).join()).toBe(
    "Welcome,Guides,First,2 setup,10 run,Docs,Checkout,Cancel,Index,Functions,All pages",
  );
});

test("a project with no README gets its contents as the first page, and no page displaces another", async () => {
  const { site } = await built({
    "README.md": undefined,
    "docs/README.md": "# Read me",
    "docs/index.md": "# Index page",
    "docs/cancel.mdx": 'import X from "./x";\n\n# Twin\n\n{/* aside */}\n\n{/* seqdoc cancel */}\n',
  });
  expect(site["index.html"]).toContain('<a href="docs/cancel.mdx.html">Twin</a>');
  expect(site["docs/index.html"]).toContain("<title>Index page · Shop");
  expect(site["docs/README.html"]).toContain("<title>Read me · Shop");
  expect(site["docs/cancel.mdx.html"]).toContain("flow-cancel-step-1");
  expect(site["docs/cancel.mdx.html"]).not.toMatch(/import X|\{\/\*/);
});

test("a diagram stays inside the list item, quote or tag that holds its region", async () => {
  const { site } = await built({
    "docs/cancel.md":
      "- <!-- seqdoc cancel -->\n\n> <!-- seqdoc cancel -->\n\n<details>\n<!-- seqdoc cancel -->\n\n</details>\n",
  });
  expect(site["docs/cancel.html"]).toMatch(/<li>\s*<figure.*<blockquote>\s*<figure.*<details>\s*<figure/s);
});

test("what is dead or cannot be drawn is a warning at its line", async () => {
  const { project, site } = await built({
    "docs/cancel.md": `<!-- seqdoc cancel -->

<!-- seqdoc gone -->

[a](lost.md) <kbd>tag</kbd> [b](checkout.md#lost) ![c](lost.png) [fine](checkout.md#flow-checkout-step-2) [code](../src/shop.ts#L3)

\`\`\`mermaid
sequenceDiagram
  A->>
\`\`\`
`,
  });
  const line =
    project
      .read("docs/cancel.md")
      .split("\n")
      .findIndex((text) => text.startsWith("[a]")) + 1;
  expect((await build({ root: project.root })).warnings).toEqual([
    `docs/cancel.md:${line}: The link to lost.md is dead: there is no such file.`,
    `docs/cancel.md:${line}: The link to checkout.md#lost is dead: docs/checkout.md has no such heading.`,
    `docs/cancel.md:${line}: The image lost.png is not an image file inside the project.`,
    expect.stringContaining(`docs/cancel.md:${line + 2}: This diagram cannot be drawn`),
  ]);
  expect(site["docs/cancel.html"]).toContain("`gone` is not in the code");
  expect(site["docs/cancel.html"]).toContain('<a title="src/shop.ts">code</a>');
});

test("with no repository, every link leads to a file and an anchor of the site", async () => {
  const { site } = await built({
    "docs/more.md": "[source](../src/shop.ts#L3) [folder](../src) [config](/seqdoc.yaml)",
  });
  const links = Object.entries(site).flatMap(([name, html]) =>
    name.endsWith(".html")
      ? [...html.matchAll(/ href="([^"]*)"/g)].map(([, href]) => new URL(href, `https://x/y/${name}`))
      : [],
  );
  const isLive = ({ pathname, hash }) => site[pathname.slice(3)]?.includes(hash && ` id="${hash.slice(1)}"`);
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter((link) => !isLive(link)).map(String)).toEqual([]);
});

test.each([
  [".gitignore, with no git", false, ".gitignore"],
  [".gitignore", true, ".gitignore"],
  ["git's private excludes", true, ".git/info/exclude"],
])("drafts, and what is ignored by %s, stay out of the site", async (_name, hasGit, rules) => {
  const project = makeProject({
    ...SHOP,
    "seqdoc.yaml": "excerpts: true\n",
    "docs/private/incident.md": "# Hush-hush\n\n![](graph.png)",
    "docs/private/graph.png": "hush-hush",
    "docs/draft.md": "---\ndraft: true\n---\n# Hush-hush\n\n<!-- seqdoc gone -->\n",
    "docs/toml.md": "+++\ndraft = true\n+++\n# Hush-hush",
    "docs/more.md":
      "![](private/graph.png) ![](alias.png) [a](private/incident.md) [b](draft.md) [c](private/graph.png)",
  });
  fs.symlinkSync(path.join(project.root, "docs/private/graph.png"), path.join(project.root, "docs/alias.png"));
  if (hasGit) spawnSync("git", ["init"], { cwd: project.root });
  project.write({ [rules]: "private/\n" });
  const { findings, warnings } = await build({ root: project.root });
  expect(JSON.stringify(filesIn(project))).not.toMatch(/hush-hush|incident|draft\.(md|html)/i);
  expect(warnings).toContain("docs/more.md:1: The image alias.png is ignored by git, so it is not in the site.");
  expect(findings).toMatchObject([{ file: "docs/draft.md", rule: "symbol" }]);
});

test("a project in a folder that an outer repository ignores has its site", async () => {
  const outer = makeProject({ ".gitignore": "scratch\n" });
  spawnSync("git", ["init"], { cwd: outer.root });
  const project = projectAt(path.join(outer.root, "scratch"), SHOP);
  await build({ root: project.root });
  expect(Object.keys(filesIn(project))).toEqual(expect.arrayContaining(["docs/cancel.html", "docs/dot.png"]));
});

test("MkDocs' admonitions and tabs keep their titles and their diagrams", async () => {
  const { site } = await built({
    "docs/cancel.md":
      '??? danger "Take <care>"\n\n    <!-- seqdoc cancel -->\n\n!!! note\n    Plain.\n\n=== "npm"\n    Run it.\n',
  });
  const html = site["docs/cancel.html"];
  expect(html).toMatch(
    /<details class="alert caution"><summary class="alert-title">Take &#x3C;care><\/summary>\s*<figure/,
  );
  expect(html).toMatch(/<div class="alert note"><p class="alert-title">Note<\/p>\s*<p>Plain/);
  expect(html).toMatch(/<details class="alert tab" open><summary class="alert-title">npm</);
});

test("a sketch's arrows are steps, and the tied ones link their calls", async () => {
  const { site } = await built({
    "docs/cancel.md": `<!-- seqdoc cancel -->

\`\`\`mermaid
sequenceDiagram
  %% seqdoc checkout
  Buyer->>Shop: clicks Buy
  %% code: reserve
  Shop->>Stock: hold the goods
\`\`\`
`,
  });
  const arrows = site["docs/cancel.html"].match(/<a class="step" id="sketch-checkout[^>]*>/g);
  expect(arrows).toEqual([
    expect.not.stringContaining("data-file"),
    expect.stringMatching(/"2\. hold the goods, from Shop to Stock".* data-file="src\/shop.ts" data-line="9"/),
  ]);
  expect(site["_seqdoc/search-data.js"]).toContain("cancel.html#sketch-checkout-step-2");
  expect(site["_seqdoc/functions.html"]).toContain("cancel.html#sketch-checkout-step-2");
});

test("a page that nests without end is one clear error", async () => {
  await expect(built({ "docs/x.md": "<div>".repeat(9000) })).rejects.toThrow("docs/x.md: This page nests too deeply");
});

test("source is in the site only with excerpts on", async () => {
  const { project, site } = await built();
  expect(JSON.stringify(site)).not.toContain("unpublished remark");
  project.write({ "seqdoc.yaml": "excerpts: true\n" });
  await build({ root: project.root });
  expect(project.read("site/docs/checkout.html")).toContain("unpublished remark");
  expect(project.read("site/_seqdoc/search-data.js")).not.toContain("unpublished remark");
});

test("neither a source file nor a file outside the project is copied, by name or through a link", async () => {
  const outside = temporaryFolder();
  fs.writeFileSync(path.join(outside, "far.png"), "far away");
  fs.writeFileSync(path.join(outside, "far.md"), "far away");
  const project = makeProject({
    ...SHOP,
    "docs/x.md": `![](../src/shop.ts) ![](source.png) ![](far.png) ![](linked/far.png) [x](far.png)
![](../../${path.basename(outside)}/far.png) <img src="/../${path.basename(outside)}/far.png">`,
  });
  fs.symlinkSync(path.join(project.root, "src/shop.ts"), path.join(project.root, "docs/source.png"));
  fs.symlinkSync(path.join(outside, "far.png"), path.join(project.root, "docs/far.png"));
  fs.symlinkSync(outside, path.join(project.root, "docs/linked"), "junction");
  const { warnings } = await build({ root: project.root });
  expect(JSON.stringify(filesIn(project))).not.toMatch(/far away|unpublished remark/);
  expect(warnings.filter((warning) => warning.includes("not an image file inside"))).toHaveLength(6);
});

test("the same input gives the same bytes, in another folder and from the cache", async () => {
  const files = { "seqdoc.yaml": "excerpts: true\n" };
  const [first, second] = [await built(files), await built(files)];
  expect(second.site).toEqual(first.site);
  await build({ root: second.project.root });
  expect(filesIn(second.project)).toEqual(first.site);
});

test("a build with nothing changed loads nothing heavy, yet notices site files, templates and images", () => {
  const project = makeProject({
    ...SHOP,
    "seqdoc.yaml": "excerpts: true\ntemplates: theme\n",
    "theme/site/custom.css": "a {}",
    "hooks.mjs": `export function resolve(name, context, next) {
      if (/remark|hast|mermaid-js|highlight|ts-morph/.test(name)) throw new Error(name);
      return next(name, context);
    }`,
    "register.mjs": 'import { register } from "node:module"; register("./hooks.mjs", import.meta.url);',
  });
  // The second build parses the pages that the first one changed.
  for (const _run of [1, 2]) expect(project.seqdoc("build").status).toBe(0);
  const before = filesIn(project);
  project.write({
    "site/index.html": undefined,
    "site/docs/cancel.html": "edited",
    "theme/site/custom.css": "b {}",
    "docs/dot.png": Buffer.concat([PIXEL, Buffer.from("more")]),
  });
  const register = pathToFileURL(path.join(project.root, "register.mjs")).href;
  const run = spawnSync(process.execPath, ["--import", register, CLI, "build"], {
    cwd: project.root,
    encoding: "utf8",
  });
  expect(run.status, run.stderr).toBe(0);
  expect(filesIn(project)).toEqual({
    ...before,
    ".seqdoc-site.json": expect.any(String),
    "_seqdoc/custom.css": "b {}",
    "docs/dot.png": `${before["docs/dot.png"]}more`,
  });
});

test("an arrow is pinned while its line is where the base has it, and then follows today's line", async () => {
  const project = makeProject({ ...SHOP, "seqdoc.yaml": "repository: https://github.com/acme/shop\nbase: HEAD\n" });
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"];
  for (const command of ["init", "add .", "commit -m start"])
    spawnSync("git", [...identity, ...command.split(" ")], { cwd: project.root });
  const address = async () => {
    await build({ root: project.root });
    return /id="flow-cancel-step-1"[^>]* href="([^"]*)"/.exec(project.read("site/docs/cancel.html"))[1];
  };
  for (const _run of ["cold", "cached"]) expect(await address()).toMatch(/blob\/[0-9a-f]{40}\/src\/shop.ts#L14$/);
  project.edit("src/shop.ts", /^/, "\n");
  expect(await address()).toBe("https://github.com/acme/shop/blob/HEAD/src/shop.ts#L15");
});

test("a template of the user's replaces the shipped one, and a broken one is named", async () => {
  const { project, site } = await built({
    "seqdoc.yaml": "templates: theme\n",
    "theme/site/layout.html.eta": "[<%= it.title %>]",
  });
  expect(site["docs/cancel.html"]).toBe("[Cancel]");
  project.write({ "theme/site/layout.html.eta": "<%= it.no.such %>" });
  await expect(build({ root: project.root })).rejects.toThrow("theme/site/layout.html.eta: This template fails");
});

test("a page does not grow with the number of pages", async () => {
  const pages = Object.fromEntries(Array.from({ length: 200 }, (_, at) => [`docs/p${at}.md`, `# Page ${at}`]));
  const { site } = await built(pages);
  const sidebar = sidebarOf(site["docs/p100.html"]);
  expect(sidebar.length).toBeLessThan(70);
  expect(sidebar).toEqual(expect.arrayContaining(["Page 99", "Page 100", "Page 101", "All pages"]));
  expect(site["_seqdoc/contents.html"]).toContain("Page 199");
});
