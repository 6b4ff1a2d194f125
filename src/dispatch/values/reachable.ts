// Removes from a lowered function the branches that the constants of one frame rule out.
import { mapBranches } from "../../flow/model.js";
import { lowerFunction } from "../../summary/functions.js";
import { allLowered, type Lowered, type LoweredBlock } from "../../summary/lowered.js";
import type { ts } from "../../syntax/compiler.js";
import { holds, isNullish } from "./truth.js";
import type { Frame, Tracer } from "./value.js";

export function prune(tracer: Tracer, steps: Lowered[], frame: () => Frame): Lowered[] {
  return [...liveSteps(tracer, steps, frame)];
}

/** A lazy `prune`: a condition is evaluated only when its step is requested. */
export function* liveSteps(tracer: Tracer, steps: Lowered[], frame: () => Frame): Generator<Lowered> {
  for (const [index, step] of steps.entries()) {
    const pruned = pruneStep(tracer, step, frame);
    yield* pruned;
    if (index < steps.length - 1 && alwaysExits(pruned)) return yield ruledOut(steps.slice(index + 1));
  }
}

function ruledOut(steps: Lowered[]): Lowered {
  return { kind: "ruledOut", steps };
}

function pruneStep(tracer: Tracer, step: Lowered, frame: () => Frame): Lowered[] {
  const inner = (steps: Lowered[]): Lowered[] => prune(tracer, steps, frame);
  if (step.kind === "tagged" || step.kind === "chain") return [{ ...step, steps: inner(step.steps) }];
  if (step.kind === "optional") {
    const isAbsent = step.steps.length > 0 ? isNullish(tracer.certain(step.test, frame())) : undefined;
    return isAbsent ? [ruledOut([step])] : [{ ...step, steps: inner(step.steps), isSure: isAbsent === false }];
  }
  if (!("branches" in step)) return [step];
  const { tests, branches } = step as LoweredBlock;
  if (!tests) return [mapBranches(step, inner)];
  const truths = tests.map((test) => holds(tracer, test, frame()));
  const last = truths.includes(true) ? truths.indexOf(true) : branches.length;
  const isLive = (_: unknown, index: number): boolean => index <= last && truths[index] !== false;
  const first = branches.findIndex(isLive);
  const dead = (isBefore: boolean): Lowered[] => {
    const some = branches.filter((branch, index) => !isLive(branch, index) && index < first === isBefore);
    return some.length > 0 ? [ruledOut([{ kind: "choice", branches: some }])] : [];
  };
  return [
    ...dead(true),
    { ...mapBranches({ ...step, branches: branches.filter(isLive) }, inner), tests: tests.filter(isLive) },
    ...dead(false),
  ];
}

/** The steps that can run, with those within them. */
export function allLive(steps: Lowered[]): Lowered[] {
  return allLowered(steps, (step) => step.kind !== "ruledOut");
}

/** Whether every path through these pruned steps ends in an exit. */
export function alwaysExits(steps: Lowered[]): boolean {
  const last = steps.findLast(({ kind }) => kind !== "ruledOut");
  if (last?.kind === "tagged") return !last.tags.hide && alwaysExits(last.steps);
  if (last?.kind !== "choice" && last?.kind !== "scope") return last?.kind === "exit";
  const leavesBlock = (step: Lowered): boolean => step.kind === "exit" && step.target === last.id;
  return last.branches.every((branch) => alwaysExits(branch.steps)) && !(last.id && allLive([last]).some(leavesBlock));
}

export function prunedBody(tracer: Tracer, frame: Frame): Lowered[] {
  return prune(tracer, lowerFunction(tracer.project, frame.scope).body, () => frame);
}

export function ruledOutStatements(tracer: Tracer, frame: Frame): ts.Node[] {
  const marked = (steps: Lowered[]): ts.Node[] => steps.flatMap((step) => (step.kind === "mark" ? [step.node] : []));
  const body = prunedBody(tracer, frame);
  // With fall-through, a `case` is lowered twice, and only one copy may be live.
  const live = new Set(marked(allLive(body)));
  return marked(allLowered(body)).filter((node) => !live.has(node));
}
