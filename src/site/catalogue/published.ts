// The part of the catalogue that a site shows. A built site has only what its regions ask for, and `serve` has all of
// it.
import type { SourceLocation } from "../../base/error.js";
import type { NamedEntry } from "../../catalogue/entries.js";
import { subjectsOf, type Subject } from "../../catalogue/subjects.js";
import type { Inventory } from "../../check/listings.js";
import type { SurveyedPage } from "../../check/survey.js";
import type { FootprintEffect } from "../../graph/model.js";
import { oneLine } from "../../base/words.js";
import type { AddressOf } from "../addresses.js";
import { hrefBetween } from "../names.js";
import type { Templates } from "../templates.js";
import { entryFiles, subjectKey, systemFiles } from "./addresses.js";

export interface Published {
  inventory: Inventory;
  /** The entries that have a page, each with its file. */
  entries: Map<NamedEntry, string>;
  /** The entries that the site may name. One that appears only in a list of systems has no page. */
  named: Set<NamedEntry>;
  subjects: Subject[];
  /** The files of systems and subjects. */
  systems: Map<string, string>;
}

/** The context for rendering one page of the catalogue. */
export interface Place {
  published: Published;
  output: string;
  templates: Templates;
  addressOf: AddressOf;
}

export interface Named {
  name: string;
  href?: string;
}

function publish(inventory: Inventory, withPage: Set<NamedEntry>, named: Set<NamedEntry>): Published {
  const entries = new Map([...entryFiles(inventory.entries)].filter(([entry]) => withPage.has(entry)));
  const subjects = subjectsOf(
    inventory.entries.filter((entry) => named.has(entry)),
    inventory,
  );
  return { inventory, entries, named, subjects, systems: systemFiles(subjects) };
}

export function wholeCatalogue(inventory: Inventory): Published {
  const all = new Set(inventory.entries);
  return publish(inventory, all, all);
}

/** What the pages' listings publish, or `undefined` if no page has a map or a list. */
export function publishedBy(pages: SurveyedPage[], isServed: boolean): Published | undefined {
  const listed = pages.flatMap(({ listings }) => listings.flatMap((each) => ("problem" in each ? [] : each)));
  const entriesOf = (...kinds: string[]): Set<NamedEntry> =>
    new Set(listed.flatMap(({ listing, entries }) => (kinds.includes(listing.kind) ? entries : [])));
  const inventory = listed[0]?.inventory;
  if (!inventory) return undefined;
  return isServed && inventory.catalogue.isWhole
    ? wholeCatalogue(inventory)
    : publish(inventory, entriesOf("entries"), entriesOf("entries", "systems"));
}

export function hrefTo(
  { output }: Place,
  file: string | undefined,
  query: Record<string, string> = {},
): string | undefined {
  const search = String(new URLSearchParams(query));
  return file && hrefBetween(output, file) + (search && `?${search}`);
}

/** Links an entry to its page, or to its code if it has none. */
export function entryLink(place: Place, entry: NamedEntry): Named {
  return { name: entry.name, href: hrefTo(place, place.published.entries.get(entry)) ?? place.addressOf(entry.site) };
}

export function systemLink(place: Place, system: string): Named {
  return { name: system, href: hrefTo(place, place.published.systems.get(system)) };
}

export function subjectLink(place: Place, subject: Pick<Subject, "system" | "name">): Named {
  return { name: subject.name, href: hrefTo(place, place.published.systems.get(subjectKey(subject))) };
}

export function subjectAbout({ inventory }: Published, effect: FootprintEffect): Pick<Subject, "system" | "name"> {
  return { system: oneLine(effect.system), name: inventory.subjectOf(effect) };
}

/** The lines that an entry's page links beside its story. */
export function footprintSites({ site, footprint: { guards, effects, unknown } }: NamedEntry): SourceLocation[] {
  return [site, ...[...guards, ...effects, ...unknown].map((each) => each.site)];
}
