// Parses code links, and detects mistyped ones.
import type { Definition, Link, Nodes } from "mdast";
import { matchAt, oneLine, withPlainSpaces } from "../base/words.js";
import { spanOf } from "./markdown.js";
import type { PageText } from "./markers.js";
import type { CodeLink, NearMiss } from "./page.js";

const ADDRESS = /(?<=\]\(\s*|\]:\s*)(<[^>\n]*>|\S+)(?=[\s>]+["'(]code:)/dg;
const FINGERPRINT = String.raw`[\s>]+~[0-9a-z.]+`;
const TITLE = /^code:(?<reference>.*?)(?: ~(?<fingerprint>[0-9a-z.]+))?$/;
/** A `>` inside the brackets of a route is part of its name. */
const ARROW = / ?> ?(?![^(]*\))/;

export function readCodeLink(page: PageText, node: Link | Definition): Omit<CodeLink, "paragraphLine"> | undefined {
  const { reference, fingerprint } = TITLE.exec(oneLine(withPlainSpaces(node.title ?? "")))?.groups ?? {};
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

/** Removes the addresses and fingerprints that `build` writes into code links. */
export function withoutGenerated(text: string): string {
  return text.replace(ADDRESS, "").replace(new RegExp(String.raw`(@\d+)?${FINGERPRINT}(?=["')])`, "g"), "");
}

const FORM = '`[words](# "code:symbol")`';
/** Matches an attempt at a code link after a link's text or a definition's label. Escaped brackets are ignored. */
const MEANT = /(?<!\\\[[^\]\n]{0,200}|\\)\](?: ?\( *|: +)(?:[^\s()]{1,500} +)?#?(?:["'“”„‘’«] ?|(?<=[(#]|# ))code ?:/gi;

/** The mistyped code links in a node that is not itself a code link. */
export function mistypedLinks(page: PageText, node: Nodes): NearMiss[] {
  const { start, end } = spanOf(node);
  const miss = (at: number, message: string): NearMiss => ({ rule: "link", line: page.siteAt(at).line, message });
  /** Reports a special space between two offsets, since that is then the cause. */
  const oddSpace = (from: number, to: number): NearMiss | undefined => {
    for (let at = from; at < to; at++) {
      if (page.source[at] === page.text[at]) continue;
      const code = page.source.charCodeAt(at).toString(16).toUpperCase().padStart(4, "0");
      return miss(
        at,
        `This code link has a no-break or other special space (U+${code}), so Markdown does not read it. Type a plain space there.`,
      );
    }
    return undefined;
  };
  if ("url" in node) {
    const [url, title] = [node.url, node.title ?? ""].map(withPlainSpaces) as [string, string];
    const isMeant = /^#?\s*["'“”„‘’]?code:|\s["'“”„‘’]code:/i.test(url) || /^\s*code ?:/i.test(title);
    const address = start + page.text.slice(start, end).search(/\][(:]/);
    return isMeant ? [oddSpace(address, end) ?? miss(start, `Write a code link as ${FORM}.`)] : [];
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
  // Read past the node's end, since Markdown autolinks a bare address and so cuts the attempted link in two.
  const whole = source + (/\](\(|: ) *$/.test(source) ? (matchAt(/\S+ +\S+/y, page.text, end)?.[0] ?? "") : "");
  return [...whole.matchAll(MEANT)].map(({ 0: written, index }) => {
    const at = start + index;
    const advice = `Write a code link as ${FORM}${/[“”„‘’]code/.test(written) ? ", with straight quotes" : ""}.`;
    const rest = /^[^\n)]*/.exec(whole.slice(index + written.length))![0];
    return oddSpace(at, at + written.length + rest.length) ?? miss(at, advice);
  });
}
