import { SeqdocError } from "../base/error.js";
import { plural } from "../base/words.js";
import type { Finding } from "../check/finding.js";
import { findAll } from "../check/findings.js";
import { survey, type Survey } from "../check/survey.js";
import { readPermalink } from "../links/permalinks.js";
import { holdsClaims } from "../pages/page.js";
import { inProject, type ProjectOptions } from "./context.js";
import { acceptFiles, unstagedPages } from "./hooks.js";
import { importWarnings, limitWarnings } from "./warnings.js";

export interface CheckOptions extends ProjectOptions {
  /** Whether to check hand-written links into the repository too, which needs git. */
  permalinks?: boolean;
  /** Whether a page that differs from git's index is a finding. */
  staged?: boolean;
  /** The files that a hook passes. All pages are checked in any case. */
  files?: string[];
}

export interface CheckResult {
  findings: Finding[];
  warnings: string[];
  /** Advice that does not indicate a problem. */
  hints: string[];
  /** Sketches, maps and lists count as diagrams. */
  checked: { pages: number; diagrams: number; links: number };
}

const EMPTY = "No page has a diagram or a code link yet. Add `<!-- seqdoc yourFunction -->` to one.";

/** Reports what is stale. It changes no page. */
export function check(options: CheckOptions = {}): Promise<CheckResult> {
  return inProject(options, async ({ config, cache, onProgress }) => {
    if (options.permalinks && !config.repository)
      throw new SeqdocError("Checking permalinks needs a `repository`, in seqdoc.yaml or package.json.");
    const surveyed = await survey(config, cache, onProgress, { isThorough: options.permalinks });
    requirePages(surveyed);
    if (isEmpty(surveyed, options))
      throw new SeqdocError(["There is nothing to check.", EMPTY, ...sketchHints(surveyed)].join(" "));
    return report(surveyed, options);
  });
}

export async function report(surveyed: Survey, options: CheckOptions = {}): Promise<CheckResult> {
  const { pages } = surveyed;
  const diagrams = pages.flatMap(({ page, diagrams: own }) => own.map((diagram) => ({ page, diagram })));
  const checked = {
    pages: pages.length,
    diagrams: diagrams.length + pages.flatMap(({ sketches, listings }) => [...sketches, ...listings]).length,
    links: pages.flatMap(({ targets }) => targets).length,
  };
  const limits = diagrams.flatMap(({ page, diagram }) =>
    "problem" in diagram
      ? []
      : limitWarnings(diagram.region.symbol, diagram).map(
          (warning) => `${page.file}:${diagram.region.line}: ${warning}`,
        ),
  );
  const missing = importWarnings(
    diagrams.flatMap(({ diagram }) => ("problem" in diagram ? [] : diagram.unresolvedImports)),
  );
  const warnings = [
    ...surveyed.warnings,
    ...acceptFiles(surveyed, options.files),
    ...limits,
    ...missing,
    ...lostEntries(surveyed),
  ];
  if (isEmpty(surveyed, options)) warnings.push(EMPTY);
  const findings = [...(await findAll(surveyed, options)), ...(options.staged ? unstagedPages(surveyed) : [])];
  return { findings, warnings, hints: [...sketchHints(surveyed), ...listingHints(surveyed)], checked };
}

export function requirePages({ config, pages, annotations, warnings }: Survey): void {
  if (pages.length + annotations.flows.length > 0) return;
  const none = `There are no pages: nothing matches ${config.pages.join(" or ")}. Run \`seqdoc init\` to write a first one.`;
  throw new SeqdocError(warnings[0] ? `There are no pages. ${warnings[0]}` : none);
}

/** Whether there is nothing to check. A check that can never fail would be misleading. */
function isEmpty({ config, pages, annotations, linker }: Survey, { permalinks }: CheckOptions): boolean {
  const hasClaims = pages.some(
    ({ page }) =>
      holdsClaims(page) ||
      (permalinks && page.addresses.some(({ url }) => readPermalink(linker, url)?.isOnBranch === false)),
  );
  return !hasClaims && annotations.flows.length + Object.keys(config.terms).length === 0;
}

/**
 * Warns about the entries that could not be resolved from their symbols. Such an entry reaches no function, not even
 * its own.
 */
function lostEntries({ pages }: Survey): string[] {
  const listed = pages.flatMap(({ listings }) => listings.flatMap((each) => ("problem" in each ? [] : each.entries)));
  return [...new Set(listed)]
    .filter(({ functions }) => functions.length === 0)
    .map(
      ({ name, site }) =>
        `${site.file}:${site.line}: \`${name}\` cannot be followed, so no map or list says what it does.`,
    );
}

function listingHints({ pages }: Survey): string[] {
  return pages.flatMap(({ page, listings }) =>
    listings.flatMap(({ listing, ...today }) => {
      const count = "problem" in today ? 0 : today.uncertain.length;
      const some = count === 1 ? "1 entry has" : `${count} entries have`;
      return count > 0
        ? `${page.file}:${listing.line}: ${some} unknown calls that could hide a match for this region.`
        : [];
    }),
  );
}

function sketchHints({ pages }: Survey): string[] {
  const [first, ...others] = pages.flatMap(({ page }) =>
    page.fences.filter(({ isSketch }) => !isSketch).map(({ line }) => `${page.file}:${line}`),
  );
  if (!first) return [];
  const more = others.length > 0 ? `, nor ${others.length > 1 ? "are" : "is"} ${plural(others.length, "other")}` : "";
  return [
    `The hand-drawn sequence diagram at ${first} is not checked${more}. Add \`%% seqdoc <symbol>\` to have it checked: see "Keep the diagrams you have" in the manual.`,
  ];
}
