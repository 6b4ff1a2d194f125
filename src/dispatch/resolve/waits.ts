// Decides when a promise is waited for and where its rejection goes, for every call, chain and list of promises.
import type { CallOp, Op } from "../../flow/code.js";
import { attempt } from "../../flow/model.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { callsInFinally, callsUntilUse } from "../../summary/kept.js";
import {
  catches,
  droppedBy,
  isPromiseMethod,
  pathOf,
  recovers,
  triesAround,
  type Leg,
} from "../../summary/promises.js";
import { idOf, type ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import { argumentsOf, calleeOf, isFn, isInvocation, ownNodes, type Invocation } from "../../syntax/nodes.js";
import { planCall } from "../values/callees.js";
import type { Frame, Tracer } from "../values/value.js";
import { mayRunCode, waitInHelper } from "./helper-waits.js";

export interface Wait {
  /**
   * `now` means that nothing drawn runs between the start and the wait, so the promise can be drawn inline. `later`
   * means that something may. `never` means that it is discarded, and `unseen` that it could not be followed.
   */
  when: "now" | "later" | "never" | "unseen";
  /** Whether its rejection is caught on the way, in a place that the function's own steps do not show. */
  isCaught?: boolean;
  /** Whether the code of a helper that receives it shows that it is a promise. */
  isPromised?: boolean;
}

/** @param isPromise Called only if the syntax does not decide, since most values are not promises and need no trace. */
export function waitOf(tracer: Tracer, promise: ts.Node, frame: Frame, isPromise = () => true): Wait {
  const { legs, end, carrier } = pathOf(promise);
  if (end === "used") return { when: "now" };
  if (end === "kept") return { when: "unseen" };
  if (end === "dropped") {
    const dropper = droppedBy(carrier);
    // A method that only shares a built-in's name may wait for its callback.
    return { when: dropper && isPromise() && !isBuiltin(tracer, dropper, frame) ? "now" : "never" };
  }
  // A `finally` block runs without waiting for a returned promise.
  const closing = end === "returned" ? callsInFinally(triesAround(carrier)) : [];
  if (end !== "given" && legs.length === 1 && closing.length === 0) return { when: "now" };
  const helper = end === "given" ? helperWait(tracer, carrier, frame, isPromise) : isPromise() ? NOW : undefined;
  if (!helper) return { when: "unseen" };
  const between = legs.slice(1).map((leg, index) => callsOnTheWay(legs[index]!, leg));
  const isDirect = [closing, ...between].every((calls) =>
    calls?.every((call) => runsOnlyLiterals(tracer, call, frame)),
  );
  // Handlers on the first and last legs are drawn, so only those between them count as hidden catches.
  const isCaught =
    helper.isCaught ||
    legs.slice(1, -1).some(({ calls }) => calls.some(recovers)) ||
    legs.slice(1).some(({ calls }) => calls.some(survivesFailure));
  const isList = legs.length > 1 && legs.at(-1)!.isList;
  return { ...helper, when: isDirect && !isList ? helper.when : "later", isCaught };
}

const NOW: Wait = { when: "now" };

function survivesFailure(call: Invocation): boolean {
  return builtinAsWritten(call).combines?.survivesFailure === true;
}

/** The calls that run between one leg and the end of the next. It is undefined if other control flow comes between. */
function callsOnTheWay(before: Leg, { from, carrier, calls, isListed }: Leg): Invocation[] | undefined {
  const hasHandler = calls.some((call) => catches(call) || builtinAsWritten(call).settles === "finally");
  const until = isListed || hasHandler ? undefined : callsUntilUse(before.carrier, from);
  return until && [...until, ...ownNodes(carrier, isInvocation).filter((call) => !calls.includes(call))];
}

/** The wait of the helper that a promise is given to, as in `await tryCatch(work())`. */
function helperWait(tracer: Tracer, argument: ts.Node, frame: Frame, isPromise: () => boolean): Wait | undefined {
  const call = argument.parent as Invocation;
  const { end } = pathOf(call);
  if (end === "dropped" || end === "kept" || !isPromise()) return undefined;
  const inside = waitInHelper(tracer, call, argument, frame);
  const outer = inside && waitOf(tracer, call, frame);
  if (outer?.when !== "now" && outer?.when !== "later") return undefined;
  // Two promises that are given to one helper run concurrently.
  const hasOther = argumentsOf(call).some((other) => other !== argument && isInvocation(other) && mayRunCode(other));
  return {
    when: inside!.isLater || hasOther ? "later" : outer.when,
    isCaught:
      inside!.isCaught || outer.isCaught || (outer.when === "later" && pathOf(call).legs[0].calls.some(recovers)),
    isPromised: inside!.isPromised || outer.isPromised,
  };
}

/** The fields of a call's op that describe the wait for its promise. */
export function waitFields(promise: ts.Node, { when, isCaught }: Wait): Pick<CallOp, "awaited" | "promise"> {
  const isSettled = pathOf(promise).legs[0].calls.some(survivesFailure);
  return { awaited: when === "now", ...(when === "later" && !isCaught && !isSettled && { promise: idOf(promise) }) };
}

/** Wraps a promise's ops in a `try` if its rejection is caught in undrawn code. In a chain, only the last link does. */
export function caughtBy(promise: ts.Node, { when, isCaught }: Wait, ops: Op[]): Op[] {
  const isNeeded = when === "now" && isCaught && ops.length > 0 && !pathOf(promise).legs[0].calls.some(isPromiseMethod);
  return isNeeded ? [attempt({ try: ops, catch: [] })] : ops;
}

/** The label for the block of a promise that is not waited for at once. */
export function describeWait(promise: ts.Node, { when }: Wait, ifDropped: string): string {
  const { end, holder, carrier } = pathOf(promise);
  if (when === "later") return end === "returned" ? "returned as a promise" : "awaited later";
  if (end === "given" && !isLeftRunning(promise))
    return `given to ${writtenName(calleeOf(carrier.parent as Invocation))}`;
  if (end === "kept") return holder ? `kept in ${writtenName(holder as ts.Expression)}` : "kept as a promise";
  return ifDropped;
}

/** Whether a promise is thrown away, or given to a call whose result is, as in `waitUntil(promise);`. */
export function isLeftRunning(promise: ts.Node): boolean {
  const { end, carrier } = pathOf(promise);
  return end === "dropped" || (end === "given" && pathOf(carrier.parent).end === "dropped");
}

/** Whether a call runs no code but the function literals that it is given. */
function runsOnlyLiterals(tracer: Tracer, call: Invocation, frame: Frame): boolean {
  if (isPromiseMethod(call)) return argumentsOf(call).every(isFn);
  return !mayRunCode(call) && isBuiltin(tracer, call, frame);
}

function isBuiltin(tracer: Tracer, call: Invocation, frame: Frame): boolean {
  return planCall(tracer, call, frame).callees.every(({ kind }) => kind === "builtin");
}
