// Compares a map or a list with today's code, and gives the text that it should have.
import { groupBy } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import { plural } from "../base/words.js";
import type { NamedEntry } from "../catalogue/entries.js";
import { partOf } from "../catalogue/links.js";
import { CONDITIONAL_TITLE, type Fact, type Row, type Section, type Verb } from "../catalogue/sections.js";
import { quote } from "../diagram/sentences.js";
import type { Linker } from "../links/linker.js";
import { printListing } from "../pages/write-listing.js";
import type { Edit, Listing, ListingContent, ListingKind, Page } from "../pages/page.js";
import { fillRegion } from "../pages/write.js";
import { stale, type Finding } from "./finding.js";
import { quoteOld } from "./folded.js";
import type { Listed } from "./listings.js";

/** More changes than this in one region are counted, not listed. */
const MOST_CHANGES = 12;
/** The most entries that are named when one change applies to several. */
const MOST_NAMED = 4;

const TITLES: Record<ListingKind, string> = { map: "map", entries: "list of entries", systems: "list of systems" };

/** Each verb's wording, for "it writes" and for "it is no longer known to write". */
const WORDS: Record<Verb, { is: string; toBe: string }> = {
  "is started by": { is: "is started by", toBe: "be started by" },
  "guarded by": { is: "passes", toBe: "pass" },
  calls: { is: "calls", toBe: "call" },
  writes: { is: "writes", toBe: "write" },
  "may write": { is: "calls", toBe: "call" },
  sends: { is: "sends", toBe: "send" },
  receives: { is: "receives", toBe: "receive" },
  reads: { is: "reads", toBe: "read" },
};

/** Something that a region says of an entry, or of a part of the map. */
interface Statement extends Fact {
  actor: string;
  object: string;
}

interface Change {
  /** The name of the entry or the part, already quoted. */
  actor: string;
  words: string;
  site?: SourceLocation;
}

function statementsOf(kind: ListingKind, sections: Section[]): Map<string, Statement> {
  const all = sections.flatMap(({ title, within, rows }) =>
    rows.flatMap(({ name, facts }) =>
      facts.map((fact): Statement => {
        if (kind === "map") return { ...fact, actor: title, object: name };
        return { ...fact, actor: name, object: fact.object ?? `${title} in ${within}` };
      }),
    ),
  );
  return new Map(all.map((each) => [`${each.actor}\n${each.verb}\n${each.object}`, each]));
}

function actorsOf(kind: ListingKind, sections: Section[]): Set<string> {
  return new Set(sections.flatMap(({ title, rows }) => (kind === "map" ? title : rows.map(({ name }) => name))));
}

function filterText({ filter }: Listing): string {
  return Object.entries(filter)
    .flatMap(([option, values = []]) => values.map((value) => quote(`${option}: ${value}`)))
    .join(" and ");
}

function changesIn(listing: Listing, before: ListingContent, today: Listed): Change[] {
  const { kind } = listing;
  const actorOf = (entry: NamedEntry): string => (kind === "map" ? partOf(entry).name : entry.name);
  const [existing, chosen] = [groupBy(today.inventory.entries, actorOf), groupBy(today.entries, actorOf)];
  const [had, has] = [actorsOf(kind, before.sections), actorsOf(kind, today.sections)];
  const [said, says] = [statementsOf(kind, before.sections), statementsOf(kind, today.sections)];
  const filter = filterText(listing);

  const left = [...had]
    .filter((actor) => !chosen.has(actor))
    .map((actor) => {
      const site = existing.get(actor)?.[0].site;
      const words = site ? `no longer fits ${filter}` : "is no longer found in the code";
      return { actor: site ? quote(actor) : quoteOld(actor), words, site };
    });
  const came = [...has]
    .filter((actor) => kind === "entries" && !had.has(actor))
    .map((actor) => ({
      actor: quote(actor),
      words: filter ? `fits ${filter}, and is not listed` : "is an entry that is not listed",
      site: chosen.get(actor)![0].site,
    }));

  const lost = [...said].flatMap(([key, each]) => (!says.has(key) && chosen.has(each.actor) ? each : []));
  const gained = [...says].flatMap(([key, { actor, verb, object, isConditional = false, site }]): Change[] => {
    const change = (words: string): Change[] => [{ actor: quote(actor), words, site }];
    const earlier = said.get(key);
    if (earlier && (earlier.isConditional ?? false) === isConditional) return [];
    if (earlier)
      return change(`${isConditional ? "can write or succeed without passing" : "now always passes"} ${quote(object)}`);
    if (kind === "entries" && !had.has(actor)) return [];
    const at = lost.findIndex((each) => verb === "guarded by" && each.verb === verb && each.actor === actor);
    if (at < 0) return change(`${WORDS[verb].is} ${quote(object)}, which the ${TITLES[kind]} does not say`);
    const former = lost.splice(at, 1)[0]!.object;
    // The same guard with another subject asks for another permission.
    return former.split(" ")[0] === object.split(" ")[0]
      ? change(`now passes ${quote(object)}, not ${quoteOld(former)}`)
      : change(`has its guard ${quoteOld(former)} renamed to ${quote(object)}, or replaced by it`);
  });
  const losses = lost.map((statement) => lossOf(statement, chosen.get(statement.actor)!));
  return [...came, ...losses, ...gained, ...left];
}

/** Words a statement that no longer holds. If an unknown call could hide it, it is only said to be no longer known. */
function lossOf({ actor, verb, object }: Statement, entries: NamedEntry[]): Change {
  const isOwnDoing = verb !== "receives" && verb !== "is started by";
  const [unknown] = isOwnDoing ? entries.flatMap(({ footprint }) => footprint.unknown) : [];
  const what = quoteOld(object);
  const words =
    unknown || !isOwnDoing
      ? `is no longer known to ${WORDS[verb].toBe} ${what}${unknown ? `: ${quote(unknown.label)} cannot be followed` : ""}`
      : verb === "guarded by"
        ? `can no longer be stopped by ${what}`
        : `no longer ${WORDS[verb].is} ${what}`;
  return { actor: quote(actor), words, site: unknown?.site ?? entries[0]!.site };
}

/** States a change once, and lists the entries that it applies to. */
function sentenceOf([first, ...others]: [Change, ...Change[]]): string {
  const named = others.slice(0, MOST_NAMED).map(({ actor }) => actor);
  if (others.length > named.length) named.push(`${others.length - named.length} more`);
  const rest = named.length > 0 ? `. The same holds for ${new Intl.ListFormat("en").format(named)}` : "";
  return `${first.actor} ${first.words}${rest}`;
}

/**
 * The link of an entry's row. With no repository it names only the file, so that moved lines do not change the list.
 */
function addressOf(
  linker: Linker,
  page: Page,
  { site }: NamedEntry,
  previous: string | undefined,
  repin: boolean,
): string | undefined {
  if (!linker.hasAddress(site.file)) return undefined;
  const kept = previous && !repin && linker.kept(previous, site, page.file);
  return kept || withoutRelativeLine(linker.address(site, page.file, previous));
}

function withoutRelativeLine(address: string): string {
  return URL.canParse(address) ? address : address.replace(/#.*/, "");
}

function isLinked(linker: Linker, page: Page, { site }: NamedEntry, url: string | undefined): boolean {
  if (!linker.hasAddress(site.file) || url === undefined) return linker.hasAddress(site.file) === (url !== undefined);
  return linker.isCurrent(URL.canParse(url) ? url : `${url}#L${site.line}`, site, page.file);
}

function rowsOf({ sections }: ListingContent): Row[] {
  return sections.flatMap(({ rows }) => rows);
}

function urlsIn({ content }: Listing): Map<string, string | undefined> {
  return new Map(content ? rowsOf(content).map(({ name, url }) => [name, url]) : []);
}

function withUrls(content: ListingContent, urlOf: (row: Row) => string | undefined): ListingContent {
  const sections = content.sections.map((each) => ({
    ...each,
    rows: each.rows.map((row) => ({ ...row, url: urlOf(row) })),
  }));
  return { mermaid: content.mermaid, sections };
}

/** All that `build` would mend in a listing. */
export function staleListing(page: Page, listing: Listing, today: Listed, linker: Linker): Finding[] {
  const { kind, content, line } = listing;
  const where = { file: page.file, line };
  const finding = (words: string, site?: SourceLocation): Finding => stale("catalogue", where, words, site);
  if (listing.hasConflict) return [stale("conflict", where, `The ${TITLES[kind]} has a merge conflict`)];
  if (!content || (content.kind ?? kind) !== kind) return [finding(`The ${TITLES[kind]} is not written yet`)];

  const changes = [...groupBy(changesIn(listing, content, today), ({ words }) => words).values()];
  const scope = kind === "map" && filterText(listing) ? `Among the entries that fit ${filterText(listing)}, ` : "";
  const told = changes.slice(0, MOST_CHANGES).map((same) => finding(scope + sentenceOf(same), same[0].site));
  if (changes.length > told.length)
    told.push(finding(`The ${TITLES[kind]} is out of date in ${plural(changes.length - told.length, "more way")}`));
  if (told.length > 0) return told;

  const bare = (each: ListingContent): string =>
    printListing(
      kind,
      withUrls(each, () => undefined),
    )
      .join(" ")
      .replace(/\s+/g, " ");
  if (bare(content) !== bare(today)) return [finding(...otherChange(kind, content, today))];
  const urls = urlsIn(listing);
  const [moved, ...others] = (kind === "entries" ? today.entries : []).filter(
    (entry) => !isLinked(linker, page, entry, urls.get(entry.name)),
  );
  if (!moved) return [];
  const subject = `the link of ${quote(moved.name)}${others.length > 0 ? ` and ${others.length} more` : ""}`;
  return [stale("link", where, `In the ${TITLES[kind]}, ${subject} is not where the code now is`, moved.site)];
}

/** Describes a region that differs although all its statements are true. */
function otherChange(kind: ListingKind, before: ListingContent, today: Listed): [string, SourceLocation?] {
  const titles = new Map(before.sections.flatMap(({ title, rows }) => rows.map(({ name }) => [name, title])));
  for (const { title, rows } of kind === "entries" ? today.sections : []) {
    const moved = rows.find(({ name }) => ![title, CONDITIONAL_TITLE].includes(titles.get(name)!));
    if (moved) return [`${quote(moved.name)} now belongs to ${quote(title)}`, moved.entry!.site];
  }
  return [
    `The ${TITLES[kind]} differs in its order or its ${kind === "map" ? "picture" : "headings"} from what the code gives`,
  ];
}

/**
 * The edits that refresh a listing. Unless `repin` is set, rows that remain keep their links, so that the diff is
 * small.
 */
export function refreshListing(page: Page, listing: Listing, today: Listed, linker: Linker, repin: boolean): Edit[] {
  const isStale = staleListing(page, listing, today, linker).length > 0;
  if (!isStale && !repin) return [];
  const urls = urlsIn(listing);
  const content = withUrls(today, ({ name, entry }) =>
    listing.kind === "entries" ? addressOf(linker, page, entry!, urls.get(name), repin) : undefined,
  );
  if (!isStale && rowsOf(content).every(({ name, url }) => url === urls.get(name))) return [];
  return [fillRegion(page, listing, printListing(listing.kind, content))];
}
