// Works out the new text of a page. What is current is left as it is, unless it is to be repinned.
import { groupBy } from "../base/collections.js";
import { oneLine } from "../base/words.js";
import { listedMessages, staleRegion } from "../check/steps.js";
import type { Drawn } from "../check/draw-region.js";
import type { SurveyedPage } from "../check/survey.js";
import type { Linker } from "../links/linker.js";
import { followPermalink } from "../links/permalinks.js";
import { applyEdits, type Edit, type Page, type Region } from "../pages/page.js";
import { writeCut, writeRegion } from "../pages/write.js";

export async function refreshedText(
  { page, diagrams, targets }: SurveyedPage,
  linker: Linker,
  repin: boolean,
): Promise<string> {
  const edits: Edit[] = page.conflicts.flatMap(({ drop }) => drop.map((span) => ({ ...span, text: "" })));
  for (const diagram of diagrams) {
    if ("problem" in diagram) continue;
    const isStale = (await staleRegion(page, diagram.region, diagram, linker)).length > 0;
    if (isStale || repin) edits.push(...redraw(page, diagram.region, diagram, linker, isStale));
  }
  for (const target of targets) {
    const { start, end, url } = target.link;
    if ("problem" in target || (!repin && linker.isCurrent(url, target.site, page.file))) continue;
    edits.push({ start, end, text: linker.address(target.site, page.file, url) });
  }
  for (const { start, end, url, line } of repin && linker.pinBase() && !linker.git.isShallow() ? page.addresses : []) {
    const followed = followPermalink(linker, url, { file: page.file, line });
    if (followed && "url" in followed) edits.push({ start, end, text: followed.url });
  }
  return applyEdits(page.text, edits);
}

function redraw(page: Page, region: Region, drawn: Drawn, linker: Linker, isStale: boolean): Edit[] {
  const before = region.content?.steps ?? [];
  const unclaimed = groupBy(before, ({ label }) => label);
  const steps = listedMessages(drawn).map(({ label, site, mark }, index) => {
    const sameLabel = unclaimed.get(oneLine(label)) ?? [];
    const at = site ? sameLabel.findIndex(({ url }) => url && linker.isCurrent(url, site, page.file)) : -1;
    const previous = at < 0 ? undefined : sameLabel.splice(at, 1)[0]!.url;
    return { number: index + 1, label, mark, url: site && linker.address(site, page.file, previous) };
  });
  if (!isStale && steps.every(({ url }, index) => url === before[index]!.url)) return [];
  return [...writeCut(page, region, drawn.cut), writeRegion(page, region, drawn.mermaid, steps, drawn.view.steps)];
}
