import type { Element } from "hast";
import type { State } from "mdast-util-to-hast";
import type { Admonition } from "../../pages/admonitions.js";

/** The tone of each kind of MkDocs admonition. Other kinds look like a note. */
const TONES = {
  tip: /^(tip|hint|success|check|done)$/,
  important: /^(important|example)$/,
  warning: /^(warning|attention|question)$/,
  caution: /^(caution|danger|error|failure|bug)$/,
};

/**
 * Renders an admonition as a titled box that may fold. Tabs become open boxes one below the other, so that search
 * reaches them all.
 */
export function admonition(state: State, node: Admonition): Element {
  const { marker, kind = "tab" } = node;
  const title = node.title ?? kind[0]!.toUpperCase() + kind.slice(1);
  const folds = marker !== "!!!";
  const tone = Object.entries(TONES).find(([, kinds]) => kinds.test(kind.toLowerCase()))?.[0];
  const heading: Element = {
    type: "element",
    tagName: folds ? "summary" : "p",
    properties: { className: ["alert-title"] },
    children: [{ type: "text", value: title }],
  };
  return {
    type: "element",
    tagName: folds ? "details" : "div",
    properties: { className: ["alert", marker === "===" ? "tab" : (tone ?? "note")], open: folds && marker !== "???" },
    children: [...(title ? [heading] : []), ...state.wrap(state.all(node), true)],
  };
}

/** The classes that `admonition` uses, which the HTML sanitiser must keep. */
export const ADMONITION_CLASSES = ["alert", "alert-title", "tab", "note", ...Object.keys(TONES)];
