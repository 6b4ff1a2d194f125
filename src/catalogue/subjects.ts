// Each table, queue, event and host, with the entries that use it.
import { compareText, remember } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import { oneLine } from "../base/words.js";
import type { Catalogue } from "../graph/catalogue.js";
import type { FootprintEffect } from "../graph/model.js";
import { plain } from "../graph/questions.js";
import type { NamedEntry } from "./entries.js";

export const USES = ["writes", "may write", "sends", "receives", "reads"] as const;
export type Use = (typeof USES)[number];

export const USE_OF = { write: "writes", unknown: "may write", send: "sends", read: "reads" } as const;

export interface Subject {
  system: string;
  /** A table, a job, an event or a path. With none, the call's label stands for it. */
  name: string;
  /** The place of one call for each way in which an entry uses it. */
  users: Map<NamedEntry, Map<Use, SourceLocation>>;
}

/** What an effect is about. A table has one name, though a model and raw SQL may spell it in two ways. */
export type SubjectOf = (effect: FootprintEffect) => string;

export function subjectNamer({ tables }: Catalogue): SubjectOf {
  const names = new Map<string, string>();
  // Two models may be given one table, and the first then names it.
  for (const subject of Object.keys(tables).toSorted(compareText)) {
    const spellings = [subject, ...tables[subject]!].map(plain);
    const name = spellings.map((each) => names.get(each)).find(Boolean) ?? subject;
    for (const each of spellings) remember(names, each, () => name);
  }
  return ({ subject, label, system }) =>
    oneLine(subject === undefined ? label : (system === "database" && names.get(plain(subject))) || subject);
}

/** By system, then by name. */
export function subjectsOf(entries: NamedEntry[], subjectOf: SubjectOf): Subject[] {
  const subjects = new Map<string, Subject>();
  const add = (entry: NamedEntry, effect: FootprintEffect, use: Use, site: SourceLocation): void => {
    const [system, name] = [oneLine(effect.system), subjectOf(effect)];
    const { users } = remember(subjects, `${system}\n${name}`, () => ({ system, name, users: new Map() }));
    remember(users, entry, () => new Map()).set(use, site);
  };
  for (const entry of entries) {
    for (const effect of entry.footprint.effects) add(entry, effect, USE_OF[effect.action], effect.site);
    for (const { effect } of entry.received) add(entry, effect, "receives", entry.site);
  }
  return [...subjects.values()].toSorted((a, b) => compareSystems(a.system, b.system) || compareText(a.name, b.name));
}

/** The systems that most projects have, as a reader would look for them. */
const FIRST_SYSTEMS = ["database", "queue", "events"];

export function compareSystems(a: string, b: string): number {
  const rank = (system: string): number => FIRST_SYSTEMS.indexOf(system) + 1 || Number.MAX_SAFE_INTEGER;
  return rank(a) - rank(b) || compareText(a, b);
}

/** Labels such as `insert orders` and `add receipt` already tell the commonest systems. */
export function onSystem(label: string, system: string | undefined): string {
  return !system || FIRST_SYSTEMS.includes(system) || label.includes(system) ? label : `${label} on ${system}`;
}
