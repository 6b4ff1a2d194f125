// Matches today's entries with those of the merge base.
import { groupBy } from "../base/collections.js";
import type { Suggestion } from "../flow/suggestion.js";
import { effectKey } from "../graph/model.js";
import type { Profile } from "../graph/profile.js";
import type { Pair } from "./model.js";

/** A key for what starts an entry. The names of a path's parameters are ignored, since clients do not see them. */
function startOf({ kind, label, symbol }: Suggestion): string {
  return `${kind} ${label?.replace(/(?<=\/):\w+/g, ":") ?? bareSymbol(symbol)}`;
}

/** A symbol without its file and ordinal, which it has only while another has the same name. */
export function bareSymbol(symbol: string): string {
  return symbol.replace(/^[^#]*\.[cm]?[jt]sx?#|@\d+$/g, "");
}

/** A key for entries that differ only in their order, such as the anonymous listeners of one event in one file. */
export function twinKey(entry: Suggestion): string {
  return `${startOf(entry)} ${bareSymbol(entry.symbol)} ${entry.site.file}`;
}

/** The keys to match by, strictest first, since several entries may have one label, as an event's listeners do. */
const KEYS: ((entry: Suggestion) => string)[] = [
  (entry) => `${startOf(entry)} ${entry.symbol} ${entry.site.file}`,
  twinKey,
  (entry) => `${startOf(entry)} ${bareSymbol(entry.symbol)}`,
  (entry) => `${startOf(entry)} ${entry.site.file}`,
  startOf,
];

export function pairEntries<Entry extends Suggestion>(
  before: Entry[],
  after: Entry[],
  keys: ((entry: Entry) => string)[] = KEYS,
): Pair<Entry>[] {
  const earlier = new Map<Entry, Entry>();
  const lost = new Set(before);
  for (const keyOf of keys) {
    const byKey = groupBy(lost, keyOf);
    for (const entry of after.filter((each) => !earlier.has(each))) {
      const match = byKey.get(keyOf(entry))?.shift();
      if (match && lost.delete(match)) earlier.set(entry, match);
    }
  }
  return [
    ...after.map((entry) => ({ before: earlier.get(entry), after: entry })),
    ...[...lost].map((entry) => ({ before: entry })),
  ];
}

/**
 * Pairs the entries again once their footprints are known, so that twins match by their effects and not by their order.
 */
export function pairProfiles(pairs: Pair<Profile>[]): Pair<Profile>[] {
  const byEffects = (profile: Profile): string =>
    [twinKey(profile), ...profile.effects.map((effect) => effectKey(effect, effect.label)).toSorted()].join(" ");
  return pairEntries(
    pairs.flatMap(({ before }) => before ?? []),
    pairs.flatMap(({ after }) => after ?? []),
    [byEffects, ...KEYS],
  );
}
