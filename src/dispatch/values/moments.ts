// The order in which two points of the code run, where the calls that lead to them show it.
import { ts } from "../../syntax/compiler.js";
import { isFn, logicalOperator, ownNodes } from "../../syntax/nodes.js";
import { mayBeSameRun } from "./identity.js";
import type { Moment } from "./value.js";

/** The moment, then the call that it runs in, and so on outwards. */
function trailOf(moment: Moment): Moment[] {
  const trail = [moment];
  for (let { frame } = moment; frame.caller; frame = frame.caller)
    if (frame.call) trail.push({ node: frame.call, frame: frame.caller });
  return trail;
}

function isTopLevel({ frame }: Moment): boolean {
  return frame.id === 0;
}

/** The trail of `a` up to the innermost run that both are in, and where `b` stands in that run. */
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

/** Negative where `a` comes first. A module's own statements come before what is called later. */
export function compareMoments(a: Moment, b: Moment): number | undefined {
  const met = meeting(a, b);
  if (met) return met.trail.at(-1)!.node.end - met.other.end;
  return Number(isTopLevel(trailOf(b).at(-1)!)) - Number(isTopLevel(trailOf(a).at(-1)!)) || undefined;
}

/** How often `moment` comes for each time that `anchor` does. Nothing where it may repeat, or is not tied to `anchor`. */
export function frequencyOf(moment: Moment, anchor: Moment): "once" | "maybe" | undefined {
  const whole = trailOf(moment);
  const { trail, other } = meeting(moment, anchor) ?? { trail: isTopLevel(whole.at(-1)!) ? whole : [] };
  if (trail.length === 0 || trail.slice(0, -1).some(({ frame }) => !frame.args?.isDirect)) return undefined;
  let isCertain = true;
  for (const [index, { node }] of trail.entries()) {
    const shared = index === trail.length - 1 ? other : undefined;
    const holdsAnchor = (outer: ts.Node): boolean =>
      shared !== undefined && outer.pos <= shared.pos && shared.end <= outer.end;
    let inner = node;
    for (; inner.parent && !isFn(inner) && !holdsAnchor(inner); inner = inner.parent) {
      if (ts.isIterationStatement(inner.parent, false) && !holdsAnchor(inner)) return undefined;
      isCertain &&= !isSkippable(inner);
    }
    const isPassed = (exit: ts.Node): boolean =>
      shared !== undefined && (exit.end <= shared.pos || shared.pos > node.pos);
    isCertain &&= !ownNodes(inner, ts.isReturnStatement).some((exit) => exit.end <= node.pos && !isPassed(exit));
  }
  return isCertain ? "once" : "maybe";
}

/** Whether the node may not run although the one around it does. */
function isSkippable(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isIfStatement(parent)) return node !== parent.expression;
  if (ts.isConditionalExpression(parent)) return node !== parent.condition;
  if (logicalOperator(parent)) return node === (parent as ts.BinaryExpression).right;
  return ts.isCaseBlock(parent) || ts.isTryStatement(parent) || ts.isOptionalChain(node);
}

/** The items in the order in which they run, if that is known for each two. */
export function inOrderOfMoments<T extends { moment: Moment }>(items: readonly T[]): T[] | undefined {
  let isKnown = true;
  const sorted = items.toSorted((a, b) => {
    const order = compareMoments(a.moment, b.moment);
    isKnown &&= order !== undefined;
    return order ?? 0;
  });
  return isKnown ? sorted : undefined;
}
