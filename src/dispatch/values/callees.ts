// Resolves a call's callees and its result.
import { declarationOf } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import {
  accessedName,
  argumentsOf,
  calleeOf,
  importedBy,
  invocationOf,
  isAccess,
  isFn,
  isImport,
  isSkippable,
  isThis,
  methodCall,
  ownNodes,
  unwrap,
  type Invocation,
} from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import { libraryResult } from "../libraries/results.js";
import { builtinResult } from "./builtins.js";
import { argumentItems, directArguments, itemsOfAll } from "./collections.js";
import { enter } from "./frames.js";
import { moduleValues, packageInConstant } from "./modules.js";
import { suppliedValues } from "./objects.js";
import { possibleCallees } from "./possible.js";
import { builtBy, proxyCallees } from "./prototypes.js";
import { isNullish } from "./truth.js";
import { foreignCallee, ownCallee } from "./types.js";
import { isUnexplored, unknownAmong } from "./unknowns.js";
import {
  collection,
  isNothing,
  isUnknown,
  itemAt,
  itemsFrom,
  NOTHING,
  placeKey,
  union,
  UNKNOWN,
  UNSEEN,
  withSelf,
  type Arguments,
  type Closure,
  type External,
  type Frame,
  type Tracer,
  type Value,
  type Values,
} from "./value.js";
import { loose } from "./variables.js";

export interface Plan {
  /** The expression that names the function. For `f.call(x)` it is `f`. */
  callee: ts.Expression;
  callees: Values;
  args: Arguments;
}

export function planCall(tracer: Tracer, call: Invocation, frame: Frame): Plan {
  const args = directArguments(tracer, argumentsOf(call), frame);
  const method = methodCall(call);
  const { invokes } = builtinAsWritten(call);
  if (method && invokes && isFunctionMethod(tracer, call, frame)) {
    const self = itemAt(args(), 0);
    const callees = calleesOf(tracer, method.receiver, frame).map((each) =>
      each.kind === "closure" && !ts.isArrowFunction(each.node) ? withSelf(each, self) : each,
    );
    return {
      callee: method.receiver,
      callees,
      args: invokes === "arguments" ? () => itemsFrom(args(), 1) : () => itemsOfAll(tracer, itemAt(args(), 1)),
    };
  }
  const callees = calleesOf(tracer, calleeOf(call), frame).map((each) =>
    each.kind === "closure" && ts.isNewExpression(call)
      ? withSelf(each, [builtBy(tracer, each, call, frame, args)])
      : each,
  );
  return { callee: calleeOf(call), callees, args };
}

/** Whether `f.call(…)`, `f.apply(…)` or `f.bind(…)` is the method of `Function.prototype`, and not another of that name. */
function isFunctionMethod(tracer: Tracer, call: Invocation, frame: Frame): boolean {
  const { project } = tracer;
  const { receiver, access } = methodCall(call)!;
  const receivers = tracer.receivers(receiver, frame);
  if (receivers.length > 0 && receivers.every(({ kind }) => kind === "external")) {
    // It is the built-in if the first argument looks like a `this`: absent, nullish, `this`, or the object that has the
    // function.
    const [self] = argumentsOf(call).map(unwrap);
    if (!self || isThis(self) || isNullish(tracer.certain(self, frame))) return true;
    const isReadFrom = (owner: Value): boolean => receivers.some(({ key }) => key.startsWith(`${owner.key}.`));
    return print(receiver).startsWith(`${print(self)}.`) || tracer.nearValues(self, frame).some(isReadFrom);
  }
  const declaration = declarationOf(project, access);
  const hasOwn = (value: Value): boolean =>
    (value.kind === "instance" || value.kind === "object") &&
    !tracer.read([value], accessedName(access)!).every(isNothing);
  if (!declaration) return !receivers.some(hasOwn);
  return project.isLib(declaration) && ts.isInterfaceDeclaration(declaration.parent);
}

/** The values that an expression may have as a callee. The result is empty if the function is known to be absent. */
export function calleesOf(tracer: Tracer, node: ts.Expression, frame: Frame): Values {
  const { project } = tracer;
  const traced = isAccess(node) ? tracer.accessed(node, frame) : tracer.valuesOf(node, frame);
  const present = possibleCallees(traced, node)
    .filter((value) => !isKnownBetter(value, traced))
    .flatMap((value) => (value.kind === "proxy" ? proxyCallees(tracer, value) : value));
  if (present.includes(UNSEEN)) return union(present.map((value) => (isUnknown(value) ? UNSEEN : asCallee(value))));
  if (present.length === 0 && traced.some(isNothing) && mayBeAbsent(tracer, node)) return [];
  // If no traced receiver has this method, the code must have cast or narrowed the value, so fall back on its type.
  const name = present.length === 0 && isAccess(node) ? accessedName(node) : undefined;
  const callable = (name === undefined ? present : tracer.read([UNKNOWN], name, node)).map(asCallee);
  const isOpaque = (value: Value): boolean =>
    isUnknown(value) || (value.kind === "external" && !value.madeBy && isAccess(node));
  const typedAs = callable.every(isOpaque) ? ownCallee(tracer, node) : undefined;
  if (typedAs) return [typedAs];
  if (callable.length > 0 && !callable.some(isUnknown)) return union(callable);
  const known = callable.filter((value) => !isUnknown(value));
  const member = isAccess(node) ? declarationOf(project, node) : undefined;
  const isProperty = member && project.isOwnTypes(member) && !ts.isFunctionLike(member);
  const supplied = isProperty ? suppliedValues(tracer, member).filter((value) => value.kind !== "constant") : [];
  const isOther = callable.includes(UNKNOWN) && known.some(({ kind }) => kind === "closure");
  if (supplied.length > 0) return union([...known, ...supplied.map(asCallee), ...(isOther ? [UNKNOWN] : [])]);
  const hasOnlyBuiltins = known.every(({ kind }) => kind === "builtin");
  return union([...known, (hasOnlyBuiltins ? foreignCallee(project, node) : undefined) ?? unknownAmong(callable)]);
}

/**
 * Whether a package value is known only from its type, while another value from the same package was traced. This drops
 * the inner `query` of `query = query.where(…)` in favour of the variable's first value.
 */
function isKnownBetter(value: Value, others: Values): boolean {
  const isTyped = ({ path }: External): boolean => path.some((link) => link.kind === "type" && !link.declaration);
  return (
    value.kind === "external" &&
    isTyped(value) &&
    others.some(
      (other) => other.kind === "external" && other.origin.package === value.origin.package && !isTyped(other),
    )
  );
}

function asCallee(value: Value): Value {
  return ["closure", "class", "external", "builtin"].includes(value.kind) || isUnexplored(value) ? value : UNKNOWN;
}

function mayBeAbsent({ project }: Tracer, node: ts.Expression): boolean {
  const declaration = declarationOf(project, node);
  if (!isAccess(node) || accessedName(node) === undefined) return true;
  // An undeclared method may have been added where the tracer did not see it. So it counts as absent only if the call
  // is conditional.
  if (!declaration)
    return (
      !invocationOf(node) ||
      ts.findAncestor(node, (inner) =>
        isFn(inner) || !inner.parent ? "quit" : isSkippable(inner) && !ts.isTryStatement(inner.parent),
      ) !== undefined
    );
  const type = project.checker.getTypeAtLocation(declaration);
  return type !== type.getNonNullableType() || (declaration as ts.PropertySignature).questionToken !== undefined;
}

export function resultOf(tracer: Tracer, call: Invocation, frame: Frame): Values {
  const specifier = importedBy(call);
  if (specifier) return moduleValues(tracer, specifier);
  const method = methodCall(call);
  if (isImport(call)) return packageInConstant(tracer, call);
  if (method && builtinAsWritten(call).result === "bound" && isFunctionMethod(tracer, call, frame))
    return boundFunctions(tracer, call, method.receiver, frame);
  const { callees, args } = planCall(tracer, call, frame);
  return callees.flatMap((callee): Values => {
    switch (callee.kind) {
      case "closure":
        return ts.isNewExpression(call) ? (callee.self ?? [UNKNOWN]) : tracer.returned(callee, call, frame, args);
      case "class":
        return [
          { kind: "instance", key: `new ${placeKey(call, frame)} ${callee.key}`, of: callee, node: call, frame, args },
        ];
      case "external":
        return libraryResult(tracer, callee, call, frame);
      case "builtin":
        return builtinResult(tracer, call, frame, [callee]);
      default:
        return [callee === UNSEEN ? UNSEEN : unknownAmong([callee])];
    }
  });
}

function boundFunctions(tracer: Tracer, call: Invocation, fn: ts.Expression, frame: Frame): Values {
  const args: Arguments = () => argumentItems(tracer, argumentsOf(call), frame);
  // Only functions can be bound. If every value is an object, a test such as `typeof value === "function"` must skip
  // this call.
  const traced = ts.isIdentifier(fn) ? tracer.valuesOf(fn, frame) : [];
  if (traced.length > 0 && traced.every(({ kind }) => kind === "instance" || kind === "object")) return traced;
  return calleesOf(tracer, fn, frame).map((callee): Value => {
    if (callee.kind !== "closure") return callee;
    const { key, ...rest } = withSelf(callee, itemAt(args(), 0));
    return {
      ...rest,
      key: `${key} bound ${placeKey(call, frame)}`,
      bound: () => [...(callee.bound?.() ?? []), ...itemsFrom(args(), 1)],
    };
  });
}

/** A promise counts as the value that it settles with. */
export function returnedValues(tracer: Tracer, fn: Closure, call: ts.Node, caller: Frame, args: Arguments): Values {
  const frame = enter(tracer, fn, call, caller, args);
  const { body, asteriskToken } = fn.node;
  if (asteriskToken) {
    const yielded = (): ReturnType<Arguments> =>
      ownNodes(body, ts.isYieldExpression).flatMap(({ expression, asteriskToken: delegates }) => {
        if (!expression) return [];
        return delegates
          ? itemsOfAll(tracer, tracer.valuesOf(expression, frame))
          : argumentItems(tracer, [expression], frame);
      });
    return [collection(body, frame, () => yielded().map(loose))];
  }
  if (!ts.isBlock(body)) return tracer.valuesOf(body, frame);
  const returns = tracer.project.ofText("returns", body, () => ownNodes(body, ts.isReturnStatement));
  const live = returns.length > 1 ? returns.filter((each) => !tracer.isRuledOut(each, frame)) : returns;
  return live.length > 0
    ? live.flatMap(({ expression }) => (expression ? tracer.valuesOf(expression, frame) : [NOTHING]))
    : [NOTHING];
}
