// Today's diagram for one region of a page.
import type { Config } from "../config/config.js";
import type { View } from "../config/view.js";
import { messagesOf } from "../diagram/drawing.js";
import type { Cache } from "../engine/cache.js";
import { describeProblem, type Analysis, type Traced } from "../flow/analysis.js";
import type { Flow } from "../flow/model.js";
import { isStory, keysOf, mergeViews } from "../flow/options.js";
import { diagramOf, fitForMermaid, isSameDiagram, parseMermaid, type Diagram } from "../formats/mermaid.js";
import { namesAsComments, namesInComments } from "../pages/names.js";
import type { Page, Region } from "../pages/page.js";
import { accountFor } from "./accounted.js";
import { choose, type Problem } from "./choose-symbol.js";
import { namesFor, placeItems, type Placed, type Today } from "./folded.js";

export interface Drawn extends Traced, Diagram, Today {
  /** The region's options on top of the defaults. */
  view: View;
  flowId?: string;
  /** The guards, writes and sends that the region names beside its arrows. */
  names: ReturnType<typeof namesFor>;
  /** Whether `--refit` chose a different story from the one on the page. */
  isRefitted: boolean;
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
  // With no link to pick a match, take the one that gives the page's diagram.
  if (!match && held) {
    for (const candidate of found.matches) {
      const { flow } = await cache.ask("flow", candidate.symbol, view, { keys, held: story });
      const accounted = await accountFor(cache, candidate.symbol, view, flow);
      if (isSameDiagram(held, diagramOf(accounted.flow).mermaid)) match ??= candidate;
    }
  }
  if (!match) return { problem: describeProblem(region.symbol, found) };
  const asked: Parameters<Analysis["flow"]> = [match.symbol, view, { keys, held: config.refit ? undefined : story }];
  const traced = await cache.ask("flow", ...asked);
  const { hide: _hide, leaf: _leaf, to: _to, given: _given, errors: _errors, ...words } = view;
  const uncut = async (depth: number): Promise<Flow> =>
    (await cache.ask("flow", match.symbol, { ...words, detail: "all", depth })).flow;
  const accounted = await accountFor(cache, match.symbol, view, traced.flow);
  let diagram = diagramOf(accounted.flow);
  const placed = placeItems(accounted, diagram.drawing);
  const names = namesFor(placed);
  if (view.steps === "none" && names.length > 0) {
    const { drawing, isTruncated } = diagram;
    const record = [...drawing.record, ...namesAsComments(names)];
    diagram = { ...fitForMermaid({ ...drawing, record }), isTruncated };
  }
  const isRefitted = Boolean(
    config.refit && story && String(parseMermaid(story).record) !== String(diagram.drawing.record),
  );
  // The page that `build` writes will ask with the new diagram, so cache the same answer for that question.
  if (isStory(view) && held !== diagram.mermaid)
    cache.alias("flow", [match.symbol, view, { keys, held: diagram.mermaid }], asked);
  const unusedKeys = traced.unusedKeys.filter(
    ({ option, key }) => option !== "hide" || !accounted.hidden.includes(key),
  );
  return {
    ...traced,
    ...diagram,
    flow: accounted.flow,
    unusedKeys,
    uncut,
    view,
    flowId: match.flowId,
    placed,
    names,
    declared: await stillDeclared(cache, region, diagram, placed),
    isRefitted,
  };
}

async function stillDeclared(cache: Cache, { content }: Region, today: Diagram, placed: Placed[]): Promise<string[]> {
  const held =
    content?.mermaid !== today.mermaid && content?.mermaid?.includes("guard")
      ? parseMermaid(content.mermaid)
      : undefined;
  const names = [...(content?.names ?? []), ...namesInComments(held?.record ?? [])].filter(({ isGuard }) => isGuard);
  const arrows = held ? messagesOf(held).filter(({ role }) => role === "guard") : [];
  const declared: string[] = [];
  for (const { label } of [...names, ...arrows]) {
    const [name] = /^[\w$]+(?= |$)/.exec(label) ?? [];
    if (!name || placed.some(({ labels }) => labels.includes(label))) continue;
    if ((await cache.ask("find", name, "declaration")).matches.length > 0) declared.push(label);
  }
  return declared;
}
