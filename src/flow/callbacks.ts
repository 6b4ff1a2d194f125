// Expands callbacks at the places where they run.
import { LIMITS } from "../base/limits.js";
import type { CallOp, Op, RunOp, Target } from "./code.js";
import type { Expansion, StackFrame } from "./expansion.js";
import { attempt, block, choice, isThrow, mapBranches, reworded, type Block, type Branch, type Step } from "./model.js";
import { showsThrow } from "./rejections.js";
import { mapExits, simplify } from "./simplify.js";

/** Wraps a body in a block, so that its `return` leaves only that block. */
export function inBlock(state: Expansion, kind: "scope" | "loop" | "callback", label: string, body: Step[]): Block {
  const id = `s${++state.blockIds}`;
  const how = kind === "scope" ? "break" : "continue";
  const steps = mapExits(body, (exit) => [
    exit.how === "return" ? { ...exit, how, target: id, written: "return" } : exit,
  ]);
  return block(kind, label, steps, id);
}

/** Keeps the steps' throws from the caller. An async function that is not awaited throws into its promise. */
export function detach(steps: Step[]): Step[] {
  return showsThrow(steps) ? [attempt({ try: steps, catch: [] })] : steps;
}

/**
 * Undoes `detach`, for when an open arrowhead or a callback's box already shows that a throw does not reach the caller.
 */
export function undetached(steps: Step[]): Step[] {
  const [only, other] = steps;
  return only?.kind === "try" && !other && only.branches.slice(1).every((each) => each.steps.length === 0)
    ? only.branches[0]!.steps
    : steps;
}

export function writerOf(target: Target, frame: StackFrame | undefined): StackFrame | undefined {
  while (frame && frame.target.id !== target.writer) frame = frame.outer;
  return frame;
}

export function isRecursion(target: Target, frame: StackFrame | undefined): boolean {
  for (; frame; frame = frame.outer) {
    if (frame.target.id === target.id && target.routine!.repeats(frame.target.routine!)) return true;
  }
  return false;
}

export function backgroundOf(call: CallOp): Pick<Block, "background"> {
  const background = call.background?.();
  return background ? { background } : {};
}

export function expandRun(state: Expansion, run: RunOp, frame: StackFrame): Block {
  const label = state.options.condition(run.label);
  const { steps, isDetached } = runSteps(state, run, frame);
  // Use a callback's block to show that a throw does not reach the later steps. A `try` would suggest that it is
  // caught.
  const isApart = isDetached && !run.isCaught && mayEscape(steps);
  const kind = isApart ? "callback" : run.how === "inline" ? "scope" : run.how;
  const body = {
    ...inBlock(state, kind, label, isDetached ? detach(steps) : steps),
    ...(kind === "callback" && backgroundOf(run.call)),
  };
  if (!run.when) return body;
  return choice(reworded({ ...run.when, steps: [] }, state.options.condition(run.when.label, run.when.condition)), [
    body,
  ]);
}

/** Inlines the body of an anonymous literal. Any other function is drawn as a call. */
function runSteps(
  state: Expansion,
  { call, isDropped }: RunOp,
  frame: StackFrame,
): { steps: Step[]; isDetached?: boolean } {
  const [target, ...others] = call.targets;
  const writer = target?.writer === undefined ? undefined : writerOf(target, frame);
  const isPlain = target?.routine && others.length === 0 && !target.routine.isGenerator && !target.tags.label;
  if (!isPlain || !writer || !target.isAnonymous || isRecursion(target, frame) || isFull(state, frame)) {
    return { steps: state.call(call, frame) };
  }
  state.ranAt.set(target.id, ++state.visited);
  if (target.tags.hide || target.tags.leaf) return { steps: [] };
  const inner = { ...writer, target, height: frame.height + 1, outer: frame };
  const ops = [...target.routine!.defaults(), ...target.routine!.body()];
  const steps = simplify(state.steps(isDropped ? splitAtWait(ops, call) : ops, inner));
  return { steps, isDetached: !call.awaited && (call.rejects || target.returnsPromise()) };
}

/** Whether these steps show a throw that nothing in them catches, outside the blocks of callbacks. */
function mayEscape(steps: Step[]): boolean {
  return steps.some((step) => {
    if (step.kind === "call") return mayEscape(step.steps);
    if (!("branches" in step)) return isThrow(step);
    const isCaught = step.branches.some(({ role }) => role === "catch");
    return step.kind !== "callback" && step.branches.slice(Number(isCaught)).some((each) => mayEscape(each.steps));
  });
}

/** Splits a function that is not awaited at its first `await`. Its caller resumes there, and the rest runs later. */
function splitAtWait(ops: Op[], call: CallOp): Op[] {
  const index = ops.findIndex(
    (op) => op.kind === "call" && op.awaited && op.targets.every((target) => target.returnsPromise()),
  );
  const first = ops[index] as CallOp | undefined;
  if (!first) return ops;
  return [
    ...ops.slice(0, index),
    { ...first, awaited: false },
    { ...block("callback", `after ${first.name}`, ops.slice(index + 1)), ...backgroundOf(call) },
  ];
}

export function isFull(state: Expansion, frame: StackFrame): boolean {
  const full = state.shown >= state.stepLimit || state.visited >= LIMITS.visits || frame.height >= LIMITS.callDepth;
  state.hitLimit ||= full;
  return full;
}

/** Adds a provisional block for a stored callback. `settleStored` drops it if the flow is seen to run the callback. */
export function storeRun(state: Expansion, run: RunOp, frame: StackFrame, since: number, handedAt = since): Block {
  const ranBefore = run.call.targets.map(({ id }) => [id, state.ranAt.get(id) ?? 0] as const);
  const held = expandRun(state, run, frame);
  for (const [id, at] of ranBefore) state.ranAt.set(id, at);
  state.stored.push({ block: held, ids: ranBefore.map(([id]) => id), since, handedAt });
  return held;
}

export function haveRunSince(state: Expansion, ids: string[], since: number): boolean {
  return ids.every((id) => (state.ranAt.get(id) ?? 0) > since);
}

/** Drops the blocks of stored callbacks that were seen to run, or that an outer call already passes on. */
export function settleStored(state: Expansion): void {
  const shownSince = new Map<string, number>();
  for (const { block: held, ids, since, handedAt } of state.stored.toReversed()) {
    const isHandedOverAbove = (id: string): boolean => (shownSince.get(id) ?? Infinity) < since;
    if (ids.every((id) => haveRunSince(state, [id], since) || isHandedOverAbove(id))) state.dropped.add(held.id!);
    else for (const id of ids) shownSince.set(id, handedAt);
  }
}

/** Expands a chain such as `select().case(a, f).case(b, g)` as one choice among its callbacks. */
export function expandSelect(state: Expansion, chain: CallOp[], frame: StackFrame): Block {
  const branches = chain.flatMap((call): Branch[] => {
    const runs = call.targets.slice(0, 1).flatMap((target) => call.handovers(target));
    if (runs.length === 0) return [];
    const label = state.options.condition(call.firstArgument() || call.name);
    const inline = (run: RunOp): Block =>
      expandRun(state, { ...run, how: "inline", call: { ...run.call, awaited: true } }, frame);
    return [{ label, steps: runs.map(inline) }];
  });
  return { kind: "choice", form: "select", branches };
}

/** Takes out the blocks that `settleStored` dropped, and simplifies what that leaves. */
export function withoutDropped(state: Expansion, steps: Step[]): Step[] {
  return steps.flatMap((step): Step[] => {
    if (step.kind === "call") step.steps = simplify(withoutDropped(state, step.steps));
    if (!("branches" in step)) return [step];
    return state.dropped.has(step.id ?? "") ? [] : [mapBranches(step, (inner) => withoutDropped(state, inner))];
  });
}
