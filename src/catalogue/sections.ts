// What each kind of region says, as lists under headings. A row is one line of the page, and holds no count, so that
// branches merge.
import { compareText, groupBy, uniqueBy } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import { oneLine } from "../base/words.js";
import { ENTRY_KINDS } from "../flow/suggestion.js";
import type { FootprintEffect } from "../graph/model.js";
import type { NamedEntry } from "./entries.js";
import type { Link } from "./links.js";
import { compareSystems, onSystem, USE_OF, USES, type Subject } from "./subjects.js";

export const VERBS = ["is started by", "guarded by", "calls", ...USES] as const;
export type Verb = (typeof VERBS)[number];

export const CONDITIONAL_TITLE = "Only under a condition";
/** Every other title is a name from the code. */
export const PLAIN_TITLES = [...ENTRY_KINDS.map(titleOfKind), CONDITIONAL_TITLE];

export interface Section<Item = Row> {
  title: string;
  /** Its application or its system. */
  within?: string;
  rows: Item[];
}

export interface Row {
  name: string;
  facts: Fact[];
  url?: string;
  /** Only today's rows have it. */
  entry?: NamedEntry;
}

export interface Fact {
  verb: Verb;
  /** With none, it is the section's title. */
  object?: string;
  isConditional?: boolean;
  /** Only today's facts have it. */
  site?: SourceLocation;
}

function titleOfKind(kind: string): string {
  return `${kind[0]!.toUpperCase()}${kind.slice(1)}s`;
}

export function entryGroups(entries: NamedEntry[]): Section<NamedEntry>[] {
  return [...groupBy(entries, ({ app, kind, router }) => `${app}\n${kind}\n${router}`).values()].map((rows) => {
    const [{ app, kind, router }] = rows;
    const title = router ? oneLine(router) : titleOfKind(kind);
    return { title, within: app && !title.startsWith(`${app}/`) ? app : undefined, rows };
  });
}

/** @param conditional Those that `without` leaves out, though they pass its guard only under a condition. */
export function entrySections(entries: NamedEntry[], conditional: NamedEntry[]): Section[] {
  const last = conditional.length > 0 ? [{ title: CONDITIONAL_TITLE, rows: conditional }] : [];
  return [...entryGroups(entries), ...last].map((section) => ({
    ...section,
    rows: section.rows.map((entry) => ({ name: entry.name, facts: factsOf(entry), entry })),
  }));
}

function factsOf({ footprint: { guards, effects } }: NamedEntry): Fact[] {
  return inOrder([
    ...guards.map(({ label, conditional, site }): Fact => ({
      verb: "guarded by",
      object: oneLine(label),
      isConditional: conditional,
      site,
    })),
    ...effects
      .filter(({ action }) => action !== "read")
      .map((effect) => ({ verb: USE_OF[effect.action], object: effectName(effect), site: effect.site })),
  ]);
}

/** It is made of what identifies the effect. A label would depend on which of several calls comes first. */
export function effectName({ system, subject, change, method, label }: FootprintEffect): string {
  const words = subject === undefined ? [label] : [change ?? method, subject];
  return oneLine(onSystem(words.filter(Boolean).join(" "), system));
}

function inOrder(facts: Fact[]): Fact[] {
  return uniqueBy(facts, ({ verb, object }) => `${verb} ${object}`).toSorted(
    (a, b) => VERBS.indexOf(a.verb) - VERBS.indexOf(b.verb) || compareText(a.object ?? "", b.object ?? ""),
  );
}

/** Those that change a subject come before those that only read it. */
export function systemSections(subjects: Subject[]): Section[] {
  return subjects.map(({ system, name, users }) => ({
    title: name,
    within: system,
    rows: [...users]
      .map(([entry, uses]) => ({
        name: entry.name,
        facts: inOrder([...uses].map(([verb, site]) => ({ verb, site }))),
        entry,
      }))
      .toSorted((a, b) => VERBS.indexOf(a.facts[0]!.verb) - VERBS.indexOf(b.facts[0]!.verb)),
  }));
}

/** One section for each part, and one row for each thing that it has to do with. */
export function mapSections(links: Link[], urlOf?: (link: Link) => string | undefined): Section[] {
  const otherOf = ({ other }: Link): string => (typeof other === "string" ? other : other.name);
  const nameOf = (link: Link): string => (link.subject ? `${link.subject} on ${otherOf(link)}` : otherOf(link));
  const sorted = links
    .filter(({ part, other }) => typeof other === "string" || other.name !== part.name)
    .toSorted(
      (a, b) =>
        compareText(a.part.name, b.part.name) ||
        Number(b.verb === "is started by") - Number(a.verb === "is started by") ||
        compareSystems(otherOf(a), otherOf(b)) ||
        compareText(a.subject ?? "", b.subject ?? ""),
    );
  return [...groupBy(sorted, ({ part }) => part.name)].map(([title, own]) => ({
    title,
    // Who starts a part is a sentence of its own, also where the part calls it back.
    rows: [...groupBy(own, (link) => `${link.verb === "is started by"} ${nameOf(link)}`).values()].map((some) => ({
      name: nameOf(some[0]),
      url: urlOf?.(some[0]),
      facts: inOrder(some.map(({ verb, site }) => ({ verb, site }))),
    })),
  }));
}
