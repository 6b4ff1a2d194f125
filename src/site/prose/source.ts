// A page's Markdown without what `build` writes into it, so that refreshing a page does not change its prose.
import { splitLines } from "../../base/files.js";
import { applyEdits, type Page } from "../../pages/page.js";
import { CODE_ADDRESS, FLOW_FENCE } from "./model.js";

const LINES_OF_STAND_IN = 4;

export function proseSource({ text, isMdx, regions, listings, links, conflicts }: Page): string {
  const comment = isMdx ? "{/* */}" : "<!-- -->";
  const dropped = conflicts.flatMap(({ drop }) => drop);
  return applyEdits(text, [
    ...[...regions, ...listings].map(({ start, end, prefix }, index) => ({
      start,
      end,
      text: [comment, "", `\`\`\`${FLOW_FENCE}${index}`, "```"].join(`\n${prefix}`),
    })),
    ...links.map(({ start, end }, index) => ({ start, end, text: CODE_ADDRESS + index })),
    ...dropped.map((span) => ({ ...span, text: "" })),
  ]);
}

/** The line in the page of a line in its `proseSource`. */
export function lineInPage({ text, regions, listings }: Page, line: number): number {
  return [...regions, ...listings]
    .toSorted((a, b) => a.start - b.start)
    .reduce(
      (at, { start, end, line: first }) =>
        at > first ? at + splitLines(text.slice(start, end)).length - LINES_OF_STAND_IN : at,
      line,
    );
}
