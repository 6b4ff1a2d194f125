// Today's diagram for one region of a page.
import { SeqdocError } from "../base/error.js";
import type { Config } from "../config/load.js";
import type { View } from "../config/view.js";
import type { Cache } from "../engine/cache.js";
import { describeProblem, type Traced } from "../flow/analysis.js";
import { mergeViews } from "../flow/options.js";
import { diagramOf, isSameDiagram, type Diagram } from "../formats/mermaid.js";
import type { Page, Region } from "../pages/page.js";
import { choose, type Problem } from "./choose-symbol.js";

export interface Drawn extends Traced, Diagram {
  /** The region's options on top of the defaults. */
  view: View;
  flowId?: string;
}

export async function drawRegion(config: Config, cache: Cache, page: Page, region: Region): Promise<Drawn | Problem> {
  const found = await cache.ask("find", region.symbol, "entry");
  const view = mergeViews(config.view, region.view);
  let match = choose(found, page, region.content?.steps.map(({ url }) => url) ?? []);
  // With no link to go by, the diagram itself tells which was meant.
  for (const each of match || !region.content?.mermaid ? [] : found.matches) {
    const { flow } = await cache.ask("flow", each.symbol, view, false);
    if (isSameDiagram(region.content!.mermaid!, diagramOf(flow).mermaid)) match ??= each;
  }
  if (!match) return { problem: describeProblem(region.symbol, found) };
  const traced = await cache.ask("flow", match.symbol, view, false);
  const [missing] = traced.unresolvedImports;
  if (missing) {
    const reason = `The import of "${missing.specifier}" does not resolve, and the diagram at ${page.file}:${region.line} needs it. Install the dependencies, or generate the file.`;
    throw new SeqdocError(reason, missing.site);
  }
  return { ...traced, ...diagramOf(traced.flow), view, flowId: match.flowId };
}
