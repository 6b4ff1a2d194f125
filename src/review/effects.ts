// Which reads, writes and sends an entry has lost or gained, and which calls can no longer be followed.
import { onSystem } from "../catalogue/subjects.js";
import { effectKey } from "../graph/model.js";
import type { Profile, ProfiledEffect as Effect } from "../graph/profile.js";
import type { Compared } from "./compared.js";
import type { Arrow, Fact, Predicate } from "./model.js";
import { code, predicate } from "./words.js";

/** As in "deletes `reports`" or "writes with `paymentIntents.create` on `stripe`". */
export function effectWords({ action, change, method, subject, system, label }: Effect): Predicate {
  const isBySubject = subject !== undefined && !method && action !== "unknown";
  const stem = action === "unknown" || method ? "call" : isBySubject ? (change ?? action) : action;
  const object = isBySubject ? subject : label;
  const isPlain = isBySubject ? onSystem(object, system) === object : object.includes(system);
  const link = isBySubject || stem === "call" ? "" : " with";
  return predicate(`{${stem}s|${stem}}${link} %%`, code(object), isPlain ? "" : ` on ${code(system)}`);
}

/** @param tense The word before the verb, such as "now". */
export function effectFact(effect: Effect, change: Fact["change"], tense: string): Omit<Fact, "site"> {
  const words = effectWords(effect).map((each) => `${tense} ${each}`.trim()) as Predicate;
  const { action, label, system, path } = effect;
  const call = `${code(label)} on ${code(system)}`;
  const text = words[0].endsWith(call) ? words[0] : `${words[0]} (${call})`;
  return { kind: "effect", change, action, words, text, path };
}

export function effectArrow({ label, trail }: Effect, shade?: Arrow["shade"]): Arrow {
  return { label, trail, shade };
}

function isOnSameTable(one: Effect, other: Effect): boolean {
  return (
    [one, other].every(({ action }) => action === "write") &&
    one.system === other.system &&
    one.subject === other.subject
  );
}

export function effectChanges({ before, after, places, newUnknown, words }: Compared): Fact[] {
  const onlyIn = (one: Profile, other: Profile): Set<Effect> => {
    // A model and raw SQL have different names for one table.
    const keysOf = (effect: Effect): string[] =>
      [effect.subject, ...effect.names].map((subject) => effectKey({ ...effect, subject }, effect.label));
    const keys = new Set(other.effects.flatMap(keysOf));
    return new Set(one.effects.filter((effect) => !keysOf(effect).some((key) => keys.has(key))));
  };
  const [lost, added] = [onlyIn(before, after), onlyIn(after, before)];
  const sitesOf = ({ trail, site }: Effect): Fact["site"][] => [...trail.map((call) => call.site), site];
  const sectionOf = ({ action }: Effect): Fact["section"] => (action === "read" ? "folded" : "effects");
  const facts: Fact[] = [];

  const namesAny = (names: Set<string>, text: string): boolean => text.split(/\W+/).some((word) => names.has(word));
  const isAlike = (old: Effect, now: Effect): boolean =>
    old.system === now.system && old.action === now.action && old.change === now.change;
  for (const old of lost) {
    const isRenamed = (now: Effect): boolean =>
      !old.subject && !now.subject && namesAny(words.lost, old.label) && namesAny(words.added, now.label);
    // The call is still made, but only one side knows its subject.
    const isBlurred = (now: Effect): boolean =>
      !old.subject !== !now.subject &&
      old.trail.at(-1)?.name === now.trail.at(-1)?.name &&
      old.site.file === now.site.file;
    const now = [...added].find((each) => isAlike(old, each) && (isRenamed(each) || isBlurred(each)));
    if (!now) continue;
    lost.delete(old);
    added.delete(now);
    if (old.subject && old.action !== "read") {
      const text = predicate(
        "{is|are} no longer known to %, since % has no constant subject",
        effectWords(old)[1],
        code(now.label),
      );
      facts.push({ kind: "unknown", change: "changed", words: text, section: "folded", site: now.site });
    }
  }

  // An upsert is a creation and an update in one.
  for (const [own, others] of [
    [lost, added],
    [added, lost],
  ] as const) {
    for (const upsert of [...own].filter(({ action, change, subject }) => action === "write" && !change && subject)) {
      const parts = [...others].filter(
        (each) => isOnSameTable(each, upsert) && /create|update/.test(each.change ?? ""),
      );
      if (parts.length === 2 && own.delete(upsert)) for (const part of parts) others.delete(part);
    }
  }
  /**
   * Drops the subject if the other side writes the same table in another way, since "no longer writes `post`" would be
   * untrue.
   */
  const asReported = (effect: Effect, other: Profile): Effect =>
    !effect.change && other.effects.some((each) => isOnSameTable(each, effect))
      ? { ...effect, subject: undefined }
      : effect;

  const explained = new Set<unknown>();
  for (const effect of added) {
    const site = places.ofAdded(sitesOf(effect));
    facts.push({
      ...effectFact(asReported(effect, before), "added", "now"),
      section: sectionOf(effect),
      site,
      arrows: [effectArrow(effect, "added")],
    });
  }
  for (const effect of lost) {
    const site = places.ofRemoved(sitesOf(effect), after.site);
    const fact = { ...effectFact(asReported(effect, after), "removed", "no longer"), section: sectionOf(effect), site };
    const unknown = newUnknown.find((call) => places.isOn(sitesOf(effect), call.site));
    if (!unknown) facts.push({ ...fact, arrows: [effectArrow(effect, "removed")] });
    else {
      explained.add(unknown);
      const text = predicate(
        "{is|are} no longer known to %, since % cannot be followed",
        effectWords(effect)[1],
        code(unknown.label),
      );
      facts.push({
        ...fact,
        change: "changed",
        words: text,
        text: fact.text!.replace(fact.words[0], () => text[0]),
        path: [],
      });
    }
  }
  for (const { label, site } of newUnknown.filter(
    (call) => !explained.has(call) && places.isInChangedFile(call.site),
  )) {
    const text = predicate("now {calls|call} %, which cannot be followed", code(label));
    facts.push({ kind: "unknown", change: "added", words: text, section: "folded", site });
  }
  return facts;
}
