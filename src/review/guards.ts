// Which guards an entry has lost or gained. One that is renamed, extracted or inlined is neither.
import type { EntryTest, Profile, ProfiledGuard } from "../graph/profile.js";
import type { Compared } from "./compared.js";
import type { Arrow, Fact } from "./model.js";
import { code, predicate } from "./words.js";

interface GuardChanges {
  facts: Fact[];
  /** The tests of the guards that `facts` tell of. */
  told: Set<EntryTest>;
}

function subjectOf({ label, name }: ProfiledGuard): string {
  return label.startsWith(`${name} `) ? label.slice(name.length + 1) : "";
}

function testsOf({ tests }: Profile, guard: ProfiledGuard): EntryTest[] {
  return guard.tests.map((index) => tests[index]!);
}

/** How a guard decides what it returns says which it is only if it has no test that refuses. */
function decidingTests(profile: Profile, guard: ProfiledGuard): EntryTest[] {
  const all = testsOf(profile, guard);
  const stops = all.filter(({ how }) => how !== "answer");
  return stops.length > 0 ? stops : all;
}

export function isInsideAny({ label }: ProfiledGuard, guards: ProfiledGuard[]): boolean {
  return guards.some((outer) => outer.inside.includes(label));
}

export function guardArrow({ label, trail, conditional, when }: ProfiledGuard, shade?: Arrow["shade"]): Arrow {
  return { label, trail, shade, when: conditional && (when ?? "on some paths") };
}

export function guardChanges(compared: Compared): GuardChanges {
  const { before, after, counterparts, words, places } = compared;
  const onlyIn = (one: Profile, other: Profile): Set<ProfiledGuard> =>
    new Set(one.guards.filter(({ label }) => !other.guards.some((each) => each.label === label)));
  const [lost, added] = [onlyIn(before, after), onlyIn(after, before)];
  const kept = new Map(
    after.guards.flatMap((now) =>
      before.guards.flatMap((old) => (old.label === now.label ? [[old, now] as const] : [])),
    ),
  );
  const take = (isPair: (old: ProfiledGuard, now: ProfiledGuard) => boolean): [ProfiledGuard, ProfiledGuard][] =>
    [...lost].flatMap((old) => {
      const now = [...added].find((each) => isPair(old, each));
      return now && lost.delete(old) && added.delete(now) ? [[old, now]] : [];
    });
  const isIn = (names: Set<string>, { name }: ProfiledGuard): boolean =>
    name.split(/\W+/).some((each) => names.has(each));

  const renamed = take((old, now) => {
    const [oldTests, newTests] = [decidingTests(before, old), decidingTests(after, now)];
    const isKept = (test: EntryTest): boolean =>
      counterparts.get(test)?.some((each) => newTests.includes(each)) ?? false;
    const [isGone, isNew] = [isIn(words.lost, old), isIn(words.added, now)];
    // Two guards that both sides know may differ in what they were made with, though their tests are one.
    const isOneThing = oldTests.length > 0 ? isGone || isNew : isGone && isNew && newTests.length === 0;
    return isOneThing && subjectOf(old) === subjectOf(now) && oldTests.every(isKept);
  });
  for (const [old, now] of renamed) kept.set(old, now);
  const reworded = take((old, now) => old.name === now.name);

  /** Whether all that it checks is checked on the other side too, in another place. */
  const hasMoved = (guard: ProfiledGuard, own: Profile, others: Set<ProfiledGuard>): boolean => {
    const tests = decidingTests(own, guard);
    const inner = own.guards.filter(({ label }) => guard.inside.includes(label));
    const isChanged = (each: ProfiledGuard): boolean => reworded.flat().includes(each);
    if (tests.length + inner.length === 0 || inner.some(isChanged)) return false;
    if (inner.some((each) => each.tests.length === 0 && (lost.has(each) || added.has(each)))) return false;
    if (!tests.every((test) => counterparts.has(test))) return false;
    const moved = tests.flatMap((test) => counterparts.get(test)!);
    const otherSide = own === before ? after : before;
    const isSwapped = (each: ProfiledGuard): boolean =>
      !isIn(words.lost, each) && !isIn(words.added, each) && !isIn(words.lost, guard) && !isIn(words.added, guard);
    const holders = [...others].filter((each) => testsOf(otherSide, each).some((test) => moved.includes(test)));
    if (holders.some(isSwapped)) return false;
    // With another subject, the same tests check something else.
    const constants = [
      ...inner.filter((each) => !lost.has(each) && !added.has(each)).map(subjectOf),
      ...holders.map(subjectOf),
      ...moved.map(({ text }) => text),
    ].flatMap((text) => text.split(/[\s"'`,()[\]]+/).flatMap((word) => [word, word.replace(/.*\./, "")]));
    return subjectOf(guard)
      .split(" ")
      .every((word) => word === "" || constants.includes(word));
  };
  const inlined = [...lost].filter((guard) => hasMoved(guard, before, added));
  const extracted = [...added].filter((guard) => hasMoved(guard, after, lost));
  for (const guard of inlined) lost.delete(guard);
  for (const guard of extracted) added.delete(guard);
  const isInSamePlace = (old: ProfiledGuard, now: ProfiledGuard): boolean =>
    JSON.stringify(places.ofRemoved([old.site], after.site)) === JSON.stringify(now.site) &&
    !isInsideAny(old, before.guards) &&
    !isInsideAny(now, after.guards);
  const sharesTests = (old: ProfiledGuard, now: ProfiledGuard): boolean =>
    old.tests.length > 0 &&
    testsOf(before, old).every((test) => counterparts.get(test)?.some((each) => testsOf(after, now).includes(each)));
  reworded.push(...take((old, now) => isInSamePlace(old, now) && sharesTests(old, now)));
  const [gone, come] = [[...lost], [...added]];

  const isWeaker = (old: EntryTest): boolean =>
    !old.conditional && counterparts.get(old)?.every(({ conditional }) => conditional) === true;
  const weakened = [...kept].flatMap(([old, now]) => (!old.conditional && now.conditional ? [now] : []));
  const isToldInside = (guard: ProfiledGuard): boolean => weakened.some(({ label }) => guard.inside.includes(label));
  for (const guard of extracted.filter((each) => !isToldInside(each)))
    if (decidingTests(after, guard).some((test) => counterparts.get(test)?.some(isWeaker))) weakened.push(guard);
  const loosened = inlined.filter(
    (guard) => !guard.conditional && !isToldInside(guard) && decidingTests(before, guard).some(isWeaker),
  );
  const tightened = [...kept].flatMap(([old, now]) => (old.conditional && !now.conditional ? [now] : []));

  const sitesOf = ({ trail, site }: ProfiledGuard): Fact["site"][] => [...trail.map((call) => call.site), site];
  const ofToday = (guard: ProfiledGuard): Pick<Fact, "kind" | "site"> => ({
    kind: "guard",
    site: places.ofAdded(sitesOf(guard)),
  });
  const ofBase = (guard: ProfiledGuard): Pick<Fact, "kind" | "site"> => ({
    kind: "guard",
    site: places.ofRemoved([...sitesOf(guard), ...testsOf(before, guard).map(({ site }) => site)], after.site),
  });
  const unlessInside = (guard: ProfiledGuard, all: ProfiledGuard[], section: Fact["section"]): Fact["section"] =>
    isInsideAny(guard, all) &&
    !all.some((each) => guard.inside.includes(each.label) && each.inside.includes(guard.label))
      ? undefined
      : section;
  const condition = ({ conditional, when }: ProfiledGuard): string =>
    conditional ? (when ? ` only if ${code(when)}` : " only on some paths") : "";

  function lossOf(guard: ProfiledGuard): Pick<Fact, "change" | "words"> {
    const unknown = compared.newUnknown.find(({ site }) => sitesOf(guard).some(({ file }) => file === site.file));
    const label = code(guard.label);
    if (unknown)
      return {
        change: "changed",
        words: predicate("{is|are} no longer known to pass %, since % cannot be followed", label, code(unknown.label)),
      };
    const isStillCalled = after.called.includes(guard.name) && !after.guards.some(({ name }) => name === guard.name);
    return isStillCalled
      ? { change: "removed", words: predicate("can no longer be stopped by %", label) }
      : { change: "removed", words: predicate("no longer {passes|pass} %", label) };
  }

  const facts: Fact[] = [
    ...gone.map((guard) => ({
      ...ofBase(guard),
      ...lossOf(guard),
      section: unlessInside(guard, gone, "weakened"),
      arrows: [guardArrow(guard, "removed")],
      isUrgent: decidingTests(before, guard).every(({ how }) => how !== "error") || deniesIn(before, guard),
    })),
    ...weakened.map((guard): Fact => ({
      ...ofToday(guard),
      change: "changed",
      words: guard.when
        ? predicate("can now skip %, which runs only if %", code(guard.label), code(guard.when))
        : predicate("can now write or succeed without passing %", code(guard.label)),
      section: unlessInside(guard, weakened, "weakened"),
      arrows: [guardArrow({ ...guard, conditional: true }, "added")],
      isUrgent: true,
    })),
    ...loosened.map((guard): Fact => ({
      ...ofBase(guard),
      change: "changed",
      words: predicate("can now succeed without passing the tests of %", code(guard.label)),
      section: "weakened",
    })),
    ...reworded.map(([old, now]): Fact => ({
      ...ofToday(now),
      change: "changed",
      words: predicate(
        "now {passes|pass} %% in place of %",
        code(now.label),
        old.conditional ? "" : condition(now),
        code(old.label),
      ),
      section: unlessInside(
        now,
        reworded.map(([, each]) => each),
        "weakened",
      ),
      arrows: [guardArrow(old, "removed"), guardArrow(now, "added")],
      isUrgent: true,
    })),
    ...come.map((guard): Fact => ({
      ...ofToday(guard),
      change: "added",
      words: predicate("now {passes|pass} %%", code(guard.label), condition(guard).replace(" only", ",")),
      section: unlessInside(guard, come, "guards"),
      arrows: [guardArrow(guard, "added")],
    })),
    ...tightened.map((guard): Fact => ({
      ...ofToday(guard),
      change: "changed",
      words: predicate("now always {passes|pass} %", code(guard.label)),
      section: unlessInside(guard, tightened, "guards"),
    })),
  ];
  const told = new Set([
    ...[...gone, ...loosened].flatMap((guard) => testsOf(before, guard)),
    ...[...come, ...weakened, ...reworded.map(([, now]) => now)].flatMap((guard) => testsOf(after, guard)),
    ...reworded.flatMap(([old]) => testsOf(before, old)),
  ]);
  return { facts, told };
}

function deniesIn(profile: Profile, guard: ProfiledGuard): boolean {
  return testsOf(profile, guard).some(({ how }) => how === "denial");
}
