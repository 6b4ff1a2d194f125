import GithubSlugger from "github-slugger";
import type { Element, Root } from "hast";
import { toString } from "hast-util-to-string";
import { SKIP, visit } from "unist-util-visit";
import { oneLine } from "../../base/words.js";
import type { Prose, Section } from "./model.js";

/** Gives each heading GitHub's id and a link to itself, and splits the page's words at the headings. */
export function outline(tree: Root): Pick<Prose, "sections" | "anchors"> {
  const slugger = new GithubSlugger();
  const sections: Section[] = [{ id: "", depth: 0, title: "", text: "" }];
  const anchors: string[] = [];
  visit(tree, (node) => {
    if (node.type === "text") sections.at(-1)!.text += node.value;
    if (node.type !== "element") return;
    const depth = Number(/^h([1-6])$/.exec(node.tagName)?.[1]);
    const { properties } = node;
    if (depth) properties.id ??= slugger.slug(toString(node));
    anchors.push(...[properties.id, properties.name].filter(Boolean).map(String));
    if (String(properties.className).includes("language-mermaid")) return SKIP;
    if (!depth) return;
    const section = { id: String(properties.id), depth, title: oneLine(toString(node)), text: "" };
    // The footnotes' heading is for screen readers alone.
    if (section.id === "footnote-label") return SKIP;
    sections.push(section);
    if (depth > 1) node.children.push(linkTo(section));
    return SKIP;
  });
  return { sections: sections.map((section) => ({ ...section, text: oneLine(section.text) })), anchors };
}

function linkTo({ id, title }: Section): Element {
  const properties = { className: ["anchor"], href: `#${id}`, ariaLabel: `Link to “${title}”` };
  return { type: "element", tagName: "a", properties, children: [] };
}
