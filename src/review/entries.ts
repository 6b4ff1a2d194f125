// Reports the entries that are new or removed.
import { groupBy } from "../base/collections.js";
import { plural } from "../base/words.js";
import { compareSystems } from "../catalogue/subjects.js";
import { effectKey } from "../graph/model.js";
import type { Profile } from "../graph/profile.js";
import { effectArrow, effectFact, effectWords } from "./effects.js";
import { guardArrow, isInsideAny } from "./guards.js";
import type { Words } from "./match-tests.js";
import type { Fact } from "./model.js";
import { bareSymbol } from "./pair-entries.js";
import { byVerb, code, listOf, predicate } from "./words.js";

/** How many guards, and how many subjects of one verb, the line of a new entry names. */
const MOST_NAMED = 3;
/** A file needs this many other routes for their guards to count as its convention. */
const FEWEST_PEERS = 2;

/**
 * An entry's name in a review. A route uses its label. Jobs and listeners may share a label, so they use their symbols.
 */
export function nameOf({ kind, label, symbol }: Pick<Profile, "kind" | "label" | "symbol">): string {
  return kind === "route" && label ? label : bareSymbol(symbol);
}

function signatureOf({ kind, guards, effects }: Profile): string {
  return JSON.stringify([kind, guards.map(({ label }) => label), effects.map((each) => effectKey(each, each.label))]);
}

export function entryChanges(lost: Profile[], added: Profile[], peers: Profile[], words: Words): [Profile, Fact[]][] {
  const lastWord = (entry: Profile): string => /[\w$]*(?=\W*$)/.exec(nameOf(entry))![0];
  // An entry with no label is identified only by its function's name.
  const isRenamed = (old: Profile, now: Profile): boolean =>
    !old.label &&
    !now.label &&
    (words.lost.has(lastWord(old)) || words.added.has(lastWord(now)) || lastWord(old) === lastWord(now));
  const isRelabelled = (old: Profile, now: Profile): boolean =>
    bareSymbol(old.symbol) === bareSymbol(now.symbol) || (old.site.file === now.site.file && old.effects.length > 0);
  const left = groupBy(lost, signatureOf);
  const take = (now: Profile, isSame: typeof isRenamed): Profile | undefined => {
    const alike: Profile[] = left.get(signatureOf(now)) ?? [];
    const at = alike.findIndex((old) => isSame(old, now));
    return at < 0 ? undefined : alike.splice(at, 1)[0];
  };
  const removal = (old: Profile, section?: "removed"): [Profile, Fact[]] => [
    old,
    [{ kind: "entry", change: "removed", words: predicate("{is|are} removed"), section, site: old.site }],
  ];
  const news = added.flatMap((now): [Profile, Fact[]][] => {
    if (take(now, isRenamed)) return [];
    const former = take(now, isRelabelled);
    return [[now, newEntry(now, peers, former)], ...(former ? [removal(former)] : [])];
  });
  return [...news, ...[...left.values()].flat().map((old) => removal(old, "removed"))];
}

function newEntry(entry: Profile, peers: Profile[], former: Profile | undefined): Fact[] {
  const { guards, effects, site } = entry;
  const outermost = guards.filter((guard) => !isInsideAny(guard, guards));
  // Leave out the effects of guards and middleware, so that the line shows the entry's purpose.
  const own = effects.filter(({ isAround }) => !isAround);
  const changes = own
    .filter(({ action }) => action !== "read")
    .toSorted(
      (a, b) =>
        Number(a.action === "unknown") - Number(b.action === "unknown") ||
        compareSystems(a.system, b.system) ||
        a.trail.length - b.trail.length,
    );
  const isOpen =
    entry.kind === "route" && !entry.note && guards.length + entry.tests.length + entry.unknown.length === 0;
  const unusual = entry.kind === "route" ? unlikeItsPeers(entry, peers, isOpen) : "";
  const passes = outermost.map(({ label, conditional }) => code(label) + (conditional ? " (on some paths)" : ""));
  const verbs = byVerb(
    (changes.length > 0 ? changes : own).map((effect) => effectWords(effect)[0]),
    MOST_NAMED - 1,
  );
  const clauses = [
    ...(passes.length > 0 ? [`passes ${listOf(passes, MOST_NAMED)}`] : []),
    ...(verbs.length > MOST_NAMED + 1 ? [...verbs.slice(0, MOST_NAMED), "and does more"] : verbs),
  ];
  const does =
    clauses.join("; ") ||
    (entry.unknown.length > 0 ? "makes calls that cannot be followed" : "reaches no system itself");
  const all = `${does}${isOpen ? ", and no guard was found" : ""}${unusual}`;
  const started = (each: Profile): string => code(each.label ?? nameOf(each));
  const words = former ? `${started(former)} is now ${started(entry)}` : `New: ${code(nameOf(entry))} ${all}`;
  return [
    {
      kind: "entry",
      change: "added",
      words: [words, words],
      text: `is new, and ${all}`,
      section: former ? "relabelled" : "new",
      site,
      isUrgent: !former && (isOpen || unusual !== ""),
      arrows: former
        ? []
        : [
            ...outermost.slice(0, MOST_NAMED).map((guard) => guardArrow(guard)),
            ...changes.slice(0, MOST_NAMED).map((effect) => effectArrow(effect)),
          ],
    },
    ...guards.map((guard): Fact => ({
      kind: "guard",
      change: "added",
      words: predicate("{passes|pass} %", code(guard.label)),
      site: guard.site,
    })),
    ...effects.map((effect): Fact => ({ ...effectFact(effect, "added", ""), site: effect.site })),
  ];
}

/** A sentence on the guards that all other routes of its file always pass, and it does not. */
function unlikeItsPeers({ guards, site, unknown }: Profile, all: Profile[], isOpen: boolean): string {
  const peers = all.filter((each) => each.site.file === site.file);
  if (peers.length < FEWEST_PEERS || unknown.length > 0) return "";
  const passes = (some: Profile["guards"], name: string): boolean => some.some((guard) => guard.name === name);
  const usual = peers[0]!.guards.filter(
    ({ name }) =>
      !passes(guards, name) &&
      peers.every((peer) =>
        passes(
          peer.guards.filter(({ conditional }) => !conditional),
          name,
        ),
      ),
  );
  const names = new Set(usual.filter((guard) => !isInsideAny(guard, usual)).map(({ name }) => code(name)));
  if (names.size === 0) return "";
  const list = listOf([...names], MOST_NAMED);
  return `. The other ${plural(peers.length, "route")} of its file pass ${list}${isOpen ? "" : ", and it does not"}`;
}
