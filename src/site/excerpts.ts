// The lines of source around the places that a page links.
import fs from "node:fs";
import { compareText, groupBy, remember } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import { decodeSource, splitLines } from "../base/files.js";
import type { Cache } from "../engine/cache.js";
import { fileInProject } from "./project-files.js";

const LINES_BEFORE = 7;
const LINES_AFTER = 11;
const LONGEST_LINE = 240;
const LONGEST_LINKED_LINE = 4000;

export interface Excerpt {
  file: string;
  first: number;
  last: number;
  html: string;
}

export type ExcerptsAt = (output: string, sites: SourceLocation[], linesBefore?: number) => Promise<Excerpt[]>;

/** Gives a function that reads each source once, however many pages show it. */
export function excerptReader(root: string, cache: Cache, hidden: Set<string>): ExcerptsAt {
  const sources = new Map<string, string[]>();
  const linesOf = (file: string): string[] =>
    remember(sources, file, () => {
      const real = hidden.has(file) ? undefined : fileInProject(root, file);
      return real ? splitLines(decodeSource(fs.readFileSync(real)).trimEnd()) : [];
    });
  return async (output, linked, linesBefore = LINES_BEFORE) => {
    const excerpts: Excerpt[] = [];
    const byFile = [...groupBy(linked, ({ file }) => file)].toSorted(([a], [b]) => compareText(a, b));
    for (const [file, sites] of byFile) {
      const lines = linesOf(file);
      for (const [index, { first, last }] of rangesAround(sites, lines, linesBefore).entries()) {
        const code = lines
          .slice(first - 1, last)
          .map((line, at) =>
            shorten(line, sites.some((site) => site.line === first + at) ? LONGEST_LINKED_LINE : LONGEST_LINE),
          )
          .join("\n");
        const html = await cache.derived(`site excerpt ${output} ${file} ${index}`, code, async () =>
          (await import("./highlight.js")).highlight(code, "typescript"),
        );
        excerpts.push({ file, first, last, html });
      }
    }
    return excerpts;
  };
}

/** The ranges of lines around the sites. Ranges that touch are merged. */
function rangesAround(
  sites: SourceLocation[],
  lines: string[],
  linesBefore: number,
): { first: number; last: number }[] {
  const ranges: { first: number; last: number }[] = [];
  for (const { line } of sites.toSorted((a, b) => a.line - b.line)) {
    if (line > lines.length) break;
    let first = Math.max(1, line - linesBefore);
    // Do not start inside a comment, since its end would be highlighted as code.
    while (first < line && /^\s*(\*|$)/.test(lines[first - 1]!)) first++;
    const last = Math.min(lines.length, line + LINES_AFTER);
    const previous = ranges.at(-1);
    if (previous && first <= previous.last + 1) previous.last = last;
    else ranges.push({ first, last });
  }
  return ranges;
}

function shorten(line: string, longest: number): string {
  return line.length > longest ? `${line.slice(0, longest)}…` : line;
}
