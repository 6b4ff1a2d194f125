// Interleaves a generator with the loop over it: the loop's body runs at each `yield`.
import { remember } from "../base/collections.js";
import type { CallOp, Op } from "./code.js";
import type { Expansion, StackFrame } from "./expansion.js";
import { allSteps, attempt, block, mapBranches, type Block, type Step } from "./model.js";
import { passingOn } from "./rejections.js";

export function isIteratedGenerator({ isIterated, targets }: CallOp): boolean {
  return isIterated === true && targets.length === 1 && targets[0]!.routine?.isGenerator === true;
}

/** Adds a placeholder for the loop's body. It is a note, because `simplify` keeps notes. */
export function expandYield(state: Expansion, { target }: StackFrame): Step[] {
  if (!target.isConsumed) return [];
  const place: Step = { kind: "note", text: "", over: [] };
  state.yields.set(place, target);
  return [place];
}

export function expandIteration(state: Expansion, call: CallOp, loop: Block<Op>, frame: StackFrame): Step[] {
  const generator = { ...call.targets[0]!, isConsumed: true as const };
  const started = state.call({ ...call, targets: [generator] }, frame);
  const isYield = (step: Step): boolean => state.yields.get(step)?.routine === generator.routine;
  if (!allSteps(started).some(isYield)) return [...started, ...state.steps([loop], frame)];

  // Move the generator's steps to after its call, so that the loop's body stays in the function that contains it.
  const steps = started.flatMap((step) =>
    step.kind === "call" && allSteps(step.steps).some(isYield) ? [step, ...step.steps.splice(0)] : [step],
  );
  const newId = (): string => `s${++state.blockIds}`;
  const whole = newId();
  const round = (): Step => {
    const id = newId();
    const redirect = (list: Step[]): Step[] =>
      list.map((step) => {
        // A callback in the body numbers its own blocks, and may reuse the loop's id.
        if ("branches" in step) return step.id === loop.id ? step : mapBranches(step, redirect);
        if (step.kind !== "exit" || step.target !== loop.id) return step;
        return step.how === "break"
          ? { ...step, target: whole }
          : { ...step, how: "break", target: id, written: "continue" };
      });
    const body = redirect(state.steps(loop.branches[0]!.steps, frame));
    return block("scope", "", body, id);
  };
  // The generator's blocks get new ids, or they would catch the body's exits.
  const ids = new Map<string, string>();
  const held = new Set(state.stored.map(({ block: { id } }) => id));
  const renamed = (id: string): string => (held.has(id) ? id : remember(ids, id, newId));
  const fill = (list: Step[]): Step[] =>
    list.map((step) => {
      if (step.kind === "exit")
        return step.target && step.how !== "throw" ? { ...step, target: renamed(step.target) } : step;
      if ("branches" in step) return { ...mapBranches(step, fill), ...(step.id && { id: renamed(step.id) }) };
      return isYield(step) ? round() : step;
    });
  state.options.condition(loop.branches[0]!.label);
  return [block("scope", "", fill(outsideCatch(steps, isYield, newId)), whole)];
}

/**
 * Moves a `yield` that ends a `try` to after the `catch`, since a generator does not catch what the loop's body throws.
 */
function outsideCatch(steps: Step[], isYield: (step: Step) => boolean, newId: () => string): Step[] {
  return steps.map((source) => {
    if (!("branches" in source)) return source;
    const step = mapBranches(source, (inner) => outsideCatch(inner, isYield, newId));
    const [tried, caught, last] = step.branches;
    const yields = caught?.role === "catch" ? allSteps(tried!.steps).filter(isYield) : [];
    if (yields.length === 0) return step;
    if (yields[0] !== tried!.steps.at(-1)) return passingOn(step, "the loop's body");
    const id = newId();
    const handled: Step[] = [...caught!.steps, { kind: "exit", how: "break", target: id }];
    const before = attempt({ try: tried!.steps.slice(0, -1), catch: handled });
    const moved = block("scope", "", [before, ...yields], id);
    return last ? attempt({ try: [moved], finally: last.steps }) : moved;
  });
}
