// Drops impossible values from a points-to set. Every value in the set is a possible target, whether it was traced or
// not. A value is dropped only if the use at hand cannot work on it, and can work on another value in the set.
import { ancestorsOf, contextualMember, partsOf } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { valueDeclaration } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { baseExpression, holderOf, invocationOf, wrapped } from "../../syntax/nodes.js";
import { ABSENT, FLAG } from "./unknowns.js";
import { isNothing, NOTHING, UNKNOWN, type Value, type Values } from "./value.js";

/**
 * Drops the impossible values, unless none would be left. In that case the tracer has missed something, and types must
 * decide.
 */
function without(values: Values, isImpossible: (value: Value) => boolean): Values {
  const possible = values.filter((value) => !isImpossible(value));
  return possible.every(isNothing) ? values : possible;
}

/** Replaces `ABSENT` with `undefined` if another receiver has the member, and with unknown otherwise. */
export function possibleMembers(members: Values): Values {
  if (!members.includes(ABSENT)) return members;
  const isSupplied = members.some((value) => value !== ABSENT && !isNothing(value));
  return members.map((value) => (value !== ABSENT ? value : isSupplied ? NOTHING : UNKNOWN));
}

export function possibleReceivers(values: Values): Values {
  return without(values, (value) => value === FLAG).filter((value) => !isNothing(value));
}

export function possibleCallees(values: Values, callee: ts.Expression): Values {
  const call = invocationOf(callee);
  const isPlainCall = call && ts.isCallExpression(call) && callee.kind !== ts.SyntaxKind.SuperKeyword;
  const data = ["object", "instance", "collection", "identity", ...(isPlainCall ? ["class"] : [])];
  const functions = values.filter(({ kind }) => kind !== "constant");
  return without(functions, (value) => value === FLAG || data.includes(value.kind));
}

export function hasMember(project: Project, type: ts.Node, name: string): boolean {
  const declares = (holder: ts.Node): boolean =>
    project.findIn(holder.getSourceFile(), "members", name).some((member) => holderOf(member) === holder);
  return ancestorsOf(project, type).some((each) => !project.isOwn(each) || declares(each));
}

/** Drops what the type rules out: after a check such as `instanceof`, or where a cast picks one value of many. */
export function fittingType(project: Project, values: Values, type: ts.Type, name: string): Values {
  const property = type.getProperty(name);
  if (!property) return values;
  const classes = partsOf(type).map((part) => part.getSymbol()?.valueDeclaration);
  const isOfClass = (value: Value): boolean =>
    value.kind === "instance" && classes.some((each) => ancestorsOf(project, value.of.node).includes(each!));
  const member = valueDeclaration(property);
  const fitting = (some: Values): Values =>
    some.length > 1 && member && project.isOwn(member)
      ? without(some, (value) => !isOfClass(value) && lacksRequired(project, value, type, name))
      : some;
  // A built-in collection such as a `Map` may satisfy one of the project's types structurally.
  const isFittingCollection = (value: Value): boolean =>
    value.kind === "collection" &&
    ts.isNewExpression(value.node) &&
    project.checker.isTypeAssignableTo(project.checker.getTypeAtLocation(value.node), type);
  const isClassType = classes.every((each) => each && ts.isClassLike(each));
  if (isClassType && values.some(isOfClass))
    return fitting(values.filter((value) => value.kind === "object" || isOfClass(value) || isFittingCollection(value)));
  if (property.flags & ts.SymbolFlags.Optional || !member || !project.isOwn(member)) return values;
  return fitting(
    values.filter((value) =>
      value.kind === "instance"
        ? hasMember(project, value.of.node, name) || isOfClass(value)
        : value.kind !== "constant" && (value.kind !== "collection" || isFittingCollection(value)),
    ),
  );
}

/** Whether an object lacks a member that the type requires. An object that is cast is assumed to fit. */
function lacksRequired(project: Project, value: Value, type: ts.Type, name: string): boolean {
  if (value.kind !== "instance" && value.kind !== "object") return false;
  const made = value.kind === "instance" ? value.of.node : value.node;
  if (
    ts.isAssertionExpression(wrapped(value.node)) &&
    !ts.isConstTypeReference((wrapped(value.node) as ts.AsExpression).type)
  )
    return false;
  const member = valueDeclaration(type.getProperty(name))!;
  const isOpen = ts.isObjectLiteralExpression(made)
    ? made.properties.some(ts.isSpreadAssignment) || contextualMember(project, made, name) === member
    : baseExpression(made) !== undefined || ancestorsOf(project, made).includes(holderOf(member));
  if (isOpen) return false;
  const required = type.getProperties().filter((each) => !(each.flags & ts.SymbolFlags.Optional));
  return required.some((each) => !each.name.startsWith("__@") && !hasMember(project, made, each.name));
}
