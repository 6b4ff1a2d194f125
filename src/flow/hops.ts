// A hop is a call that the code cannot show, declared by `@seq call` or by the view's `calls`.
import { SeqdocError } from "../base/error.js";
import type { CallOp, HopOp } from "./code.js";
import type { Expansion, StackFrame } from "./expansion.js";
import type { Step } from "./model.js";

export function expandHop(state: Expansion, { symbol, site }: HopOp, frame: StackFrame, isFromView = false): Step[] {
  const entry = state.code.entry(symbol);
  if ("problem" in entry) {
    if (!isFromView) throw new SeqdocError(`\`@seq call\`: ${entry.problem}`, site);
    state.lostHops.set(symbol, entry.problem);
    return [];
  }
  const target = { ...entry.target, returnsPromise: () => true, why: () => "it is declared as a hop" };
  const call: CallOp = {
    kind: "call",
    name: target.name,
    site,
    targets: [target],
    declared: () => target,
    onSelf: false,
    awaited: false,
    usesResult: false,
    tags: { label: target.tags.label ?? target.name },
    firstArgument: () => "",
    handovers: () => [],
  };
  return state.call(call, frame);
}
