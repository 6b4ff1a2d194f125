// Finds the functions in an argument, and makes the op that runs each.
import type { RunOp } from "../../flow/code.js";
import { alternativesOf } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { ts } from "../../syntax/compiler.js";
import { isAccess, isFn, isFunctionLiteral, logicalOperator, unwrap, type Fn } from "../../syntax/nodes.js";
import { calleesOf } from "../values/callees.js";
import { closure, UNKNOWN_ITEM, type Arguments, type Frame } from "../values/value.js";
import { callOf } from "./call-ops.js";
import type { Resolver } from "./resolver.js";

export const CALLED = { called: true, kept: false };
export const KEPT = { called: false, kept: true };

export type Run = Pick<RunOp, "how" | "label" | "fate" | "isDropped"> & {
  args?: Arguments;
  awaited?: boolean;
  rejects?: boolean;
  /** Whether a function of a package, or an unknown one, is drawn too. */
  isSure?: boolean;
};

export function mayBeFunction({ checker }: Project, expression: ts.Expression): boolean {
  const node = unwrap(expression);
  if (isFunctionLiteral(node)) return true;
  const mayHoldOne =
    ts.isIdentifier(node) ||
    isAccess(node) ||
    ts.isCallExpression(node) ||
    ts.isConditionalExpression(node) ||
    logicalOperator(node);
  if (!mayHoldOne) return false;
  const type = checker.getTypeAtLocation(node);
  const parts = alternativesOf(type);
  return parts.some(
    (part) =>
      part.flags & ts.TypeFlags.Any || (part.flags & ts.TypeFlags.Object && part.getCallSignatures().length > 0),
  );
}

/** The functions in an argument: itself, or those written in an object or a list. */
export function functionsIn(project: Project, argument: ts.Node): (ts.Expression | Fn)[] {
  const node = ts.isExpression(argument) ? unwrap(argument) : argument;
  if (isFn(node)) return ts.isAccessor(node) ? [] : [node];
  if (ts.isObjectLiteralExpression(node)) return node.properties.flatMap((property) => functionsIn(project, property));
  if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap((element) => functionsIn(project, element));
  if (ts.isPropertyAssignment(node)) return functionsIn(project, node.initializer);
  if (ts.isShorthandPropertyAssignment(node)) return functionsIn(project, node.name);
  return ts.isExpression(node) && mayBeFunction(project, node) ? [node] : [];
}

/** Without the packages' types, most arguments may be functions for all that their type says. A short trace tells. */
function isUntypedData({ project, tracer }: Resolver, node: ts.Node, frame: Frame): boolean {
  return (
    ts.isIdentifier(node) &&
    (project.checker.getTypeAtLocation(node).flags & ts.TypeFlags.Any) !== 0 &&
    !tracer.receivers(node, frame).some(({ kind }) => kind === "closure" || kind === "proxy")
  );
}

export function runOf(resolver: Resolver, node: ts.Expression | Fn, frame: Frame, run: Run): RunOp[] {
  const { how, label, fate, args = () => [UNKNOWN_ITEM], awaited = false, rejects, isSure, isDropped } = run;
  if (!isSure && isUntypedData(resolver, node, frame)) return [];
  const all = isFn(node) ? [closure(node, frame)] : calleesOf(resolver.tracer, node, frame);
  const callees = all.filter(({ kind }) => kind === "closure" || (isSure && kind !== "class"));
  const more = {
    awaited,
    rejects,
    usesResult: false,
    ...(isFn(node) && { name: "callback", isLiteral: true as const }),
  };
  return callOf(resolver, node as ts.Expression, callees, { node, frame, args }, more).map((call) => ({
    kind: "run",
    how,
    label,
    fate,
    call,
    isDropped,
  }));
}

export function runsIn(resolver: Resolver, nodes: readonly ts.Node[], frame: Frame, run: Run): RunOp[] {
  return nodes
    .flatMap((node) => functionsIn(resolver.project, node))
    .flatMap((node) => runOf(resolver, node, frame, run));
}
