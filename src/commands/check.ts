import { SeqdocError } from "../base/error.js";
import type { Finding } from "../check/finding.js";
import { findAll } from "../check/findings.js";
import { survey, type Survey } from "../check/survey.js";
import { inProject, type ProjectOptions } from "./context.js";
import { limitWarnings } from "./warnings.js";

export interface CheckOptions extends ProjectOptions {
  /** Whether to follow hand-written permalinks through git too. */
  permalinks?: boolean;
}

export interface CheckResult {
  findings: Finding[];
  warnings: string[];
  checked: { pages: number; diagrams: number; links: number };
}

const EMPTY = "No page has a diagram or a code link yet. Add `<!-- seqdoc yourFunction -->` to one.";

/** Reports what is stale. It changes no page. */
export function check(options: CheckOptions = {}): Promise<CheckResult> {
  return inProject(options, async ({ config, cache, onProgress }) => {
    if (options.permalinks && !config.repository)
      throw new SeqdocError("Checking permalinks needs a `repository`, in seqdoc.yaml or package.json.");
    const surveyed = await survey(config, cache, onProgress);
    requirePages(surveyed);
    if (isEmpty(surveyed)) throw new SeqdocError(`There is nothing to check. ${EMPTY}`);
    return report(surveyed, options);
  });
}

export async function report(surveyed: Survey, options: Pick<CheckOptions, "permalinks"> = {}): Promise<CheckResult> {
  const { pages } = surveyed;
  const diagrams = pages.flatMap(({ page, diagrams: own }) => own.map((diagram) => ({ page, diagram })));
  const checked = {
    pages: pages.length,
    diagrams: diagrams.length,
    links: pages.flatMap(({ targets }) => targets).length,
  };
  const warnings = diagrams.flatMap(({ page, diagram }) =>
    "problem" in diagram
      ? []
      : limitWarnings(diagram.region.symbol, diagram).map(
          (warning) => `${page.file}:${diagram.region.line}: ${warning}`,
        ),
  );
  const findings = await findAll(surveyed, options);
  if (isEmpty(surveyed)) warnings.push(EMPTY);
  return { findings, warnings, checked };
}

export function requirePages({ config, pages, annotations }: Survey): void {
  if (pages.length + annotations.flows.length > 0) return;
  throw new SeqdocError(
    `There are no pages: nothing matches ${config.pages.join(" or ")}. Run \`seqdoc init\` to write a first one.`,
  );
}

/** A gate that could never fail would only give false comfort. */
function isEmpty({ config, pages, annotations, linker }: Survey): boolean {
  const isPermalink = ({ url }: { url: string }): boolean =>
    linker.host !== undefined && url.toLowerCase().startsWith(`${linker.host.web.toLowerCase()}/`);
  const hasClaims = pages.some(
    ({ page }) =>
      page.regions.length + page.links.length + page.mistypedLinks.length > 0 ||
      page.fences.some(({ isSketch }) => isSketch) ||
      page.addresses.some(isPermalink),
  );
  return !hasClaims && annotations.flows.length + Object.keys(config.terms).length === 0;
}
