// Renders a page's map or list for the site.
import { uniqueBy } from "../../base/collections.js";
import { partOf } from "../../catalogue/links.js";
import type { MapNode, SystemMap } from "../../catalogue/map.js";
import { mapSections } from "../../catalogue/sections.js";
import { subjectsOf } from "../../catalogue/subjects.js";
import type { Listed } from "../../check/listings.js";
import type { SurveyedPage } from "../../check/survey.js";
import type { Cache } from "../../engine/cache.js";
import { nodeIds, printFlowchart } from "../../formats/flowchart.js";
import type { Listing } from "../../pages/page.js";
import { ENTRY_INDEX, SYSTEM_INDEX } from "./addresses.js";
import { entriesHtml, ROOT_APP, subjectsHtml } from "./lists.js";
import { mapFigure } from "./map-figure.js";
import { hrefTo, subjectLink, systemLink, type Place } from "./published.js";

export async function listingHtml(
  place: Place,
  cache: Cache,
  { page }: SurveyedPage,
  { listing, ...today }: Listed & { listing: Listing },
): Promise<string> {
  const ordinal = page.listings.filter(({ kind }) => kind === listing.kind).indexOf(listing);
  const id = `seqdoc-${listing.kind}${ordinal > 0 ? `-${ordinal}` : ""}`;
  if (today.map) return mapHtml(place, cache, today.map, id);
  if (listing.kind === "systems") return subjectsHtml(place, subjectsOf(today.entries, today.inventory), { id });
  const sections = today.sections.map((section) => ({ ...section, rows: section.rows.map(({ entry }) => entry!) }));
  return entriesHtml(place, sections, id);
}

export async function mapHtml(place: Place, cache: Cache, map: SystemMap, id: string): Promise<string> {
  const mermaid = printFlowchart(map);
  const svg = await cache.derived(`site map ${place.output} ${id}`, mermaid, async () =>
    (await import("../../formats/flowchart-svg.js")).flowchartSvg(mermaid, `${id}-picture`),
  );
  const hrefs = new Map([...nodeIds(map.nodes)].map(([node, name]) => [name, hrefOf(place, map, node)]));
  const sections = mapSections(map.links, ({ other, subject }) => {
    if (typeof other !== "string") return undefined;
    return (subject ? subjectLink(place, { system: other, name: subject }) : systemLink(place, other)).href;
  });
  return mapFigure(place.templates, id, svg, sections, hrefs);
}

/** A system leads to its page, and a part or an actor to its entries. */
function hrefOf(place: Place, { links }: SystemMap, { shape, members }: MapNode): string | undefined {
  const { entries, systems } = place.published;
  const known = shape === "part" ? [] : members.filter((name) => systems.has(name));
  if (known.length > 0) return hrefTo(place, members.length === 1 ? systems.get(known[0]!) : SYSTEM_INDEX);
  const started = new Set(links.flatMap(({ other, entry }) => (members.includes(other as string) ? [entry] : [])));
  const parts = uniqueBy(
    [...entries.keys()]
      .filter((entry) => (shape === "part" ? members.includes(partOf(entry).name) : started.has(entry)))
      .map(partOf),
    ({ name }) => name,
  );
  const shared = (name: string, values: string[]): object => (new Set(values).size === 1 ? { [name]: values[0] } : {});
  const hasApps = place.published.inventory.entries.some(({ app }) => app);
  return hrefTo(place, parts.length > 0 ? ENTRY_INDEX : undefined, {
    ...shared("app", hasApps ? parts.map(({ app }) => app ?? ROOT_APP) : []),
    ...shared(
      "kind",
      parts.map(({ role }) => role),
    ),
  });
}
