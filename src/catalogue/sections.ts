// Builds the content of each listing as rows under headings. A row is one line of the page and has no counts, so that
// git branches merge cleanly.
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
/** The fixed titles. Every other title is a name from the code. */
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
  /** Absent from a row that was read from a page. */
  entry?: NamedEntry;
}

export interface Fact {
  verb: Verb;
  /** Defaults to the section's title. */
  object?: string;
  isConditional?: boolean;
  /** Absent from a fact that was read from a page. */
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

/** @param conditional The entries that `without` excludes, but that pass its guard only under a condition. */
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

/**
 * Names an effect by what identifies it. Its label is not used, since that depends on which of several calls comes
 * first.
 */
export function effectName({ system, subject, change, method, label }: FootprintEffect): string {
  const words = subject === undefined ? [label] : [change ?? method, subject];
  return oneLine(onSystem(words.filter(Boolean).join(" "), system));
}

function inOrder(facts: Fact[]): Fact[] {
  return uniqueBy(facts, ({ verb, object }) => `${verb} ${object}`).toSorted(
    (a, b) => VERBS.indexOf(a.verb) - VERBS.indexOf(b.verb) || compareText(a.object ?? "", b.object ?? ""),
  );
}

/** One section for each subject. The entries that change it come before those that only read it. */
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

/** One section for each part, with a row for each system, actor or part that it is linked to. */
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
    // "Is started by" gets its own row, even if the part also calls that actor.
    rows: [...groupBy(own, (link) => `${link.verb === "is started by"} ${nameOf(link)}`).values()].map((some) => ({
      name: nameOf(some[0]),
      url: urlOf?.(some[0]),
      facts: inOrder(some.map(({ verb, site }) => ({ verb, site }))),
    })),
  }));
}
