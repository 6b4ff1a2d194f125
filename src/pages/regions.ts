// Pairs the markers of a page.
import { visit } from "unist-util-visit";
import { SeqdocError, type SourceLocation } from "../base/error.js";
import { viewSchema } from "../config/view.js";
import { readYaml } from "../config/yaml.js";
import { looksGenerated } from "../formats/mermaid.js";
import { withoutPrefix } from "./content.js";
import { spanOf } from "./markdown.js";
import type { Marker, PageText } from "./markers.js";
import type { Region, Span } from "./page.js";

export interface Located extends Omit<Region, "content"> {
  /** Between the markers, if there are two. */
  body?: Span;
}

export function findRegions(page: PageText, markers: Marker[]): Located[] {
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
      isMdxComment: marker.isMdxComment,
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

function readOpening(page: PageText, { inside, start }: Marker, prefix: string): Pick<Region, "symbol" | "view"> {
  const written = page.text.slice(inside.start, inside.end);
  const [head = "", symbol] = /^[\s>]*((?:\S|[^\S\r\n]+(?![\s{]|\w+:(?:\s|$)|$))*)/.exec(written) ?? [];
  if (!symbol || /^(\{|\w+:(\s|$))/.test(symbol))
    throw new SeqdocError(
      "This marker names no symbol. Write one after `seqdoc`, such as `Class.method`.",
      page.siteAt(start),
    );
  const yaml = withoutPrefix(written.slice(head.length), prefix).replace(/^[ \t]+/, "");
  return { symbol, view: readYaml(yaml, viewSchema, page.siteAt(inside.start + head.length)) };
}
