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
  // Code that cannot be seen may fill in what is absent, and flags and counts are made to be changed.
  const isState = value.kind === "primitive" && typeof value.value !== "string";
  if (isState && isSettings(object.node)) return true;
  if (isNullish(value) && escapesAt.some((place) => !isOnlyShown(place))) return true;
  const isSeenWhole = escapesAt.length === 0 && !isKept && !object.node.properties.some(isFn);
  return (
    !isSeenWhole &&
    (writtenTo(tracer, object, name).length > 0 || (isState && mayBeWrittenUnseen(tracer, object, name)))
  );
}

/** An exported object that is not declared constant may be swapped by a build, as `environment.ts` is, or set by its users. */
function isSettings(literal: ts.Node): boolean {
  const holder = ts.findAncestor(
    literal,
    (node) => !ts.isObjectLiteralExpression(node) && !ts.isPropertyAssignment(node) && !ts.isSatisfiesExpression(node),
  )!;
  if (ts.isExportAssignment(holder)) return true;
  return ts.isVariableDeclaration(holder) && (ts.getCombinedModifierFlags(holder) & ts.ModifierFlags.Export) !== 0;
}

/** Whether a write that its type allows is made to something that could not be traced. */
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

/** Whether a value that goes out of sight is only copied, printed or logged there. */
export function isOnlyShown(place: ts.Node): boolean {
  const { parent } = wrapped(place);
  return ts.isSpreadElement(parent) || builtinAsWritten(parent).onlyReads === true;
}
