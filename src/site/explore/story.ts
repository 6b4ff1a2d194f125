// Any function's story, drawn when `serve` is asked for it.
import { stringify } from "yaml";
import { SeqdocError } from "../../base/error.js";
import { viewSchema, type View } from "../../config/view.js";
import { readYaml } from "../../config/yaml.js";
import type { Cache } from "../../engine/cache.js";
import { describeProblem, type Traced } from "../../flow/analysis.js";
import { ANONYMOUS } from "../../flow/model.js";
import { keysOf, mergeViews, splitSymbol } from "../../flow/options.js";
import { diagramOf } from "../../formats/mermaid.js";
import { codeLink, drawSvg, flowFigure } from "../body.js";
import { servedReach } from "../catalogue/served.js";
import { sitesOf } from "../model.js";
import { pageFlow } from "../pages.js";
import type { Site } from "../render.js";
import { CHANGES, ENTRIES, STORY, storyAddress, storyOffers, type Story } from "./addresses.js";
import { changeView, without } from "./change-view.js";

export async function storyPage(site: Site, query: URLSearchParams): Promise<string> {
  const { config, context } = site;
  const { cache, templates } = context;
  const { callee, change, ...asked } = readStory(query);
  const symbol = await entryFor(cache, asked.symbol, callee);
  const trace = (own: View): Promise<Traced> =>
    cache.ask("flow", symbol, mergeViews(config.view, own), { keys: keysOf(own) });
  const story = {
    // Use a name, since it survives an edit and a line number does not.
    symbol: await shortestSymbol(cache, symbol),
    view: change ? await changeView(cache, trace, asked.view, change) : asked.view,
  };
  const traced = await trace(story.view);
  const view = mergeViews(config.view, story.view);
  const flow = pageFlow({ ...traced, ...diagramOf(traced.flow), view }, story, "story");
  const drawn = await drawSvg(cache, STORY, flow.id, flow.mermaid);
  if ("problem" in drawn) throw new SeqdocError(`This diagram cannot be drawn: ${drawn.problem}`);
  const [excerpt] = await site.excerptsAt(`${STORY} entry`, [flow.site], 0);
  const body = templates.fill("story", {
    address: storyAddress(story),
    entries: `/${ENTRIES}`,
    flow,
    source: codeLink(context.addressOf, flow.site, "story-source"),
    excerpt,
    reach: await servedReach(site, STORY, flow),
    options: optionsOf(story, traced),
    // Leave out the keys that match nothing, such as one inside a folded call. The address keeps them, but `check`
    // would refuse them.
    marker: markerFor(story.symbol, without(story.view, traced.unusedKeys)),
    figure: flowFigure(context, flow, drawn.svg, (step) => [
      ...site.diagramOffers(step, flow, STORY),
      ...storyOffers(step, { ...flow, symbol: story.symbol }),
    ]),
  });
  const excerpts = await site.excerptsAt(STORY, [flow.site, ...sitesOf(flow)]);
  return site.layout(STORY, { title: flow.entry, body, excerpts });
}

function readStory(query: URLSearchParams): Story {
  const how = CHANGES.find((each) => query.has(each));
  return {
    symbol: query.get("symbol") ?? "",
    callee: query.get("callee") ?? undefined,
    view: readYaml(query.get("view") ?? "", viewSchema, { file: "The address", line: 0 }),
    change: how && { how, call: query.get(how)! },
  };
}

/**
 * The changes to the view that no arrow can offer: showing hidden calls, and the entry's calls that the story leaves
 * out.
 */
function optionsOf({ symbol, view }: Story, { flow }: Traced): { words: string; href: string }[] {
  const option = (words: string, next: View): { words: string; href: string } => ({
    words,
    href: storyAddress({ symbol, view: next }),
  });
  return [
    ...(flow.folded ? [option("Draw all its own calls", { ...view, depth: 1 })] : []),
    ...(view.hide ?? []).map((key) => option(`Show ${key}`, without(view, [{ option: "hide", key }]))),
    ...(Object.keys(view).length > 0 ? [option("Start afresh", {})] : []),
  ];
}

async function entryFor(cache: Cache, symbol: string, callee = ANONYMOUS): Promise<string> {
  const found = await cache.ask("find", symbol, "entry");
  const [match, second] = found.matches;
  if (!match || second) throw new SeqdocError(describeProblem(symbol, found));
  if (callee === ANONYMOUS || match.symbol.endsWith(callee.replace(/.*\./, ""))) return match.symbol;
  const { matches } = await cache.ask("find", `${match.site.file}#${callee}`, "entry");
  return (matches.find(({ site }) => site.line === match.site.line) ?? match).symbol;
}

async function shortestSymbol(cache: Cache, symbol: string): Promise<string> {
  const { file, name } = splitSymbol(symbol);
  if (!file) return symbol;
  const { matches } = await cache.ask("find", name, "entry");
  return matches.length === 1 && matches[0]!.symbol === symbol ? name : symbol;
}

function markerFor(symbol: string, view: View): string {
  const options = Object.keys(view).length > 0 ? stringify(view, { collectionStyle: "flow", lineWidth: 0 }) : "";
  return `<!-- seqdoc ${[symbol, options.replace(/\s*\n\s*/g, " ")].join(" ").trim()} -->`;
}
