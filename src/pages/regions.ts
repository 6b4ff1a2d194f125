// Pairs the markers of a page.
import { visit } from "unist-util-visit";
import type * as z from "zod";
import { SeqdocError, type SourceLocation } from "../base/error.js";
import { matchAt } from "../base/words.js";
import { filterSchema, viewSchema } from "../config/view.js";
import { readYaml } from "../config/yaml.js";
import { looksGenerated } from "../formats/mermaid.js";
import { withoutPrefix } from "./content.js";
import { startsLikeListing } from "./read-listing.js";
import { spanOf } from "./markdown.js";
import type { Marker, PageText } from "./markers.js";
import { LISTING_KINDS, type Listing, type Marked, type Region, type Span } from "./page.js";

type Opening = Pick<Region, "symbol" | "view"> | Pick<Listing, "kind" | "filter">;

export type Located = Marked &
  Opening & {
    /** The span between the markers, if there are two. */
    body?: Span;
  };

/** How many characters to read to recognise what follows a marker. */
const LOOK_AHEAD = 2000;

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
    const gap = matchAt(/[\s>]*/y, page.text, marker.end)![0];
    const holdsDiagram = fences.has(marker.end + gap.length);
    const opening = {
      ...readOpening(page, marker, prefix, holdsDiagram),
      start: marker.start,
      openingEnd: marker.end,
      isMdxComment: marker.isMdxComment,
      line: where.line,
      prefix,
    };
    const closing = markers[index + 1];
    if (closing?.isClosing) return [{ ...opening, end: closing.end, body: { start: marker.end, end: closing.start } }];
    if (
      "kind" in opening &&
      startsLikeListing(withoutPrefix(page.text.slice(marker.end, marker.end + LOOK_AHEAD), prefix))
    )
      throw new SeqdocError(
        "This region has lost its closing marker. Put it back after what seqdoc wrote, or delete that.",
        where,
      );
    if (holdsDiagram) {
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

/** @param holdsDiagram Whether a sequence diagram follows, so that `seqdoc: map` names a function. */
function readOpening(
  page: PageText,
  { inside, start, hasColon }: Marker,
  prefix: string,
  holdsDiagram: boolean,
): Opening {
  const written = page.text.slice(inside.start, inside.end);
  const optionsAfter = <Schema extends z.ZodType>(head: string, schema: Schema): z.output<Schema> => {
    const yaml = withoutPrefix(written.slice(head.length), prefix).replace(/^[ \t]+/, "");
    return readYaml(yaml, schema, page.siteAt(inside.start + head.length));
  };
  const [named = "", word] = (hasColon && !holdsDiagram && /^[\s>]*(\w+)(?=[\s{]|$)/.exec(written)) || [];
  const kind = LISTING_KINDS.find((each) => each === word?.toLowerCase());
  if (kind) return { kind, filter: optionsAfter(named, filterSchema) };
  const [head = "", symbol] = /^[\s>]*((?:\S|[^\S\r\n]+(?![\s{]|\w+:(?:\s|$)|$))*)/.exec(written) ?? [];
  if (!symbol || /^(\{|\w+:(\s|$))/.test(symbol))
    throw new SeqdocError(
      "This marker names no symbol. Write one after `seqdoc`, such as `Class.method`.",
      page.siteAt(start),
    );
  return { symbol, view: optionsAfter(head, viewSchema) };
}
