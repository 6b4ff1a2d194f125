// A hop is a call that the code cannot show. A library model finds it, or `@seq call` or the view's `calls` declares it.
import { SeqdocError } from "../base/error.js";
import { detach, isFull } from "./callbacks.js";
import { withoutCalls, type CallOp, type HopOp, type Op } from "./code.js";
import type { Expansion, StackFrame } from "./expansion.js";
import { allCalls, CLIENT, leavesOf, type Call, type Step } from "./model.js";
import { namesCall, splitOrdinal } from "./options.js";
import { simplify } from "./simplify.js";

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
    via: "hop",
    onSelf: false,
    awaited: false,
    usesResult: false,
    tags: { label: target.tags.label ?? target.name },
    firstArgument: () => "",
    handovers: () => [],
  };
  return state.call(call, frame);
}

/** Fills in what a library runs within a call, or reaches by it. */
export function openInside(state: Expansion, step: Call, frame: StackFrame, isExpanded: boolean): void {
  const ops = withoutDeclared(state, frame.target.inside!(), frame);
  if (ops.length === 0) return;
  if ((!isExpanded && frame.level >= (state.options.view.depth ?? Infinity)) || isFull(state, frame.outer!)) {
    step.folded = true;
    return;
  }
  const steps = simplify(state.steps(ops, frame));
  const calls = leavesOf(ops).filter((op) => op.kind === "call");
  if (calls.some(({ rejects }) => rejects)) keepThrowsInside(steps);
  if (calls.some(({ usesResult }) => usesResult)) answerTo(step, steps);
  step.steps = step.async ? detach(steps) : steps;
}

/** Redirects the responses of the project's own route to the system that carried the request. */
function answerTo(request: Call, steps: Step[]): void {
  for (const call of allCalls(steps)) {
    if (call.effect?.system !== CLIENT) continue;
    call.to = request.to;
    call.effect = { ...call.effect, system: request.effect!.system };
  }
}

/** Keeps what the receiver of a hop throws from reaching the sender. */
function keepThrowsInside(steps: Step[]): void {
  for (const step of steps) {
    if ("branches" in step) for (const branch of step.branches) keepThrowsInside(branch.steps);
    else if (step.kind === "call" && step.via === "hop" && !step.async) step.steps = detach(step.steps);
  }
}

/** Drops the receivers that the author has also declared, so that each is drawn only where the author put it. */
function withoutDeclared(state: Expansion, ops: Op[], frame: StackFrame): Op[] {
  if (!leavesOf(ops).some((op) => op.kind === "call" && op.via === "hop")) return ops;
  const declared = declaredAround(state, frame).flatMap((symbol) => {
    const entry = state.code.entry(symbol);
    return "target" in entry ? [entry.target.id, ...entry.wrapped] : [];
  });
  return withoutCalls(ops, ({ via, targets }) => via === "hop" && targets.some(({ id }) => declared.includes(id)));
}

/** The symbols of the hops that the view or annotations declare for this call or for any of its callers. */
function declaredAround(state: Expansion, frame: StackFrame | undefined): string[] {
  if (!frame) return [];
  const { target, outer } = frame;
  const inView = Object.entries(state.options.view.calls ?? {})
    .filter(([key]) => namesCall(splitOrdinal(key).name, target, target))
    .map(([, symbol]) => symbol);
  const inCode = leavesOf(target.routine?.body() ?? []).flatMap((op) => (op.kind === "hop" ? [op.symbol] : []));
  return [...inView, ...inCode, ...declaredAround(state, outer)];
}
