// Post-processes a page's elements, and leaves a slot for each that depends on more than the page.
import { htmlEscape } from "escape-goat";
import type { Element, ElementContent, Root } from "hast";
import { toString } from "hast-util-to-string";
import { highlight } from "../highlight.js";
import { CODE_ADDRESS, FLOW_FENCE, slotMark, type Slot } from "./model.js";

/** Mermaid allows front matter, directives and comments before the diagram's kind. */
const SEQUENCE = /^(?:\s*---\n.*?\n---)?(?:\s*%%[^\n]*\n)*\s*sequenceDiagram\b/s;

export function cutSlots(tree: Root): Slot[] {
  const slots: Slot[] = [];
  const mark = (slot: Slot): string => slotMark(slots.push(slot) - 1);

  function finish(node: ElementContent, isLinked: boolean): ElementContent[] {
    if (node.type !== "element") return [node];
    const { tagName, properties } = node;
    const line = node.position?.start.line ?? 1;
    if (tagName === "pre") return [raw(codeBlock(node, line, mark))];
    if (tagName === "img") {
      const [url, alt] = [String(properties.src ?? ""), String(properties.alt ?? "")];
      const attributes = attributesOf(node, ["title", "width", "height", "align"]);
      return [raw(mark({ kind: "image", url, alt, line, attributes, isLinked }))];
    }
    node.children = node.children.flatMap((child) => finish(child, isLinked || tagName === "a"));
    if (tagName === "table") return [raw('<div class="table" tabindex="0">'), node, raw("</div>")];
    if (tagName === "input") properties.ariaLabel = properties.checked ? "Done" : "Not done";
    // Links with a class are not the author's: they are anchors of headings and footnotes.
    if (tagName !== "a" || properties.href === undefined || properties.className) return [node];
    const url = String(properties.href);
    const opening = url.startsWith(CODE_ADDRESS)
      ? mark({ kind: "code link", index: Number(url.slice(CODE_ADDRESS.length)) })
      : mark({ kind: "link", url, line }) + attributesOf(node, ["id", "name", "title"]);
    return [raw(`<a${opening}>`), ...node.children, raw("</a>")];
  }

  tree.children = tree.children.flatMap((child) => finish(child as ElementContent, false));
  return slots;
}

function codeBlock(pre: Element, line: number, mark: (slot: Slot) => string): string {
  const [code] = pre.children;
  const classes = code?.type === "element" ? String(code.properties.className ?? "") : "";
  const language = /^language-([\w+#-]+)/.exec(classes)?.[1]?.toLowerCase() ?? "";
  const text = toString(pre).replace(/\n$/, "");
  if (language.startsWith(FLOW_FENCE)) return mark({ kind: "flow", index: Number(language.slice(FLOW_FENCE.length)) });
  if (language === "mermaid" && SEQUENCE.test(text)) return mark({ kind: "sketch", mermaid: text, line });
  return `<div class="code" data-language="${language}"><pre tabindex="0"><code>${highlight(text, language)}</code></pre></div>`;
}

function attributesOf({ properties }: Element, names: string[]): string {
  return names.map((name) => (properties[name] ? ` ${name}="${htmlEscape(String(properties[name]))}"` : "")).join("");
}

function raw(value: string): ElementContent {
  return { type: "raw", value };
}
