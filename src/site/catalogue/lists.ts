// The lists of entries and of subjects, with their filters.
import { compareText, groupBy, remember } from "../../base/collections.js";
import type { NamedEntry } from "../../catalogue/entries.js";
import { partOf } from "../../catalogue/links.js";
import { effectName, type Section } from "../../catalogue/sections.js";
import { compareSystems, USE_OF, USES, type Subject, type Use } from "../../catalogue/subjects.js";
import type { Guard } from "../../graph/model.js";
import { ENTRY_INDEX } from "./addresses.js";
import { entryLink, hrefTo, subjectAbout, subjectLink, systemLink, type Named, type Place } from "./published.js";

/** Each filter's name in the address, and its label while nothing is chosen. */
const FILTERS = {
  app: "Application",
  kind: "Kind",
  guard: "With guard",
  without: "Without guard",
  system: "System",
  subject: "Subject",
};
type Filter = keyof typeof FILTERS;

/** The application of an entry that is not in any folder with its own manifest. */
export const ROOT_APP = ".";
const ANY_GUARD = "any guard";

const USED_BY: Record<Use, string> = {
  writes: "Written by",
  "may write": "Perhaps written by",
  sends: "Sent by",
  receives: "Received by",
  reads: "Read by",
};

/** Numbers the values of a list's filters, so that each row can list its values briefly. */
class Facets {
  readonly #ids = new Map<string, { filter: Filter; value: string; id: number }>();

  of(values: Partial<Record<Filter, string[]>>): string {
    const ids = (Object.entries(values) as [Filter, string[]][]).flatMap(([filter, some]) =>
      some.map((value) => remember(this.#ids, `${filter} ${value}`, () => ({ filter, value, id: this.#ids.size })).id),
    );
    return [...new Set(ids)].join(" ");
  }

  /** The filters to show. One by application or kind is left out if it has only one value. */
  filters(): { name: string; any: string; options: { value: string; id: number }[] }[] {
    const byFilter = groupBy(this.#ids.values(), ({ filter }) => filter);
    return (Object.entries(FILTERS) as [Filter, string][]).flatMap(([name, any]) => {
      const compare = name === "system" ? compareSystems : compareText;
      const options = (byFilter.get(name) ?? []).toSorted((a, b) => compare(a.value, b.value));
      return options.length > (name === "app" || name === "kind" ? 1 : 0) ? { name, any, options } : [];
    });
  }
}

export function guardLink(place: Place, label: string): Named {
  return { name: label, href: hrefTo(place, ENTRY_INDEX, { guard: label }) };
}

/** @param id Keeps the filters of several lists on one page apart in its address. */
export function entriesHtml(place: Place, sections: Section<NamedEntry>[], id = ""): string {
  const facets = new Facets();
  const rowOf = (entry: NamedEntry): object => {
    const { guards, effects, unknown } = entry.footprint;
    const subjects = [...effects, ...entry.received.map(({ effect }) => effect)].map((each) =>
      subjectAbout(place.published, each),
    );
    const namesOf = (some: Guard[]): string[] => some.flatMap(({ label }) => [label, label.split(" ")[0]!]);
    // The "without" filter keeps the entries that pass the guard only under a condition, as a region does.
    const certain = guards.filter(({ conditional }) => !conditional);
    const changes = groupBy(
      effects.filter(({ action }) => action !== "read"),
      ({ action }) => USE_OF[action],
    );
    const linksOf = (use: string): Named[] =>
      (changes.get(use as "writes") ?? []).map((effect) => ({
        ...subjectLink(place, subjectAbout(place.published, effect)),
        name: effectName(effect),
      }));
    const guardLinks = guards.map(({ label, conditional }) => ({ ...guardLink(place, label), conditional }));
    return {
      ...entryLink(place, entry),
      facets: facets.of({
        app: [entry.app ?? ROOT_APP],
        kind: [partOf(entry).role],
        guard: namesOf(guards),
        without: certain.length > 0 ? [ANY_GUARD, ...namesOf(certain)] : [],
        system: subjects.map(({ system }) => system),
        subject: subjects.map(({ name }) => name),
      }),
      facts: [{ verb: "guards", links: guardLinks }, ...USES.map((verb) => ({ verb, links: linksOf(verb) }))].filter(
        ({ links }) => links.length > 0,
      ),
      unknown: unknown.length,
      note: entry.note,
    };
  };
  const groups = sections.map((section) => ({ ...section, rows: section.rows.map(rowOf) }));
  return filtered(
    place,
    id,
    ["entry", "entries"],
    facets,
    groups,
    place.templates.fill("catalogue-entries", { groups }),
  );
}

/** @param isBrief Whether the entries are only counted. */
export function subjectsHtml(place: Place, subjects: Subject[], { id = "", isBrief = false } = {}): string {
  const facets = new Facets();
  const bySystem = groupBy(subjects, ({ system }) => system);
  const groups = [...bySystem].map(([system, own]) => ({
    ...systemLink(place, system),
    rows: own.map((subject) => ({
      ...subjectLink(place, subject),
      facets: facets.of(bySystem.size > 1 ? { system: [system] } : {}),
      uses: usersOf(subject).map(({ title, entries }) => ({
        title,
        links: entries.map((each) => entryLink(place, each)),
      })),
    })),
  }));
  const hasHeadings = groups.some(({ name }) => place.published.systems.get(name) !== place.output);
  const body = place.templates.fill("catalogue-subjects", { groups, isBrief, hasHeadings });
  return filtered(place, id, ["subject", "subjects"], facets, groups, body);
}

export function usersOf({ users }: Subject): { use: Use; title: string; entries: NamedEntry[] }[] {
  return USES.map((use) => ({
    use,
    title: USED_BY[use],
    entries: [...users].flatMap(([entry, uses]) => (uses.has(use) ? [entry] : [])),
  })).filter(({ entries }) => entries.length > 0);
}

function filtered(
  { templates }: Place,
  id: string,
  nouns: [string, string],
  facets: Facets,
  groups: { rows: unknown[] }[],
  body: string,
): string {
  const count = groups.flatMap(({ rows }) => rows).length;
  const noun = nouns[count === 1 ? 0 : 1];
  return templates.fill("catalogue-list", { id, noun, count, filters: facets.filters(), body });
}
