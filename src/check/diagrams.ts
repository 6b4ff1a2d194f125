// Compares a region with today's flow.
import { shownCode } from "../base/printed-code.js";
import { didYouMean, nearMatches } from "../base/words.js";
import type { Comparison } from "../diagram/changes.js";
import type { Drawing } from "../diagram/drawing.js";
import type { Sentence } from "../diagram/sentences.js";
import { storyRecordIn } from "../diagram/story-record.js";
import { allCalls, allSteps } from "../flow/model.js";
import { hasOldNotation, isSameDiagram, parseMermaid } from "../formats/mermaid.js";
import { namesInComments } from "../pages/names.js";
import type { Content, Page, Region } from "../pages/page.js";
import { broken, stale, type Finding } from "./finding.js";
import type { Drawn } from "./draw-region.js";
import { changedNames } from "./folded.js";

/** More changes than this in one diagram are counted, not listed. */
const MOST_CHANGES = 8;

/** Compares an earlier diagram with today's flow. */
export async function compareWith(
  mermaid: string,
  drawn: Drawn,
): Promise<Comparison & { before: Drawing; sentences: Sentence[] }> {
  const [{ compare }, { sentencesOf }, { withNewlyDrawn, withUndrawn }, { withholdIn }] = await Promise.all([
    import("../diagram/changes.js"),
    import("../diagram/sentences.js"),
    import("../diagram/undrawn.js"),
    import("../diagram/withhold.js"),
  ]);
  const before = parseMermaid(mermaid);
  const withheld = withholdIn(before, drawn.drawing).map((text) => ({
    words: `now has \`${text.replaceAll("`", "'")}\`, where its diagram has more text, which may be a secret`,
    steps: [],
  }));
  const comparison = compare(before, drawn.drawing, drawn.declared);
  comparison.changes = withNewlyDrawn(await withUndrawn(comparison, drawn.uncut), storyRecordIn(before).record);
  return { ...comparison, before, sentences: [...sentencesOf(comparison, drawn.route), ...withheld] };
}

export async function changesIn({ content }: Region, drawn: Drawn): Promise<Sentence[]> {
  const mermaid = content?.mermaid;
  if (mermaid === undefined) return [];
  if (isSameDiagram(mermaid, drawn.mermaid)) return changesBesideArrows(content!, drawn);
  if (hasOldNotation(mermaid)) return [];
  return [...changesBesideArrows(content!, drawn), ...(await compareWith(mermaid, drawn)).sentences];
}

/** What has changed in the guards, writes and sends that a region names, and in its story's record. */
export function changesBesideArrows({ mermaid = "", names }: Content, drawn: Drawn): Sentence[] {
  const before = parseMermaid(mermaid);
  const changes = changedNames([...names, ...namesInComments(before.record)], before, drawn);
  return drawn.isRefitted ? [{ words: "has a story that was chosen afresh", steps: [] }, ...changes] : changes;
}

/** What `build` would mend in a region's diagram. */
export async function staleParts(page: Page, region: Region, drawn: Drawn): Promise<Finding[]> {
  const { content, symbol, line } = region;
  const where = { file: page.file, line };
  const entry = `\`${symbol}\``;
  const finding = (words: string, site = drawn.flow.site): Finding => stale("diagram", where, words, site);
  if (content?.hasConflict) return [stale("conflict", where, `The diagram of ${entry} has a merge conflict`)];
  if (content?.mermaid === undefined) return [finding(`${entry} has no diagram yet`)];
  const changes = await changesIn(region, drawn);
  if (changes.length === 0 && isSameDiagram(content.mermaid, drawn.mermaid)) return [];
  if (hasOldNotation(content.mermaid)) return [finding(`The diagram of ${entry} was drawn by an earlier seqdoc`)];
  if (changes.length === 0)
    return [finding(`The diagram of ${entry} differs in its lifelines or boxes from what the code gives`)];
  const listed = changes.slice(0, MOST_CHANGES).map(({ words, site }) => finding(`${entry} ${words}`, site));
  const more = changes.length - listed.length;
  return more > 0 ? [...listed, stale("diagram", where, `${entry} has changed in ${more} more places`)] : listed;
}

/** Reports the region's own options that match nothing. Defaults apply to every diagram, so they may match nothing. */
export function staleOptions(page: Page, region: Region, { unusedKeys, lostHops, flow }: Drawn): Finding[] {
  const names = [
    ...allCalls(flow.steps).flatMap(({ callee }) => [callee, callee.replace(/.*\./, "")]),
    ...flow.participants.map(({ label }) => label),
  ];
  const conditions = allSteps(flow.steps).flatMap((step) =>
    "branches" in step ? step.branches.map(({ label }) => label) : [],
  );
  const where = { file: page.file, line: region.line };
  return [
    ...unusedKeys.map(({ option, key }) => {
      const hint =
        didYouMean(nearMatches(key, option === "when" ? conditions : names).filter((name) => name !== key)) ||
        " Correct it or remove it.";
      return broken(
        "option",
        where,
        `\`${shownCode(key)}\` under \`${option}\` matches nothing in the flow of \`${region.symbol}\`.${hint}`,
        flow.site,
      );
    }),
    ...lostHops.map((problem) => broken("option", where, `Under \`calls\`, ${problem}`)),
  ];
}
