// Reports the stop tests that were added, removed or changed, except those of the guards that are already reported.
import type { EntryTest } from "../graph/entry-tests.js";
import { effectKey } from "../graph/model.js";
import type { Profile } from "../graph/profile.js";
import type { Compared } from "./compared.js";
import type { Words } from "./match-tests.js";
import type { Fact } from "./model.js";
import { code, predicate } from "./words.js";

const LONGEST_WHOLE = 80;

function within({ holder }: EntryTest): string {
  return holder ? `, in ${code(holder)}` : "";
}

/** Whether it decides access, as opposed to validating data. */
function denies({ how, givesFalse }: EntryTest): boolean {
  return how === "denial" || givesFalse === true;
}

/** Whether two matched tests read different paths. They match by last names, but `post.id` is not `post.author.id`. */
function readsOtherPath(one: EntryTest, other: EntryTest, { lost, added }: Words): boolean {
  const pathsIn = ({ text }: EntryTest): string[] =>
    text
      .replaceAll("?.", ".")
      .match(/[\w$]+(\.[\w$]+)+/g)
      ?.toSorted() ?? [];
  const [own, others] = [pathsIn(one), pathsIn(other)];
  const endsOf = (paths: string[]): string => String(paths.map((path) => path.replace(/\..*\./, ".")).sort());
  const isRenamed = [...own, ...others].some((path) =>
    path.split(".").some((name) => lost.has(name) || added.has(name)),
  );
  return one.holder === other.holder && !isRenamed && endsOf(own) === endsOf(others) && String(own) !== String(others);
}

function isPartOf(part: EntryTest, whole: EntryTest): boolean {
  return part.atoms.every(({ tokens }) => whole.atoms.some((atom) => String(atom.tokens) === String(tokens)));
}

/**
 * Whether a test such as `!user` is implied by one of the others, such as `!user?.isAdmin` or `user?.role !== "admin"`.
 */
function isInOptionalChain({ text }: EntryTest, tests: EntryTest[]): boolean {
  const [, path] = /^!([\w$.]+)$/.exec(text) ?? [];
  const holds = (other: string): boolean =>
    other.startsWith(`!${path}?.`) || (other.startsWith(`${path}?.`) && /^\S+ !==? (?!null|undefined)/.test(other));
  return path !== undefined && tests.some((other) => other.how !== "answer" && holds(other.text));
}

/**
 * Whether it is the test in `if (denied) return denied`, and the other side stops on that guard's result too. Only the
 * variable's name makes this one a test.
 */
function testsResultOfKeptGuard(test: EntryTest, own: Profile, other: Profile): boolean {
  const guard = own.guards.find(({ testedBy }) => own.tests[testedBy ?? -1] === test);
  return (
    guard !== undefined &&
    /^[\w$]+$/.test(test.text) &&
    test.how === "error" &&
    !test.throws &&
    other.tested.includes(guard.label)
  );
}

function verbOf({ how }: EntryTest): string {
  return how === "answer" ? "{tests|test}" : "{stops|stop} if";
}

/** Shortens two long conditions by leaving out the operands that they both start or end with. */
function differingParts(...texts: [string, string]): [string, string] {
  if (texts.every(({ length }) => length <= LONGEST_WHOLE)) return texts;
  const [one, other] = texts.map((text) => text.split(/(?<= (?:&&|\|\|) )/)) as [string[], string[]];
  const most = Math.min(one.length, other.length) - 1;
  let [start, end] = [0, 0];
  while (start < most && one[start] === other[start]) start++;
  while (start + end < most && one.at(-1 - end) === other.at(-1 - end)) end++;
  const middle = (parts: string[]): string =>
    `${start > 0 ? "… " : ""}${parts.slice(start, parts.length - end).join("")}${end > 0 ? "…" : ""}`;
  return [middle(one), middle(other)];
}

export function conditionChanges(compared: Compared, told: Set<EntryTest>): Fact[] {
  const { before, after, counterparts, places } = compared;
  // A newly called function brings all its tests with it. In an unchanged file, only a denial is reported.
  const isUnmatched = (test: EntryTest): boolean =>
    counterparts.get(test)?.every((other) => readsOtherPath(test, other, compared.words)) ?? true;
  const isWorthReporting = (test: EntryTest): boolean =>
    isUnmatched(test) && !told.has(test) && (test.how === "denial" || places.isInChangedFile(test.site));
  const changedIn = (own: EntryTest[], others: EntryTest[]): EntryTest[] => {
    const rewritten = others.filter(({ text }) => !own.some((test) => test.text === text));
    return own.filter((test) => isWorthReporting(test) && !isInOptionalChain(test, rewritten));
  };
  const [lost, added] = [changedIn(before.tests, after.tests), new Set(changedIn(after.tests, before.tests))];
  const isGuardNow = (name: string | undefined): boolean => after.guards.some((guard) => guard.name === name);
  const wasGuard = (name: string | undefined): boolean => before.guards.some((guard) => guard.name === name);

  const successors = new Map<EntryTest, EntryTest>();
  const keys: ((test: EntryTest) => unknown)[] = [
    ({ how, refusal, holder, givesFalse }) => [how, refusal, holder, givesFalse].join(),
    (test) => test.how === "denial" || test,
  ];
  for (const keyOf of keys) {
    for (const old of lost.filter((each) => !successors.has(each))) {
      const now = [...added].find((each) => keyOf(each) === keyOf(old));
      if (now && added.delete(now)) successors.set(old, now);
    }
  }

  const facts = lost.flatMap((old): Fact[] => {
    if (old.how === "answer" && !isGuardNow(old.holder)) return [];
    const now = successors.get(old);
    const section = denies(old) ? "weakened" : "folded";
    if (!now) {
      if (testsResultOfKeptGuard(old, before, after)) return [];
      // A test that is now part of another is reported with that one.
      if ([...successors.values()].some((other) => isPartOf(old, other))) return [];
      const words = predicate(`no longer ${verbOf(old)} %%`, code(old.text), within(old));
      const site = places.ofRemoved([old.site], after.site);
      const lostCheck = denies(old) ? `the test ${code(old.text)}` : undefined;
      return [{ kind: "condition", change: "removed", words, section, site, lostCheck }];
    }
    const merged = lost.filter((each) => !successors.has(each) && each.branch === old.branch && isPartOf(each, now));
    const [is, was] = differingParts(now.text, [old, ...merged].map(({ text }) => text).join(" || "));
    const words = predicate(`now ${verbOf(old)} % in place of %%`, code(is), code(was), within(now));
    return [{ kind: "condition", change: "changed", words, section, site: now.site }];
  });
  for (const test of added) {
    if ((test.how === "answer" && !wasGuard(test.holder)) || testsResultOfKeptGuard(test, after, before)) continue;
    const words = predicate(`now ${verbOf(test)} %%`, code(test.text), within(test));
    // A new early return in a guard may let requests through.
    const section = test.how === "answer" && test.branch !== undefined && !test.givesFalse ? "guards" : "folded";
    facts.push({ kind: "condition", change: "added", words, section, site: test.site, isNewCheck: denies(test) });
  }
  for (const old of before.tests.filter((test) => denies(test) && !test.conditional)) {
    const all = counterparts.get(old) ?? [];
    if (!all[0] || told.has(old) || all.some((each) => !each.conditional || told.has(each))) continue;
    const words = predicate("can now succeed without the test %%", code(all[0].text), within(all[0]));
    facts.push({ kind: "condition", change: "changed", words, section: "weakened", site: all[0].site });
  }
  return [...facts, ...lateTests(compared, told)];
}

/** Reports the tests that have moved behind a write or a send, which they can then no longer prevent. */
function lateTests({ before, after, counterparts }: Compared, told: Set<EntryTest>): Fact[] {
  return after.tests.flatMap((test): Fact[] => {
    const olds = counterparts.get(test) ?? [];
    if (!test.follows?.length || olds.length === 0 || told.has(test)) return [];
    const passed = before.effects.find((effect) => {
      const key = effectKey(effect, effect.label);
      const wasLater = olds.every(({ follows }) => follows && !follows.includes(key));
      return wasLater && counterparts.get(olds[0]!)!.every(({ follows }) => follows?.includes(key));
    });
    if (!passed) return [];
    const words = predicate("can now run % before the test %%", code(passed.label), code(test.text), within(test));
    const section = denies(test) ? "weakened" : "folded";
    return [{ kind: "condition", change: "changed", words, section, site: test.site }];
  });
}
