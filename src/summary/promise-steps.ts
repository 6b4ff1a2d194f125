// Lowers promises and their chains. Whether one is waited for is decided later, since it may depend on other functions.
import { attempt } from "../flow/model.js";
import { ts } from "../syntax/compiler.js";
import { writtenName } from "../syntax/names.js";
import { callOn, isWithin, methodCall, unwrap } from "../syntax/nodes.js";
import { builtinAsWritten } from "./builtins.js";
import { isPause, isSureAfter, nextPause, nodesBetween } from "./kept.js";
import {
  allLowered,
  type Chain,
  type Handover,
  type Invoke,
  type Link,
  type Lowered,
  type Lowering,
} from "./lowered.js";
import { isPromiseMethod, legFrom, pathOf, recovers, triesAround } from "./promises.js";

function defer(state: Lowering, place: ts.Node, steps: Lowered[]): void {
  state.deferred.set(place, [...(state.deferred.get(place) ?? []), ...steps]);
}

/** Where a promise may be waited for after its start: in the call that it is given to, or at a use of its name. */
function placeOfWait(promise: ts.Node): ts.Node | undefined {
  const { legs, end, carrier } = pathOf(promise);
  if (end === "given") return placeOfWait(carrier.parent) ?? carrier.parent;
  return legs.length > 1 ? legs.at(-1)!.from : undefined;
}

/** Returns the step that starts a promise, and adds a `wait` step at the place where it may be waited for. */
export function started(state: Lowering, start: Invoke | Handover, promise: ts.Node): Lowered[] {
  const { legs, end } = pathOf(promise);
  const place = placeOfWait(promise);
  if (place) defer(state, place, [{ kind: "wait", start }]);
  // A promise that is returned from a `try` may settle after the `finally` has run.
  return legs.length === 1 && end === "returned" && isBeforeFinally(promise)
    ? [start, { kind: "wait", start }]
    : [start];
}

function isBeforeFinally(promise: ts.Node): boolean {
  return triesAround(promise).some(({ finallyBlock }) => finallyBlock);
}

/**
 * Adds a call of `.then`, `.catch` or `.finally` to its chain.
 * @param before The steps of the expression so far.
 */
export function lowerLink(state: Lowering, call: ts.CallExpression, before: Lowered[]): Lowered[] {
  const receiver = unwrap(methodCall(call)!.receiver);
  const name = writtenName(receiver).replace(/\(\)$/, "");
  const onFailure = `if ${isPromiseMethod(receiver) ? "that" : name} fails`;
  const settles = builtinAsWritten(call).settles!;
  const callbacks = call.arguments.slice(0, 2).map((node, index): Handover => {
    const label = settles === "catch" || index === 1 ? onFailure : `after ${name}`;
    return { kind: "handover", node, call, how: "callback", label };
  });
  const link: Link = { call, settles, callbacks, id: state.newId() };
  // Every link's arguments are evaluated before any callback runs. The call itself is kept, since the project may have
  // its own method of this name.
  const own: Lowered[] = [...call.arguments.flatMap((each) => state.expression(each)), { kind: "invoke", node: call }];
  const inner = before.find((step) => step.kind === "chain" && step.node === receiver) as Chain | undefined;
  const chain: Chain = {
    kind: "chain",
    node: call,
    steps: [...before.flatMap((step) => (step === inner ? inner.steps : step)), ...own],
    links: [...(inner?.links ?? []), link],
    isStart: true,
    ifNotWaited: "callbacks",
  };
  const next = callOn(call);
  return [next && isPromiseMethod(next) ? chain : withLinksAtWait(state, chain)];
}

/**
 * Moves a chain's callbacks to the function's next wait. In `const p = load().then(parse); spin(); await p`, `parse`
 * cannot run before the `await`.
 */
function withLinksAtWait(state: Lowering, chain: Chain): Chain {
  const { legs, end, carrier } = pathOf(chain.node);
  const [first, second, third] = legs;
  const isOwnWait = (step: Lowered): boolean => step.kind === "wait" && isWithin(step.start.node, chain.node);
  const isNext =
    second &&
    !third &&
    (end === "awaited" || end === "returned") &&
    first.calls.length === 0 &&
    !second.calls.some((call) => builtinAsWritten(call).combines?.isRace) &&
    isSureAfter(first.carrier, carrier) &&
    isSureAfter(carrier, first.carrier) &&
    !nodesBetween(first.carrier, second.from).own.some(isPause);
  const use = placeOfWait(chain.node);
  const deferred = (use && state.deferred.get(use)) || [];
  const isCaught = chain.links.some(({ call }) => recovers(call));
  if (use && (isNext || isCaught))
    state.deferred.set(
      use,
      deferred.filter((step) => !isOwnWait(step)),
    );
  const steps = isCaught ? chain.steps.filter((step) => !isOwnWait(step)) : chain.steps;
  const place = isNext ? use : second || end === "kept" ? nextPause(first.carrier) : undefined;
  if (!place) return { ...chain, steps };
  const resumed = { ...chain, isStart: false };
  defer(state, place, [
    isNext ? { ...resumed, steps: deferred.filter(isOwnWait), ifNotWaited: "in line" } : { ...resumed, steps: [] },
  ]);
  return { ...chain, steps, ifNotWaited: "elsewhere" };
}

/** Lowers the array in `Promise.all([a(), b()])`, or an array that is spread into it, as parallel branches. */
export function lowerCombined(state: Lowering, list: ts.ArrayLiteralExpression): Lowered[] | undefined {
  const [call] = list.elements.length > 0 ? legFrom(list, true).calls : [];
  const combines = call && builtinAsWritten(call).combines;
  if (!combines) return undefined;
  const label = combines.isRace ? "first to finish" : "";
  const branches = list.elements.map((element) => {
    const steps = state.expression(element);
    // A nested array already catches its own failures.
    const isList = ts.isSpreadElement(element) && allLowered(steps).some(({ kind }) => kind === "parallel");
    return { label, steps: combines.survivesFailure && !isList ? [attempt({ try: steps, catch: [] })] : steps };
  });
  return [{ kind: "parallel", branches }];
}
