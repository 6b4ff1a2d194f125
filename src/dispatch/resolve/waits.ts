// Promises that are waited for at one remove: by a helper, as in `await tryCatch(work())`, as a list, or by a name.
import type { Op } from "../../flow/code.js";
import { attempt } from "../../flow/model.js";
import { referencesTo } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { callsUntilWait } from "../../summary/kept.js";
import { carrierOf, droppedBy, isAwaited, isInTry, isPromised, isPromiseMethod } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import {
  argumentsOf,
  invocationOf,
  isFn,
  isInvocation,
  isReturned,
  isSkippable,
  isWithin,
  ownNodes,
  parametersOf,
  scopeOf,
  type Invocation,
} from "../../syntax/nodes.js";
import { planCall } from "../values/callees.js";
import { enter } from "../values/frames.js";
import type { Frame, Tracer } from "../values/value.js";

/** How many functions and variables a promise is followed through. */
const MOST_LEVELS = 4;

export interface Wait {
  /** Whether the promise's rejection is caught where the caller's own steps do not show it. */
  isCaught: boolean;
  /** Whether a helper's code shows that it is given a promise. One that only returns its parameter does not. */
  isPromised?: boolean;
}

/** A `try` around the ops, where a helper catches what they throw. */
export function caughtBy(wait: Wait | undefined, ops: Op[]): Op[] {
  return wait?.isCaught ? [attempt({ try: ops, catch: [] })] : ops;
}

/**
 * How a promise is waited for by the helper that it is given to, where that helper's call is waited for too,
 * or by the name that it is kept under, where nothing is drawn between its start and that wait.
 * @param isPromise Asked once the syntax fits, since most arguments are no promises and need no trace.
 */
export function helperWait(tracer: Tracer, promise: ts.Node, frame: Frame, isPromise = () => true): Wait | undefined {
  const { carrier, isCaught } = carrierOf(promise);
  const dropper = droppedBy(carrier);
  // A method that is only named like a built-in may well wait for its callback.
  if (dropper) return isPromise() && !isBuiltin(tracer, dropper, frame) ? { isCaught: false } : undefined;
  const between = callsUntilWait(carrier);
  if (between) return isPromise() && between.every((each) => isIdle(tracer, each, frame)) ? { isCaught } : undefined;
  const call = callGiven(carrier);
  if (!call || !(isAwaited(call) || callGiven(carrierOf(call).carrier)) || !isPromise()) return undefined;
  // Two promises that one helper is given run side by side.
  if (argumentsOf(call).some((other) => other !== carrier && isInvocation(other) && mayRunCode(other)))
    return undefined;
  const inside = waitInCall(tracer, call, carrier, frame, MOST_LEVELS);
  return (
    inside && joined({ isCaught }, inside, isAwaited(call) ? { isCaught: false } : helperWait(tracer, call, frame))
  );
}

/** How the `Promise.all` that is given a list of promises is waited for, if no other call or branch comes between the two. */
export function listWait(tracer: Tracer, list: ts.Node, combinator: ts.Node, frame: Frame): Wait | undefined {
  const isKept = !isWithin(list, combinator);
  const isBetween = ({ pos, end }: ts.Node): boolean => pos >= list.end && end <= combinator.pos;
  const isStep = (node: ts.Node): node is ts.Node => isInvocation(node) || ts.isReturnStatement(node);
  const isSkipped = (): boolean =>
    isUnder(combinator, (node) => isSkippable(node) && !tryOf(node) && !isWithin(list, node));
  if (isKept && (ownNodes(scopeOf(list), isStep).some(isBetween) || isSkipped())) return undefined;
  const { carrier, isCaught } = carrierOf(combinator);
  const wait = isAwaited(carrier) || isReturned(carrier) ? { isCaught: false } : helperWait(tracer, combinator, frame);
  // The rejection of a list that is kept, or returned from a `try`, does not meet the handlers around the list.
  const isElsewhere = isKept ? isCaught || isInTry(carrier) : isReturned(carrier) && isInTry(carrier);
  return joined(wait, { isCaught: isElsewhere || builtinAsWritten(combinator).combines!.survivesFailure });
}

/** Whether a call runs no code but the function literals that it is given. */
function isIdle(tracer: Tracer, call: Invocation, frame: Frame): boolean {
  if (isPromiseMethod(call)) return argumentsOf(call).every(isFn);
  return !mayRunCode(call) && isBuiltin(tracer, call, frame);
}

function mayRunCode(call: Invocation): boolean {
  return typeof builtinAsWritten(call).callback !== "string";
}

function isBuiltin(tracer: Tracer, call: Invocation, frame: Frame): boolean {
  return planCall(tracer, call, frame).callees.every(({ kind }) => kind === "builtin");
}

function callGiven(argument: ts.Node): Invocation | undefined {
  const { parent } = argument;
  return ts.isCallExpression(parent) && parent.expression !== argument ? parent : undefined;
}

function joined(...waits: (Wait | undefined)[]): Wait | undefined {
  if (waits.length === 0 || !waits.every(Boolean)) return undefined;
  return { isCaught: waits.some((wait) => wait!.isCaught), isPromised: waits.some((wait) => wait!.isPromised) };
}

/** Each function that the call may reach must wait. */
function waitInCall(
  tracer: Tracer,
  call: Invocation,
  argument: ts.Node,
  frame: Frame,
  levels: number,
): Wait | undefined {
  const { callees, args } = planCall(tracer, call, frame);
  const waits = callees.map((fn) => {
    if (fn.kind !== "closure" || fn.node.asteriskToken) return undefined;
    const run = enter(tracer, fn, call, frame, args);
    const items = run.args?.() ?? [];
    const index = items.findIndex(({ node, isLoose }) => node === argument || isLoose);
    const parameter = parametersOf(fn.node).find(({ dotDotDotToken }, at) => at === index || dotDotDotToken);
    return parameter && items[index]?.node === argument ? waitForVariable(tracer, parameter, run, levels) : undefined;
  });
  return joined(...waits);
}

/** The wait that no run of the variable's function passes by, unless it throws. */
function waitForVariable(
  tracer: Tracer,
  variable: ts.NamedDeclaration,
  frame: Frame,
  levels: number,
): Wait | undefined {
  if (levels === 0 || !ts.isIdentifier(variable.name!)) return undefined;
  return waitAmong(tracer, referencesTo(tracer.project, variable), scopeOf(variable), frame, levels - 1);
}

function waitAmong(tracer: Tracer, uses: ts.Node[], fn: ts.Node, frame: Frame, levels: number): Wait | undefined {
  const waits = uses.flatMap((use) => {
    const inner = scopeOf(use);
    // A function that is called in place hands the wait on to its call.
    const call = inner !== fn && isFn(inner) && !inner.asteriskToken ? invocationOf(inner) : undefined;
    const promise = inner === fn ? use : call;
    if (!promise || scopeOf(promise) !== fn) return [];
    const inside = call
      ? [
          waitAmong(
            tracer,
            uses.filter((each) => isWithin(each, inner)),
            inner,
            frame,
            levels,
          ),
        ]
      : [];
    const wait = joined(waitFor(tracer, promise, frame, levels), ...inside);
    return wait ? [{ ...wait, promise, isPromised: wait.isPromised || isPromised(use) }] : [];
  });
  const skips = ownNodes(fn, ts.isReturnStatement).filter(
    (exit) => !waits.some(({ promise }) => isWithin(promise, exit)),
  );
  // The promise is drawn before the helper, so a rejection must skip nothing that the helper is sure to do.
  const earlier = [
    ...skips,
    ...ownNodes(fn, isInvocation).filter((call) => mayRunCode(call) && !isPromiseMethod(call)),
  ];
  const isSure = ({ promise, isCaught }: Wait & { promise: ts.Node }): boolean =>
    (isCaught ? skips : earlier).every(({ end }) => end > promise.pos) &&
    !isUnder(promise, (node) =>
      tryOf(node) ? !isCaught && tryOf(node)!.finallyBlock !== undefined : isSkippable(node),
    );
  return waits.some(isSure) ? joined(...waits) : undefined;
}

/** Within a helper, to return a promise is to leave the wait to the helper's caller. */
function waitFor(tracer: Tracer, promise: ts.Node, frame: Frame, levels: number): Wait | undefined {
  const { carrier, isCaught } = carrierOf(promise);
  const { parent } = carrier;
  if (isUnder(promise, (node) => isWithin(node, carrier) && builtinAsWritten(node).combines?.isRace === true))
    return undefined;
  if (isReturned(carrier)) return { isCaught };
  if (ts.isAwaitExpression(parent))
    return { isCaught: isCaught || isUnder(parent, (node) => tryOf(node)?.catchClause !== undefined) };
  if (ts.isVariableDeclaration(parent)) return joined({ isCaught }, waitForVariable(tracer, parent, frame, levels));
  const call = callGiven(carrier);
  const outer = call && waitFor(tracer, call, frame, levels);
  return outer && joined({ isCaught }, outer, waitInCall(tracer, call, carrier, frame, levels));
}

/** Whether the node fits, or one around it in its own function. */
function isUnder(node: ts.Node, fits: (outer: ts.Node) => boolean): boolean {
  return ts.findAncestor(node, (outer) => (isFn(outer) ? "quit" : fits(outer))) !== undefined;
}

function tryOf(block: ts.Node): ts.TryStatement | undefined {
  return ts.isTryStatement(block.parent) && block.parent.tryBlock === block ? block.parent : undefined;
}
