// What a map, a list of entries or a list of systems should say today.
import { remember } from "../base/collections.js";
import { didYouMean, nearMatches } from "../base/words.js";
import { labelOf, namedEntries, type NamedEntry } from "../catalogue/entries.js";
import { mapOf, type SystemMap } from "../catalogue/map.js";
import { isUsed, labelTest } from "../catalogue/patterns.js";
import { scopeOf, type Scope } from "../catalogue/scope.js";
import { entrySections, mapSections, systemSections } from "../catalogue/sections.js";
import { subjectsOf } from "../catalogue/subjects.js";
import type { Config } from "../config/config.js";
import type { Cache } from "../engine/cache.js";
import { printFlowchart } from "../formats/flowchart.js";
import type { Catalogue, Followed } from "../graph/catalogue.js";
import { matchesNothing } from "../graph/questions.js";
import type { Listing, ListingContent } from "../pages/page.js";
import { applicationsOf } from "./applications.js";
import type { Problem } from "./choose-symbol.js";
import { selectEntries } from "./select-entries.js";

/** All the entries of the project. */
export interface Inventory extends Scope {
  catalogue: Catalogue;
  entries: NamedEntry[];
}

export interface Listed extends ListingContent {
  inventory: Inventory;
  /** Those that the region is about. */
  entries: NamedEntry[];
  /** Those whose unknown calls could hide a match for `with` or `without`. */
  uncertain: NamedEntry[];
  map?: SystemMap;
}

const inventories = new WeakMap<Catalogue, Inventory>();

export function inventoryOf({ root }: Config, catalogue: Catalogue): Inventory {
  return remember(inventories, catalogue, () => {
    const files = catalogue.entries.map(({ site }) => site.file);
    const entries = namedEntries(catalogue, applicationsOf(root, files));
    return { catalogue, entries, ...scopeOf(catalogue, entries) };
  });
}

export async function surveyListing(
  config: Config,
  cache: Cache,
  listing: Listing,
  followed: Followed,
): Promise<Listed | Problem> {
  const { match = [], with: wanted = [], without = [] } = listing.filter;
  const inventory = inventoryOf(config, await cache.catalogue(followed));
  const { catalogue, entries: all } = inventory;
  const unused = match.find((pattern) => !isUsed(pattern, all));
  if (unused !== undefined) {
    const hint = didYouMean(nearMatches(unused, all.map(labelOf))) || " Correct it or remove it.";
    return { problem: `\`match: ${unused}\` fits the label of no entry.${hint}` };
  }
  const among = all.filter(labelTest(match));
  const selection = await selectEntries(config, cache, catalogue, among, { with: wanted, without });
  if ("words" in selection)
    return { problem: matchesNothing(catalogue, `${selection.option}:`, selection.words).message };
  const { entries, uncertain, conditional } = selection;
  const listed = { inventory, entries, uncertain: wanted.length + without.length > 0 ? uncertain : [] };
  if (listing.kind === "entries")
    return { ...listed, entries: [...entries, ...conditional], sections: entrySections(entries, conditional) };
  const scope = scopeOf(catalogue, among);
  if (listing.kind === "systems") return { ...listed, sections: systemSections(subjectsOf(entries, scope)) };
  if (entries.length === 0) return { ...listed, sections: [] };
  const map = mapOf(entries, scope);
  return { ...listed, map, mermaid: printFlowchart(map), sections: mapSections(map.links) };
}
