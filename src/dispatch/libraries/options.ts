// Reads the properties of the objects that models see.
import { ts } from "../../syntax/compiler.js";
import { declaredName, isInvocation, unwrap, wrapped } from "../../syntax/nodes.js";
import type { Tracer, Value, Values } from "../values/value.js";

/**
 * The values of a property of some objects. For an object literal in a call's arguments, writes are not searched:
 * nothing can change it before the call, and a common name may have too many writes to trace.
 * @param written The expression or the property that gives the objects.
 */
export function readOption(tracer: Tracer, owners: Values, name: string, written: ts.Node | undefined): Values {
  const given = owners.length === 1 && written ? writtenInPlace(tracer, owners[0]!, name, written) : undefined;
  // A function takes the slow path, since it must be bound to its object.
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
