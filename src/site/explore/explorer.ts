// What `serve` adds to the site. It needs the compiler, so it is made only when it is asked for.
import { groupBy, uniqueBy } from "../../base/collections.js";
import type { Suggestion } from "../../flow/suggestion.js";
import { splitSymbol } from "../../flow/options.js";
import { servedPage, servedSearch } from "../catalogue/served.js";
import { HOME, OWN_FOLDER, symbolAt } from "../names.js";
import type { Site } from "../render.js";
import { SEARCH_DATA, searchScript } from "../search.js";
import { ENTRIES, STORY, storyAddress } from "./addresses.js";
import { storyPage } from "./story.js";

const STORY_DATA = "search-stories.js";

export async function contentOf(
  site: Site,
  name: string,
  query: URLSearchParams,
): Promise<string | Buffer | undefined> {
  if (name === STORY) return storyPage(site, query);
  // Listing the functions reads every source, which a search of the pages must not wait for.
  if (name === SEARCH_DATA) return `${site.files.get(name)}window.seqdocMoreToSearch = "${STORY_DATA}";\n`;
  if (name === `${OWN_FOLDER}/${STORY_DATA}`) return storyData(site);
  const ofCatalogue = await servedPage(site, name);
  if (ofCatalogue !== undefined) return ofCatalogue;
  if (name === ENTRIES || (name === HOME && site.pages.length === 0)) return entriesPage(site, name);
  return site.files.get(name);
}

async function entriesPage({ context: { cache, templates }, layout }: Site, output: string): Promise<string> {
  const flows = (await cache.ask("annotations")).flows.map((flow) => ({ ...flow, kind: "flow", label: flow.title }));
  const entries = [...flows, ...(await cache.ask("suggestions"))].map(({ symbol, ...entry }) => ({
    ...entry,
    name: splitSymbol(symbol).name,
    href: storyAddress({ symbol }),
  }));
  return layout(output, {
    title: "Explore the code",
    needsHeading: true,
    body: templates.fill("entries", { entries, kinds: groupBy(entries, ({ kind }) => kind) }),
  });
}

async function storyData(site: Site): Promise<string> {
  const { cache } = site.context;
  const all: Pick<Suggestion, "symbol" | "site" | "label">[] = [
    ...(await cache.ask("suggestions")),
    ...(await cache.ask("functions")),
  ];
  const unique = uniqueBy(all, ({ symbol, site: at }) => symbolAt(at) + splitSymbol(symbol).name);
  const stories = unique.map(({ symbol, site: at, label = "" }) => ({
    kind: "story" as const,
    href: storyAddress({ symbol }).slice(1),
    title: splitSymbol(symbol).name,
    where: symbolAt(at),
    text: label,
  }));
  return searchScript([...(await servedSearch(site)), ...stories]);
}
