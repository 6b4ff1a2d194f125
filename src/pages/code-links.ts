// Reads a code link, and tells what was meant as one.
import type { Definition, Link, Nodes } from "mdast";
import { oneLine } from "../base/words.js";
import { spanOf } from "./markdown.js";
import type { PageText } from "./markers.js";
import type { CodeLink, NearMiss } from "./page.js";

const ADDRESS = /(?<=\]\(\s*|\]:\s*)(<[^>\n]*>|\S+)(?=[\s>]+["'(]code:)/dg;
const FINGERPRINT = String.raw`[\s>]+~[0-9a-z.]+`;
const TITLE = /^code:(?<reference>.*?)(?: ~(?<fingerprint>[0-9a-z.]+))?$/;
/** A `>` inside the brackets of a route is part of its name. */
const ARROW = / ?> ?(?![^(]*\))/;

export function readCodeLink(page: PageText, node: Link | Definition): Omit<CodeLink, "paragraphLine"> | undefined {
  const { reference, fingerprint } = TITLE.exec(oneLine(node.title ?? ""))?.groups ?? {};
  if (reference === undefined) return undefined;
  const { start, end } = spanOf(node);
  const source = page.text.slice(start, end);
  const [from, to] = [...source.matchAll(ADDRESS)].at(-1)?.indices?.[1] ?? [];
  if (from === undefined) return undefined;
  const arrow = ARROW.exec(reference);
  const ordinal = arrow ? String.raw`(?:@\d+)?` : "";
  const closing = node.type === "link" ? String.raw`["')][\s>]*\)$` : String.raw`["')]\s*$`;
  const tail = new RegExp(String.raw`${ordinal}(?:${FINGERPRINT})?(?=\s*${closing})`).exec(source)!;
  return {
    reference: reference.trim(),
    symbol: reference.slice(0, arrow?.index).trim(),
    ...(arrow && { call: reference.slice(arrow.index + arrow[0].length) }),
    fingerprint,
    url: node.url,
    start: start + from,
    end: start + to!,
    tail: { start: start + tail.index, end: start + tail.index + tail[0].length },
    line: page.siteAt(start).line,
  };
}

/** A text without what `build` writes into its code links. */
export function withoutGenerated(text: string): string {
  return text.replace(ADDRESS, "").replace(new RegExp(String.raw`(@\d+)?${FINGERPRINT}(?=["')])`, "g"), "");
}

const FORM = '`[words](# "code:symbol")`';
/** What follows the words of a link or the label of a definition. An escaped bracket is there to be shown. */
const MEANT = /(?<!\\\[[^\]\n]{0,200}|\\)\](?: ?\(|: )(?:[^\s()]{1,500} +)?#?(?:["'“”„‘’«] ?|(?<=[(#]|# ))code ?:/gi;

/** Code links that Markdown does not read as such, in a node that is none itself. */
export function mistypedLinks(page: PageText, node: Nodes): NearMiss[] {
  const { start, end } = spanOf(node);
  const miss = (at: number, message: string): NearMiss => ({ rule: "link", line: page.siteAt(at).line, message });
  if ("url" in node) {
    const isMeant = /^#?\s*["'“”„‘’]?code:/i.test(node.url) || /^\s*code ?:/i.test(node.title ?? "");
    return isMeant ? [miss(start, `Write a code link as ${FORM}.`)] : [];
  }
  if (node.type !== "text" && node.type !== "html") return [];
  const source = page.text.slice(start, end);
  if (node.type === "html") {
    const shown = source.replace(/<!--.*?(-->|$)|<(pre|code|script)\b.*?(<\/\2>|$)/gis, (part) =>
      " ".repeat(part.length),
    );
    return [...shown.matchAll(/(?:\]\(\S* +|<a\s[^<>]*title=)["']code:/g)].map(({ index }) =>
      miss(start + index, `A code link is not read inside HTML. Write it as ${FORM}, with a blank line after the tag.`),
    );
  }
  return [...source.matchAll(MEANT)].map(({ 0: written, index }) =>
    miss(start + index, `Write a code link as ${FORM}${/[“”„‘’]code/.test(written) ? ", with straight quotes" : ""}.`),
  );
}
