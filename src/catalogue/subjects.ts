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
  /** A table, a job, an event or a path. With none, the call's label stands for it. */
  name: string;
  /** The place of one call for each way in which an entry uses it. */
  users: Map<NamedEntry, Map<Use, SourceLocation>>;
}

/** By system, then by name. */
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
