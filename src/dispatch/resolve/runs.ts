// Finds the functions in an argument, and makes the op that runs each.
import type { RunOp } from "../../flow/code.js";
import { TRANSPORT } from "../../libraries/outgoing/fetch.js";
import { alternativesOf } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { ts } from "../../syntax/compiler.js";
import {
  declaredName,
  isAccess,
  isFn,
  isFunctionLiteral,
  logicalOperator,
  unwrap,
  wrapped,
  type Fn,
} from "../../syntax/nodes.js";
import { calleesOf } from "../values/callees.js";
import { itemsOfAll } from "../values/collections.js";
import { closure, UNKNOWN_ITEM, type Arguments, type Frame, type Values } from "../values/value.js";
import { backgroundOfCallback } from "./background.js";
import { callOf } from "./call-ops.js";
import type { Resolver } from "./resolver.js";

export const CALLED = { called: true, kept: false };
export const KEPT = { called: false, kept: true };

export type Run = Pick<RunOp, "how" | "label" | "fate" | "isDropped" | "isCaught"> & {
  args?: Arguments;
  awaited?: boolean;
  promise?: number;
  rejects?: boolean;
  /** Whether the value is known to be a function. If so, it is drawn even when it is unknown or from a package. */
  isSure?: boolean;
  /**
   * Whether to leave out the `fetch` that a package's client is given, since the client's calls already show its
   * requests.
   */
  skipsTransport?: boolean;
};

/** Whether an expression's syntax allows it to be a function, so that its type is worth checking. */
function mayHoldOne(node: ts.Node): boolean {
  return (
    ts.isIdentifier(node) ||
    isAccess(node) ||
    ts.isCallExpression(node) ||
    ts.isConditionalExpression(node) ||
    logicalOperator(node) !== undefined
  );
}

export function mayBeFunction({ checker }: Project, expression: ts.Expression): boolean {
  const node = unwrap(expression);
  if (isFunctionLiteral(node)) return true;
  if (!mayHoldOne(node)) return false;
  const type = checker.getTypeAtLocation(node);
  const parts = alternativesOf(type);
  return parts.some(
    (part) =>
      part.flags & ts.TypeFlags.Any || (part.flags & ts.TypeFlags.Object && part.getCallSignatures().length > 0),
  );
}

/** Whether an expression is a list of functions by its type. An untyped value that is spread into a list counts. */
function isListOfFunctions({ checker }: Project, node: ts.Expression): boolean {
  const list = ts.isSpreadElement(node) ? unwrap(node.expression) : node;
  if (!mayHoldOne(list) && !ts.isArrayLiteralExpression(list)) return false;
  const type = checker.getTypeAtLocation(list);
  if (type.flags & ts.TypeFlags.Any) return list !== node && ts.isArrayLiteralExpression(node.parent);
  return alternativesOf(type)
    .flatMap((part) => part.getNumberIndexType() ?? [])
    .flatMap((element) => alternativesOf(element))
    .some((element) => element.getCallSignatures().length > 0);
}

/** An argument itself, or else the values that are written in its object and array literals. */
function partsOf(argument: ts.Node): (ts.Expression | Fn)[] {
  const node = ts.isExpression(argument) ? unwrap(argument) : argument;
  if (isFn(node)) return ts.isAccessor(node) ? [] : [node];
  if (ts.isObjectLiteralExpression(node)) return node.properties.flatMap(partsOf);
  if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap(partsOf);
  if (ts.isPropertyAssignment(node)) return partsOf(node.initializer);
  if (ts.isShorthandPropertyAssignment(node)) return [node.name];
  return ts.isExpression(node) ? [node] : [];
}

/** The functions in an argument: itself, or those written in an object or a list. */
export function functionsIn(project: Project, argument: ts.Node): (ts.Expression | Fn)[] {
  return partsOf(argument).filter((node) => isFn(node) || mayBeFunction(project, node));
}

/** Whether a short trace shows that an `any` is not a function. Without packages' types, most arguments are `any`. */
function isUntypedData({ project, tracer }: Resolver, node: ts.Node, frame: Frame): boolean {
  return (
    ts.isIdentifier(node) &&
    (project.checker.getTypeAtLocation(node).flags & ts.TypeFlags.Any) !== 0 &&
    !tracer.receivers(node, frame).some(({ kind }) => kind === "closure" || kind === "proxy")
  );
}

export function runOf(resolver: Resolver, node: ts.Expression | Fn, frame: Frame, run: Run): RunOp[] {
  const { isSure } = run;
  if (!isSure && isUntypedData(resolver, node, frame)) return [];
  const all = isFn(node) ? [closure(node, frame)] : calleesOf(resolver.tracer, node, frame);
  const callees = all.filter(({ kind }) => kind === "closure" || (isSure && kind !== "class"));
  return runOfValues(resolver, node, callees, frame, run);
}

function runOfValues(resolver: Resolver, node: ts.Expression | Fn, callees: Values, frame: Frame, run: Run): RunOp[] {
  const { how, label, fate, args = () => [UNKNOWN_ITEM], awaited = false, promise, rejects, isDropped, isCaught } = run;
  const more = {
    awaited,
    promise,
    rejects,
    usesResult: false,
    background: () => backgroundOfCallback(resolver.project, node),
    ...(isFn(node) && { name: "callback", isLiteral: true as const }),
  };
  return callOf(resolver, node as ts.Expression, callees, { node, frame, args }, more).map((call) => ({
    kind: "run",
    how,
    label,
    fate,
    call,
    isDropped,
    isCaught,
  }));
}

/** The runs of the functions in a list that is not a literal. Its length is unknown, so each is drawn as a callback. */
function runsOfList(resolver: Resolver, node: ts.Expression, frame: Frame, run: Run): RunOp[] {
  const list = ts.isSpreadElement(node) ? node.expression : node;
  return itemsOfAll(resolver.tracer, resolver.tracer.valuesOf(list, frame))
    .flatMap((item) => item.values())
    .filter((value) => value.kind === "closure")
    .flatMap((fn) =>
      runOfValues(resolver, isFunctionLiteral(fn.node) ? fn.node : list, [fn], frame, { ...run, how: "callback" }),
    );
}

export function runsIn(resolver: Resolver, nodes: readonly ts.Node[], frame: Frame, run: Run): RunOp[] {
  const { project } = resolver;
  return nodes.flatMap(partsOf).flatMap((node) => {
    const option = ts.isObjectLiteralElement(node) ? node : wrapped(node).parent;
    if (run.skipsTransport && ts.isObjectLiteralElement(option) && TRANSPORT.test(declaredName(option) ?? ""))
      return [];
    if (isFn(node) || mayBeFunction(project, node)) return runOf(resolver, node, frame, run);
    return isListOfFunctions(project, node) ? runsOfList(resolver, node, frame, run) : [];
  });
}
