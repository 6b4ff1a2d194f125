// A page's own text as HTML. It depends only on that text, so it can be cached. Everything else is a slot to fill.

export interface Prose {
  /** With a `slotMark` for each slot. */
  html: string;
  slots: Slot[];
  title?: string;
  order?: number;
  description?: string;
  isDraft: boolean;
  hasTopHeading: boolean;
  sections: Section[];
  /** Every id that an address can name. */
  anchors: string[];
  problems: { line: number; message: string }[];
}

/** A heading and the words up to the next one. Those before the first heading have depth 0. */
export interface Section {
  id: string;
  depth: number;
  title: string;
  text: string;
}

export type Slot =
  /** The diagram of the page's region with this index. Its maps and lists are counted after those. */
  | { kind: "flow"; index: number }
  /** A sequence diagram that the author wrote. */
  | { kind: "sketch"; mermaid: string; line: number }
  /** These two stand for the attributes of an `a`. */
  | { kind: "code link"; index: number }
  | { kind: "link"; url: string; line: number }
  | { kind: "image"; url: string; line: number; alt: string; attributes: string; isLinked: boolean };

/** The placeholders in the Markdown for a region and for a code link's address. Each is followed by an index. */
export const FLOW_FENCE = "seqdoc-flow-";
export const CODE_ADDRESS = "#seqdoc-code-";

/** A slot's placeholder. No page can contain one, since Markdown and HTML both replace NUL. */
export function slotMark(index: number): string {
  return `\0${index}\0`;
}

export function fillSlots(html: string, fillings: string[]): string {
  return html
    .split("\0")
    .map((part, at) => (at % 2 === 0 ? part : fillings[Number(part)]))
    .join("");
}
