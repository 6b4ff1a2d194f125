// The whole catalogue, which `serve` shows even if no region asks for it.
import { remember } from "../../base/collections.js";
import { mapOf } from "../../catalogue/map.js";
import { entryGroups } from "../../catalogue/sections.js";
import { inventoryOf, type Inventory } from "../../check/listings.js";
import { HOME, symbolAt } from "../names.js";
import type { Site } from "../render.js";
import type { Found } from "../search.js";
import { CATALOGUE, ENTRY_INDEX, MAP, REACH, SYSTEM_INDEX } from "./addresses.js";
import { storyOf } from "./entry-page.js";
import { entriesHtml } from "./lists.js";
import { cataloguePages, catalogueSearch, placeIn, titled } from "./pages.js";
import { hrefTo, wholeCatalogue, type Place, type Published } from "./published.js";
import { reachHtml, reachLink, reachOf, storyAt, type Story } from "./reach.js";
import { mapHtml } from "./regions.js";

/** In a project with more files than this, a story or a search does not wait for the catalogue. */
const MOST_FILES = { story: 60, search: 600 };

const catalogues = new WeakMap<Inventory, Published>();

async function catalogueOf({ config, context: { cache } }: Site): Promise<Published> {
  const inventory = inventoryOf(config, await cache.ask("catalogue"));
  return remember(catalogues, inventory, () => wholeCatalogue(inventory));
}

/**
 * The catalogue, if it is cached or cheap to compute. Errors are ignored, so that a fault in other code does not break
 * the page.
 */
async function catalogueAtHand(site: Site, mostFiles: number): Promise<Published | undefined> {
  const { cache } = site.context;
  const isAtHand = (await cache.knows("catalogue")) || cache.sourceFiles().length <= mostFiles;
  return isAtHand ? catalogueOf(site).catch(() => undefined) : undefined;
}

/** Renders a page of the catalogue on demand. If the project has entries but no pages, its home page is the map. */
export async function servedPage(site: Site, output: string): Promise<string | undefined> {
  const isHome = output === HOME && site.pages.length === 0;
  if (!isHome && !output.startsWith(CATALOGUE)) return undefined;
  const published = await catalogueOf(site);
  const place = placeIn(site, published, output);
  if (isHome && published.entries.size === 0) return undefined;
  if (isHome || output === MAP) return mapPage(site, place);
  const story = output.startsWith(REACH) ? storyAt(output) : undefined;
  if (story) return reachPage(site, place, story);
  return cataloguePages(site, published, (entry) => storyOf(site.config, site.context.cache, entry)).get(output)?.();
}

async function mapPage(site: Site, place: Place): Promise<string> {
  const { inventory, subjects } = place.published;
  const { entries } = inventory;
  const list = place.templates.fill("catalogue-overview", {
    map: entries.length > 0 && (await mapHtml(place, site.context.cache, mapOf(entries, inventory), "seqdoc-map")),
    entries: { count: entries.length, href: hrefTo(place, ENTRY_INDEX) },
    systems: { count: new Set(subjects.map(({ system }) => system)).size, href: hrefTo(place, SYSTEM_INDEX) },
  });
  return titled(site, place, "Map", { list });
}

function reachPage(site: Site, place: Place, story: Story): string {
  const { own, callers } = reachOf(place.published, story);
  const reaching = place.published.inventory.entries.filter((entry) => own.includes(entry) || callers.includes(entry));
  const list = entriesHtml(place, entryGroups(reaching));
  return titled(site, place, `What reaches ${story.entry}`, { where: symbolAt(story.site), list });
}

/** The line that says what reaches a story which no page draws. */
export async function servedReach(site: Site, output: string, story: Story): Promise<string> {
  const published = await catalogueAtHand(site, MOST_FILES.story);
  return published ? reachHtml(placeIn(site, published, output), story) : reachLink(site.context.templates, story);
}

export async function servedSearch(site: Site): Promise<Found[]> {
  const published = await catalogueAtHand(site, MOST_FILES.search);
  return published ? catalogueSearch(published) : [];
}
