// Each table, queue, event and host, with the entries that use it.
import { compareText, remember } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import { oneLine } from "../base/words.js";
import type { FootprintEffect } from "../graph/model.js";
import type { NamedEntry } from "./entries.js";
import type { Scope } from "./scope.js";

export const USES = ["writes", "may write", "sends", "receives", "reads"] as const;
export type Use = (typeof USES)[number];

export const USE_OF = { write: "writes", unknown: "may write", send: "sends", read: "reads" } as const;

export interface Subject {
  system: string;
  /** A table, a job, an event or a path, or else the call's label. */
  name: string;
  /** The place of one call for each way in which an entry uses it. */
  users: Map<NamedEntry, Map<Use, SourceLocation>>;
}

/** The subjects that the entries use, sorted by system and then by name. */
export function subjectsOf(entries: NamedEntry[], { subjectOf, receivedBy }: Scope): Subject[] {
  const subjects = new Map<string, Subject>();
  const add = (entry: NamedEntry, effect: FootprintEffect, use: Use, site: SourceLocation): void => {
    const [system, name] = [oneLine(effect.system), subjectOf(effect)];
    const { users } = remember(subjects, `${system}\n${name}`, () => ({ system, name, users: new Map() }));
    remember(users, entry, () => new Map()).set(use, site);
  };
  for (const entry of entries) {
    for (const effect of entry.footprint.effects) add(entry, effect, USE_OF[effect.action], effect.site);
    for (const { effect } of receivedBy(entry)) add(entry, effect, "receives", entry.site);
  }
  return [...subjects.values()].toSorted(
    (a, b) =>
      compareSystems(a.system, b.system) ||
      compareText(a.name.toLowerCase(), b.name.toLowerCase()) ||
      compareText(a.name, b.name),
  );
}

/** The most common systems, which are listed first. */
const FIRST_SYSTEMS = ["database", "queue", "events"];

export function compareSystems(a: string, b: string): number {
  const rank = (system: string): number => FIRST_SYSTEMS.indexOf(system) + 1 || Number.MAX_SAFE_INTEGER;
  return rank(a) - rank(b) || compareText(a, b);
}

/**
 * Appends the system to a label. The common systems are left off, since a label such as `insert orders` implies them.
 */
export function onSystem(label: string, system: string | undefined): string {
  return !system || FIRST_SYSTEMS.includes(system) || label.includes(system) ? label : `${label} on ${system}`;
}
