// Finds the calls of `reject` in a promise's executor, which is the function that `new Promise` is given.
import { ts } from "../syntax/compiler.js";
import { thrownName } from "../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  isFn,
  isInvocation,
  nameText,
  unwrap,
  walk,
  wrapped,
  type Fn,
  type Invocation,
} from "../syntax/nodes.js";
import { builtinAsWritten } from "./builtins.js";
import { triesAround } from "./promises.js";

export function timingOf(call: ts.Node): string | undefined {
  const { callback } = builtinAsWritten(call);
  return typeof callback === "object" ? callback.when : undefined;
}

/** The nearest `new Promise(…)` that a node is written in. */
export function promiseAround(node: ts.Node): Invocation | undefined {
  return ts.findAncestor(
    node.parent,
    (outer): outer is Invocation => isInvocation(outer) && timingOf(outer) === "executor",
  );
}

/** The executor whose `reject` parameter this call invokes. */
function executorRejected(call: Invocation): Fn | undefined {
  const callee = calleeOf(call);
  if (!ts.isIdentifier(callee)) return undefined;
  const isNamed = ({ name }: ts.ParameterDeclaration): boolean => nameText(name) === callee.text;
  const fn = ts.findAncestor(call, (node): node is Fn => isFn(node) && node.parameters.some(isNamed));
  return fn?.parameters.findIndex(isNamed) === 1 && timingOf(wrapped(fn).parent) === "executor" ? fn : undefined;
}

/** Whether this expression or statement is the last thing that its function does, apart from a `finally`. */
function isLast(inner: ts.Node): boolean {
  const node = wrapped(inner);
  const { parent } = node;
  if (isFn(parent) || ts.isReturnStatement(parent)) return true;
  if (ts.isBlock(parent)) {
    const next = parent.statements[parent.statements.indexOf(node as ts.Statement) + 1];
    return next ? ts.isReturnStatement(next) && !next.expression : isLast(parent);
  }
  const passesOn = [
    ts.isExpressionStatement,
    ts.isVoidExpression,
    ts.isIfStatement,
    ts.isConditionalExpression,
    ts.isCatchClause,
    ts.isTryStatement,
  ];
  return passesOn.some((fits) => fits(parent)) && isLast(parent);
}

/**
 * Whether a call of `reject` can be treated as a `throw`. It must be the last action of the executor, or of a callback
 * that runs after the executor.
 */
export function rejectsAndEnds(call: Invocation): boolean {
  const executor = executorRejected(call);
  if (!executor || !isLast(call) || triesAround(call).some(({ catchClause }) => catchClause)) return false;
  const fn = ts.findAncestor(call, isFn)!;
  const taker = wrapped(fn).parent;
  return fn === executor || (isInvocation(taker) && timingOf(taker) !== "each");
}

/**
 * The calls of `reject` in `new Promise(…)` that are not lowered as a `throw` of the executor itself. A callback that
 * only passes on the error that it is given is left out, since any call may fail in that way.
 */
export function otherRejections(promise: Invocation): Invocation[] {
  const [given] = timingOf(promise) === "executor" ? argumentsOf(promise) : [];
  const executor = given && unwrap(given);
  const found: Invocation[] = [];
  if (!executor || !isFn(executor) || executor.parameters.length < 2) return found;
  walk(executor, (node) => {
    if (!isInvocation(node) || executorRejected(node) !== executor) return true;
    const [error] = argumentsOf(node);
    const isOwnStep = ts.findAncestor(node, isFn) === executor;
    if (isOwnStep ? !rejectsAndEnds(node) : error && isInvocation(unwrap(error))) found.push(node);
    return true;
  });
  return found;
}

/** Whether the executor of `new Promise(…)` may also pass on an error that it is given, as in `.on("error", reject)`. */
export function passesErrorsOn(promise: Invocation): boolean {
  const executor = unwrap(argumentsOf(promise)[0]!) as Fn;
  const { name } = executor.parameters[1]!;
  let passes = false;
  walk(executor.body, (node) => {
    if (!ts.isIdentifier(node) || node.text !== nameText(name)) return true;
    const { parent } = wrapped(node);
    const [error] = isInvocation(parent) && calleeOf(parent) === node ? argumentsOf(parent) : [];
    passes ||= !error || !isInvocation(unwrap(error));
    return true;
  });
  return passes;
}

/** The name of the error that is passed to `reject`. */
export function errorGivenTo(call: Invocation): string | undefined {
  const [error] = argumentsOf(call);
  return error && thrownName(error);
}
