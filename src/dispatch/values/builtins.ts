// What the language's own functions do with the functions and objects that pass through them.
import { argumentsOf, calleeOf, methodCall, nameText, type Invocation } from "../../syntax/nodes.js";
import { argumentItems, entriesFromPairs, entriesOf, itemsOfAll, pairsOf, valuesUnder } from "./collections.js";
import { libraryCallbackArguments } from "../libraries/results.js";
import { frameFor } from "./frames.js";
import {
  NOTHING,
  builtin,
  collection,
  isNothing,
  itemAt,
  itemsFrom,
  UNKNOWN,
  UNKNOWN_ITEM,
  type Arguments,
  type Frame,
  type Item,
  type Tracer,
  type Values,
  placeKey,
  constant,
} from "./value.js";
import { elementsOf, loose } from "./variables.js";
import { stepAt } from "./walks.js";

/** Methods that call their function at once, for each element. */
export const ITERATES =
  /^(forEach|map|flatMap|filter|find(Last)?(Index)?|some|every|reduce(Right)?|sort|toSorted|replace(All)?)$/;
export const ITERATING_FUNCTIONS = /^(Array\.from(Async)?|(Object|Map)\.groupBy|JSON\.(parse|stringify))$/;
export const TIMERS = /^(setTimeout|setInterval|setImmediate|queueMicrotask|requestAnimationFrame)$/;

/** The arguments that a built-in or a package gives to a callback of `call`. */
export function callbackArguments(tracer: Tracer, call: Invocation, frame: Frame, callees: Values): Arguments {
  const method = methodCall(call);
  const receivers = (): Values => tracer.valuesOf(method!.receiver, frame);
  const own: Arguments = () => argumentItems(tracer, argumentsOf(call), frame);
  const name = nameText(calleeOf(call)) ?? "";
  const library = callees.find((callee) => callee.kind === "external");
  if (library) return () => libraryCallbackArguments(tracer, library, call, frame);
  if (name === "Promise") return () => [{ values: () => [builtin()], isLoose: true }];
  if (TIMERS.test(name)) return () => itemsFrom(own(), name === "setImmediate" ? 1 : 2);
  if (method?.name === "then") return () => [{ values: receivers }];
  if (!method || !ITERATES.test(method.name)) return () => [UNKNOWN_ITEM];
  const element: Item = { values: () => contents(tracer, receivers()).flatMap((item) => item.values()) };
  if (!method.name.startsWith("reduce"))
    return () => (/sort/i.test(method.name) ? [element, element] : [element, UNKNOWN_ITEM]);
  return () => [
    { values: () => [...(own()[1] ?? element).values(), ...tracer.valuesOf(call, frame)] },
    element,
    UNKNOWN_ITEM,
  ];
}

/** The elements of lists, and the values of maps. */
function contents(tracer: Tracer, sources: Values): readonly Item[] {
  const items = sources.flatMap((source) =>
    source.kind === "collection" ? entriesOf(tracer, source) : tracer.items(source),
  );
  return sources.length > 1 ? items.map(loose) : items;
}

export function builtinResult(tracer: Tracer, call: Invocation, frame: Frame, name: string): Values {
  const args: Arguments = () => argumentItems(tracer, argumentsOf(call), frame);
  const first = (): Values => itemAt(args(), 0);
  const list = (items: Arguments, isMap = false): Values => [collection(call, frame, items, { isMap })];
  const properties = (): Item[] => first().flatMap((value) => tracer.properties(value));
  switch (name) {
    case "Map":
    case "WeakMap":
      return list(() => entriesFromPairs(tracer, itemsOfAll(tracer, first())), true);
    case "Set":
    case "WeakSet":
    case "Promise.all":
      return list(() => itemsOfAll(tracer, first()));
    case "Symbol":
      return [{ kind: "symbol", key: `symbol ${placeKey(call, frame)}`, node: call, frame }];
    case "Symbol.for":
      return first().map((name) => (name.kind === "constant" ? constant(`Symbol(${name.value})`) : UNKNOWN));
    case "Array":
      return list(() => []);
    case "Array.from":
      return list(() => (args().length > 1 ? [UNKNOWN_ITEM] : itemsOfAll(tracer, first())));
    case "Object.values":
      return list(() => properties().map(({ values }) => ({ values, isLoose: true })));
    case "Object.entries":
      return list(() => pairsOf({ node: call, frame }, properties()));
    case "Object.freeze":
    case "Object.seal":
    case "Promise.resolve":
    case "Object.assign":
      return first();
    case "Promise.race":
    case "Promise.any":
      return elementsOf(tracer, first());
    default:
      return methodResult(tracer, call, frame, args);
  }
}

function methodResult(tracer: Tracer, call: Invocation, frame: Frame, args: Arguments): Values {
  const method = methodCall(call);
  if (!method) return [UNKNOWN];
  const receivers = (): Values => tracer.valuesOf(method.receiver, frame).filter((value) => !isNothing(value));
  const list = (items: () => readonly Item[]): Values => [collection(call, frame, () => [...items()])];
  const items = (): readonly Item[] => contents(tracer, receivers());
  const called = (given: Arguments, at: Frame = frame): Values =>
    itemAt(args(), 0).flatMap((fn) => (fn.kind === "closure" ? tracer.returned(fn, call, at, given) : [UNKNOWN]));
  const results = (): Values => called(callbackArguments(tracer, call, frame, []));
  switch (method.name) {
    case "get": {
      const found = valuesUnder(items(), itemAt(args(), 0));
      return found.length === 0 && items().length > 0 ? [NOTHING] : found;
    }
    case "shift": {
      const step = stepAt(tracer, call, frame);
      return step ? itemAt(step.items, step.index) : items().flatMap((item) => item.values());
    }
    case "at":
    case "pop":
    case "find":
    case "findLast":
      return items().flatMap((item) => item.values());
    case "values":
    case "filter":
    case "slice":
    case "splice":
    case "sort":
    case "toSorted":
      return list(() => items().map(({ values }) => ({ values, isLoose: true })));
    case "reverse":
    case "toReversed":
      return list(() => items().toReversed());
    case "entries":
      return list(() => pairsOf({ node: call, frame }, items()));
    case "concat":
      return list(() => [
        ...items(),
        { values: () => args().flatMap((item) => flattened(tracer, item.values())), isLoose: true },
      ]);
    case "map":
      return list(() => [{ values: results, isLoose: true }]);
    case "flat":
      return list(() => [
        {
          values: () =>
            flattened(
              tracer,
              items().flatMap((item) => item.values()),
            ),
          isLoose: true,
        },
      ]);
    case "flatMap":
      return list(() => [{ values: () => flattened(tracer, results()), isLoose: true }]);
    case "set":
    case "add":
    case "finally":
      return receivers();
    case "then":
      return args().length > 1 ? [...results(), UNKNOWN] : results();
    case "catch":
      return [...receivers(), ...called(() => [UNKNOWN_ITEM])];
    case "reduce":
    case "reduceRight": {
      const steps = [...(method.name === "reduce" ? items() : items().toReversed())];
      const start = args()[1] ?? steps.shift();
      if (!start || [start, ...steps].some(({ isLoose }) => isLoose)) return [...(start?.values() ?? []), ...results()];
      // A list that is written out is folded step by step, so that a stack of wrappers keeps its order.
      return steps.reduce((folded, step, index) => {
        const round = frameFor(tracer, { ...frame, round: index }, `round ${frame.id} ${index}`);
        return called(() => [{ values: () => folded }, step, UNKNOWN_ITEM], round);
      }, start.values());
    }
    default:
      return [UNKNOWN];
  }
}

function flattened(tracer: Tracer, values: Values): Values {
  return values.flatMap((value) => (value.kind === "collection" ? elementsOf(tracer, [value]) : [value]));
}
