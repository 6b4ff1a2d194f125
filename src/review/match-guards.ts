// Matches today's guards with those of the merge base: by name and subject first, then by the tests that stop the
// entry.
import type { EntryTest } from "../graph/entry-tests.js";
import type { Profile, ProfiledGuard } from "../graph/profile.js";
import type { Compared } from "./compared.js";

export type GuardPair = [old: ProfiledGuard, now: ProfiledGuard];

export interface MatchedGuards {
  /** Pairs with the same label, or that were renamed. */
  kept: GuardPair[];
  /** Pairs with the same name and different subjects. */
  reworded: GuardPair[];
  /**
   * Guards whose tests the other side has elsewhere. `inlined` are from the merge base, and `extracted` are today's.
   */
  inlined: ProfiledGuard[];
  extracted: ProfiledGuard[];
  lost: ProfiledGuard[];
  added: ProfiledGuard[];
}

/** One side, with the guards that have no match yet, and the names that only it declares. */
interface Side {
  profile: Profile;
  left: Set<ProfiledGuard>;
  words: Set<string>;
}

export function testsOf({ tests }: Profile, guard: ProfiledGuard): EntryTest[] {
  return guard.tests.map((index) => tests[index]!);
}

/**
 * The tests that identify a guard. Its early returns count only if it has no other test. Its result counts if that can
 * stop the entry.
 */
export function decidingTests(profile: Profile, guard: ProfiledGuard): EntryTest[] {
  const all = testsOf(profile, guard);
  const isHeeded = guard.isAround || guard.testedBy !== undefined;
  const stops = all.filter(({ how, givesFalse, branch }) => how !== "answer" || (isHeeded && (givesFalse || !branch)));
  return stops.length > 0 ? stops : all;
}

function subjectOf({ label, name }: ProfiledGuard): string {
  return label.startsWith(`${name} `) ? label.slice(name.length + 1) : "";
}

function isOnlyOn({ words }: Side, name: string): boolean {
  return name.split(/[^\w$]+/).some((word) => words.has(word));
}

export function matchGuards(compared: Compared): MatchedGuards {
  const { counterparts, words } = compared;
  const before: Side = { profile: compared.before, left: new Set(compared.before.guards), words: words.lost };
  const after: Side = { profile: compared.after, left: new Set(compared.after.guards), words: words.added };
  const take = (isPair: (...pair: GuardPair) => boolean): GuardPair[] =>
    [...before.left].flatMap((old): GuardPair[] => {
      const now = [...after.left].find((each) => isPair(old, each));
      return now && before.left.delete(old) && after.left.delete(now) ? [[old, now]] : [];
    });

  function isRenamed(old: ProfiledGuard, now: ProfiledGuard): boolean {
    const [oldTests, newTests] = [decidingTests(before.profile, old), decidingTests(after.profile, now)];
    const [isGone, isNew] = [isOnlyOn(before, old.name), isOnlyOn(after, now.name)];
    // Two guards that are declared on both sides are not a rename, even with equal tests, since they may have been made
    // with different arguments.
    if (subjectOf(old) !== subjectOf(now) || (!isGone && !isNew)) return false;
    if (oldTests.length > 0)
      return oldTests.every((test) => counterparts.get(test)?.some((each) => newTests.includes(each)));
    return newTests.length === 0 && old.package === now.package && (old.package !== undefined || (isGone && isNew));
  }

  // The order of the roles in `allow("admin", "owner")` does not matter.
  const wordsOf = ({ label }: ProfiledGuard): string => String(label.split(" ").sort());
  const kept = [
    ...take((old, now) => old.label === now.label),
    ...take((old, now) => wordsOf(old) === wordsOf(now)),
    ...take(isRenamed),
  ];
  const reworded = take((old, now) => old.name === now.name);

  /** Whether all that it checks is checked on the other side too. */
  function hasMoved(guard: ProfiledGuard, own: Side, other: Side): boolean {
    const tests = decidingTests(own.profile, guard);
    const inner = own.profile.guards.filter(({ label }) => guard.inside.includes(label));
    const hasGuard = ({ guards }: Profile, label: string): boolean => guards.some((each) => each.label === label);
    const assertions = guard.assertions.filter(
      (label) => hasGuard(other.profile, label) && !hasGuard(own.profile, label),
    );
    if (tests.length + inner.length + assertions.length === 0 || !tests.every((test) => counterparts.has(test)))
      return false;
    if (inner.some((each) => reworded.flat().includes(each) || (own.left.has(each) && !isMovedAlone(each))))
      return false;
    const moved = tests.flatMap((test) => counterparts.get(test)!);
    const holders = [...other.left].filter((each) => testsOf(other.profile, each).some((test) => moved.includes(test)));
    if (!isOnlyOn(own, guard.name) && holders.some(({ name }) => !isOnlyOn(other, name))) return false;
    // A guard that only repeats another's tests still counts as added or removed.
    const isRepeated = (test: EntryTest): boolean => {
      const others = counterparts.get(test)!;
      return counterparts.get(others[0]!)!.filter(({ how }) => how === test.how).length > others.length;
    };
    if (holders.length === 0 && tests.some((test) => test.how !== "answer" && isRepeated(test))) return false;
    // With another subject, the same tests check something else.
    const constants = [...inner.filter((each) => !own.left.has(each)), ...holders]
      .map(subjectOf)
      .concat(moved.filter((test) => tests.every(({ text }) => text !== test.text)).map(({ text }) => text))
      .flatMap((text) => text.split(/[\s"'`,()[\]]+/).flatMap((word) => [word, word.replace(/.*\./, "")]));
    return subjectOf(guard)
      .split(" ")
      .every((word) => word === "" || constants.includes(word));

    function isMovedAlone(each: ProfiledGuard): boolean {
      return each.tests.length > 0 && subjectOf(each) === "";
    }
  }

  // A tested call is a guard only in the entry itself or by its name. If it stops being one through a move or a rename,
  // it is not reported.
  for (const [own, other] of [
    [before, after],
    [after, before],
  ] as const) {
    const others = other.profile.tested.filter((label) => !other.profile.guards.some((each) => each.label === label));
    for (const guard of own.left) {
      const test = guard.testedBy === undefined ? undefined : own.profile.tests[guard.testedBy];
      const isStillTested = others.includes(guard.label) && (test !== undefined || guard.package !== undefined);
      const isRenamedOnly =
        test && counterparts.has(test) && isOnlyOn(own, guard.name) && others.some((label) => isOnlyOn(other, label));
      if (isStillTested || isRenamedOnly) own.left.delete(guard);
    }
  }
  const inlined = [...before.left].filter((guard) => hasMoved(guard, before, after));
  const extracted = [...after.left].filter((guard) => hasMoved(guard, after, before));
  return {
    kept,
    reworded,
    inlined,
    extracted,
    lost: [...before.left].filter((guard) => !inlined.includes(guard)),
    added: [...after.left].filter((guard) => !extracted.includes(guard)),
  };
}
