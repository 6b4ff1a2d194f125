// Whether an object literal may be changed after it is made.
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
import { usesOf } from "./uses.js";
import type { ObjectValue, Tracer } from "./value.js";
import { writtenTo } from "./writes.js";
import { builtinAsWritten } from "../../summary/builtins.js";

/** @param isEmpty Whether the property is absent or null. Code that cannot be seen may fill such a one in. */
export function mayChange(tracer: Tracer, object: ObjectValue, name: string, isEmpty: boolean): boolean {
  const { places, escapesAt, isKept } = usesOf(tracer.project, object.node);
  if (places.some((place) => changesAt(place, name))) return true;
  if (isEmpty && escapesAt.some((place) => !isOnlyShown(place))) return true;
  const isSeenWhole = escapesAt.length === 0 && !isKept && !object.node.properties.some(isFn);
  return !isSeenWhole && writtenTo(tracer, object, name).length > 0;
}

/** Whether any property of what this declaration holds may be changed. */
export function isChangedAt({ project }: Tracer, declaration: ts.Node): boolean {
  const { places, escapesAt, isKept } = usesOf(project, declaration);
  return isKept || !escapesAt.every(isOnlyShown) || places.some((place) => changesAt(place));
}

function changesAt(place: ts.Node, name?: string): boolean {
  const access = accessOn(place);
  if (access)
    return (
      (name === undefined || (accessedName(access) ?? name) === name) &&
      (isWritten(access) || ts.isDeleteExpression(wrapped(access).parent))
    );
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
