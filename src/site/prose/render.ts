import type { Root as HtmlRoot } from "hast";
import { defaultSchema, sanitize } from "hast-util-sanitize";
import { toHtml } from "hast-util-to-html";
import type { Root } from "mdast";
import { toHast } from "mdast-util-to-hast";
import { visit } from "unist-util-visit";
import { VFile } from "vfile";
import { parseMarkdown } from "../../pages/markdown.js";
import { readFrontMatter } from "./front-matter.js";
import { admonition, ADMONITION_CLASSES } from "./admonitions.js";
import { markAlerts } from "./alerts.js";
import { dropComments } from "./comments.js";
import type { Prose } from "./model.js";
import { outline } from "./outline.js";
import { cutSlots } from "./slots.js";

/**
 * GitHub's sanitising rules, except that ids stay as written, and a `picture` shows only its `img`, which is the file
 * that is copied.
 */
const ALLOWED = {
  ...defaultSchema,
  clobber: [],
  attributes: {
    ...defaultSchema.attributes,
    ...Object.fromEntries(
      ["div", "p", "details", "summary"].map((tag) => [
        tag,
        [["className", ...ADMONITION_CLASSES] as [string, ...string[]]],
      ]),
    ),
  },
  strip: ["script", "style"],
  protocols: { ...defaultSchema.protocols, src: ["http", "https", "data"] },
  tagNames: defaultSchema.tagNames!.filter((name) => name !== "source"),
};

export async function renderProse(markdown: string, isMdx: boolean): Promise<Prose> {
  const parsed = parseMarkdown(markdown, isMdx);
  const front = readFrontMatter(parsed);
  dropComments(parsed, markdown, isMdx);
  const tree = sanitize(await toHtmlTree(parsed, markdown), ALLOWED) as HtmlRoot;
  markAlerts(tree);
  const { sections, anchors } = outline(tree);
  const slots = cutSlots(tree);
  const top = sections.find(({ depth }) => depth === 1);
  return {
    ...front,
    title: front.title ?? top?.title,
    hasTopHeading: top !== undefined,
    html: toHtml(tree, { allowDangerousHtml: true }),
    slots,
    sections,
    anchors,
  };
}

/** Converts Markdown to an HTML tree. The HTML parser is slow to load, so it is loaded only for a page with tags. */
async function toHtmlTree(parsed: Root, markdown: string): Promise<ReturnType<typeof toHast>> {
  let hasTags = false;
  visit(parsed, "html", () => void (hasTags = true));
  const tree = toHast(parsed, { allowDangerousHtml: true, handlers: { admonition } });
  // Without the file, the nodes would lose the lines that warnings name.
  return hasTags ? (await import("hast-util-raw")).raw(tree, { file: new VFile(markdown) }) : tree;
}
