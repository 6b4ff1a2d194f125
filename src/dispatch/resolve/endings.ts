// Recognises calls that never return, and calls whose result is a promise.
import type { Op } from "../../flow/code.js";
import type { Exit } from "../../flow/model.js";
import { PROMISE_TYPES } from "../../libraries/language/promises.js";
import { rowFor } from "../../libraries/rows.js";
import { alternativesOf } from "../../project/heritage.js";
import { declarationOf } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { errorGivenTo, otherRejections, passesErrorsOn } from "../../summary/executors.js";
import { isPromiseAnnotation, isPromiseMethod, makesPromise, pathOf } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { codeField } from "../../syntax/error-codes.js";
import {
  calleeOf,
  isAccess,
  isAsync,
  isFn,
  isFunctionLiteral,
  isInvocation,
  ownNodes,
  returnedExpressions,
  unwrap,
  type Invocation,
} from "../../syntax/nodes.js";
import { libraryCall } from "../libraries/library-call.js";
import type { Frame, Tracer, Value, Values } from "../values/value.js";
import type { Resolver } from "./resolver.js";

/** The most functions to follow a returned result through. */
const MOST_LEVELS = 4;

const THROWS: Exit = { kind: "exit", how: "throw" };
/** A process exit. Its target matches no block, so no `catch` stops it. */
const EXITS: Exit = { kind: "exit", how: "throw", target: "process", written: "exit" };

/** The exit that follows a call if none of its callees returns. */
export function endingOf(tracer: Tracer, call: Invocation, frame: Frame, callees: Values, isAwaited: boolean): Exit[] {
  const ending = (callee: Value): Exit | undefined => {
    if (callee.kind === "closure") return neverReturns(callee.node, isAwaited) ? THROWS : undefined;
    if (callee.kind === "unknown")
      return ts.isIdentifier(calleeOf(call)) && neverReturns(declarationOf(tracer.project, calleeOf(call)), isAwaited)
        ? THROWS
        : undefined;
    const row = callee.kind === "external" ? rowFor(libraryCall(tracer, callee, call, frame))?.row : undefined;
    return row?.exits ? EXITS : row?.throws ? THROWS : undefined;
  };
  const [first, ...others] = callees.map(ending);
  // In `throw fail()`, the statement already gives the exit.
  const isThrown = ts.isThrowStatement(call.parent);
  return first && others.every(Boolean) && !isThrown && !ts.isCallChain(call) ? [{ ...first, ...codeField(call) }] : [];
}

/** The ops for the rejection of a built-in promise, such as `Promise.reject(…)`, which no drawn call would show. */
export function rejectionOf(call: Invocation, isAwaited: boolean): Op[] {
  const { result, combines } = builtinAsWritten(call);
  const { legs, end } = pathOf(call);
  if (result === "rejection" && (isAwaited || (end === "returned" && legs.length === 1)))
    return [{ ...THROWS, thrown: errorGivenTo(call) }];
  if (!isAwaited) return [];
  if (combines?.isRace && combines.survivesFailure) return [{ kind: "rejection", label: "all of them fail" }];
  const errors = [...new Set(otherRejections(call).map(errorGivenTo))];
  const thrown = errors.length === 1 && !passesErrorsOn(call) ? errors[0] : undefined;
  return errors.length > 0 ? [{ kind: "rejection", label: "the promise is rejected", thrown }] : [];
}

/** Whether a function's return type is `never`, as written or as it would be inferred. */
function neverReturns(declaration: ts.Node | undefined, isAwaited: boolean): boolean {
  if (!declaration) return false;
  const { type } = declaration as ts.SignatureDeclaration;
  if (!ts.isFunctionLike(declaration))
    return type !== undefined && ts.isFunctionTypeNode(type) && neverReturns(type, isAwaited);
  const isPromise = isAsync(declaration) || isPromiseAnnotation(type);
  if ((isPromise && !isAwaited) || (declaration as ts.FunctionDeclaration).asteriskToken) return false;
  if (type)
    return (isPromise ? (type as ts.TypeReferenceNode).typeArguments?.[0] : type)?.kind === ts.SyntaxKind.NeverKeyword;
  if (!isFunctionLiteral(declaration) || !ts.isBlock(declaration.body)) return false;
  const last = declaration.body.statements.at(-1);
  return last !== undefined && ts.isThrowStatement(last) && ownNodes(declaration, ts.isReturnStatement).length === 0;
}

/** Whether every member of a type is a promise. One that is only sometimes a promise does not make a call async. */
export function isPromiseType(type: ts.Type): boolean {
  const isPromise = (part: ts.Type): boolean =>
    PROMISE_TYPES.includes(part.getSymbol()?.name ?? "") || (part.getBaseTypes() ?? []).some(isPromise);
  return alternativesOf(type.getNonNullableType()).every(isPromise);
}

/** Whether a function returns a promise. Packages' types are not used, so they need not be installed. */
export function returnsPromise(resolver: Resolver, scope: ts.Node, frame: () => Frame): boolean {
  const { project } = resolver;
  const isAsked = project.memo("askedForPromise", resolver, () => new Set<ts.Node>());
  if (!isFn(scope) || scope.asteriskToken) return false;
  if (isAsync(scope) || isPromiseAnnotation(scope.type)) return true;
  const { type } = scope;
  if (type)
    return (
      (ts.isTypeReferenceNode(type) || ts.isUnionTypeNode(type)) &&
      isPromiseType(project.checker.getTypeFromTypeNode(type))
    );
  const returned = returnedExpressions(scope);
  const isPromise = (expression: ts.Expression): boolean => {
    const node = unwrap(expression);
    if (ts.isConditionalExpression(node)) return isPromise(node.whenTrue) && isPromise(node.whenFalse);
    if (makesPromise(node) || isPromiseMethod(node)) return true;
    if (!isInvocation(node))
      return (ts.isIdentifier(node) || isAccess(node)) && isPromiseType(project.checker.getTypeAtLocation(node));
    const targets = ts.isNewExpression(node) ? [] : resolver.targetsAt(node, frame());
    return targets.length > 0 && targets.every((target) => target.returnsPromise());
  };
  if (returned.length === 0 || isAsked.has(scope) || isAsked.size >= MOST_LEVELS) return false;
  isAsked.add(scope);
  const answer = returned.every(isPromise);
  isAsked.delete(scope);
  return answer;
}
