// Finds the markers of a page and pairs them.
import type { Root } from "mdast";
import { visit } from "unist-util-visit";
import { SeqdocError, type SourceLocation } from "../base/error.js";
import { viewSchema } from "../config/view.js";
import { readYaml } from "../config/yaml.js";
import { looksGenerated } from "../formats/mermaid.js";
import { withoutPrefix } from "./content.js";
import { spanOf } from "./markdown.js";
import type { Region, Span } from "./page.js";

interface Marker extends Span {
  isClosing: boolean;
  /** What stands after the word `seqdoc`. */
  inside: Span;
}

export interface PageText {
  text: string;
  tree: Root;
  isMdx: boolean;
  siteAt(offset: number): SourceLocation;
}

export interface Located extends Omit<Region, "content"> {
  /** Between the markers, if there are two. */
  body?: Span;
}

function findMarkers({ text, tree, isMdx, siteAt }: PageText): Marker[] {
  const searched: Span[] = [];
  visit(tree, (node) => {
    if (node.type === "html" && !isMdx) searched.push(spanOf(node));
    if (isMdx && /^(code|inlineCode|yaml|toml)$/.test(node.type)) searched.push(spanOf(node));
  });
  // In MDX a marker is plain text to the parser, so all that is not code is searched.
  const gaps = [...searched, { start: text.length, end: text.length }].map(({ start }, index) => ({
    start: searched[index - 1]?.end ?? 0,
    end: start,
  }));
  const [open, close] = isMdx ? ["{/*", "*/}"] : ["<!--", "-->"];
  const markers: Marker[] = [];
  let from = 0;
  for (const span of isMdx ? gaps : searched) {
    const part = text.slice(span.start, span.end);
    if (/^\s*<(pre|script|style|textarea)\b/i.test(part) && !isMdx) continue;
    for (let at = part.indexOf(open); at >= 0; at = part.indexOf(open, at + 1)) {
      const start = span.start + at;
      if (start < from) continue;
      const end = text.indexOf(close, start + open.length);
      const head = /^\s*(\/?)seqdoc(?=\s|$)/.exec(text.slice(start + open.length, end < 0 ? undefined : end));
      const runsOn = end < 0 || (head && text.slice(start + open.length, end).includes(open));
      if (head && runsOn) throw new SeqdocError(`This marker is never closed with \`${close}\`.`, siteAt(start));
      from = end < 0 ? text.length : end + close.length;
      if (head)
        markers.push({
          start,
          end: from,
          isClosing: head[1] === "/",
          inside: { start: start + open.length + head[0].length, end },
        });
    }
  }
  return markers;
}

export function findRegions(page: PageText): Located[] {
  const markers = findMarkers(page);
  const fences = new Set<number>();
  visit(page.tree, "code", (node) => void (looksGenerated(node.value) && fences.add(spanOf(node).start)));
  return markers.flatMap((marker, index): Located[] => {
    const where = page.siteAt(marker.start);
    const prefix = prefixOf(page.text, marker, where);
    if (marker.isClosing) {
      if (markers[index - 1]?.isClosing === false) return [];
      throw new SeqdocError(
        "This closing marker has no opening one. Put that back above the diagram, or delete both diagram and marker.",
        where,
      );
    }
    const opening = {
      ...readOpening(page, marker, prefix),
      start: marker.start,
      openingEnd: marker.end,
      line: where.line,
      prefix,
    };
    const closing = markers[index + 1];
    if (closing?.isClosing) return [{ ...opening, end: closing.end, body: { start: marker.end, end: closing.start } }];
    const gap = /[\s>]*/y;
    gap.lastIndex = marker.end;
    if (fences.has(marker.end + gap.exec(page.text)![0].length)) {
      throw new SeqdocError(
        "This region has lost its closing marker. Put it back after the list of steps, or delete the old diagram and list.",
        where,
      );
    }
    return [{ ...opening, end: marker.end }];
  });
}

function prefixOf(text: string, marker: Marker, where: SourceLocation): string {
  const before = text.slice(text.lastIndexOf("\n", marker.start) + 1, marker.start).replace(/^.*\r/s, "");
  const after = /[ \t]*(.?)/y;
  after.lastIndex = marker.end;
  if (!/^(?:[ \t>]|(?:[-*+]|\d+[.)])(?=[ \t]))*$/.test(before) || after.exec(text)![1]) {
    throw new SeqdocError("A seqdoc marker must stand on a line of its own.", where);
  }
  return before.replace(/[^\t>]/g, " ");
}

function readOpening(
  page: PageText,
  { inside, start }: Marker,
  prefix: string,
): Pick<Region, "symbol" | "view" | "options"> {
  const written = page.text.slice(inside.start, inside.end);
  const [head = "", symbol] = /^[\s>]*((?:\S|[^\S\r\n]+(?![\s{]|\w+:(?:\s|$)|$))*)/.exec(written) ?? [];
  if (!symbol || /^(\{|\w+:(\s|$))/.test(symbol))
    throw new SeqdocError(
      "This marker names no symbol. Write one after `seqdoc`, such as `Class.method`.",
      page.siteAt(start),
    );
  const yaml = withoutPrefix(written.slice(head.length), prefix).replace(/^[ \t]+/, "");
  const options = {
    start: inside.start + head.length,
    end: inside.start + head.length + written.slice(head.length).replace(/\s[\s>]*$/, "").length,
  };
  return { symbol, view: readYaml(yaml, viewSchema, page.siteAt(options.start)), options };
}
