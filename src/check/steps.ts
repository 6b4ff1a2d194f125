// The list of steps under a diagram: whether it is current, and what it should be.
import { oneLine } from "../base/words.js";
import { messagesOf, type Message } from "../diagram/drawing.js";
import type { Linker } from "../links/linker.js";
import type { Page, Region } from "../pages/page.js";
import { staleParts } from "./diagrams.js";
import type { Drawn } from "./draw-region.js";
import { stale, type Finding } from "./finding.js";

/** The messages that the list of steps shows. */
export function listedMessages({ drawing, view }: Drawn): Message[] {
  return view.steps === "none" ? [] : messagesOf(drawing);
}

/** All that `build` would mend in a region. */
export async function staleRegion(page: Page, region: Region, drawn: Drawn, linker: Linker): Promise<Finding[]> {
  const inDiagram = await staleParts(page, region, drawn);
  return inDiagram.length > 0 ? inDiagram : staleSteps(page, region, drawn, linker);
}

function staleSteps(page: Page, { content, symbol, line }: Region, drawn: Drawn, linker: Linker): Finding[] {
  const { steps, isFolded } = content!;
  const where = { file: page.file, line };
  const messages = listedMessages(drawn);
  const isSameList =
    steps.length === messages.length &&
    messages.every(
      ({ label, site }, index) =>
        steps[index]!.label === oneLine(label) && (steps[index]!.url === undefined) === (site === undefined),
    );
  if (!isSameList || isFolded !== (messages.length > 0 && drawn.view.steps !== "open"))
    return [stale("diagram", where, `The list of steps does not match the diagram of \`${symbol}\``)];
  const [moved, ...others] = messages.filter(
    ({ site }, index) => site && !linker.isCurrent(steps[index]!.url!, site, page.file),
  );
  if (!moved) return [];
  const subject = `the link of \`${moved.label}\`${others.length > 0 ? ` and ${others.length} more` : ""}`;
  return [stale("link", where, `In the steps of \`${symbol}\`, ${subject} is not where the code now is`, moved.site)];
}
