// Which tests that stop an entry have come, gone or changed, beside those of the guards that have.
import type { EntryTest } from "../graph/profile.js";
import type { Compared } from "./compared.js";
import type { Fact } from "./model.js";
import { code, predicate } from "./words.js";

function within({ holder }: EntryTest): string {
  return holder ? `, in ${code(holder)}` : "";
}

export function conditionChanges({ before, after, counterparts, places }: Compared, told: Set<EntryTest>): Fact[] {
  // A function that is newly called brings all its tests. Of those, only a denial is news.
  const isNews = (test: EntryTest): boolean =>
    !counterparts.has(test) && !told.has(test) && (test.how === "denial" || places.isInChangedFile(test.site));
  const [lost, added] = [before.tests.filter(isNews), new Set(after.tests.filter(isNews))];
  const isGuardNow = (name: string | undefined): boolean => after.guards.some((guard) => guard.name === name);
  const wasGuard = (name: string | undefined): boolean => before.guards.some((guard) => guard.name === name);

  const facts = lost.flatMap((old): Fact[] => {
    if (old.how === "answer" && !isGuardNow(old.holder)) return [];
    const now = [...added].find(
      (each) => each.how === old.how && each.refusal === old.refusal && each.holder === old.holder,
    );
    const section = old.how === "denial" ? "weakened" : "folded";
    const verb = old.how === "answer" ? "{tests|test}" : "{stops|stop} if";
    if (!now) {
      const words = predicate(`no longer ${verb} %%`, code(old.text), within(old));
      return [{ kind: "condition", change: "removed", words, section, site: places.ofRemoved([old.site], after.site) }];
    }
    added.delete(now);
    const words = predicate(`now ${verb} % in place of %%`, code(now.text), code(old.text), within(now));
    return [{ kind: "condition", change: "changed", words, section, site: now.site }];
  });
  for (const test of added) {
    if (test.how === "answer" && !wasGuard(test.holder)) continue;
    const verb = test.how === "answer" ? "{tests|test}" : "{stops|stop} if";
    const words = predicate(`now ${verb} %%`, code(test.text), within(test));
    // A new way out of a guard may let requests through.
    const section = test.how === "answer" && test.branch !== undefined ? "guards" : "folded";
    facts.push({ kind: "condition", change: "added", words, section, site: test.site });
  }
  for (const old of before.tests.filter(({ how, conditional }) => how === "denial" && !conditional)) {
    const all = counterparts.get(old) ?? [];
    if (!all[0] || told.has(old) || all.some((each) => !each.conditional || told.has(each))) continue;
    const words = predicate("can now succeed without the test %%", code(all[0].text), within(all[0]));
    facts.push({ kind: "condition", change: "changed", words, section: "weakened", site: all[0].site });
  }
  return facts;
}
