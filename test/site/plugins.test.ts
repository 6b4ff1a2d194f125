// The builds of real doc sites are in test/doc-sites.
import { toHtml } from "hast-util-to-html";
import MarkdownIt from "markdown-it";
import { toHast } from "mdast-util-to-hast";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { describe, expect, test } from "vitest";
import { build } from "../../src/commands/build.js";
import markdownItPlugin from "../../src/plugins/markdown-it.js";
import remarkPlugin from "../../src/plugins/remark.js";
import { makeProject } from "../support/project.js";
import { SHOP } from "./shop.js";

const PAGE = `# Page

It [pays](# "code:checkout > chargeCard").

> - <!-- seqdoc checkout { replies: { reserve: done }, labels: { release: "{{ 6 * 7 }} <b>" } } -->

Between.

<!-- seqdoc cancel { steps: none } -->

\`\`\`mermaid
sequenceDiagram
  %% seqdoc cancel
  Buyer->>Stock: release()
\`\`\`

\`\`\`mermaid
sequenceDiagram
  A->>B: the site's own
\`\`\`
`;

async function builtPage(config) {
  const project = makeProject({ ...SHOP, "seqdoc.yaml": `site: false\n${config}`, "docs/page.md": PAGE });
  await build({ root: project.root });
  return project.read("docs/page.md");
}

function withRemark(text, ...plugins) {
  const processor = unified().use(remarkParse).use(remarkPlugin).use(plugins);
  return processor.runSync(processor.parse(text), text);
}

const RENDERERS = {
  remark: (text) => toHtml(toHast(withRemark(text), { allowDangerousHtml: true }), { allowDangerousHtml: true }),
  "markdown-it": (text) => new MarkdownIt({ html: true }).use(markdownItPlugin).render(text),
};

describe.each(Object.entries(RENDERERS))("%s", (_name, render) => {
  test("it draws a map, and keeps a list's links only if they are not relative", () => {
    const fence =
      '```mermaid\nflowchart LR\n  actor_client(["client"])\n  part_server["server"]\n  actor_client --> part_server\n```';
    const list = (url) =>
      `<!-- seqdoc:entries -->\n\n**Jobs**\n\n- [\`mail job\`](${url}): writes \`a\`, \`b\`\n\n<!-- /seqdoc -->\n`;
    const html = render(
      `<!-- seqdoc:map -->\n\n${fence}\n\n<!-- /seqdoc -->\n\n${list("../mail.ts")}\n${list("https://code.example/mail.ts")}`,
    );
    expect(html).toMatch(/<figure class="map".*<svg.*>server<\/text>/s);
    expect(html).toContain("<code>mail job</code></a>: writes <code>a</code>, <code>b</code>");
    expect(html.match(/href="[^"]*mail.ts"/g)).toEqual(['href="https://code.example/mail.ts"']);
  });

  test("it draws regions and sketches in their places, with linked arrows, and leaves the rest", async () => {
    const text = await builtPage("repository: https://github.com/acme/shop\n");
    const html = render(text);
    const arrows = [...html.matchAll(/<a class="step" id="(flow-[^"]*)"[^>]* href="([^"]*)"/g)];
    expect(arrows.map(([, id, href]) => `${id} ${href.replace(/.*\//, "")}`)).toEqual([
      ...[1, 2, 3, 4].map((number) => `flow-checkout-step-${number} shop.ts`),
      "flow-cancel-step-1 #flow-cancel-step-1",
    ]);
    expect(html).toMatch(/<blockquote>\s*<ul>\s*<li>\s*<div class="seqdoc.*<\/blockquote>\s*<p>Between.*id="sketch-/s);
    expect(html).toContain("{{ 6 * 7 }} &lt;b&gt;</text>");
    expect(html).toMatch(/title="checkout (>|&gt;) chargeCard">pays/);
    expect(html.match(/<style>|<script|language-mermaid|<summary>/g)).toEqual([
      "<style>",
      "<script",
      "<summary>",
      "<summary>",
      "<summary>",
      "language-mermaid",
    ]);
    expect(render(`\uFEFF${text.replaceAll("\n", "\r\n")}`).match(/<figure/g)).toHaveLength(3);
    expect(render("# Plain\n\nNo seqdoc here.")).not.toContain("<style>");
  });

  test("with no repository, nothing links a source file", async () => {
    expect(render(await builtPage(""))).not.toMatch(/href="[^"]*shop\.ts/);
  });

  test("a sketch that cannot be drawn is an error at its line", () => {
    expect(() => render("\n```mermaid\nsequenceDiagram\n%% seqdoc x\nA->>\n```")).toThrow("page.md:2: This diagram");
  });
});

test("a figure names what each step folds and what is not drawn, as the site does", async () => {
  const project = makeProject({
    "src/take.ts": `import { PrismaClient } from "@prisma/client"; const db = new PrismaClient();
      class Orders { static async save() { await db.order.create({}); } }
      class Carts { static async save() { await db.cart.deleteMany({}); } }
      export async function take() { await Orders.save(); await Carts.save(); }`,
    "README.md": ["take { depth: 1 }", "take { budget: 1 }", "take { budget: 1, steps: none }"]
      .map((marker) => `<!-- seqdoc ${marker} -->\n\n`)
      .join(""),
  });
  await build({ root: project.root });
  const namesIn = (html) => [...html.matchAll(/class="names">(.*?)</g)].map(([, names]) => names);
  const inSite = namesIn(project.read("site/index.html"));
  expect(inSite.slice(0, 2)).toEqual(["create order", "deleteMany cart"]);
  expect(inSite.filter((names) => names.startsWith("Not drawn: "))).toHaveLength(2);
  for (const render of Object.values(RENDERERS)) expect(namesIn(render(project.read("README.md")))).toEqual(inSite);
});

test("Vue and MDX get each figure as a string, which they do not evaluate", async () => {
  const text = await builtPage("");
  const vue = new MarkdownIt({ html: true }).use(markdownItPlugin).render(text, { relativePath: "page.md" });
  expect(vue.replace(/ (v-html|:innerHTML)="[^"]*"/g, "")).not.toMatch(/\{\{|<svg|<script/);
  const mdx = JSON.stringify(withRemark(text, function recmaDocument() {}));
  expect(mdx.match(/"dangerouslySetInnerHTML"|"ImportDeclaration"|"type":"html"/g)).toHaveLength(4);
  expect(text.replace(/<!--.*?-->/gs, "")).not.toContain("{{");
});
