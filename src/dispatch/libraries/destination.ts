// Finds where the result of a chain of calls goes, since a query builder sends nothing until it is awaited.
import type { Destination } from "../../libraries/code.js";
import { TAKES_SUBQUERY } from "../../libraries/databases/queries.js";
import { isPromised } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import {
  accessOn,
  argumentsOf,
  calleeOf,
  invocationOf,
  isAssignment,
  isDiscarded,
  isFn,
  isInvocation,
  isReturned,
  isThis,
  methodCall,
  resultOf,
  scopeOf,
  walk,
  wrapped,
  type Invocation,
} from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import type { Frame } from "../values/value.js";

export function destinationOf(call: ts.Node, frame: Frame): Destination {
  const access = accessOn(call);
  const next = access && invocationOf(access);
  if (next && !isPromised(call)) {
    const further = destinationOf(next, frame);
    return { ...further, links: [writtenName(access), ...further.links] };
  }
  const taker = takerOf(call);
  const places = [call, ...usesOfHolder(call)];
  const isWaitedFor = places.some(isPromised);
  const isGivenBack = places.some(isReturned);
  return (
    (isGivenBack && !isWaitedFor && inCaller(frame)) || {
      links: [],
      passedTo: taker && writtenName(calleeOf(taker)),
      isWaitedFor,
      isReturned: isGivenBack,
      isDropped: isDiscarded(resultOf(call)),
    }
  );
}

/** What the caller does with a function's result. It is undefined if the result escapes, and so may be awaited. */
function inCaller({ call, caller, args, loop, parent }: Frame): Destination | undefined {
  if (loop) return inCaller(parent!);
  if (!call || !caller || !args?.isDirect) return undefined;
  const destination = destinationOf(call, caller);
  const uses = usesOfHolder(call);
  const isSeen =
    destination.isWaitedFor ||
    isReturned(call) ||
    isDiscarded(call) ||
    isAssignedToArgument(call) ||
    isBuiltOn(call) ||
    (uses.length > 0 && uses.every(isBuiltOn));
  return isSeen ? destination : undefined;
}

/** Whether a value is extended further: a method is called on it, or it is passed as a subquery. */
function isBuiltOn(value: ts.Node): boolean {
  const taker = takerOf(value);
  const method = taker && methodCall(taker);
  return accessOn(value) !== undefined || (!!method && !isThis(method.receiver) && TAKES_SUBQUERY.test(method.name));
}

/** Whether a call's result is assigned back to one of its arguments, as in `query = paged(query)`. */
function isAssignedToArgument(call: ts.Node): boolean {
  const { parent } = wrapped(call);
  return (
    isInvocation(call) && isAssignment(parent) && argumentsOf(call).some((each) => print(each) === print(parent.left))
  );
}

function takerOf(value: ts.Node): Invocation | undefined {
  const taker = ts.findAncestor(wrapped(value).parent, (outer) => !holdsValue(outer));
  return taker && isInvocation(taker) ? taker : undefined;
}

function holdsValue(node: ts.Node): boolean {
  return ts.isArrayLiteralExpression(node) || ts.isTemplateSpan(node) || ts.isTemplateExpression(node);
}

function usesOfHolder(value: ts.Node): ts.Node[] {
  const { parent } = wrapped(value);
  const uses: ts.Node[] = [];
  if (!ts.isVariableDeclaration(parent) || !ts.isIdentifier(parent.name)) return uses;
  const { text } = parent.name;
  const scope = scopeOf(parent);
  walk(scope, (node) => {
    if (ts.isIdentifier(node) && node.text === text && node !== parent.name) uses.push(node);
    return node === scope || !isFn(node);
  });
  return uses;
}
