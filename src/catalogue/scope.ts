// What some entries know of each other. It is the same whether or not the other entries have been followed.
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
  /** What an effect is about. A table has one name, though a model and raw SQL may spell it in two ways. */
  subjectOf(effect: FootprintEffect): string;
}

export function scopeOf({ tables }: Catalogue, entries: NamedEntry[]): Scope {
  const members = new Set(entries);
  const queued = entries.flatMap(({ sent }) => sent).filter(({ receiver }) => receiver.kind !== "route");
  const subjects = new Set(entries.flatMap(({ footprint }) => footprint.effects.map(({ subject }) => subject)));
  const names = new Map<string, string>();
  // Two models may be given one table, and the first then names it.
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
