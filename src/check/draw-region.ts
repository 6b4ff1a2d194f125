// Today's diagram for one region of a page.
import type { Config } from "../config/config.js";
import type { View } from "../config/view.js";
import type { Cache } from "../engine/cache.js";
import { describeProblem, type Analysis, type Traced } from "../flow/analysis.js";
import type { Flow } from "../flow/model.js";
import { isStory, keysOf, mergeViews } from "../flow/options.js";
import { diagramOf, isSameDiagram, parseMermaid, type Diagram } from "../formats/mermaid.js";
import type { Page, Region } from "../pages/page.js";
import { choose, type Problem } from "./choose-symbol.js";
import { wordOmissions } from "./omissions.js";

export interface Drawn extends Traced, Diagram {
  /** The region's options on top of the defaults. */
  view: View;
  flowId?: string;
  /** What has changed in the story's record, which the arrows do not show. Each lacks its subject, the entry. */
  storyChanges: string[];
  /** The flow with every call down to a depth, whatever the view leaves out. */
  uncut(depth: number): Promise<Flow>;
}

export async function drawRegion(config: Config, cache: Cache, page: Page, region: Region): Promise<Drawn | Problem> {
  const found = await cache.ask("find", region.symbol, "entry");
  const view = mergeViews(config.view, region.view);
  const held = region.content?.mermaid;
  const story = isStory(view) ? held : undefined;
  const keys = keysOf(region.view);
  let match = choose(found, page, region.content?.steps.map(({ url }) => url) ?? []);
  // With no link to go by, the diagram itself tells which was meant.
  if (!match && held) {
    for (const candidate of found.matches) {
      const { flow } = await cache.ask("flow", candidate.symbol, view, { keys, held: story });
      if (isSameDiagram(held, diagramOf(flow).mermaid)) match ??= candidate;
    }
  }
  if (!match) return { problem: describeProblem(region.symbol, found) };
  const asked: Parameters<Analysis["flow"]> = [match.symbol, view, { keys, held: config.refit ? undefined : story }];
  const traced = await cache.ask("flow", ...asked);
  const { hide: _hide, leaf: _leaf, to: _to, given: _given, errors: _errors, ...words } = view;
  const uncut = async (depth: number): Promise<Flow> =>
    (await cache.ask("flow", match.symbol, { ...words, detail: "all", depth })).flow;
  const isRefitted = config.refit && story && parseMermaid(story).record.join("\n") !== traced.flow.record?.join("\n");
  const storyChanges = isRefitted ? ["has a story that was chosen afresh"] : await wordOmissions(traced, uncut);
  const diagram = diagramOf(traced.flow);
  // The page that `build` writes will ask again, and has this very answer.
  if (isStory(view) && traced.omissions.length === 0 && held !== diagram.mermaid)
    cache.alias("flow", [match.symbol, view, { keys, held: diagram.mermaid }], asked);
  return { ...traced, ...diagram, uncut, view, flowId: match.flowId, storyChanges };
}
