// Values say what an expression may be, but not that it is there. A caller's own words can.
import { ts } from "../../syntax/compiler.js";
import { declarationOf } from "../../project/references.js";
import { declaredName, isFn, parametersOf, unwrap } from "../../syntax/nodes.js";
import { frameOf } from "./frames.js";
import type { Frame, Tracer } from "./value.js";

/** Whether `node` is a parameter, or a property of one, for which this run's caller wrote a function or an object. */
export function isWrittenOut(tracer: Tracer, node: ts.Expression, frame: Frame): boolean {
  const given = writtenFor(tracer, unwrap(node), frame);
  if (!given) return false;
  const named = ts.isIdentifier(given) ? declarationOf(tracer.project, given) : undefined;
  return isFn(named ?? given) || ts.isNewExpression(given) || ts.isObjectLiteralExpression(given);
}

function writtenFor(tracer: Tracer, node: ts.Expression, frame: Frame): ts.Node | undefined {
  if (ts.isPropertyAccessExpression(node)) {
    const object = writtenFor(tracer, unwrap(node.expression), frame);
    const properties = object && ts.isObjectLiteralExpression(object) ? object.properties : [];
    const property = properties.findLast(
      (each) => ts.isSpreadAssignment(each) || declaredName(each) === node.name.text,
    );
    if (!property || ts.isAccessor(property)) return undefined;
    return ts.isPropertyAssignment(property)
      ? unwrap(property.initializer)
      : ts.isShorthandPropertyAssignment(property)
        ? property.name
        : property;
  }
  const parameter = ts.isIdentifier(node) ? declarationOf(tracer.project, node) : undefined;
  if (!parameter || !ts.isParameter(parameter)) return undefined;
  const index = parametersOf(parameter.parent).indexOf(parameter);
  const items = frameOf(tracer, parameter, frame).args?.() ?? [];
  const argument = items.slice(0, index + 1).some(({ isLoose }) => isLoose) ? undefined : items[index]?.node;
  return argument && unwrap(argument);
}
