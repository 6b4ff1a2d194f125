// Reads the objects that a model is shown.
import { ts } from "../../syntax/compiler.js";
import { declaredName, isInvocation, unwrap, wrapped } from "../../syntax/nodes.js";
import type { Tracer, Value, Values } from "../values/value.js";

/**
 * What a property of some objects may be. Nothing can change an object that is written in a call's arguments before that
 * call, so the writes of a common name, which may be too many to trace, are not searched.
 * @param written The expression or the property that gives the objects.
 */
export function readOption(tracer: Tracer, owners: Values, name: string, written: ts.Node | undefined): Values {
  const given = owners.length === 1 && written ? writtenInPlace(tracer, owners[0]!, name, written) : undefined;
  // A function has to be bound to its object.
  return given?.every(({ kind }) => kind !== "closure") ? given : tracer.read(owners, name);
}

function writtenInPlace(tracer: Tracer, owner: Value, name: string, written: ts.Node): Values | undefined {
  const literal = ts.isPropertyAssignment(written) ? written.initializer : written;
  if (owner.kind !== "object" || !ts.isExpression(literal) || unwrap(literal) !== owner.node) return undefined;
  const last = owner.node.properties.findLast((each) => (declaredName(each) ?? name) === name);
  const isPlain = last && ts.isPropertyAssignment(last) && declaredName(last) === name && isArgument(owner.node);
  return isPlain ? tracer.valuesOf(last.initializer, owner.frame) : undefined;
}

function isArgument(literal: ts.Node): boolean {
  const { parent } = wrapped(literal);
  if (ts.isPropertyAssignment(parent)) return isArgument(parent.parent);
  return ts.isArrayLiteralExpression(parent) ? isArgument(parent) : isInvocation(parent);
}
