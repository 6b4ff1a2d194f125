// Facts about a selection of entries. They do not depend on whether the entries outside it were analysed.
import { compareText, remember } from "../base/collections.js";
import { oneLine } from "../base/words.js";
import type { Catalogue } from "../graph/catalogue.js";
import type { FootprintEffect } from "../graph/model.js";
import { plain } from "../graph/questions.js";
import type { Delivery, NamedEntry } from "./entries.js";

export interface Scope {
  receivedBy(entry: NamedEntry): Delivery[];
  /** The systems that carry jobs or events to some entry. */
  channels: Set<string>;
  /** An effect's subject. A table gets one name, even if a model and raw SQL spell it differently. */
  subjectOf(effect: FootprintEffect): string;
}

export function scopeOf({ tables }: Catalogue, entries: NamedEntry[]): Scope {
  const members = new Set(entries);
  const queued = entries.flatMap(({ sent }) => sent).filter(({ receiver }) => receiver.kind !== "route");
  const subjects = new Set(entries.flatMap(({ footprint }) => footprint.effects.map(({ subject }) => subject)));
  const names = new Map<string, string>();
  // If two models map to one table, the first one names it.
  for (const subject of Object.keys(tables)
    .filter((each) => subjects.has(each))
    .toSorted(compareText)) {
    const spellings = [subject, ...tables[subject]!].map(plain);
    const name = spellings.map((each) => names.get(each)).find(Boolean) ?? subject;
    for (const each of spellings) remember(names, each, () => name);
  }
  return {
    receivedBy: ({ received }) => received.filter(({ sender }) => members.has(sender)),
    channels: new Set(["queue", "events", ...queued.map(({ effect }) => oneLine(effect.system))]),
    subjectOf: ({ subject, label, system }) =>
      oneLine(subject === undefined ? label : (system === "database" && names.get(plain(subject))) || subject),
  };
}
