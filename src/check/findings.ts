// Collects everything that is no longer true on the pages. Only `permalinks` needs git.
import { compareText } from "../base/collections.js";
import { nearMatches } from "../base/words.js";
import type { Annotations } from "../flow/analysis.js";
import type { Linker } from "../links/linker.js";
import { LISTING_KINDS } from "../pages/page.js";
import { staleLink } from "./code-links.js";
import { staleOptions } from "./diagrams.js";
import { broken, stale, type Finding } from "./finding.js";
import { stalePermalinks } from "./permalinks.js";
import { misorderedLists, wordsOf, wrongTerms } from "./prose.js";
import { staleRegion } from "./steps.js";
import { pageForFlow, type Survey, type SurveyedPage } from "./survey.js";

export async function findAll(survey: Survey, { permalinks = false } = {}): Promise<Finding[]> {
  const { config, linker, pages, annotations } = survey;
  const findings = [
    ...(await Promise.all(pages.map((page) => findOnPage(page, linker)))).flat(),
    ...wrongTerms(config.terms, [...pages.flatMap(({ page }) => wordsOf(page)), ...annotations.texts]),
    ...unshownFlows(survey).map(({ id, site }) => {
      const file = pageForFlow(config, id);
      if (!pages.some(({ page }) => page.file === file)) return stale("flow", site, `No page shows the flow \`${id}\``);
      return broken(
        "flow",
        site,
        `No page shows the flow \`${id}\`, and ${file} is taken. Add \`<!-- seqdoc ${id} -->\` to a page, then run \`seqdoc build\`.`,
      );
    }),
    ...(permalinks ? pages.flatMap(({ page }) => stalePermalinks(linker, page)) : []),
  ];
  return findings.toSorted((a, b) => compareText(a.file, b.file) || a.line - b.line);
}

async function findOnPage(surveyed: SurveyedPage, linker: Linker): Promise<Finding[]> {
  const { page, diagrams, listings, sketches, targets } = surveyed;
  const at = (line: number): { file: string; line: number } => ({ file: page.file, line });
  const findings = page.conflicts.map(({ line }) =>
    stale("conflict", at(line), "The addresses of code links have a merge conflict here"),
  );
  for (const diagram of diagrams) {
    const { region } = diagram;
    if ("problem" in diagram)
      findings.push(broken("symbol", at(region.line), diagram.problem + listingHint(region.symbol)));
    else findings.push(...(await staleRegion(page, region, diagram, linker)), ...staleOptions(page, region, diagram));
    if (!("problem" in diagram) && diagram.shadow) {
      const { by, site } = diagram.shadow;
      const message = `\`${diagram.flow.label}\` never runs, since an earlier ${by === "middleware" ? by : `\`${by}\``} answers all its requests (${site.file}:${site.line}). Reorder the two, or take this diagram out.`;
      findings.push(broken("shadowed", at(region.line), message, site));
    }
  }
  for (const { listing, ...today } of listings) {
    if ("problem" in today) findings.push(broken("option", at(listing.line), today.problem));
    else findings.push(...(await import("./listing-changes.js")).staleListing(page, listing, today, linker));
  }
  for (const target of targets) {
    const { link } = target;
    const finding =
      "problem" in target ? broken("symbol", at(link.line), target.problem) : staleLink(page, link, target, linker);
    if (finding) findings.push(finding);
  }
  const mistyped = page.nearMisses.map(({ rule, line, message }) => broken(rule, at(line), message));
  return [...findings, ...sketches.flatMap((sketch) => sketch.findings), ...mistyped, ...misorderedLists(surveyed)];
}

/** Suggests a listing for a mistyped marker, since `seqdoc map` and `seqdoc:entires` are read as functions' names. */
function listingHint(symbol: string): string {
  const [kind] = nearMatches(symbol, LISTING_KINDS).filter(({ length }) => Math.abs(length - symbol.length) <= 2);
  return kind ? ` For the whole application, write \`seqdoc:${kind}\`.` : "";
}

export function unshownFlows({ pages, annotations }: Survey): Annotations["flows"] {
  const shown = new Set(
    pages.flatMap(({ diagrams }) => diagrams.map((diagram) => ("problem" in diagram ? undefined : diagram.flowId))),
  );
  return annotations.flows.filter(({ id }) => !shown.has(id));
}
