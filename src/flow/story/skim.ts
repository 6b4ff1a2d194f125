// What happens inside a call that a page draws folded, or leaves out, is nothing to that page. So to see that a story
// still holds, it is enough to look into the functions that are open, and into the calls that the page does not know.
import { groupBy } from "../../base/collections.js";
import type { View } from "../../config/view.js";
import { isGuardCall } from "../helpers.js";
import type { Call } from "../model.js";
import { hasOrdinals } from "../options.js";
import type { Narrowing } from "./explore.js";
import type { Facts } from "./facts.js";
import { drawnIn, parseRecord, splitKey, type Told } from "./record.js";
import { nameOf } from "./tree.js";

/** Passes by the calls that a page knows to act. A story that is whole has none. */
export function skimming({ record: lines, labels, folded, guards }: Told, view: View): Narrowing | undefined {
  const record = parseRecord(lines);
  // The ways to a callee, and the count in `save@2`, go through the calls that are folded.
  if (typeof record?.extent !== "number" || view.to !== undefined || hasOrdinals(view)) return undefined;
  const opened = new Set([...record.opened.keys()].map((key) => functionsIn(key).at(-1)));
  const omitted = groupBy(record.omitted, ([key]) => functionsIn(key).join());
  const [isDrawn, isFolded, isGuard] = [drawnIn(labels), drawnIn(folded), drawnIn(guards)];

  function isKnown(step: Call, facts: Facts, caller: string[]): boolean {
    const { call, target } = facts;
    const kinds = omitted.get([...caller, functionOf(facts)].join())?.map(([, { kind }]) => kind);
    // The record also has what only computes, where that reads like an arrow that is drawn.
    const acts = kinds ? !isDrawn({ step }) : isFolded({ step });
    if (!acts || !target.routine || target.writer !== undefined || facts.isNamed) return false;
    const mayGuard = kinds ? kinds.includes("guard") : isGuard({ step });
    return !(mayGuard && isGuardCall(call, target)) && call.handovers(target).length === 0;
  }

  return (explorer) => {
    /** The open function whose calls are being visited, which is none for the entry. */
    let caller: string[] | undefined = [];
    return {
      visit(step, facts, look, isUsed) {
        const { call, target } = facts;
        const outer = caller;
        const skim = (): void => {
          const isOpen = opened.has(functionOf(facts));
          const [firstCall] = outer && !isOpen && isKnown(step, facts, outer) ? target.routine!.calls() : [];
          if (firstCall) {
            step.folded = facts.isKnownToAct = true;
            return;
          }
          // Whether a function only guards goes by all that is inside it.
          caller = outer && isOpen && !isGuardCall(call, target) ? [functionOf(facts)] : undefined;
          look();
          caller = outer;
        };
        explorer.visit(step, facts, skim, isUsed);
      },
    };
  };
}

/** The caller and the callee of a record's key, without subjects and remarks. */
function functionsIn(key: string): string[] {
  return splitKey(key).map(firstWord);
}

function functionOf(facts: Facts): string {
  return firstWord(nameOf(facts.target.callee, facts));
}

function firstWord(name: string): string {
  return name.split(/[ (]/, 1)[0]!;
}
