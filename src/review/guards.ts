// Reports the guards that an entry has lost, weakened or gained.
import type { EntryTest } from "../graph/entry-tests.js";
import type { Profile, ProfiledGuard } from "../graph/profile.js";
import type { Compared } from "./compared.js";
import { hasOtherCondition } from "./guard-conditions.js";
import { decidingTests, matchGuards, testsOf } from "./match-guards.js";
import type { Arrow, Fact } from "./model.js";
import { code, predicate } from "./words.js";

interface GuardChanges {
  facts: Fact[];
  /** The tests of the guards that `facts` report. */
  told: Set<EntryTest>;
}

/** Whether a guard is inside one of the others. If two guards call each other, neither counts as inside. */
export function isInsideAny({ label, inside }: ProfiledGuard, guards: ProfiledGuard[]): boolean {
  return guards.some((outer) => outer.inside.includes(label) && !inside.includes(outer.label));
}

export function guardArrow({ label, trail, conditional }: ProfiledGuard, shade?: Arrow["shade"]): Arrow {
  return { label, trail, shade, isConditional: conditional };
}

function conditionOf({ conditional, when }: ProfiledGuard): string {
  return conditional ? (when ? ` if ${code(when)}` : " on some paths") : "";
}

function sitesOf({ trail, site }: ProfiledGuard): Fact["site"][] {
  return [...trail.map((call) => call.site), site];
}

export function guardChanges(compared: Compared): GuardChanges {
  const { before, after, counterparts, places } = compared;
  const { kept, reworded, inlined, extracted, added, lost } = matchGuards(compared);
  const isWeaker = (old: EntryTest): boolean =>
    !old.conditional && counterparts.get(old)?.every(({ conditional }) => conditional) === true;
  const skipped = kept.flatMap(([old, now]) => (!old.conditional && now.conditional ? [now] : []));
  const isToldInside = ({ inside }: ProfiledGuard): boolean => skipped.some(({ label }) => inside.includes(label));
  const weakened = [
    ...skipped,
    ...extracted.filter(
      (guard) =>
        !isToldInside(guard) && decidingTests(after, guard).some((test) => counterparts.get(test)?.some(isWeaker)),
    ),
  ];
  const loosened = inlined.filter(
    (guard) => !guard.conditional && !isToldInside(guard) && decidingTests(before, guard).some(isWeaker),
  );
  const rewritten = new Map(
    kept.flatMap(([old, now]) => (hasOtherCondition(old, now, compared) ? [[now, old.when!] as const] : [])),
  );
  const tightened = kept.flatMap(([old, now]) => (old.conditional && !now.conditional ? [now] : []));

  /** Makes a fact for each guard. One that is inside another of the same list gets no line of its own. */
  const tell = (
    guards: ProfiledGuard[],
    change: Fact["change"],
    section: Fact["section"],
    describe: (guard: ProfiledGuard, index: number) => Pick<Fact, "words"> & Partial<Fact>,
  ): Fact[] =>
    guards.map((guard, index) => {
      const way = (): Fact["site"][] => [...sitesOf(guard), ...testsOf(before, guard).map(({ site }) => site)];
      return {
        kind: "guard",
        change,
        section: isInsideAny(guard, guards) ? undefined : section,
        site: before.guards.includes(guard) ? places.ofRemoved(way(), after.site) : places.ofAdded(sitesOf(guard)),
        ...describe(guard, index),
      };
    });
  const facts = [
    ...tell(lost, "removed", "weakened", (guard) => ({
      ...lossOf(compared, guard),
      arrows: [guardArrow(guard, "removed")],
      // A guard that only validates data is less urgent than one that checks who the user is.
      isUrgent: !decidingTests(before, guard).every(({ how }) => how === "error") || guard.tests.length === 0,
    })),
    ...tell(weakened, "changed", "weakened", (guard) => ({
      words: guard.when
        ? predicate("can now skip %, which runs only if %", code(guard.label), code(guard.when))
        : predicate("can now write or succeed without passing %", code(guard.label)),
      arrows: [guardArrow({ ...guard, conditional: true }, "added")],
      isUrgent: true,
    })),
    ...tell(loosened, "changed", "weakened", ({ label }) => ({
      words: predicate("can now succeed without passing the tests of %", code(label)),
    })),
    ...tell(
      reworded.map(([, now]) => now),
      "changed",
      "weakened",
      (now, index) => {
        const [old] = reworded[index]!;
        const name = code(now.label) + (old.conditional ? "" : conditionOf(now));
        return {
          words: predicate("now {passes|pass} % in place of %", name, code(old.label)),
          arrows: [guardArrow(old, "removed"), guardArrow(now, "added")],
          isUrgent: true,
        };
      },
    ),
    ...tell([...rewritten.keys()], "changed", "weakened", (guard) => ({
      words: predicate(
        "now {passes|pass} % if %, in place of %",
        code(guard.label),
        code(guard.when!),
        code(rewritten.get(guard)!),
      ),
    })),
    ...tell(added, "added", "guards", (guard) => ({
      words: predicate("now {passes|pass} %%", code(guard.label), conditionOf(guard)),
      arrows: [guardArrow(guard, "added")],
      isNewCheck: true,
    })),
    ...tell(tightened, "changed", "guards", ({ label }) => ({
      words: predicate("now always {passes|pass} %", code(label)),
    })),
  ];
  const withCallers = (profile: Profile, guards: ProfiledGuard[]): EntryTest[] =>
    guards.flatMap((guard) => [...testsOf(profile, guard), ...[profile.tests[guard.testedBy ?? -1] ?? []].flat()]);
  const told = [
    ...withCallers(before, [
      ...lost,
      ...loosened,
      ...reworded.map(([old]) => old),
      ...kept.flatMap(([old, now]) => (skipped.includes(now) ? [old] : [])),
    ]),
    ...withCallers(after, [...added, ...weakened, ...reworded.map(([, now]) => now)]),
  ];
  return { facts, told: new Set(told) };
}

function lossOf(
  { after, newUnknown, places }: Compared,
  guard: ProfiledGuard,
): Pick<Fact, "words" | "change" | "lostCheck"> {
  const unknown = newUnknown.find(({ site }) => places.isOn(sitesOf(guard), site));
  const label = code(guard.label);
  if (unknown) {
    const words = predicate(
      "{is|are} no longer known to pass %, since % cannot be followed",
      label,
      code(unknown.label),
    );
    return { change: "changed", words };
  }
  const hasOtherSubject = after.guards.some((each) => each.name === guard.name && each.label !== guard.label);
  const isStillCalled = after.called.includes(guard.name) && !hasOtherSubject;
  return {
    change: "removed",
    words: predicate(isStillCalled ? "can no longer be stopped by %" : "no longer {passes|pass} %", label),
    lostCheck: isStillCalled ? undefined : label,
  };
}
