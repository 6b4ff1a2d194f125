// Whether an object literal may be changed after it is made.
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import {
  accessedName,
  accessOn,
  argumentsOf,
  isFn,
  isInvocation,
  isWritten,
  wrapped,
  type Invocation,
} from "../../syntax/nodes.js";
import { frameAt } from "./frames.js";
import { isNullish } from "./truth.js";
import { usesOf, usesOfContainer } from "./uses.js";
import { isUnknown, type Certain, type ObjectValue, type Tracer } from "./value.js";
import { candidateWrites, writtenTo } from "./writes.js";

/** @param value What the literal gives the property. */
export function mayChange(tracer: Tracer, object: ObjectValue, name: string, value: Certain): boolean {
  const { places, escapesAt, isKept } = usesOfContainer(tracer.project, object.node);
  if (places.some((place) => changesAt(place, name))) return true;
  // A flag or a number in exported settings is assumed to change, and code that cannot be seen may fill in an absent
  // property.
  const isState = value.kind === "primitive" && typeof value.value !== "string";
  if (isState && isSettings(object.node)) return true;
  if (isNullish(value) && escapesAt.some((place) => !isOnlyShown(place))) return true;
  const isSeenWhole = escapesAt.length === 0 && !isKept && !object.node.properties.some(isFn);
  return (
    !isSeenWhole &&
    (writtenTo(tracer, object, name).length > 0 || (isState && mayBeWrittenUnseen(tracer, object, name)))
  );
}

/**
 * Whether a literal is exported without `as const`. A build may replace such an object, as with `environment.ts`, or
 * its importers may change it.
 */
function isSettings(literal: ts.Node): boolean {
  const holder = ts.findAncestor(
    literal,
    (node) => !ts.isObjectLiteralExpression(node) && !ts.isPropertyAssignment(node) && !ts.isSatisfiesExpression(node),
  )!;
  if (ts.isExportAssignment(holder)) return true;
  return ts.isVariableDeclaration(holder) && (ts.getCombinedModifierFlags(holder) & ts.ModifierFlags.Export) !== 0;
}

/** Whether the property is written on an untraced receiver whose type fits this object. */
function mayBeWrittenUnseen(tracer: Tracer, object: ObjectValue, name: string): boolean {
  return candidateWrites(tracer, object, name).some(
    (write) =>
      !tracer.project.isInTest(write) && tracer.valuesOf(write.expression, frameAt(tracer, write)).some(isUnknown),
  );
}

/** Whether any property of what this declaration holds may be changed. */
export function isChangedAt({ project }: Tracer, declaration: ts.Node): boolean {
  const { places, escapesAt, isKept } = usesOf(project, declaration);
  return isKept || !escapesAt.every(isOnlyShown) || places.some((place) => changesAt(place));
}

function changesAt(place: ts.Node, name?: string): boolean {
  const access = accessOn(place);
  if (access) return (name === undefined || (accessedName(access) ?? name) === name) && isWritten(access);
  const call = wrapped(place).parent;
  return isInvocation(call) && argumentsOf(call)[0] === wrapped(place) && mayChangeFirst(call);
}

function mayChangeFirst(call: Invocation): boolean {
  const { changes, adds } = builtinAsWritten(call);
  return changes !== undefined || (adds !== undefined && argumentsOf(call).length > 2);
}

/** Whether a value that escapes at `place` is only copied, printed or logged there. */
export function isOnlyShown(place: ts.Node): boolean {
  const { parent } = wrapped(place);
  return ts.isSpreadElement(parent) || builtinAsWritten(parent).onlyReads === true;
}
