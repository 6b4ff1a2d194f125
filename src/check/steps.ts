// The list of steps under a diagram: whether it is current, and what it should be.
import { diffArrays } from "diff/lib/diff/array.js";
import { SeqdocError } from "../base/error.js";
import { oneLine } from "../base/words.js";
import { messagesOf, type Message } from "../diagram/drawing.js";
import { parseMermaid } from "../formats/mermaid.js";
import type { Linker } from "../links/linker.js";
import { NOT_OURS, type Content, type ListedStep, type Page, type Region } from "../pages/page.js";
import type { NewStep } from "../pages/write.js";
import { staleParts } from "./diagrams.js";
import type { Drawn } from "./draw-region.js";
import { stale, type Finding } from "./finding.js";

/** An ending that may be parsed from a fence as a mark, although it is part of the label. */
const ENDING = /(×\d+)?(…|\(\w+\))?$/;

/** The messages that the list shows. One has a `site` only if it gets a link. */
function listedMessages({ drawing, view, names }: Drawn, linker: Linker): (NewStep & Pick<Message, "site">)[] {
  return (view.steps === "none" ? [] : messagesOf(drawing)).map((message) => ({
    label: oneLine(message.label),
    mark: message.mark,
    names: names.filter((name) => name.message === message),
    site: message.site && linker.hasAddress(message.site.file) ? message.site : undefined,
  }));
}

/** All that `build` would mend in a region. */
export async function staleRegion(page: Page, region: Region, drawn: Drawn, linker: Linker): Promise<Finding[]> {
  const inDiagram = await staleParts(page, region, drawn);
  const findings = inDiagram.length > 0 ? inDiagram : staleSteps(page, region, drawn, linker);
  const foreign = findings.length > 0 && region.content && foreignStep(region.content, drawn);
  if (foreign) throw new SeqdocError(NOT_OURS, { file: page.file, line: foreign.line });
  return findings;
}

/**
 * Finds an item that the author added to the list, which matches no arrow on the page or in the code. An item that
 * links to code and takes a step's place counts as that step, reworded.
 */
function foreignStep({ mermaid = "", steps, hasConflict }: Content, { drawing }: Drawn): ListedStep | undefined {
  const arrows = messagesOf(parseMermaid(mermaid));
  const bare = ({ label }: { label: string }): string => label.replace(/\s/g, "").replace(ENDING, "");
  const known = new Set([...arrows, ...messagesOf(drawing)].map(bare));
  const hasRoom = steps.length <= arrows.length || hasConflict;
  const linksCode = ({ url = "" }: ListedStep): boolean => /\.[cm]?[jt]sx?([?#&]|$)/.test(url);
  return steps.find((step) => !known.has(bare(step)) && !(hasRoom && linksCode(step)));
}

function staleSteps(page: Page, { content, symbol, line }: Region, drawn: Drawn, linker: Linker): Finding[] {
  const { steps, isFolded, isBulleted } = content!;
  const where = { file: page.file, line };
  const messages = listedMessages(drawn, linker);
  const isSameList =
    steps.length === messages.length &&
    messages.every(
      ({ label, site }, index) =>
        steps[index]!.label === label && (steps[index]!.url === undefined) === (site === undefined),
    );
  const hasList = drawn.view.steps !== "none" && messages.length + drawn.names.length > 0;
  if (!isSameList || isFolded !== (drawn.view.steps !== "open" && hasList))
    return [stale("diagram", where, `The list of steps does not match the diagram of \`${symbol}\``)];
  if (isBulleted) return [stale("diagram", where, `The steps of \`${symbol}\` are listed as an earlier seqdoc did it`)];
  const [moved, ...others] = messages.filter(
    ({ site }, index) => site && !linker.isCurrent(steps[index]!.url!, site, page.file),
  );
  if (!moved) return [];
  const subject = `the link of \`${moved.label}\`${others.length > 0 ? ` and ${others.length} more` : ""}`;
  return [stale("link", where, `In the steps of \`${symbol}\`, ${subject} is not where the code now is`, moved.site)];
}

/** Today's steps. Unless `repin` is set, those that remain keep their links, so that the diff is small. */
export function newSteps(page: Page, region: Region, drawn: Drawn, linker: Linker, repin: boolean): NewStep[] {
  const messages = listedMessages(drawn, linker);
  const before = region.content?.steps ?? [];
  const keptFrom = ({ label, url }: ListedStep, index: number): string | undefined => {
    const { site } = messages[index]!;
    return site && url && label === messages[index]!.label ? linker.kept(url, site, page.file) : undefined;
  };
  // Diff the lists, so that neighbouring steps tell apart two calls of one name when git cannot.
  const changes = diffArrays<ListedStep | number>(before, [...messages.keys()], {
    comparator: (step, index) => keptFrom(step as ListedStep, index as number) !== undefined,
  });
  const kept: (string | undefined)[] = [];
  const unclaimed: ListedStep[] = [];
  let at = 0;
  for (const { count, added, removed } of changes) {
    const steps = added ? [] : before.slice(at, (at += count));
    if (removed) unclaimed.push(...steps);
    else for (let step = 0; step < count; step++) kept.push(steps[step] && keptFrom(steps[step]!, kept.length));
  }
  return messages.map(({ site, ...step }, index) => {
    const moved = kept[index] ? -1 : unclaimed.findIndex((each) => keptFrom(each, index));
    const previous = moved < 0 ? kept[index] : keptFrom(unclaimed.splice(moved, 1)[0]!, index);
    return { ...step, url: site && ((!repin && previous) || linker.address(site, page.file, previous)) };
  });
}
