// Finds the paragraphs whose words a changed diagram may have made untrue.
import { uniqueBy } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import type { Message } from "../diagram/drawing.js";
import { isNamedBy, readTie } from "../diagram/ties.js";
import { splitSymbol } from "../flow/options.js";
import { changesIn } from "./diagrams.js";
import type { Survey, SurveyedPage } from "./survey.js";

export interface Reread extends SourceLocation {
  message: string;
}

/** The changes are those that `pages` need, and the lines are those of the pages as `refreshed`. */
export async function paragraphsToReread({ pages }: Survey, refreshed: Survey): Promise<Reread[]> {
  const links = refreshed.pages.flatMap(({ page, targets }) => targets.map((target) => ({ file: page.file, target })));
  const found: Reread[] = [];
  for (const { page, diagrams } of pages) {
    for (const diagram of diagrams) {
      for (const { words, steps } of "problem" in diagram ? [] : await changesIn(diagram.region, diagram)) {
        for (const { file, target } of links.filter((each) =>
          steps.some((step) => linksStep(each.target, step, each.file === page.file)),
        )) {
          const { reference, paragraphLine: line } = target.link;
          found.push({
            file,
            line,
            message: `This paragraph links \`${reference}\`, and \`${diagram.region.symbol}\` ${words}.`,
          });
        }
      }
    }
  }
  return uniqueBy(found, ({ file, line }) => `${file}:${line}`);
}

/** A link to the call itself counts on any page. One to its callee counts only beside the diagram. */
function linksStep(target: SurveyedPage["targets"][number], step: Message, isOnSamePage: boolean): boolean {
  const isAt = (site: SourceLocation | undefined): boolean =>
    "site" in target && site?.file === target.site.file && site.line === target.site.line;
  if (step.site) return isAt(step.site) || (isOnSamePage && isAt(step.declaration));
  // Of a call that is gone, only the label is left: its name, and perhaps a subject.
  const { symbol, call = splitSymbol(symbol).name } = target.link;
  return isNamedBy(readTie(call), { ...step, callee: "" }) && (isOnSamePage || "problem" in target);
}
