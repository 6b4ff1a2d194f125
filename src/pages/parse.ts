import type { Definition, Link, Nodes } from "mdast";
import { toString } from "mdast-util-to-string";
import { location } from "vfile-location";
import { uniqueBy } from "../base/collections.js";
import { SeqdocError, type SourceLocation } from "../base/error.js";
import { splitLines, withoutBom } from "../base/files.js";
import { withPlainSpaces } from "../base/words.js";
import { mistypedLinks, readCodeLink, withoutGenerated } from "./code-links.js";
import { findConflicts, keepSide, spansBeside, type Conflict } from "./conflicts.js";
import { readContent, withoutPrefix } from "./content.js";
import { readListing } from "./read-listing.js";
import { parseMarkdown, spanOf } from "./markdown.js";
import { findMarkers, type PageText } from "./markers.js";
import { isMdx, nothingFound, type Parsed, type Span } from "./page.js";
import { findRegions } from "./regions.js";

const MDX_MARKER = /\{\s*\/\*+[\s/]*seqdoc/i;
const SEQUENCE = /^[ \t]*sequenceDiagram\b/m;
const SKETCH = /%%[^\S\n]*seqdoc\b/i;

/** Offsets in the result do not count a byte-order mark. */
export function parsePage(file: string, source: string): Parsed {
  const original = withoutBom(source);
  const conflicts = findConflicts(original);
  const { page, markers, nearMisses } = readMarkers(
    file,
    keepSide(original, conflicts, "ours"),
    locator(file, original),
  );
  const located = findRegions(page, markers);
  const parsed: Parsed = { ...nothingFound(page.isMdx), nearMisses };
  for (const { body, ...region } of located) {
    const read = <Content>(reader: Reader<Content>): Read<Content> | undefined =>
      body && readBody(page, original, { body, prefix: region.prefix }, conflicts, reader);
    if ("kind" in region) parsed.listings.push({ ...region, ...read(readListing) });
    else {
      const found = read(readContent);
      parsed.regions.push(
        found ? { ...region, content: { ...found.content, hasConflict: found.hasConflict } } : region,
      );
    }
  }
  const code = collect(page, parsed, located);
  for (const conflict of conflicts) {
    if ([...located.flatMap(({ body }) => body ?? []), ...code].some((span) => holds(span, conflict))) continue;
    const where = page.siteAt(conflict.ours.start);
    const words = ({ start, end }: Span): string => withoutGenerated(original.slice(start, end));
    if (words(conflict.ours) !== words(conflict.theirs)) {
      throw new SeqdocError(
        "This merge conflict is in text that you wrote. Resolve it, then run `seqdoc build`.",
        where,
      );
    }
    parsed.conflicts.push({ line: where.line, drop: spansBeside(conflict, "ours") });
  }
  // Remove duplicates, since an address in an image or a tag inside a link is also found in that link.
  return { ...parsed, addresses: uniqueBy(parsed.addresses, ({ start }) => start) };
}

/** Docusaurus compiles a `.md` page as MDX, so one with an MDX marker is read that way. */
function readMarkers(
  file: string,
  source: string,
  siteAt: PageText["siteAt"],
): { page: PageText } & ReturnType<typeof findMarkers> {
  const text = withPlainSpaces(source);
  const readAs = (asMdx: boolean): ReturnType<typeof readMarkers> => {
    const page = { text, source, tree: parseMarkdown(source, asMdx, file), isMdx: asMdx, siteAt };
    return { page, ...findMarkers(page) };
  };
  const asMdx = isMdx(file) || MDX_MARKER.test(text) ? readAs(true) : undefined;
  return asMdx && (isMdx(file) || asMdx.markers.some(({ isMdxComment }) => isMdxComment)) ? asMdx : readAs(false);
}

function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

function locator(file: string, text: string): (offset: number) => SourceLocation {
  const { toPoint } = location(text);
  return (offset) => ({ file, line: toPoint(offset)!.line });
}

type Reader<Content> = (text: string, start: SourceLocation) => Content;
type Read<Content> = { content: Content; hasConflict: boolean };

function readBody<Content>(
  page: PageText,
  original: string,
  { body, prefix }: { body: Span; prefix: string },
  conflicts: Conflict[],
  reader: Reader<Content>,
): Read<Content> {
  const own = conflicts.filter((conflict) => holds(body, conflict));
  const read = (text: string): Content =>
    reader(withoutPrefix(text.slice(body.start, body.end), prefix), page.siteAt(body.start));
  // Validate the other side too, since it will be discarded and must not hold the author's text.
  if (own.length > 0) read(keepSide(original, own, "theirs"));
  return { content: read(page.text), hasConflict: own.length > 0 };
}

/** Gathers the links, lists and prose outside regions. Gives back the spans of code blocks. */
function collect(page: PageText, parsed: Parsed, regions: Span[]): Span[] {
  const code: Span[] = [];
  const lineOf = (node: Nodes): number => page.siteAt(spanOf(node).start).line;
  let nextRegion = 0;

  function collectLink(node: Link | Definition, paragraph: Nodes, item: number[] | undefined): void {
    const link = readCodeLink(page, node);
    if (!link) return collectOther(node);
    item?.push(parsed.links.length);
    parsed.links.push({ ...link, paragraphLine: lineOf(paragraph) });
  }

  function collectOther(node: Nodes): void {
    parsed.nearMisses.push(...mistypedLinks(page, node));
    if (node.type === "html" || node.type === "link" || node.type === "definition") collectAddresses(node);
    if ("url" in node && !/^([a-z][a-z\d+.-]*:|[/#]|$)/i.test(node.url))
      parsed.relativeLinks.push({ url: node.url, line: lineOf(node) });
  }

  /** Each address written in a link or in HTML. A link's text may repeat it. */
  function collectAddresses(node: Nodes): void {
    const { start, end } = spanOf(node);
    for (const { 0: url, index } of page.text
      .slice(start, end)
      .matchAll(/https?:\/\/(?:[^\s"'<>()[\]]|\([^\s()]*\))+/g)) {
      parsed.addresses.push({
        url,
        start: start + index,
        end: start + index + url.length,
        line: page.siteAt(start + index).line,
      });
    }
  }

  function walk(node: Nodes, paragraph: Nodes, item: number[] | undefined): void {
    const span = spanOf(node);
    while ((regions[nextRegion]?.end ?? Infinity) <= span.start) nextRegion++;
    const region = regions[nextRegion];
    if (region && holds(region, span)) return;
    if (node.type === "code") code.push(span);
    if (node.type === "code" && node.lang?.toLowerCase() === "mermaid" && SEQUENCE.test(node.value))
      parsed.fences.push({
        ...span,
        mermaid: splitLines(node.value).join("\n"),
        line: lineOf(node),
        isSketch: SKETCH.test(node.value),
      });
    if (node.type === "text") parsed.prose.push({ text: node.value, line: lineOf(node) });
    if (node.type === "link" || node.type === "definition")
      collectLink(node, node.type === "link" ? paragraph : node, item);
    else collectOther(node);
    const showsSymbol =
      node.type === "link" &&
      [node.url, node.title ?? ""].some((each) => each.replace(/^code:(.*#)?| ~\S+$/g, "") === toString(node));
    const isModuleLine =
      page.isMdx && node.type === "paragraph" && /^(import|export) /.test(page.text.slice(span.start, span.start + 7));
    if (!("children" in node) || showsSymbol || isModuleLine) return;
    const items: number[][] = [];
    if (node.type === "list" && node.ordered) parsed.numberedLists.push(items);
    for (const child of node.children) {
      if (node.type === "list") items.push([]);
      walk(child, /^(paragraph|heading|tableRow)$/.test(node.type) ? node : paragraph, items.at(-1) ?? item);
    }
  }

  walk(page.tree, page.tree, undefined);
  return code;
}
