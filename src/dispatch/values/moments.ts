// Orders two points of the code, if their call stacks show which runs first.
import { ts } from "../../syntax/compiler.js";
import { isFn, isSkippable, ownNodes } from "../../syntax/nodes.js";
import { mayBeSameRun } from "./identity.js";
import type { Moment } from "./value.js";

/** The call stack of a moment, innermost first and starting with the moment itself. */
export function trailOf(moment: Moment): Moment[] {
  const trail = [moment];
  for (let { frame } = moment; frame.caller; frame = frame.caller)
    if (frame.call) trail.push({ node: frame.call, frame: frame.caller });
  return trail;
}

function isTopLevel({ frame }: Moment): boolean {
  return frame.id === 0;
}

/**
 * Finds the innermost frame that both call stacks share. Gives the stack of `a` up to that frame, and the node of `b`
 * in it.
 */
function meeting(a: Moment, b: Moment): { trail: Moment[]; other: ts.Node } | undefined {
  const [trail, others] = [trailOf(a), trailOf(b)];
  for (const [index, { node, frame }] of trail.entries()) {
    const other = others.find(
      (each) => mayBeSameRun(each.frame, frame) && each.node.getSourceFile() === node.getSourceFile(),
    );
    if (other) return { trail: trail.slice(0, index + 1), other: other.node };
  }
  return undefined;
}

/** Whether the two call stacks share a run of some function or module. */
export function isTied(a: Moment, b: Moment): boolean {
  return meeting(a, b) !== undefined;
}

/** Negative if `a` runs first, and `undefined` if the order is not known. Top-level code runs before other code. */
export function compareMoments(a: Moment, b: Moment): number | undefined {
  const met = meeting(a, b);
  if (met) return met.trail.at(-1)!.node.end - met.other.end;
  return Number(isTopLevel(trailOf(b).at(-1)!)) - Number(isTopLevel(trailOf(a).at(-1)!)) || undefined;
}

export type Frequency = "once" | "maybe" | "repeatedly";

/** How often `moment` runs for each run of `anchor`. It is `undefined` if their call stacks do not show that. */
export function frequencyOf(moment: Moment, anchor: Moment): Frequency | undefined {
  const met = meeting(moment, anchor);
  if (met) return frequencyAlong(met.trail, met.other);
  return isTopLevel(trailOf(moment).at(-1)!) ? ownFrequencyOf(moment) : undefined;
}

/** How often `moment` runs for each run of the outermost function on its call stack. */
export function ownFrequencyOf(moment: Moment): Frequency {
  return frequencyAlong(trailOf(moment));
}

/** @param other A node in the trail's outermost frame. Loops and conditions that also enclose it are ignored. */
function frequencyAlong(trail: Moment[], other?: ts.Node): Frequency {
  if (trail.slice(0, -1).some(({ frame }) => !frame.args?.isDirect)) return "repeatedly";
  let isCertain = true;
  for (const [index, { node }] of trail.entries()) {
    const shared = index === trail.length - 1 ? other : undefined;
    const holdsAnchor = (outer: ts.Node): boolean =>
      shared !== undefined && outer.pos <= shared.pos && shared.end <= outer.end;
    let inner = node;
    for (; inner.parent && !isFn(inner) && !holdsAnchor(inner); inner = inner.parent) {
      const isStart = ts.isForOfStatement(inner.parent) && inner.parent.expression === inner;
      if (ts.isIterationStatement(inner.parent, false) && !isStart) return "repeatedly";
      isCertain &&= !isSkippable(inner);
    }
    const isPassed = (exit: ts.Node): boolean =>
      shared !== undefined && (exit.end <= shared.pos || shared.pos > node.pos);
    isCertain &&= !ownNodes(inner, ts.isReturnStatement).some((exit) => exit.end <= node.pos && !isPassed(exit));
  }
  return isCertain ? "once" : "maybe";
}

/** Sorts items into the order in which they run. Gives `undefined` if a comparison cannot be decided. */
export function inOrderOfMoments<T extends { moment: Moment }>(items: readonly T[]): T[] | undefined {
  let isKnown = true;
  const sorted = items.toSorted((a, b) => {
    const order = compareMoments(a.moment, b.moment);
    isKnown &&= order !== undefined;
    return order ?? 0;
  });
  return isKnown ? sorted : undefined;
}
