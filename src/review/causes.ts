// Compares each entry's footprints, and reports each cause once, with the entries that it affects.
import { compareText, groupBy, uniqueBy } from "../base/collections.js";
import type { Profile } from "../graph/profile.js";
import { compared } from "./compared.js";
import { conditionChanges } from "./conditions.js";
import { effectChanges } from "./effects.js";
import { entryChanges, nameOf } from "./entries.js";
import { guardChanges } from "./guards.js";
import { SECTIONS, type Cause, type Comparison, type Fact, type Predicate } from "./model.js";
import { Places } from "./places.js";

export function causesIn({ pairs, peers, lostWords, newWords, texts }: Comparison): Cause[] {
  const words = { lost: new Set(lostWords), added: new Set(newWords) };
  const places = new Places(texts);
  const changed = pairs.flatMap(({ before, after }): [Profile, Fact[]][] => {
    if (!before || !after) return [];
    const both = compared(before, after, words, places);
    const { facts, told } = guardChanges(both);
    return [[after, withReplacement([...facts, ...effectChanges(both), ...conditionChanges(both, told)])]];
  });
  const lost = pairs.flatMap(({ before, after }) => (after ? [] : [before!]));
  const added = pairs.flatMap(({ before, after }) => (before ? [] : [after!]));
  const all = [...changed, ...entryChanges(lost.filter(isWorthReporting), added.filter(isWorthReporting), peers, words)]
    .toSorted(([a], [b]) => compareText(nameOf(a), nameOf(b)) || compareText(a.symbol, b.symbol))
    .flatMap(([entry, facts]) => facts.map((fact) => ({ entry, fact })));
  const groups = groupBy(
    all,
    ({
      entry,
      fact: {
        kind,
        change,
        words: [one],
        text,
        section,
      },
    }) => JSON.stringify([kind, change, one, text, section, kind === "entry" && [entry.symbol, entry.site]]),
  );
  const rank = ({ section, isUrgent }: Cause): number =>
    2 * (section ? SECTIONS.indexOf(section) : SECTIONS.length) + Number(!isUrgent);
  return [...groups.values()].map(causeOf).toSorted((a, b) => rank(a) - rank(b));
}

/**
 * Whether an entry is worth reporting. A handler needs an effect, since packages with no model are given many functions
 * that only compute.
 */
function isWorthReporting({ kind, effects }: Profile): boolean {
  return kind !== "handler" || effects.length > 0;
}

/** Merges one lost check and one new check into one sentence, so that a rewrite does not read as a loss. */
function withReplacement(facts: Fact[]): Fact[] {
  const [lost, ...othersLost] = facts.filter(({ lostCheck, section }) => lostCheck && section);
  const [gained, ...othersGained] = facts.filter(({ isNewCheck, section }) => isNewCheck && section);
  if (!lost || !gained || othersLost.length + othersGained.length > 0) return facts;
  const words = gained.words.map(
    (each) => `${each}${each.includes("`, in `") ? "," : ""} in place of ${lost.lostCheck}`,
  ) as Predicate;
  const arrows = [...(lost.arrows ?? []), ...(gained.arrows ?? [])];
  return facts.map((fact) => {
    if (fact === gained) return { ...fact, section: undefined };
    return fact === lost ? { ...fact, words, text: fact.words[0], arrows, site: gained.site } : fact;
  });
}

function causeOf(group: { entry: Profile; fact: Fact }[]): Cause {
  const same = uniqueBy(group, ({ entry }) => entry);
  const distance = ({ fact }: (typeof same)[number]): number => fact.path?.length ?? 0;
  // The site is the one that most entries share, and the picture is that of the nearest.
  const [usual] = [...groupBy(same, ({ fact }) => JSON.stringify(fact.site)).values()].toSorted(
    (a, b) => b.length - a.length,
  );
  const nearest = usual!.toSorted((a, b) => distance(a) - distance(b))[0]!;
  const { path, ...fact } = nearest.fact;
  return {
    ...fact,
    entries: [nearest, ...same.filter((each) => each !== nearest)].map(({ entry: { symbol, label, kind, owner } }) => ({
      symbol,
      label,
      kind,
      owner,
    })),
    through: path?.findLast((name) => same.every((each) => each.fact.path?.includes(name))),
  };
}
