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

/** Takes the changes from the first survey, and the line numbers from `refreshed`. */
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

/**
 * Whether a link points to a step. A link to the call counts on any page, and one to its callee only on the diagram's
 * page.
 */
function linksStep(target: SurveyedPage["targets"][number], step: Message, isOnSamePage: boolean): boolean {
  const isAt = (site: SourceLocation | undefined): boolean =>
    "site" in target && site?.file === target.site.file && site.line === target.site.line;
  if (step.site) return isAt(step.site) || (isOnSamePage && isAt(step.declaration));
  // A removed call has only its label left: its name, and perhaps a subject.
  const { symbol, call = splitSymbol(symbol).name } = target.link;
  return isNamedBy(readTie(call), { ...step, callee: "" }) && (isOnSamePage || "problem" in target);
}
