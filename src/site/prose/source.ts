// A page's Markdown without what `build` writes into it, so that refreshing a page does not change its prose.
import { splitLines } from "../../base/files.js";
import { applyEdits, isMdx, type Page } from "../../pages/page.js";
import { CODE_ADDRESS, FLOW_FENCE } from "./model.js";

const LINES_OF_STAND_IN = 4;

export interface ProseSource {
  markdown: string;
  /** The line in the page of a line in `markdown`. */
  lineInPage(line: number): number;
}

export function proseSource({ file, text, regions, links, conflicts }: Page): ProseSource {
  const comment = isMdx(file) ? "{/* */}" : "<!-- -->";
  const dropped = conflicts.flatMap(({ drop }) => drop);
  const markdown = applyEdits(text, [
    ...regions.map(({ start, end, prefix }, index) => ({
      start,
      end,
      text: [comment, "", `\`\`\`${FLOW_FENCE}${index}`, "```"].join(`\n${prefix}`),
    })),
    ...links.map(({ start, end }, index) => ({ start, end, text: CODE_ADDRESS + index })),
    ...dropped.map((span) => ({ ...span, text: "" })),
  ]);
  const lineInPage = (line: number): number =>
    regions.reduce(
      (at, { start, end, line: first }) =>
        at > first ? at + splitLines(text.slice(start, end)).length - LINES_OF_STAND_IN : at,
      line,
    );
  return { markdown, lineInPage };
}
