// Any function's story, drawn when `serve` is asked for it.
import { stringify } from "yaml";
import { SeqdocError } from "../../base/error.js";
import { viewSchema, type View } from "../../config/view.js";
import { readYaml } from "../../config/yaml.js";
import type { Cache } from "../../engine/cache.js";
import { describeProblem } from "../../flow/analysis.js";
import { ANONYMOUS } from "../../flow/model.js";
import { mergeViews, splitSymbol } from "../../flow/options.js";
import { diagramOf } from "../../formats/mermaid.js";
import { decodePath } from "../../links/hosts.js";
import { drawSvg, flowFigure } from "../body.js";
import { sitesOf } from "../model.js";
import { pageFlow } from "../pages.js";
import type { Site } from "../render.js";
import { ENTRIES, STORY, storyAddress, storyOffers, type Story } from "./addresses.js";

export async function storyPage(site: Site, query: URLSearchParams): Promise<string> {
  const { config, context } = site;
  const { cache, templates } = context;
  const { callee, ...asked } = readStory(query);
  const symbol = await entryFor(cache, asked.symbol, callee);
  // A name outlasts an edit, where the line that a link gave does not.
  const story = { ...asked, symbol: await shortestSymbol(cache, symbol) };
  const view = mergeViews(config.view, story.view);
  const traced = await cache.ask("flow", symbol, view);
  const flow = pageFlow({ ...traced, ...diagramOf(traced.flow), view }, story, "story");
  const drawn = await drawSvg(cache, STORY, flow.id, flow.mermaid);
  if ("problem" in drawn) throw new SeqdocError(`This diagram cannot be drawn: ${drawn.problem}`);
  const here = storyAddress({ ...story, trail: [] });
  const body = templates.fill("story", {
    address: storyAddress(story),
    trail: [{ title: "Entries", href: `/${ENTRIES}` }, ...crumbs(site, story.trail)],
    flow,
    marker: markerFor(story.symbol, story.view),
    figure: flowFigure(context, flow, drawn.svg, (step) => [
      ...site.diagramOffers(step, flow, STORY),
      ...storyOffers(step, flow, story, [...story.trail, `${here}#${step.id}`]),
    ]),
  });
  return site.layout(STORY, { title: flow.entry, body, excerpts: await site.excerptsAt(STORY, sitesOf(flow)) });
}

function readStory(query: URLSearchParams): Story {
  return {
    symbol: query.get("symbol") ?? "",
    callee: query.get("callee") ?? undefined,
    view: readYaml(query.get("view") ?? "", viewSchema, { file: "The address", line: 0 }),
    trail: query.getAll("from"),
  };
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

/** An address is anybody's to write, so only one of a story or of a page becomes a link. */
function crumbs({ pages }: Site, trail: string[]): { title: string; href: string }[] {
  return trail.flatMap((address, index) => {
    const [, name = "", query = "", hash = ""] = /^\/([^/\\][^?#]*)\??([^#]*)(.*)$/.exec(address) ?? [];
    if (name === STORY) {
      const story = { ...readStory(new URLSearchParams(query)), trail: trail.slice(0, index) };
      return { title: splitSymbol(story.symbol).name, href: storyAddress(story) + hash };
    }
    const page = pages.find(({ output }) => output === decodePath(name));
    return page ? { title: page.title, href: address } : [];
  });
}
