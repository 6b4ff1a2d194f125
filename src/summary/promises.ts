// Follows a promise through the function that makes it, by syntax alone.
import { remember } from "../base/collections.js";
import { PROMISE_TYPES } from "../libraries/language/promises.js";
import { ts } from "../syntax/compiler.js";
import {
  accessOn,
  argumentsOf,
  calleeOf,
  callOn,
  invocationOf,
  isAssignment,
  isAsync,
  isDiscarded,
  isFn,
  isInvocation,
  isReturned,
  logicalOperator,
  methodCall,
  nameText,
  ownNodes,
  rootOf,
  unwrap,
  wrapped,
  type Invocation,
} from "../syntax/nodes.js";
import { builtinAsWritten } from "./builtins.js";
import { usesAfter } from "./kept.js";

/** The part of a promise's path that lies within one expression. */
export interface Leg {
  /** The expression that makes the promise, or a use of the name that it is kept under. */
  from: ts.Node;
  /** The outermost expression whose value is the promise, or a list that holds it. */
  carrier: ts.Node;
  /** The calls such as `.then`, `.catch` and `Promise.all` that the promise passes through, innermost first. */
  calls: Invocation[];
  /** Whether the carrier is a list of promises. */
  isList: boolean;
  /** Whether the promise is an element of an array literal. */
  isListed: boolean;
}

export interface PromisePath {
  /** Each leg after the first starts at a use of the name to which the previous leg assigned the promise. */
  legs: [Leg, ...Leg[]];
  /** The last leg's carrier. */
  carrier: ts.Node;
  /**
   * How the path ends. `given` means that the promise is an argument of a call, `used` that a member of it is read (as
   * with a builder), and `kept` that it is stored and no wait was found.
   */
  end: "awaited" | "returned" | "given" | "used" | "dropped" | "kept";
  /** The name that it is first kept under. */
  holder?: ts.Node;
}

/** The most names that a promise is followed through. */
const MOST_NAMES = 3;

/** The kinds of built-in result that hold the elements of the receiver, and those that hold the first argument's. */
const FROM_RECEIVER = ["selection", "joined", "flat", "copy", "reversed", "lookup", "element", "firstElement"];
const FROM_ARGUMENT = ["listOfFirst", "valuesOfFirst"];

/** Whether it is written as `.then(…)`, `.catch(…)` or `.finally(…)`. */
export function isPromiseMethod(call: ts.Node): boolean {
  return methodCall(call) !== undefined && builtinAsWritten(call).settles !== undefined;
}

/** Whether it is written as `new Promise(…)`, or as a call of a function of `Promise`. */
export function makesPromise(call: ts.Node): boolean {
  return isInvocation(call) && PROMISE_TYPES.includes(nameText(rootOf(calleeOf(call))) ?? "");
}

export function isPromiseAnnotation(type: ts.TypeNode | undefined): boolean {
  return type !== undefined && ts.isTypeReferenceNode(type) && PROMISE_TYPES.includes(nameText(type.typeName) ?? "");
}

/** Whether a link of a chain has a rejection handler. */
export function catches(link: Invocation): boolean {
  const { settles } = builtinAsWritten(link);
  return settles === "catch" || (settles === "then" && argumentsOf(link).length > 1);
}

/** Whether a `catch` block or a `.catch` handler always throws or rejects again. */
export function rethrows(handler: ts.Node): boolean {
  const body = isFn(handler) ? handler.body : handler;
  const isRejection = (node: ts.Expression | undefined): boolean =>
    node !== undefined && builtinAsWritten(unwrap(node)).result === "rejection";
  if (!ts.isBlock(body)) return body !== handler && isRejection(body as ts.Expression);
  const last = body.statements.at(-1);
  const leaves = last !== undefined && (ts.isThrowStatement(last) || ts.isReturnStatement(last));
  return leaves && ownNodes(body, ts.isReturnStatement).every(({ expression }) => isRejection(expression));
}

/** Whether a link of a chain may recover from a rejection. */
export function recovers(link: Invocation): boolean {
  const handler = argumentsOf(link).at(-1);
  return catches(link) && handler !== undefined && !rethrows(unwrap(handler));
}

/** The enclosing expression that passes a promise on: an array, a conditional, an assignment or a call. */
function nextCarrier(node: ts.Node, isList: boolean): ts.Node | undefined {
  const { parent } = node;
  if (ts.isArrayLiteralExpression(parent) || ts.isSpreadElement(parent) || logicalOperator(parent)) return parent;
  if (ts.isConditionalExpression(parent)) return parent.condition === node ? undefined : parent;
  if (isAssignment(parent)) return parent.right === node ? parent : undefined;
  const passesList = (call: ts.Node, results: string[]): boolean =>
    isList && results.includes(builtinAsWritten(call).result ?? "");
  if (ts.isCallExpression(parent) && parent.expression !== node)
    return makesPromise(parent) || passesList(parent, [...FROM_ARGUMENT, "joined"]) ? parent : undefined;
  const call = callOn(node);
  return call && (isPromiseMethod(call) || passesList(call, FROM_RECEIVER)) ? call : undefined;
}

export function legFrom(from: ts.Node, isList = false): Leg {
  const leg: Leg = { from, carrier: wrapped(from), calls: [], isList, isListed: false };
  for (let next; (next = nextCarrier(leg.carrier, leg.isList)); leg.carrier = wrapped(next)) {
    const { settles, combines, result = "" } = builtinAsWritten(next);
    if (settles || combines) leg.calls.push(next as Invocation);
    if (ts.isArrayLiteralExpression(next)) leg.isList = leg.isListed = true;
    else if (combines || /^(lookup|element|firstElement)$/.test(result)) leg.isList = false;
  }
  return leg;
}

const paths = new WeakMap<ts.Node, PromisePath>();

/**
 * Follows a promise to where it ends up in its function.
 * @param promise An expression that may give a promise, or a list of them.
 */
export function pathOf(promise: ts.Node): PromisePath {
  return remember(paths, promise, () => {
    const { callback, result = "" } = builtinAsWritten(promise);
    const isMapped = typeof callback === "object" && callback.keepsPromises === true && result !== "folded";
    return follow(legFrom(promise, isMapped || ts.isArrayLiteralExpression(promise)), MOST_NAMES);
  });
}

function follow(leg: Leg, names: number): PromisePath {
  const { carrier } = leg;
  const here: PromisePath = { legs: [leg], carrier, end: endAt(carrier) };
  const kept = here.end === "awaited" || here.end === "returned" ? undefined : keptBy(leg);
  if (!kept) return here;
  const { holder, isList } = kept;
  const further = (names > 0 ? usesAfter(carrier, holder) : [])
    .map((use) => follow(legFrom(use, isList), names - 1))
    // Awaiting an array does not wait for its promises, unless the loop is a `for await`.
    .filter(
      ({ legs, end }) => !legs.at(-1)!.isList || end !== "awaited" || ts.isForOfStatement(legs.at(-1)!.carrier.parent),
    );
  const path =
    further.find(({ end }) => end === "awaited" || end === "returned") ??
    further.find(({ end, carrier: last }) => end === "given" && !isDiscarded(last.parent)) ??
    further.find(({ legs }) => legs[0].calls.some(isCombinator));
  return path ? { ...path, legs: [leg, ...path.legs], holder } : { ...here, end: "kept", holder };
}

function endAt(carrier: ts.Node): PromisePath["end"] {
  const { parent } = carrier;
  if (ts.isAwaitExpression(parent) || ts.isYieldExpression(parent)) return "awaited";
  if (ts.isForOfStatement(parent) && parent.awaitModifier) return "awaited";
  if (isDiscarded(carrier) || droppedBy(carrier)) return "dropped";
  if (isReturned(carrier)) return "returned";
  if (ts.isCallExpression(parent) && parent.expression !== carrier) return "given";
  return accessOn(carrier) ? "used" : "kept";
}

/** The variable, field or collection that a leg ends in. */
function keptBy({ carrier, isList }: Leg): { holder: ts.Node; isList: boolean } | undefined {
  const { parent } = carrier;
  if (ts.isVariableDeclaration(parent)) return { holder: parent.name, isList };
  if (isAssignment(carrier)) return { holder: carrier.left, isList };
  if (ts.isForOfStatement(parent) && ts.isVariableDeclarationList(parent.initializer))
    return { holder: parent.initializer.declarations[0]!.name, isList: false };
  const method = builtinAsWritten(parent).adds && methodCall(parent);
  return method ? { holder: method.receiver, isList: true } : undefined;
}

/** The call of a combinator such as `Promise.all` that is given the promises of a list. */
export function combinatorOver(list: ts.Node): Invocation | undefined {
  const [first] = pathOf(list).legs.flatMap(({ calls }) => calls);
  return first && isCombinator(first) ? first : undefined;
}

/** The `try` statements in the same function whose `try` block contains `node`, innermost first. */
export function triesAround(node: ts.Node): ts.TryStatement[] {
  const found: ts.TryStatement[] = [];
  for (let inner = node; inner.parent && !isFn(inner); inner = inner.parent)
    if (ts.isTryStatement(inner.parent) && inner.parent.tryBlock === inner) found.push(inner.parent);
  return found;
}

/** Whether a promise is returned unawaited from a `try` block, so that its rejection skips the `catch`. */
export function skipsCatch(promise: ts.Node): boolean {
  const { end, carrier } = pathOf(promise);
  return end === "returned" && triesAround(carrier).some(({ catchClause }) => catchClause);
}

/** If a callback returns `value`, the built-in call that does not wait for it, such as `forEach`, `some` or a timer. */
export function droppedBy(value: ts.Node): Invocation | undefined {
  const fn = isReturned(value) ? ts.findAncestor(value.parent, isFn) : undefined;
  // An async callback is not handled here, since its whole body is drawn as not awaited.
  if (!fn || isAsync(fn)) return undefined;
  const call = wrapped(fn).parent;
  const { callback } = builtinAsWritten(call);
  // A promise that an executor returns usually settles the outer one, as `load().then(resolve)` does.
  if (!isInvocation(call) || typeof callback !== "object" || callback.when === "executor") return undefined;
  return !callback.keepsPromises || isDiscarded(call) || droppedBy(call) ? call : undefined;
}

/** Whether the code shows that a value is a promise: it is awaited, returned by an async function, or given `.then`. */
export function isPromised(expression: ts.Node): boolean {
  const node = wrapped(expression);
  const { parent } = node;
  if (ts.isAwaitExpression(parent)) return true;
  if (ts.isForOfStatement(parent)) return parent.awaitModifier !== undefined;
  if (ts.isReturnStatement(parent) || (ts.isArrowFunction(parent) && parent.body === node)) {
    const fn = ts.findAncestor(parent, isFn);
    if (!fn) return false;
    const caller = wrapped(fn).parent;
    return (
      isAsync(fn) ||
      isPromiseAnnotation(fn.type) ||
      (builtinAsWritten(caller).result === "mapped" && (isPromised(caller) || combinatorOver(caller) !== undefined))
    );
  }
  if (builtinAsWritten(parent).combines) return true;
  if (ts.isArrayLiteralExpression(parent)) return legFrom(parent, true).calls.some(isCombinator);
  if (ts.isConditionalExpression(parent)) return parent.condition !== node && isPromised(parent);
  // As in `Promise.all([isPaid && charge()])`.
  if (logicalOperator(parent) === "&&" && ts.isArrayLiteralExpression(wrapped(parent).parent))
    return (parent as ts.BinaryExpression).right === node && isPromised(parent);
  const access = accessOn(node);
  return access !== undefined && isPromiseMethod(invocationOf(access) ?? access);
}

/** Whether a value is stored under a name, alone or in a list, and is later awaited or given to a combinator. */
export function isAwaitedLater(expression: ts.Node): boolean {
  const { legs, end } = pathOf(expression);
  return legs.length > 1 && (end === "awaited" || legs.some(({ calls }) => calls.some(isCombinator)));
}

function isCombinator(call: Invocation): boolean {
  return builtinAsWritten(call).combines !== undefined;
}
