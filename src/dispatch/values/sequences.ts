// Finds the elements of a list in order, if it is a literal or is filled by calls whose order is known.
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import { accessOn, callOn, isInLoop, isWritten } from "../../syntax/nodes.js";
import { additionsTo, argumentItems, pairsOf } from "./collections.js";
import { compareMoments, frequencyOf, inOrderOfMoments } from "./moments.js";
import { isOnlyShown } from "./mutation.js";
import { usesOf, usesOfContainer, type Uses } from "./uses.js";
import {
  isNothing,
  keyOf,
  UNKNOWN_ITEM,
  type Collection,
  type Item,
  type Moment,
  type Tracer,
  type Values,
} from "./value.js";

const LONGEST = 24;

/** @param at Where the list is read. A change that this read itself makes, as `shift` does, is ignored. */
export function sequenceOf(tracer: Tracer, lists: Values, at: Moment): readonly Item[] | undefined {
  const [list, ...others] = lists.filter((value) => !isNothing(value));
  if (list?.kind !== "collection" || others.length > 0) return undefined;
  // Following a list through the properties that hold it is slow, so that comes last.
  const items = isRearranged(usesOf(tracer.project, list.node, "none"), at.node)
    ? undefined
    : initialItems(tracer, list);
  const isSettled = items && !isRearranged(usesOfContainer(tracer.project, list.node), at.node);
  const additions = isSettled && inOrderOfMoments(additionsTo(tracer, list));
  if (!items || !additions) return undefined;
  for (const { moment, items: added, isShared } of additions) {
    const frequency = frequencyOf(moment, list) ?? frequencyOf(moment, at);
    const place = builtinAsWritten(moment.node).adds?.place;
    if (!frequency || frequency === "repeatedly" || added.some(({ hasUnknownCount }) => hasUnknownCount) || !place)
      return undefined;
    if ((compareMoments(moment, at) ?? 0) > 0) {
      // If the read repeats, an addition after one read may come before the next.
      if ((frequencyOf(at, list) ?? "repeatedly") === "repeatedly") return undefined;
      continue;
    }
    const marked = added.map((item) => ({ ...item, isOptional: frequency === "maybe" || isShared }));
    items.splice(place === "first" ? 0 : items.length, 0, ...marked);
  }
  // A list that starts empty is assumed to be filled somewhere, even if no addition was found.
  const isUnfilled = items.length === 0 && (ts.isArrayLiteralExpression(list.node) || ts.isNewExpression(list.node));
  const mayRepeat =
    ts.isNewExpression(list.node) && new Set(items.map((item) => keyOf(item.values()))).size < items.length;
  return isUnfilled || mayRepeat || items.length > LONGEST ? undefined : items;
}

/** Whether the syntax alone shows that the order is not known. Finding who adds to a list is much slower. */
function isRearranged({ places, escapesAt }: Uses, except: ts.Node): boolean {
  const rearranges = (place: ts.Node): boolean => {
    const access = place === except ? undefined : accessOn(place);
    const { reorders, adds } = builtinAsWritten(callOn(place) ?? place);
    return access !== undefined && (isWritten(access) || (adds ? !adds.place || isInLoop(place) : reorders === true));
  };
  return !escapesAt.every(isOnlyShown) || places.some(rearranges);
}

function initialItems(tracer: Tracer, list: Collection): Item[] | undefined {
  const { node, frame } = list;
  const copied = (source: ts.Expression): readonly Item[] | undefined =>
    tracer.sequence(tracer.valuesOf(source, frame), { node: source, frame });
  const parts = ts.isArrayLiteralExpression(node)
    ? node.elements.map((each) =>
        ts.isSpreadElement(each) ? copied(each.expression) : argumentItems(tracer, [each], frame),
      )
    : [list.isMap ? pairsOf(list, list.initial()) : list.initial()];
  const items = parts.flatMap((part) => part ?? [UNKNOWN_ITEM]);
  return items.some(({ hasUnknownCount }) => hasUnknownCount) ? undefined : items;
}
