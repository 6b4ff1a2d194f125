// What `serve` adds to the site. It needs the compiler, so it is made only when it is asked for.
import { uniqueBy } from "../../base/collections.js";
import type { Suggestion } from "../../flow/suggestion.js";
import { splitSymbol } from "../../flow/options.js";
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
    body: templates.fill("entries", { entries }),
  });
}

async function storyData({ context: { cache } }: Site): Promise<string> {
  const all: Pick<Suggestion, "symbol" | "site" | "label">[] = [
    ...(await cache.ask("suggestions")),
    ...(await cache.ask("functions")),
  ];
  const unique = uniqueBy(all, ({ symbol, site }) => symbolAt(site) + splitSymbol(symbol).name);
  const stories = unique.map(({ symbol, site, label = "" }) => ({
    kind: "story" as const,
    href: storyAddress({ symbol }).slice(1),
    title: splitSymbol(symbol).name,
    where: symbolAt(site),
    text: label,
  }));
  return searchScript(stories);
}
