// A call can leave a diagram and stay in the code: an option hides it, or a story no longer chooses it.
import { allCalls, ownCalls, type Call, type Flow, type Step } from "../flow/model.js";
import { ownExits } from "../flow/simplify.js";
import { parseRecord } from "../flow/story/record.js";
import { keyOf } from "../flow/story/tree.js";
import type { Change, Comparison } from "./changes.js";
import type { Placed } from "./placed.js";
import { hasReceiver, isNamedBy, readTie } from "./ties.js";

/** A story skips wrappers and thin layers, so a call may lie this many levels deeper than it was drawn. */
const UNDRAWN_LEVELS = 2;

/**
 * Tells the removed calls that the code still makes from those that are gone.
 * @param uncut Gives today's flow with every call, down to a depth.
 */
export async function withUndrawn(
  { changes, gaps }: Comparison,
  uncut: (depth: number) => Promise<Flow>,
): Promise<Change[]> {
  const isGone = (change: Change): boolean =>
    change.kind === "removed" && (change.step.item.kind === "message" || isThrowInCall(change.step));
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
    if (step.item.kind === "stop") {
      const now = ownExits(inside).filter(({ how }) => how === "throw").length;
      const isHidden =
        gaps.get(step)?.parent?.inside.length === 0 && now >= step.parent!.inside.filter(isThrowInCall).length;
      return isHidden ? { kind: "undrawn", step } : change;
    }
    if (ownCalls(inside).filter((call) => isCallOf(step, call)).length > others) return { kind: "undrawn", step };
    const helper = ownCalls(inside).find((own) => allCalls(own.steps).some((call) => isCallOf(step, call)));
    return helper && others === 0 ? { kind: "delegated", step, helper: helper.label } : change;
  });
}

/** Tells the added calls that are new from those that the story's record had left out. */
export function withNewlyDrawn(changes: Change[], record: string[]): Change[] {
  const omitted = parseRecord(record)?.omitted;
  const namesOf = ({ item }: Placed): string[] =>
    item.kind === "message" ? [item.callee ?? item.label, item.label] : [];
  return changes.map((change) => {
    if (change.kind !== "added") return change;
    const { step } = change;
    const callers = step.parent ? namesOf(step.parent) : [""];
    const wasLeftOut = callers.some((caller) => namesOf(step).some((name) => omitted?.has(keyOf(caller, name))));
    return wasLeftOut ? { kind: "drawn", step } : change;
  });
}

function isThrowInCall({ item, parent }: Placed): boolean {
  return parent !== undefined && item.kind === "stop" && item.verb === "throws";
}

function depthOf(step: Placed | undefined): number {
  return step ? 1 + depthOf(step.parent) : 0;
}
