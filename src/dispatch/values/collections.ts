// A collection is the union of its elements: those that it starts with, and those that are put in.
import { HOOKS } from "../../libraries/language/objects.js";
import { librariesOf } from "../../libraries/rows.js";
import type { Project } from "../../project/project.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { ASYNC_ITERATOR, ITERATOR } from "../../summary/expressions.js";
import { ts } from "../../syntax/compiler.js";
import {
  accessOn,
  argumentsOf,
  assignmentTo,
  invocationOf,
  isInvocation,
  unwrap,
  wrapped,
  type Access,
  type Invocation,
} from "../../syntax/nodes.js";
import { pathText } from "./externals.js";
import { framesAt } from "./frames.js";
import { constantsOf, mayEqual, overlap } from "./identity.js";
import { isPastLimit } from "./unknowns.js";
import { usesOfContainer } from "./uses.js";
import {
  collection,
  isNothing,
  itemAt,
  orUnknown,
  UNKNOWN,
  UNKNOWN_ITEM,
  type Arguments,
  type Collection,
  type Derived,
  type Frame,
  type Item,
  type Moment,
  type ObjectValue,
  type Tracer,
  type Value,
  type Values,
} from "./value.js";
import { assignedValues, loose } from "./variables.js";

type Container = Collection | ObjectValue | Derived;

export function argumentItems(tracer: Tracer, nodes: readonly ts.Expression[], frame: Frame): Item[] {
  return nodes.flatMap((node): readonly Item[] => {
    if (!ts.isSpreadElement(node))
      return [{ node, values: () => tracer.valuesOf(node, frame), certain: () => tracer.certain(node, frame) }];
    return itemsOfAll(tracer, tracer.valuesOf(node.expression, frame));
  });
}

export function directArguments(tracer: Tracer, nodes: readonly ts.Expression[], frame: Frame): Arguments {
  return Object.assign(() => argumentItems(tracer, nodes, frame), { isDirect: true as const });
}

/** The items of all sources. Their positions are known only if there is one source. */
export function itemsOfAll(tracer: Tracer, sources: Values): Item[] {
  const items = sources.flatMap((source) => tracer.items(source));
  return sources.length > 1 ? items.map(loose) : items;
}

/** What iterating over a value gives. */
export function iteratedItems(tracer: Tracer, value: Value): readonly Item[] {
  if (isNothing(value)) return [];
  if (isPastLimit(value)) return [{ values: () => [value], hasUnknownCount: true }];
  if (value.kind === "collection") return value.isMap ? pairsOf(value, tracer.entries(value)) : tracer.entries(value);
  if (
    value.kind === "external" &&
    librariesOf(value.origin.package).some(({ lists }) => lists?.test(pathText(value.path)))
  )
    return [{ values: () => [value], hasUnknownCount: true }];
  if (value.kind !== "instance" && value.kind !== "object") return [UNKNOWN_ITEM];
  const iterators = [ITERATOR, ASYNC_ITERATOR]
    .flatMap((name) => tracer.read([value], name))
    .flatMap((method) => (method.kind === "closure" ? tracer.returned(method, value.node, value.frame, () => []) : []));
  const lists = iterators.filter(({ kind }) => kind === "collection");
  return lists.length > 0 ? itemsOfAll(tracer, lists) : [UNKNOWN_ITEM];
}

export function pairsOf({ node, frame }: Pick<Collection, "node" | "frame">, entries: readonly Item[]): Item[] {
  return entries.map((entry, index) => {
    const pair = [{ values: entry.key ?? (() => [UNKNOWN]) }, { values: entry.values }];
    return {
      values: () => [collection(node, frame, () => pair, { isPair: true, tag: `pair ${index}` })],
      hasUnknownCount: entry.hasUnknownCount,
    };
  });
}

export function entriesFromPairs(tracer: Tracer, pairs: readonly Item[]): Item[] {
  return pairs.flatMap((item) =>
    item.values().map((pair, _, all) => ({
      key: () => itemAt(tracer.items(pair), 0),
      values: () => itemAt(tracer.items(pair), 1),
      hasUnknownCount: item.hasUnknownCount || all.length > 1,
    })),
  );
}

export function entriesOf(tracer: Tracer, list: Collection): readonly Item[] {
  if (list.isPair) return list.initial();
  return [
    ...(isReordered(tracer.project, list.node) ? list.initial().map(loose) : list.initial()),
    ...addedTo(tracer, list),
  ];
}

function isReordered(project: Project, list: ts.Node): boolean {
  const reorders = (access: Access | undefined): unknown =>
    // A list that is reordered as it is made, as in `[a, b].reverse()`, already has that order in the call's result.
    access &&
    unwrap(access.expression) !== list &&
    (builtinAsWritten(invocationOf(access) ?? access).reorders || assignmentTo(access));
  return project.memo("isReordered", list, () => usesOfContainer(project, list).places.map(accessOn).some(reorders));
}

export function valuesUnder(entries: readonly Item[], keys: Values): Values {
  return entries
    .filter((entry) => !entry.key || mayEqual(entry.key(), keys))
    .flatMap(({ under, values }) => (under && constantsOf(keys)?.flatMap(under)) ?? values());
}

/** What `push`, `add`, `set`, `Object.assign` and `x[key] = …` put into a collection or an object. */
export function addedTo(tracer: Tracer, container: Container, counts?: (write: Moment) => boolean): Item[] {
  return additionsTo(tracer, container).flatMap(({ moment, items }) =>
    counts?.(moment) === false ? [] : items.map(loose),
  );
}

interface Addition {
  moment: Moment;
  items: Item[];
  /** Whether the write may go to another container instead. */
  isShared: boolean;
}

export function additionsTo(tracer: Tracer, container: Container): Addition[] {
  const { project } = tracer;
  const places = project.memo("additions", container.node, () =>
    usesOfContainer(project, container.node).places.filter((place) =>
      writeAt(tracer, place as ts.Expression, container),
    ),
  );
  return places.flatMap((place) => {
    const write = writeAt(tracer, place as ts.Expression, container)!;
    const access = accessOn(place);
    const { parent } = wrapped(place);
    const node = (access && invocationOf(access)) ?? (isBulkWrite(parent) ? parent : place);
    return framesAt(tracer, place, container.frame).flatMap((frame) => {
      const written = tracer.valuesOf(place as ts.Expression, frame);
      if ((written.length > 0 && !overlap(written, [container])) || tracer.isRuledOut(place, frame)) return [];
      return [
        {
          moment: { node, frame },
          items: write(frame),
          isShared: written.filter((each) => !isNothing(each)).length !== 1,
        },
      ];
    });
  });
}

function writeAt(tracer: Tracer, place: ts.Expression, container: Container): ((frame: Frame) => Item[]) | undefined {
  const access = accessOn(place);
  if (access && ts.isElementAccessExpression(access) && assignmentTo(access)) {
    const source = copiedFrom(access);
    return (frame) => [
      {
        key: () => tracer.valuesOf(access.argumentExpression, frame),
        values: () => assignedValues(tracer, access, frame),
        under: source && ((name) => tracer.read(tracer.valuesOf(source, frame), name)),
      },
    ];
  }
  if (container.kind !== "collection") {
    const { parent } = wrapped(place);
    const isChanged = isInvocation(parent) && argumentsOf(parent)[0] === wrapped(place) && isBulkWrite(parent);
    return isChanged ? (frame) => bulkItems(tracer, parent, frame) : undefined;
  }
  const call = access && invocationOf(access);
  const first = call && builtinAsWritten(call).adds?.from;
  if (!call || first === undefined) return undefined;
  return (frame) => {
    const args = argumentItems(tracer, argumentsOf(call), frame);
    return container.isMap ? [{ key: () => itemAt(args, 0), values: () => itemAt(args, 1) }] : args.slice(first);
  };
}

/** `source` in `copy[key] = source[key]`. */
function copiedFrom(write: ts.ElementAccessExpression): ts.Expression | undefined {
  const read = unwrap(assignmentTo(write)!.right);
  if (!ts.isElementAccessExpression(read)) return undefined;
  const [key, other] = [write, read].map(({ argumentExpression }) => unwrap(argumentExpression));
  return ts.isIdentifier(key!) && ts.isIdentifier(other!) && key.text === other.text ? read.expression : undefined;
}

/** Whether a call is written as one that puts properties on its first argument, as `Object.assign` does. */
export function isBulkWrite(call: ts.Node): boolean {
  return ["assigns", "defines", "definesEach", "sets"].includes(builtinAsWritten(call).changes ?? "");
}

/** The properties that a bulk write puts on its first argument. */
export function bulkItems(tracer: Tracer, call: Invocation, frame: Frame): Item[] {
  const sources = argumentItems(tracer, argumentsOf(call), frame).slice(1);
  const { changes } = builtinAsWritten(call);
  const [key = UNKNOWN_ITEM, given = UNKNOWN_ITEM] = sources;
  const items =
    changes === "defines" || changes === "sets"
      ? [{ key: key.values, values: given.values }]
      : sources.flatMap((source) => source.values()).flatMap((source) => tracer.properties(source));
  if (changes === "assigns" || changes === "sets") return items;
  return items.map((item) => ({ key: item.key, values: () => orUnknown(describedValues(tracer, item.values())) }));
}

/** What reading a property with one of these descriptors gives. */
export function describedValues(tracer: Tracer, descriptors: Values): Values {
  const getters = tracer.read(descriptors, HOOKS.get).filter((value) => value.kind === "closure");
  return [
    ...tracer.read(descriptors, HOOKS.value),
    ...getters.flatMap((fn) => tracer.returned(fn, fn.node, fn.frame, () => [])),
  ].filter((value) => !isNothing(value));
}
