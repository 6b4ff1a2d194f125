// A call can leave a diagram and stay in the code: an option hides it, or a story no longer chooses it.
import { allCalls, type Call, type Flow, type Step } from "../flow/model.js";
import type { Change } from "./changes.js";
import type { Placed } from "./placed.js";
import { hasReceiver, isNamedBy, readTie } from "./ties.js";

/** A story goes through wrappers and thin layers, so a call may lie this much deeper than it was drawn. */
const UNDRAWN_LEVELS = 2;

/**
 * Tells the removed calls that the code still makes from those that are gone.
 * @param uncut Gives today's flow with every call, down to a depth.
 */
export async function withUndrawn(changes: Change[], uncut: (depth: number) => Promise<Flow>): Promise<Change[]> {
  const isGone = (change: Change): boolean => change.kind === "removed" && change.step.item.kind === "message";
  const depths = changes.filter(isGone).map(({ step }) => depthOf(step));
  if (depths.length === 0) return changes;
  const { steps, participants } = await uncut(Math.max(...depths) + UNDRAWN_LEVELS);
  const lifelines = new Map(participants.map(({ id, label }) => [id, label]));

  function isCallOf({ item, receiver }: Placed, call: Call): boolean {
    const [tie, lifeline] = [readTie(item.kind === "message" ? item.label : ""), lifelines.get(call.to)!];
    if (!isNamedBy(tie, call)) return false;
    // Where lifelines are merged, a label starts with its callee's owner.
    if (tie.receiver) return hasReceiver(tie, call, lifeline);
    return receiver === undefined ? call.from === call.to : receiver === lifeline;
  }

  /** The steps of today's call that `step` is, or of the entry. */
  function insideOf(step: Placed | undefined): Step[] {
    return step ? (allCalls(insideOf(step.parent)).find((call) => isCallOf(step, call))?.steps ?? []) : steps;
  }

  return changes.map((change) => {
    if (change.kind !== "removed" || !isGone(change)) return change;
    const { step, others } = change;
    const inside = insideOf(step.parent);
    if (ownCalls(inside).filter((call) => isCallOf(step, call)).length > others) return { kind: "undrawn", step };
    return allCalls(inside).some((call) => isCallOf(step, call)) ? { ...change, isIndirect: true } : change;
  });
}

function depthOf(step: Placed | undefined): number {
  return step ? 1 + depthOf(step.parent) : 0;
}

function ownCalls(steps: Step[]): Call[] {
  return steps.flatMap((step) =>
    step.kind === "call" ? [step] : "branches" in step ? step.branches.flatMap((branch) => ownCalls(branch.steps)) : [],
  );
}
