// Reads back a map or a list, and refuses anything that seqdoc would not have written.
import type { ListItem, PhrasingContent, RootContent } from "mdast";
import { SeqdocError, type SourceLocation } from "../base/error.js";
import { oneLine } from "../base/words.js";
import { PLAIN_TITLES, VERBS, type Fact, type Row, type Section, type Verb } from "../catalogue/sections.js";
import { looksLikeMap } from "../formats/flowchart.js";
import { parseMarkdown } from "./markdown.js";
import { LISTING_KINDS, NOT_OURS, type ListingContent, type ListingKind } from "./page.js";
import { LEGEND, NONE, SUMMARY } from "./write-listing.js";

const VERB = `(?:${VERBS.join("|")})`;
const OBJECT = String.raw`\0(?: \(conditional\))?`;
const CLAUSE = `${VERB} ${OBJECT}(?:, ${OBJECT})*`;
/** The shape of each kind of row, with NUL in place of each code span. */
const ROWS: Record<ListingKind, RegExp> = {
  map: new RegExp(`^${VERB}(?:, ${VERB})* \\0$`),
  systems: new RegExp(`^\\0 ${VERB}(?:, ${VERB})*$`),
  entries: new RegExp(`^\\0(?:: ${CLAUSE}(?:; ${CLAUSE})*)?$`),
};
const TOKENS = new RegExp(`${VERB}|${OBJECT}`, "g");
const TITLE = new RegExp(`^\\*(?:\\0|(${PLAIN_TITLES.join("|")}))\\*( in \\0)?$`);
const TAGS = new RegExp(
  String.raw`^[ \t]*(</?details>|(<details>\s*)?<summary>\s*${SUMMARY}\s*</summary>)[ \t]*$`,
  "gm",
);

/** A paragraph's words, with NUL in place of each code span, and `*` around bold text. */
function shapeOf(parts: PhrasingContent[]): { shape: string; codes: string[] } {
  const codes: string[] = [];
  const flatten = (part: PhrasingContent): string => {
    if (part.type === "inlineCode") return (codes.push(oneLine(part.value).replaceAll("{\u2060", "{")), "\0");
    if (part.type === "strong") return `*${part.children.map(flatten).join("")}*`;
    return part.type === "text" ? part.value : part.type === "break" ? " " : "?";
  };
  return { shape: parts.map(flatten).join("").replace(/\s+/g, " ").trim(), codes };
}

function readRow(kind: ListingKind, { children: [paragraph, more], checked }: ListItem): Row | undefined {
  if (paragraph?.type !== "paragraph" || more || typeof checked === "boolean") return undefined;
  const [first, ...rest] = paragraph.children;
  const link = kind === "entries" && first?.type === "link" && !first.title ? first : undefined;
  const { shape, codes } = shapeOf(link ? [...link.children, ...rest] : paragraph.children);
  if (!ROWS[kind].test(shape)) return undefined;
  const name = codes.shift()!;
  const facts: Fact[] = [];
  let verb: Verb | undefined;
  for (const token of shape.replace("\0", "").match(TOKENS) ?? []) {
    if (token.startsWith("\0")) facts.push({ verb: verb!, object: codes.shift(), isConditional: token.length > 1 });
    else if (kind === "entries") verb = token as Verb;
    else facts.push({ verb: token as Verb });
  }
  return { name, facts, url: link?.url };
}

/**
 * @param start The line on which `text` begins.
 */
export function readListing(text: string, start: SourceLocation): ListingContent {
  const source = `\n${text.replace(TAGS, (tags) => tags.replace(/[^\n]/g, ""))}`;
  const refuse = (node: RootContent): never => {
    throw new SeqdocError(NOT_OURS, { file: start.file, line: start.line + node.position!.start.line - 2 });
  };
  const content: ListingContent = { sections: [] };
  const nodes = parseMarkdown(source, false).children;
  for (const [index, node] of nodes.entries()) {
    if (node.type === "code") {
      // Refuse an unclosed fence, since it would swallow whatever follows it.
      const isClosed = /\n\s*(```|~~~)[`~]*\s*$/.test(source.slice(0, node.position!.end.offset));
      content.mermaid = index === 0 && isClosed && looksLikeMap(node.value) ? node.value : refuse(node);
    } else if (node.type === "list") {
      // Detect the kind from the rows, since the marker may have been changed after they were written.
      const kind = (content.kind ??= LISTING_KINDS.find((each) => readRow(each, node.children[0]!)) ?? refuse(node));
      const rows = node.children.map((item) => readRow(kind, item) ?? refuse(item));
      if (content.sections.length === 0) content.sections.push({ title: "", rows: [] });
      content.sections.at(-1)!.rows.push(...rows);
    } else {
      const { shape, codes } = node.type === "paragraph" ? shapeOf(node.children) : refuse(node);
      if (shape === NONE || shape === LEGEND) continue;
      const [, plain, within] = TITLE.exec(shape) ?? refuse(node);
      const section: Section = { title: plain ?? codes[0]!, within: within && codes.at(-1), rows: [] };
      content.sections.push(section);
    }
  }
  return content;
}

/** Whether a text starts as a listing does. */
export function startsLikeListing(text: string): boolean {
  const [, fenced] = /^\s*(?:```|~~~)mermaid(.*)/s.exec(text) ?? [];
  if (fenced !== undefined) return looksLikeMap(fenced);
  const title = String.raw`\*\*(?:\`.+\`|${PLAIN_TITLES.join("|")})\*\*(?: in \`.+\`)?`;
  return new RegExp(String.raw`^\s*(?:${NONE}[ \t]*(\n|$)|${title}\s+[-*+] +\[?\`)`).test(text);
}
