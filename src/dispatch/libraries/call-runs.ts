// Finds the runs of a call that registers something with a package. A call in a helper has one run for each caller.
import { ts } from "../../syntax/compiler.js";
import {
  accessedName,
  argumentsOf,
  calleeOf,
  isAccess,
  isFn,
  scopeOf,
  wrapped,
  type Invocation,
} from "../../syntax/nodes.js";
import { callsOf, isUncalled } from "../values/calls-of.js";
import { classOfScope } from "../values/classes.js";
import { directArguments } from "../values/collections.js";
import { enter } from "../values/frames.js";
import { piecesOf } from "../values/texts.js";
import { isPastLimit, PAST_STEPS } from "../values/unknowns.js";
import { isNothing, isUnknown, type Arguments, type Frame, type Tracer, type Values } from "../values/value.js";
import { framesPerHeir } from "./heirs.js";
import { readsInput } from "./inputs.js";
import { isPassedOver, listOf, loopsAround, roundsOf } from "./rounds.js";

export const MOST_HELPERS = 4;
/** The most callers to examine for one call, over all its helpers. */
const MOST_CALLERS = 1000;

/** The key of `router[method](…)`. */
export function computedName(call: Invocation): ts.Expression | undefined {
  const callee = calleeOf(call);
  return ts.isElementAccessExpression(callee) && accessedName(callee) === undefined
    ? callee.argumentExpression
    : undefined;
}

/** The function or file that contains a call, ignoring loop callbacks such as that of `forEach`. */
export function holderOfCall(call: ts.Node): ts.Node {
  return scopeOf(loopsAround(call)[0] ?? call);
}

/** Whether these parts of a call, or the lists that its loops iterate over, depend on its function's parameters. */
export function isGivenByCaller(
  { project }: Tracer,
  call: Invocation,
  parts: readonly ts.Node[],
  isInClosures = false,
): boolean {
  const holder = holderOfCall(call);
  const lists = loopsAround(call).flatMap((loop) => listOf(loop) ?? []);
  return isFn(holder) && readsInput(project, [...parts, ...lists], holder, isInClosures);
}

/** The parts of a call that identify its entry: its computed method name and its first argument. */
export function keysOf(call: Invocation): ts.Expression[] {
  return [computedName(call), argumentsOf(call)[0]].filter((key) => key !== undefined);
}

/**
 * The runs of the last call of a chain.
 * @param chain A chain of calls, each of which calls the function that contains the next.
 */
export function runsAlong(tracer: Tracer, chain: Invocation[], budget = { callers: MOST_CALLERS }): Frame[] {
  const [first, last] = [chain[0]!, chain.at(-1)!];
  const [loop] = loopsAround(first);
  const starts = framesPerHeir(tracer, loop ? (isFn(loop) ? wrapped(loop).parent : loop) : first);
  const runs = chain.reduce<readonly Frame[]>((outer, call, index) => {
    const entered = index === 0 ? outer : outer.flatMap((frame) => runsCalled(tracer, chain[index - 1]!, frame, call));
    const rounds = entered.flatMap((frame) => roundsOf(tracer, call, frame));
    return isFromCaller(tracer, call) ? rounds.filter((frame) => !isPassedOver(tracer, call, frame)) : rounds;
  }, starts) as Frame[];

  const holder = holderOfCall(first);
  const isSettled = (frame: Frame): boolean =>
    !keysOf(last).some((key) => isMixed(tracer, tracer.valuesOf(key, frame)));
  const given = first === last ? keysOf(first) : argumentsOf(first);
  if (classOfScope(holder) || !isGivenByCaller(tracer, first, given)) return runs;
  const isKnown = (frame: Frame): boolean => keysOf(last).every((key) => tracer.valuesOf(key, frame).some(isWritten));
  if (chain.length > 1 && isUncalled(tracer.project, holder)) return runs.filter(isKnown);
  if (chain.length > MOST_HELPERS || runs.every((frame) => isSettled(frame) && isKnown(frame))) return runs;
  const { calls } = callsOf(tracer.project, holder);
  if (calls.length > budget.callers) return runs;
  budget.callers -= calls.length;
  const further = calls.flatMap((call) => (chain.includes(call) ? [] : runsAlong(tracer, [call, ...chain], budget)));
  return further.some((frame) => isSettled(frame) && isKnown(frame)) ? further : runs;
}

/** Whether a call's runs differ by caller or by loop iteration. */
function isFromCaller(tracer: Tracer, call: Invocation): boolean {
  return loopsAround(call).length > 0 || isGivenByCaller(tracer, call, argumentsOf(call));
}

/** The runs that `call` starts of the function that contains `inner`. */
function runsCalled(tracer: Tracer, call: Invocation, frame: Frame, inner: Invocation): Frame[] {
  const { callees, args } = plainCall(tracer, call, frame);
  return callees.flatMap((callee) =>
    callee.kind === "closure" && callee.node === holderOfCall(inner) ? [enter(tracer, callee, call, frame, args)] : [],
  );
}

/** The callees and arguments of a call exactly as it is written, with no handling of `call` or `apply`. */
export function plainCall(tracer: Tracer, call: Invocation, frame: Frame): { callees: Values; args: Arguments } {
  const callee = calleeOf(call);
  return {
    callees: isAccess(callee) ? tracer.accessed(callee, frame) : tracer.valuesOf(callee, frame),
    args: directArguments(tracer, argumentsOf(call), frame),
  };
}

function isWritten(value: Values[number]): boolean {
  return !isUnknown(value) || "parts" in value;
}

/** Whether these values merge those of several callers. */
function isMixed(tracer: Tracer, values: Values, depth = 0): boolean {
  const known = values.filter((value) => !isNothing(value) && isWritten(value));
  if (known.length > 1 || values.some((value) => isPastLimit(value) && value !== PAST_STEPS)) return true;
  const [only] = depth < 2 ? known : [];
  if (only?.kind === "object")
    return (
      depth === 0 &&
      tracer.properties(only).some((item) =>
        isMixed(
          tracer,
          item.values().filter(({ kind }) => kind === "constant"),
          2,
        ),
      )
    );
  const parts = only?.kind === "unknown" ? only.parts : undefined;
  const pieces = (parts && piecesOf(parts.node)) ?? [];
  return pieces.some(
    (piece) => typeof piece !== "string" && isMixed(tracer, tracer.nearValues(piece, parts!.frame), depth + 1),
  );
}
