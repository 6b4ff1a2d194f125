// Compares two drawings, and gives what changed in the code as data. Each change must be true of the code, however
// either was drawn.
import { diffArrays } from "diff";
import { groupBy } from "../base/collections.js";
import type { Drawing, Message } from "./drawing.js";
import { guardName, guardSubject, mayBeRenamed } from "./guard-labels.js";
import { haveNoOrder, nameOf, onlyAround, place, withInside, type Placed, type Within } from "./placed.js";
import { ownName } from "./ties.js";

export type Change =
  /**
   * `others` counts the equal steps in its function in the other drawing. `isIndirect` means that it may run deeper
   * there.
   */
  | { kind: "added" | "removed"; step: Placed; others: number; isIndirect: boolean }
  /** Its function no longer makes the call itself, but `helper` does. */
  | { kind: "delegated"; step: Placed; helper: string }
  /** `first` used to come after `second`. One of them is `step`. */
  | { kind: "reordered"; step: Placed; old: Placed; first: Placed; second: Placed }
  | { kind: "conditions"; step: Placed; old: Placed; gained: Within[]; lost: Within[] }
  /** One aspect of the step changed: its caller, its receiver, its name, and so on. */
  | { kind: "caller" | "receiver" | "name" | "waiting" | "target" | "action" | "parallel"; step: Placed; old: Placed }
  /** A guard has another label. */
  | { kind: "guard"; step: Placed; old: Placed; mayBeRenamed: boolean }
  /** The diagram has lost a step that the code still has, or gained one that the code had before. */
  | { kind: "undrawn" | "drawn"; step: Placed }
  | { kind: "lifeline"; from: string; to: string; step?: undefined };

export interface Comparison {
  changes: Change[];
  /** For each step that is gone, where it stood among today's. */
  gaps: Map<Placed, Gap>;
  /** The steps, old or new, whose function has others of the same name. A change to one may not apply to all. */
  repeated: Set<Placed>;
}

export interface Gap {
  previous?: Placed;
  next?: Placed;
  parent?: Placed;
}

/** @param declared The labels of the earlier guards that the code still declares. */
export function compare(before: Drawing, after: Drawing, declared: string[] = []): Comparison {
  const [oldSteps, newSteps] = [place(before), place(after)];
  const renamed = renamedLifelines(before, after, oldSteps, newSteps);
  const changes: Change[] = [...renamed].map(([from, to]) => ({ kind: "lifeline", from, to }));
  const gaps: Comparison["gaps"] = new Map();
  const repeated = new Set<Placed>();
  const [added, removed]: [Placed[], Placed[]] = [[], []];
  /** For each added or removed step, how many equal ones its function has on the other side. */
  const others = new Map<Placed, number>();

  const keyOf = (step: Placed): string => `${nameOf(step)}\n${renamed.get(step.receiver!) ?? step.receiver ?? ""}`;
  const placeOf = (step: Placed): string => `${keyOf(step)}\n${step.within.flatMap(({ facts }) => facts).join()}`;
  const bodyOf = (step: Placed): string | undefined => withInside(step.inside).map(nameOf).join("\n") || undefined;
  const subjectOf = ({ item, receiver }: Placed): string | undefined =>
    isGuard(item) && !declared.includes(item.label) ? [guardSubject(item.label), item.via, receiver].join() : undefined;
  const relabelled = (old: Placed, step: Placed): Change =>
    isGuard(old.item) && step.item.kind === "message"
      ? { kind: "guard", step, old, mayBeRenamed: mayBeRenamed(old.item.label, step.item.label, declared) }
      : { kind: "name", step, old };

  function compareSteps(olds: Placed[], news: Placed[], parent?: Placed): void {
    const oldOf = pair(olds, news, [placeOf, keyOf, nameOf, calleeOf, guardNameOf, bodyOf, subjectOf]);
    const kept = news.filter((step) => oldOf.has(step));
    const newOf = new Map(kept.map((step) => [oldOf.get(step)!, step]));
    const [oldCounts, newCounts] = [groupBy(olds, keyOf), groupBy(news, keyOf)];
    const countOf = (counts: typeof oldCounts, step: Placed): number => counts.get(keyOf(step))?.length ?? 0;
    for (const same of [...groupBy(olds, nameOf).values(), ...groupBy(news, nameOf).values()])
      if (same.length > 1) for (const step of same) repeated.add(step);
    const keptOlds = olds.filter((old) => newOf.has(old));
    changes.push(
      ...reordered(
        keptOlds.map((old) => newOf.get(old)!),
        kept,
        oldOf,
      ),
    );
    for (const step of kept) {
      const old = oldOf.get(step)!;
      if (nameOf(old) !== nameOf(step)) changes.push(relabelled(old, step));
      else if (keyOf(old) !== keyOf(step)) changes.push({ kind: "receiver", step, old });
      // If the number of equal steps changed, they cannot be paired reliably, so their conditions are not compared.
      const [gained, lost] = [onlyAround(step, old), onlyAround(old, step)];
      if (gained.length + lost.length > 0 && countOf(oldCounts, step) === countOf(newCounts, step))
        changes.push({ kind: "conditions", step, old, gained, lost });
      if (isBeside(step, kept) !== isBeside(old, keptOlds)) changes.push({ kind: "parallel", step, old });
      compareCalls(old, step);
    }
    for (const step of unpaired(news, (each) => oldOf.has(each))) {
      added.push(step);
      others.set(step, countOf(oldCounts, step));
    }
    for (const old of unpaired(olds, (each) => newOf.has(each))) {
      removed.push(old);
      others.set(old, countOf(newCounts, old));
    }
    let gap: Gap = { parent };
    for (const old of olds) {
      const step = newOf.get(old);
      gap.next = step;
      if (step) gap = { previous: step, parent };
      else gaps.set(old, gap);
    }
  }

  function compareCalls(old: Placed, step: Placed): void {
    const [was, is] = [old.item, step.item];
    if (was.kind !== "message" || is.kind !== "message") return;
    if (was.arrow !== is.arrow) changes.push({ kind: "waiting", step, old });
    if ((was.mark === "unknown") !== (is.mark === "unknown")) changes.push({ kind: "target", step, old });
    else if (isEffect(was) && isEffect(is) && was.role !== is.role) changes.push({ kind: "action", step, old });
    // The contents of a closed call are unknown. The exception is one that showed only checks, and closed because they
    // were removed.
    const hadOnlyChecks = is.mark === "folded" && old.inside.every(({ item }) => item.kind === "stop");
    if (!isClosed(old) && (!isClosed(step) || hadOnlyChecks)) compareSteps(old.inside, step.inside, step);
  }

  compareSteps(oldSteps, newSteps);

  const [come, gone] = [withInside(added), withInside(removed)];
  const isCall = (step: Placed): boolean => step.item.kind === "message";
  const moved = pair(gone, come, [(step) => (isCall(step) ? keyOf(step) : placeOf(step))]);
  for (const [step, old] of moved) {
    const isCarried = step.parent && old.parent && keyOf(step.parent) === keyOf(old.parent);
    if (!isCarried) changes.push({ kind: "caller", step, old });
  }
  const settled = new Set([...moved].flat());
  for (const [kind, steps, opposite, unseen] of [
    ["removed", gone, newSteps, come],
    ["added", come, oldSteps, gone],
  ] as const) {
    const known = new Set(withInside(opposite).map(keyOf));
    const mayHold = unseen.some(({ item }) => item.kind === "message" && hidesCalls(item));
    for (const step of steps) {
      // The steps inside an added or removed call are not reported separately, except for effects and guards.
      if (settled.has(step) || !(others.has(step) || (step.item.kind === "message" && step.item.role))) continue;
      changes.push({ kind, step, others: others.get(step) ?? 0, isIndirect: mayHold || known.has(keyOf(step)) });
    }
  }
  return { changes, gaps, repeated };
}

/** A key that pairs a newly labelled call with its old step. A step from a page has only its label, and no callee. */
function calleeOf({ item, receiver }: Placed): string | undefined {
  const isPlain = item.kind === "message" && item.arrow !== "reply" && !item.subject;
  return isPlain ? `${item.callee ? ownName(item.callee) : item.label}\n${receiver}` : undefined;
}

function isGuard(item: Placed["item"]): item is Message & { role: "guard" } {
  return item.kind === "message" && item.role === "guard";
}

/** A key without a guard's subject, since a call has that in its label only while it is a guard. */
function guardNameOf({ item, receiver }: Placed): string | undefined {
  return item.kind === "message" ? `${isGuard(item) ? guardName(item.label) : item.label}\n${receiver}` : undefined;
}

function isEffect({ role }: Message): boolean {
  return role !== undefined && role !== "guard";
}

/** Whether none of a call's inside is shown. A fold mark is not enough, since such a call may still show a part. */
function isClosed({ item, inside }: Placed): boolean {
  return item.kind === "message" && hidesCalls(item) && inside.every((each) => each.item.kind === "note");
}

function hidesCalls({ mark }: Message): boolean {
  return mark === "folded" || mark === "recursive" || mark === "unknown";
}

/** Maps today's steps to the old ones. Each key in turn pairs the steps that the earlier keys left. */
function pair(olds: Placed[], news: Placed[], keys: ((step: Placed) => string | undefined)[]): Map<Placed, Placed> {
  const oldOf = new Map<Placed, Placed>();
  const taken = new Set<Placed>();
  const link = (step: Placed, old: Placed | undefined): void => {
    if (!old) return;
    oldOf.set(step, old);
    taken.add(old);
  };
  let [oldAt, newAt] = [0, 0];
  // Diff in order first, so that the right one of several equal steps is left over.
  for (const { count, added, removed } of diffOf(olds.map(keys[0]!), news.map(keys[0]!))) {
    if (!added && !removed) for (let at = 0; at < count; at++) link(news[newAt + at]!, olds[oldAt + at]);
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  for (const key of keys) {
    const left = groupBy(
      olds.filter((old) => !taken.has(old)),
      key,
    );
    left.delete(undefined);
    for (const step of news) if (!oldOf.has(step)) link(step, left.get(key(step))?.shift());
  }
  return oldOf;
}

/** Diffs two lists. Past 1000 edits it gives up and matches nothing, since the time is quadratic in the edits. */
function diffOf<T>(olds: T[], news: T[]): { value: T[]; count: number; added: boolean; removed: boolean }[] {
  return diffArrays(olds, news, { maxEditLength: 1000 }) ?? [];
}

/** The steps with no partner, except for the stops that the other side may have without drawing them. */
function unpaired(steps: Placed[], isPaired: (step: Placed) => boolean): Placed[] {
  const lastPaired = steps.findLastIndex(isPaired);
  return steps.filter((step, index) => {
    const { item, within } = step;
    if (isPaired(step) || item.kind !== "stop") return !isPaired(step);
    // A rethrow, like a return, is drawn only where it skips something.
    const isPassedOn = !item.what && within.some(({ box, index: at }) => box.type === "try" && at > 0);
    const skipsNewSteps = index > lastPaired && steps.slice(index).some((each) => each.item.kind !== "stop");
    return !isPassedOn && (item.verb === "throws" || !skipsNewSteps);
  });
}

function reordered(oldOrder: Placed[], newOrder: Placed[], oldOf: Map<Placed, Placed>): Change[] {
  const oldIndex = new Map(oldOrder.map((step, index) => [step, index]));
  return diffOf(oldOrder, newOrder)
    .flatMap(({ value, added }) => (added ? value : []))
    .flatMap((step): Change[] => {
      const [old, at] = [oldOf.get(step)!, newOrder.indexOf(step)];
      const wasPassed = (other: Placed, side: number): boolean =>
        side * (oldIndex.get(step)! - oldIndex.get(other)!) > 0 &&
        (nameOf(other) !== nameOf(step) || other.receiver !== step.receiver) &&
        !haveNoOrder(step, other) &&
        !haveNoOrder(old, oldOf.get(other)!);
      const later = newOrder.slice(at + 1).find((other) => wasPassed(other, 1));
      const earlier = newOrder.slice(0, at).findLast((other) => wasPassed(other, -1));
      if (later) return [{ kind: "reordered", step, old, first: step, second: later }];
      return earlier ? [{ kind: "reordered", step, old, first: earlier, second: step }] : [];
    });
}

/** Whether it runs at the same time as one of `others`. */
function isBeside(step: Placed, others: Placed[]): boolean {
  return step.within.some(
    ({ box, index }) =>
      box.type === "parallel" &&
      others.some(({ within }) => within.some((each) => each.box === box && each.index !== index)),
  );
}

/** A lifeline that is gone was renamed if a new one receives most of its calls. */
function renamedLifelines(before: Drawing, after: Drawing, olds: Placed[], news: Placed[]): Map<string, string> {
  const onlyIn = (drawing: Drawing, other: Drawing, steps: Placed[]): { label: string; calls: Set<string> }[] => {
    const received = groupBy(withInside(steps), ({ item }) => (item.kind === "message" ? item.to : undefined));
    return drawing.participants
      .filter(({ label }) => !other.participants.some((each) => each.label === label))
      .map(({ id, label }) => ({ label, calls: new Set(received.get(id)?.map(nameOf)) }));
  };
  const come = onlyIn(after, before, news);
  const renamed = new Map<string, string>();
  for (const { label, calls } of onlyIn(before, after, olds)) {
    const at = come.findIndex((each) => {
      const shared = [...calls].filter((call) => each.calls.has(call)).length;
      return 2 * shared > calls.size || calls.size + each.calls.size === 0;
    });
    if (at >= 0) renamed.set(label, come.splice(at, 1)[0]!.label);
  }
  return renamed;
}
