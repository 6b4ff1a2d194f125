// Whether a helper of the project waits for the promise that it is given, as in `await tryCatch(work())`.
import { referencesTo } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { catches, isPromised, isPromiseMethod, legFrom, rethrows, triesAround } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import {
  argumentsOf,
  isUnder,
  unwrap,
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

/** The most functions and variables that a promise is followed through. */
const MOST_LEVELS = 4;

interface Wait {
  /** Whether the helper catches the rejection, and may then go on. */
  isCaught: boolean;
  /** Whether the helper's code shows that its argument is a promise. Only returning the parameter does not show it. */
  isPromised?: boolean;
  /** Whether the helper does something else while the promise is pending, or before it passes a rejection on. */
  isLater?: boolean;
}

export function mayRunCode(call: Invocation): boolean {
  return typeof builtinAsWritten(call).callback !== "string";
}

function callGiven(argument: ts.Node): Invocation | undefined {
  const { parent } = argument;
  return ts.isCallExpression(parent) && parent.expression !== argument ? parent : undefined;
}

function joined(...waits: (Wait | undefined)[]): Wait | undefined {
  if (waits.length === 0 || !waits.every(Boolean)) return undefined;
  const some = (key: keyof Wait): boolean => waits.some((wait) => wait![key]);
  return { isCaught: some("isCaught"), isPromised: some("isPromised"), isLater: some("isLater") };
}

/** How a call waits for its argument. The result is undefined unless every possible callee waits. */
export function waitInHelper(
  tracer: Tracer,
  call: Invocation,
  argument: ts.Node,
  frame: Frame,
  levels = MOST_LEVELS,
): Wait | undefined {
  const { callees, args } = planCall(tracer, call, frame);
  const waits = callees.map((fn) => {
    if (fn.kind !== "closure" || fn.node.asteriskToken) return undefined;
    const run = enter(tracer, fn, call, frame, args);
    const items = run.args?.() ?? [];
    const index = items.findIndex(({ node, hasUnknownCount }) => node === argument || hasUnknownCount);
    const parameter = parametersOf(fn.node).find(({ dotDotDotToken }, at) => at === index || dotDotDotToken);
    return parameter && items[index]?.node === argument ? waitForVariable(tracer, parameter, run, levels) : undefined;
  });
  return joined(...waits);
}

/** How a variable's function waits for it, if every run that does not throw waits. */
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
    // A wait inside an immediately invoked function counts if that function's call is waited for.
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
  const isBefore = (promise: ts.Node) => (node: ts.Node) => node.end <= promise.pos;
  const sure = waits.filter(
    ({ promise }) => !skips.some(isBefore(promise)) && !isUnder(promise, (node) => !tryOf(node) && isSkippable(node)),
  );
  // An inline promise is drawn before the helper. That is true only if its rejection skips nothing that the helper is
  // sure to do.
  const calls = ownNodes(fn, isInvocation).filter((call) => mayRunCode(call) && !isPromiseMethod(call));
  const isDirect = ({ promise, isCaught }: (typeof waits)[number]): boolean =>
    isCaught || !(calls.some(isBefore(promise)) || triesAround(promise).some(({ finallyBlock }) => finallyBlock));
  return sure.length > 0 ? joined(...waits, { isCaught: false, isLater: !sure.some(isDirect) }) : undefined;
}

/** How a helper waits at one use of a promise. Returning it counts, since the helper's caller then waits. */
function waitFor(tracer: Tracer, promise: ts.Node, frame: Frame, levels: number): Wait | undefined {
  const { carrier, calls } = legFrom(promise);
  const { parent } = carrier;
  const combiners = calls.flatMap((call) => builtinAsWritten(call).combines ?? []);
  const handlers = [
    ...calls.filter(catches).map((call) => unwrap(argumentsOf(call).at(-1) ?? call)),
    ...(ts.isAwaitExpression(parent) ? triesAround(parent).flatMap(({ catchClause }) => catchClause?.block ?? []) : []),
  ];
  const isCaught = combiners.some(({ survivesFailure }) => survivesFailure) || !handlers.every(rethrows);
  // If a rethrowing handler makes calls, drawing the rejection before the helper would skip them.
  const isSkipped = !isCaught && handlers.some((handler) => ownNodes(handler, ts.isCallExpression).some(mayRunCode));
  const wait = { isCaught, isLater: isSkipped || combiners.some(({ isRace }) => isRace) };
  if (isReturned(carrier) || ts.isAwaitExpression(parent)) return wait;
  if (ts.isVariableDeclaration(parent)) return joined(wait, waitForVariable(tracer, parent, frame, levels));
  const call = callGiven(carrier);
  const outer = call && waitFor(tracer, call, frame, levels);
  return outer && joined(wait, outer, waitInHelper(tracer, call, carrier, frame, levels));
}

function tryOf(block: ts.Node): ts.TryStatement | undefined {
  return ts.isTryStatement(block.parent) && block.parent.tryBlock === block ? block.parent : undefined;
}
