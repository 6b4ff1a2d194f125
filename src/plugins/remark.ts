// `seqdoc/remark`, for Docusaurus, Astro and other sites that use remark or MDX.
import type { Nodes, Parents, Root, RootContent } from "mdast";
import type { Processor } from "unified";
import { visit } from "unist-util-visit";
import type { VFile } from "vfile";
import { spanOf } from "../pages/markdown.js";
import { assetsHtml, figuresIn, script, shownCodeLink, styles, WRAPPER_CLASSES, type Figure } from "./figures.js";

/** Draws each region and sketch as inline SVG, with linked arrows, zoom and a walk through its steps. */
export default function seqdoc(this: Processor): (tree: Root, file: VFile) => void {
  // MDX compiles a page to JavaScript, with its recma plugins, and takes no raw HTML.
  const isMdx = this.attachers.some(([plugin]) => /recma/i.test(plugin.name));
  return (tree, file) => {
    const figures = figuresIn(file.path ?? "page.md", String(file));
    const isReact = isMdx && !("astro" in file.data);
    const blockFor = !isMdx ? htmlBlock : isReact ? reactBlock : astroBlock;
    for (const [index, figure] of figures.entries()) {
      const assets = index > 0 ? "" : isReact ? `<style>${styles()}</style>` : assetsHtml();
      replace(tree, figure, blockFor(assets + figure.html) as RootContent);
    }
    // React does not run a script that it renders.
    if (isReact && figures.length > 0) tree.children.push(importOf(script()) as RootContent);
    showCodeLinks(tree);
  };
}

/** Puts `block` in the place of the nodes that lie within the figure's text. */
function replace(parent: Parents, figure: Figure, block: RootContent): void {
  const children: RootContent[] = parent.children;
  const isWithin = (node: Nodes): boolean =>
    node.position !== undefined && figure.start <= spanOf(node).start && spanOf(node).end <= figure.end;
  const holder = children.find((node) => spanOf(node).start < figure.start && figure.end <= spanOf(node).end);
  const first = children.findIndex(isWithin);
  if (first >= 0) children.splice(first, children.findLastIndex(isWithin) - first + 1, block);
  else if (holder && "children" in holder) replace(holder, figure, block);
}

function showCodeLinks(tree: Root): void {
  const unlinked = new Set<string>();
  visit(tree, "definition", (node) => {
    const shown = shownCodeLink(node.url, node.title);
    if (shown && !shown.url) unlinked.add(node.identifier);
    if (shown) Object.assign(node, { url: "#" }, shown.url ? shown : {});
  });
  visit(tree, (node, index, parent) => {
    const shown = node.type === "link" ? shownCodeLink(node.url, node.title) : undefined;
    if (shown?.url) Object.assign(node, shown);
    else if (shown || (node.type === "linkReference" && unlinked.has(node.identifier)))
      (parent!.children as Nodes[]).splice(index!, 1, ...(node as Parents).children);
  });
}

function htmlBlock(html: string): object {
  return { type: "html", value: `<div class="${WRAPPER_CLASSES}">${html}</div>` };
}

function astroBlock(html: string): object {
  return jsxBlock({ class: WRAPPER_CLASSES, "set:html": html });
}

function reactBlock(html: string): object {
  const property = { type: "Property", kind: "init", key: literal("__html"), value: literal(html) };
  const expression = { type: "ObjectExpression", properties: [property] };
  return jsxBlock({
    className: WRAPPER_CLASSES,
    // The script may change the figure before React looks at it.
    suppressHydrationWarning: null,
    dangerouslySetInnerHTML: code("mdxJsxAttributeValueExpression", { type: "ExpressionStatement", expression }),
  });
}

function jsxBlock(properties: object): object {
  const attributes = Object.entries(properties).map(([name, value]) => ({ type: "mdxJsxAttribute", name, value }));
  return { type: "mdxJsxFlowElement", name: "div", attributes, children: [] };
}

/** Imports the script as a data URL, so that the bundler makes one module of it for all pages. */
function importOf(source: string): object {
  const address = `data:text/javascript;base64,${Buffer.from(source).toString("base64")}`;
  return code("mdxjsEsm", { type: "ImportDeclaration", specifiers: [], source: literal(address) });
}

function code(type: string, statement: object): object {
  return { type, value: "", data: { estree: { type: "Program", sourceType: "module", body: [statement] } } };
}

function literal(value: string): object {
  return { type: "Literal", value };
}
