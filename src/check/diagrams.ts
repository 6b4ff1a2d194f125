// Compares a region with today's flow.
import { didYouMean, nearMatches, oneLine } from "../base/words.js";
import type { Change } from "../diagram/changes.js";
import { messagesOf, titlesOf, type Message } from "../diagram/drawing.js";
import { isSameDiagram, parseMermaid } from "../formats/mermaid.js";
import { ownKeys } from "../flow/options.js";
import type { Linker } from "../links/linker.js";
import type { Page, Region } from "../pages/page.js";
import { broken, stale, type Finding } from "./finding.js";
import type { Drawn } from "./draw-region.js";

/** More changes than this in one diagram are counted, not listed. */
const MOST_CHANGES = 8;

/** The messages that the list of steps shows. */
export function listedMessages({ drawing, view }: Drawn): Message[] {
  return view.steps === "none" ? [] : messagesOf(drawing);
}

export async function changesIn({ content }: Region, drawn: Drawn): Promise<Change[]> {
  if (content?.mermaid === undefined || isSameDiagram(content.mermaid, drawn.mermaid)) return [];
  const { describeChanges } = await import("../diagram/changes.js");
  return describeChanges(parseMermaid(content.mermaid), drawn.drawing);
}

/** All that `build` would mend in a region. */
export async function staleParts(page: Page, region: Region, drawn: Drawn, linker: Linker): Promise<Finding[]> {
  const { content, symbol, line } = region;
  const where = { file: page.file, line };
  const entry = `\`${symbol}\``;
  if (content?.hasConflict) return [stale("conflict", where, `The diagram of ${entry} has a merge conflict`)];
  if (content?.mermaid === undefined) return [stale("diagram", where, `${entry} has no diagram yet`, drawn.flow.site)];
  if (!isSameDiagram(content.mermaid, drawn.mermaid)) {
    const changes = await changesIn(region, drawn);
    if (changes.length === 0)
      return [
        stale(
          "diagram",
          where,
          `The diagram of ${entry} differs in its lifelines or boxes from what the code gives`,
          drawn.flow.site,
        ),
      ];
    const listed = changes
      .slice(0, MOST_CHANGES)
      .map(({ words, site }) => stale("diagram", where, `${entry} ${words}`, site ?? drawn.flow.site));
    const more = changes.length - listed.length;
    return more > 0 ? [...listed, stale("diagram", where, `${entry} has changed in ${more} more places`)] : listed;
  }

  const messages = listedMessages(drawn);
  const isSameList =
    content.steps.length === messages.length &&
    messages.every(({ label, site }, index) => {
      const step = content.steps[index]!;
      return (
        step.number === index + 1 && step.label === oneLine(label) && (step.url === undefined) === (site === undefined)
      );
    });
  if (!isSameList || content.isFolded !== (messages.length > 0 && drawn.view.steps !== "open")) {
    return [stale("diagram", where, `The list of steps does not match the diagram of ${entry}`)];
  }
  const moved = messages.filter(
    ({ site }, index) => site && !linker.isCurrent(content.steps[index]!.url!, site, page.file),
  );
  if (moved.length === 0) return [];
  const others = moved.length > 1 ? ` and ${moved.length - 1} more` : "";
  return [
    stale(
      "link",
      where,
      `In the steps of ${entry}, the link of \`${moved[0]!.label}\`${others} is not where the code now is`,
      moved[0]!.site,
    ),
  ];
}

/** Options of the region itself that match nothing. The defaults hold for every diagram, so they may. */
export function staleOptions(page: Page, region: Region, { unusedKeys, lostHops, drawing, flow }: Drawn): Finding[] {
  const names = [
    ...messagesOf(drawing).flatMap(({ callee = "" }) => [callee, callee.replace(/.*\./, "")]),
    ...flow.participants.map(({ label }) => label),
  ];
  const conditions = titlesOf(drawing);
  const unused = ownKeys(region.view, unusedKeys);
  const where = { file: page.file, line: region.line };
  return [
    ...unused.map(({ option, key }) => {
      const hint =
        didYouMean(nearMatches(key, option === "when" ? conditions : names).filter((name) => name !== key)) ||
        " Correct it or remove it.";
      return broken(
        "option",
        where,
        `\`${key}\` under \`${option}\` matches nothing in the flow of \`${region.symbol}\`.${hint}`,
        flow.site,
      );
    }),
    ...lostHops.map((problem) => broken("option", where, `Under \`calls\`, ${problem}`)),
  ];
}
