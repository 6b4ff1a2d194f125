// Computes the new text of a page. Parts that are current stay as they are, unless they are to be repinned.
import { staleLink, type LinkTarget } from "../check/code-links.js";
import { refreshListing } from "../check/listing-changes.js";
import { newSteps, staleRegion } from "../check/steps.js";
import type { SurveyedPage } from "../check/survey.js";
import type { Linker } from "../links/linker.js";
import { readPermalink, repinned } from "../links/permalinks.js";
import { applyEdits, type CodeLink, type Edit, type Page } from "../pages/page.js";
import { writeRegion } from "../pages/write.js";

export async function refreshedText(
  { page, diagrams, listings, targets }: SurveyedPage,
  linker: Linker,
  repin: boolean,
): Promise<string> {
  const edits: Edit[] = page.conflicts.flatMap(({ drop }) => drop.map((span) => ({ ...span, text: "" })));
  for (const diagram of diagrams) {
    if ("problem" in diagram) continue;
    const { region, mermaid, view, names } = diagram;
    const isStale = (await staleRegion(page, region, diagram, linker)).length > 0;
    if (!isStale && !repin) continue;
    const steps = newSteps(page, region, diagram, linker, repin);
    const notDrawn = view.steps === "none" ? [] : names.filter(({ message }) => !message);
    if (isStale || steps.some(({ url }, index) => url !== region.content!.steps[index]!.url))
      edits.push(writeRegion(page, region, { mermaid, steps, notDrawn }, view.steps));
  }
  for (const { listing, ...today } of listings)
    if (!("problem" in today)) edits.push(...refreshListing(page, listing, today, linker, repin));
  for (const target of targets)
    if (!("problem" in target) && (repin || staleLink(page, target.link, target, linker)))
      edits.push(...relink(page, target.link, target, linker));
  for (const { start, end, url } of repin ? page.addresses : []) {
    const link = readPermalink(linker, url);
    const text = link && repinned(linker, link);
    if (text) edits.push({ start, end, text });
  }
  return applyEdits(page.text, edits);
}

function relink(page: Page, { start, end, url, tail }: CodeLink, target: LinkTarget, linker: Linker): Edit[] {
  const { site, lastLine, drift, spelling = "", fingerprint } = target;
  const previous = drift === "retitled" || drift === "changed" ? undefined : url;
  return [
    { start, end, text: linker.address({ ...site, lastLine }, page.file, previous) },
    { ...tail, text: `${/@\d+$/.exec(spelling)?.[0] ?? ""} ~${fingerprint}` },
  ];
}
