// Finds the comments of a page that start with the word `seqdoc`.
import type { Root } from "mdast";
import { visit } from "unist-util-visit";
import { matchAt } from "../base/words.js";
import { SeqdocError, type SourceLocation } from "../base/error.js";
import { spanOf } from "./markdown.js";
import type { NearMiss, Span } from "./page.js";

export interface PageText {
  /** The page's text, with special spaces such as no-break ones replaced by plain ones. */
  text: string;
  /** The text with its original spaces. */
  source: string;
  tree: Root;
  isMdx: boolean;
  siteAt(offset: number): SourceLocation;
}

export interface Marker extends Span {
  isClosing: boolean;
  /** Whether a colon follows the word `seqdoc`. */
  hasColon: boolean;
  /** Whether it is written `{/* … *\/}`. */
  isMdxComment: boolean;
  /** The text after the word `seqdoc`. */
  inside: Span;
}

const HTML = { open: "<!--", close: "-->", closing: /(?<!-)-{2,}>/g };
const MDX = { open: "{/*", close: "*/}", closing: /(?<!\*)\*+\/ *\}/g };

/** Matches comment openers that an editor or a formatter has mangled, and comments written as link definitions. */
const MANGLED = String.raw`(?:<[ !]*[-–—]+|\{ *\/(?:_|\\\*)+|\[[^\]\n]{1,10}\]: *(?:#|<>) *["'(])(?= *\/?seqdoc\b)`;
const OPENING = new RegExp(String.raw`(?<!\\)(?:(?<html><!--+)|(?<mdx>\{ *\/\*+)|${MANGLED})`, "gi");
const WORD = /[\s>]*(?:(?<slash>\/) *)?seqdoc(?![\p{L}\p{N}])(?<colon> *:)?/iuy;

export function findMarkers(page: PageText): { markers: Marker[]; nearMisses: NearMiss[] } {
  const { text, siteAt } = page;
  const markers: Marker[] = [];
  const nearMisses: NearMiss[] = [];
  const miss = (at: number, message: string): void =>
    void nearMisses.push({ rule: "marker", line: siteAt(at).line, message });
  const unclosed = new Set<unknown>();
  let from = 0;
  for (const { start, opening, isHtml } of openingsOutsideCode(page)) {
    if (start < from) continue;
    const style = opening.groups!.html ? HTML : opening.groups!.mdx ? MDX : undefined;
    if (!style) {
      miss(start, describeMangled(opening[0]));
      continue;
    }
    const word = matchAt(WORD, text, start + opening[0].length);
    const isComment = page.isMdx || (isHtml && style === HTML);
    if (!word && (!isComment || unclosed.has(style))) continue;
    const closing = matchAt(style.closing, text, start + 2);
    if (closing) from = closing.index + closing[0].length;
    else unclosed.add(style);
    if (!word) continue;
    const inside = { start: word.index + word[0].length, end: closing?.index ?? text.length };
    const written = text.slice(inside.start, inside.end);
    if (!closing || written.includes(style.open))
      throw new SeqdocError(`This marker is never closed with \`${style.close}\`.`, siteAt(start));
    if (word.groups!.colon || !/^\S/.test(written))
      markers.push({
        start,
        end: from,
        inside,
        hasColon: !!word.groups!.colon,
        isClosing: !!word.groups!.slash,
        isMdxComment: style === MDX,
      });
    else
      miss(start, "This comment starts with `seqdoc`, but is no marker. Put a space before the symbol, or reword it.");
  }
  return { markers, nearMisses };
}

function describeMangled(opening: string): string {
  return opening.startsWith("{")
    ? "A formatter has taken this marker's `*` for emphasis. Write `{/* seqdoc symbol */}`, and have the page formatted as MDX."
    : "This is no marker. Write `<!-- seqdoc symbol -->`, with plain hyphens.";
}

function* openingsOutsideCode({
  text,
  tree,
}: PageText): Generator<{ start: number; opening: RegExpExecArray; isHtml: boolean }> {
  const spans: (Span & { isCode: boolean })[] = [];
  visit(tree, (node) => {
    const isCode =
      /^(code|inlineCode|yaml|toml)$/.test(node.type) ||
      (node.type === "html" && /^\s*<(pre|script|style|textarea)\b/i.test(node.value));
    if (isCode || node.type === "html") spans.push({ ...spanOf(node), isCode });
  });
  let next = 0;
  for (const opening of text.matchAll(OPENING)) {
    const start = opening.index;
    while (spans[next] && spans[next]!.end <= start) next++;
    const around = spans[next] && spans[next]!.start <= start ? spans[next] : undefined;
    if (!around?.isCode) yield { start, opening, isHtml: around !== undefined };
  }
}
