// A node of the call graph is a function in a context. Its steps keep only the control flow that footprints need.
import type { CallOp, Op, RejectionOp, Routine, RunOp, Stop, Target } from "../flow/code.js";
import { choice, CLIENT, leavesOf, type Block, type Effect, type Exit } from "../flow/model.js";
import { withoutShortCircuits } from "./short-circuits.js";

export interface Node {
  routine: Routine;
  /** Whether it is an entry's own function, after which nothing of the entry runs. */
  isEntry: boolean;
  steps: NodeStep[];
  /** The calls among `steps`. */
  edges: Edge[];
}

export type NodeStep = Edge | Exit | Block<NodeStep>;

/** One call of one target. */
export interface Edge {
  kind: "edge";
  call: CallOp;
  target: Target;
  /** Whether the caller waits for it, so that what it throws reaches the caller. */
  isWaitedFor: boolean;
  /** Set for a stored callback. It counts only if nothing is seen to call it. */
  isStored?: true;
  /** Set in a statement that `@seq hide` keeps out of diagrams. */
  isHidden?: true;
  /** Whether it is in a `catch`, where the function has already failed. */
  isInCatch?: boolean;
  /** The innermost condition around it, for display. */
  when?: string;
  /** The edge of the package's call that runs it, as a query runs a hook. */
  within?: Edge;
}

type Place = Pick<Edge, "isWaitedFor" | "isStored" | "isHidden" | "isInCatch" | "when" | "within"> & {
  /** The function's calls whose promises are awaited later. */
  promises: Map<number, CallOp>;
};

export function effectOf({ target: { effect } }: Edge): Effect | undefined {
  return effect?.system === CLIENT ? undefined : effect;
}

export function isAnswer({ target: { effect } }: Edge): boolean {
  return effect?.system === CLIENT;
}

/** A write, a send, or an effect whose action is not known. */
export function isChange(effect: Effect | undefined): boolean {
  return effect !== undefined && effect.action !== "read";
}

export function isHop({ call }: Edge): boolean {
  return call.via === "hop";
}

/** How the caller stops on the call's result. A callee that returns a constant cannot stop it. */
export function stopOf({ call, target }: Edge): Stop | undefined {
  const stop = call.usesResult ? call.stopOnResult?.() : undefined;
  return stop && target.routine?.traits().givesConstant ? undefined : stop;
}

export function createNode(routine: Routine): Node {
  const steps = stepsOf([...routine.defaults(), ...routine.body()], { isWaitedFor: true, promises: new Map() });
  return { routine, isEntry: false, steps, edges: leavesOf(steps).filter((step) => step.kind === "edge") };
}

function stepsOf(ops: Op[], place: Place): NodeStep[] {
  const end = ops.findIndex(({ kind }) => kind === "exit");
  return withoutShortCircuits(end < 0 ? ops : ops.slice(0, end + 1)).flatMap((op): NodeStep[] => {
    if (op.kind === "call" && op.promise !== undefined) place.promises.set(op.promise, op);
    if (op.kind === "call") return callSteps(op, place);
    if (op.kind === "rejection") return rejectionSteps(op, place);
    if (op.kind === "run") return runSteps(op, place, op.call.awaited);
    if (op.kind === "exit") return [op];
    if (op.kind === "ruledOut") return op.isHidden ? stepsOf(op.ops(), { ...place, isHidden: true }) : [];
    if (!("branches" in op)) return [];
    const branches = op.branches.map((branch) => {
      const when = op.kind === "choice" && op.branches.length > 1 ? conditionOf(op, branch) : undefined;
      const isWaitedFor = place.isWaitedFor && op.kind !== "callback";
      const isInCatch = place.isInCatch || branch.role === "catch";
      return {
        ...branch,
        steps: stepsOf(branch.steps, { ...place, isWaitedFor, isInCatch, when: when ?? place.when }),
      };
    });
    return [{ ...op, branches }];
  });
}

/** Repeats a call at the place where its promise is awaited, since only there can it stop its caller. */
function rejectionSteps({ promise, label }: RejectionOp, place: Place): NodeStep[] {
  if (promise === undefined) return [choice<NodeStep>(label, [{ kind: "exit", how: "throw" }])];
  const call = place.promises.get(promise);
  return call ? callSteps({ ...call, awaited: true }, place) : [];
}

function conditionOf({ branches }: Block<Op>, { role, label }: Block<Op>["branches"][number]): string {
  return role === "otherwise" ? `not ${branches[0]!.label}` : label;
}

function callSteps(call: CallOp, place: Place): NodeStep[] {
  const branches = call.targets.map((target) => ({ label: target.callee, steps: targetSteps(call, target, place) }));
  return branches.length === 1 ? branches[0]!.steps : [{ kind: "choice", form: "dispatch", branches }];
}

function targetSteps(call: CallOp, target: Target, place: Place): NodeStep[] {
  const isWaitedFor = place.isWaitedFor && (call.awaited || !(call.rejects || target.returnsPromise()));
  const { promises: _promises, ...own } = place;
  const edge: Edge = { kind: "edge", call, target, ...own, isWaitedFor };
  const inside = stepsOf(target.inside?.() ?? [], { ...place, isWaitedFor, within: edge });
  // For the project's function, its body shows the calls of its callbacks. For a package's, the model says when they
  // run.
  const callbacks = call.handovers(target).flatMap((run) => {
    if (target.routine) return runSteps(run, { ...place, isStored: true }, false);
    const isWithinCall = run.how !== "callback" ? run.call.awaited : call.awaited && target.returnsPromise();
    return runSteps(run, place, isWithinCall);
  });
  const isSure = inside.every((step) => step.kind === "edge" && !step.call.via);
  return [...(target.isLink ? [] : [edge]), ...(isSure ? inside : [mayRun(inside)]), ...callbacks];
}

function runSteps(run: RunOp, place: Place, isAwaited: boolean): NodeStep[] {
  const isStored = place.isStored || !run.fate.called;
  const isNow = !isStored && !run.isDropped && !run.isCaught && (isAwaited || run.how !== "callback");
  const steps = callSteps(
    { ...run.call, awaited: isAwaited },
    { ...place, isWaitedFor: place.isWaitedFor && isNow, ...(isStored && { isStored }) },
  );
  return run.how === "inline" && !run.when && !isStored ? steps : [mayRun(steps)];
}

/** Wraps steps that may run any number of times, and whose exits do not leave the function. */
function mayRun(steps: NodeStep[]): NodeStep {
  return { kind: "callback", branches: [{ label: "", steps }] };
}
