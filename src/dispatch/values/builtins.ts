// The results of built-in functions and the arguments of their callbacks, according to their models.
import type { Builtin, Callback } from "../../libraries/language/builtin.js";
import { EVENT } from "../../libraries/language/emitters.js";
import { builtinNamed } from "../../libraries/language/index.js";
import { HOOKS } from "../../libraries/language/objects.js";
import { builtinAsWritten, callRunning } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import { argumentsOf, isFn, methodCall, parametersOf, unwrap, wrapped, type Invocation } from "../../syntax/nodes.js";
import { libraryCallbackArguments } from "../libraries/results.js";
import { argumentItems, entriesFromPairs, itemsOfAll, pairsOf, valuesUnder } from "./collections.js";
import { frameFor, framesAt } from "./frames.js";
import { constantsOf } from "./identity.js";
import { joinedText } from "./texts.js";
import { usesOf } from "./uses.js";
import {
  anyInstance,
  builtin,
  certainItem,
  collection,
  constant,
  isNothing,
  itemAt,
  itemsFrom,
  NOTHING,
  placeKey,
  primitive,
  record,
  UNKNOWN,
  UNKNOWN_ITEM,
  type Arguments,
  type Frame,
  type Item,
  type Tracer,
  type Values,
} from "./value.js";
import { elementsOf, loose } from "./variables.js";
import { stepAt } from "./walks.js";

/** The model of the built-in among `callees`. If there is none, the model is chosen by how the call is written. */
export function modelOf(call: Invocation, callees: Values): Omit<Builtin, "names"> {
  const path = callees.find((callee) => callee.kind === "builtin")?.name;
  return path ? builtinNamed(path, methodCall(call)?.name) : builtinAsWritten(call);
}

export function callbackOf({ callback }: Pick<Builtin, "callback">): Callback | undefined {
  return typeof callback === "object" ? callback : undefined;
}

/** The arguments that a built-in or a package gives to a callback of `call`. */
export function callbackArguments(
  tracer: Tracer,
  call: Invocation,
  frame: Frame,
  callees: Values,
  element?: Item,
): Arguments {
  const library = callees.find((callee) => callee.kind === "external");
  if (!library) return builtinCallbackArguments(tracer, call, frame, callees, element);
  const fromLibrary: Arguments = () => libraryCallbackArguments(tracer, library, call, frame);
  if (!callees.some(({ kind }) => kind === "builtin")) return fromLibrary;
  // The receiver of a `forEach` may be a package's list in one run, and the project's own in another.
  return () => {
    const own = builtinCallbackArguments(tracer, call, frame, callees, element)();
    const known = (index: number): Values =>
      itemAt(own, index).filter((value) => value !== UNKNOWN && !isNothing(value));
    return fromLibrary().map((item, index) => ({ ...item, values: () => [...item.values(), ...known(index)] }));
  };
}

function builtinCallbackArguments(
  tracer: Tracer,
  call: Invocation,
  frame: Frame,
  callees: Values,
  element?: Item,
): Arguments {
  const model = modelOf(call, callees);
  const { when, gives } = callbackOf(model) ?? {};
  const method = methodCall(call);
  const receivers = (): Values => tracer.valuesOf(method!.receiver, frame);
  const own: Arguments = () => argumentItems(tracer, argumentsOf(call), frame);
  if (when === "executor") return () => [{ values: () => [builtin()], hasUnknownCount: true }];
  if (typeof gives === "object") return () => itemsFrom(own(), gives.from);
  if (method && model.settles === "then") return () => [{ values: receivers }];
  if (!method || !gives) return () => [UNKNOWN_ITEM];
  element ??= { values: () => contents(tracer, receivers()).flatMap((item) => item.values()) };
  if (gives !== "fold") return () => [element, gives === "pair" ? element : UNKNOWN_ITEM];
  return () => [
    { values: () => [...(own()[1] ?? element).values(), ...tracer.valuesOf(call, frame)] },
    element,
    UNKNOWN_ITEM,
  ];
}

/** The elements of lists, and the values of maps. */
function contents(tracer: Tracer, sources: Values): readonly Item[] {
  const items = sources.flatMap((source) =>
    source.kind === "collection" ? tracer.entries(source) : tracer.items(source),
  );
  return sources.length > 1 ? items.map(loose) : items;
}

export function builtinResult(tracer: Tracer, call: Invocation, frame: Frame, callee: Values): Values {
  const model = modelOf(call, callee);
  const args: Arguments = () => argumentItems(tracer, argumentsOf(call), frame);
  const first = (): Values => itemAt(args(), 0);
  const list = (items: Arguments, isMap = false): Values => [collection(call, frame, items, { isMap })];
  const properties = (): Item[] =>
    first().flatMap((value) => (first().length > 1 ? tracer.properties(value).map(loose) : tracer.properties(value)));
  const property = (): Values =>
    constantsOf(itemAt(args(), 1))?.flatMap((name) => tracer.read(first(), name)) ?? [UNKNOWN];
  const made = { key: `${model.result} ${placeKey(call, frame)}`, node: call, frame };
  switch (model.result) {
    case "first":
      return first();
    case "emptyList":
      return list(() => []);
    case "listOfFirst":
      return list(() => (args().length > 1 ? [UNKNOWN_ITEM] : itemsOfAll(tracer, first())));
    case "mapOfFirst":
      return list(() => entriesFromPairs(tracer, itemsOfAll(tracer, first())), true);
    case "valuesOfFirst":
      return list(() => properties().map(({ values, hasUnknownCount }) => ({ values, hasUnknownCount })));
    case "entriesOfFirst":
      return list(() => pairsOf({ node: call, frame }, properties()));
    case "elementOfFirst":
      return elementsOf(tracer, first());
    case "propertyOfFirst":
      return property();
    case "descriptorOfFirst":
      return [record({ [HOOKS.value]: property() }, [])];
    case "heirOfFirst":
      return [{ kind: "derived", ...made, prototypes: first }];
    case "prototypeOfFirst":
      return first().flatMap((value) =>
        value.kind === "instance" ? [anyInstance(value.of)] : value.kind === "derived" ? value.prototypes() : [UNKNOWN],
      );
    case "proxyOfFirst":
      return [{ kind: "proxy", ...made, target: first(), handler: itemAt(args(), 1) }];
    case "textOfFirst":
      return textsAmong(first());
    case "address":
      return [ts.isNewExpression(call) ? joinedText(call, frame) : UNKNOWN];
    case "event":
      return [record({ [EVENT.name]: first(), [EVENT.data]: tracer.read(itemAt(args(), 1), EVENT.data) }, [UNKNOWN])];
    case "promise":
      return resolvedValues(tracer, call, frame);
    case "identity":
      return [{ kind: "identity", ...made }];
    case "namedSymbol":
      return first().map((name) => (name.kind === "constant" ? constant(`Symbol(${name.value})`) : UNKNOWN));
    default:
      return methodResult(tracer, call, frame, args, model);
  }
}

function textsAmong(values: Values): Values {
  return values.map((value) =>
    value.kind === "unknown" || (value.kind === "constant" && !isNothing(value)) ? value : UNKNOWN,
  );
}

/** What the executor of a new promise gives to `resolve`. */
function resolvedValues(tracer: Tracer, call: Invocation, frame: Frame): Values {
  const [executor] = argumentsOf(call).map(unwrap);
  const [resolve] = executor && isFn(executor) ? parametersOf(executor) : [];
  if (!resolve) return [UNKNOWN];
  const { places, escapesAt } = usesOf(tracer.project, resolve);
  const given = places
    .flatMap((place) => callRunning(place) ?? [])
    .flatMap((use) =>
      framesAt(tracer, use, frame).flatMap((run) => itemAt(argumentItems(tracer, argumentsOf(use), run), 0)),
    );
  return escapesAt.length > 0 || given.length === 0 ? [...given, UNKNOWN] : given;
}

function methodResult(
  tracer: Tracer,
  call: Invocation,
  frame: Frame,
  args: Arguments,
  model: Omit<Builtin, "names">,
): Values {
  const method = methodCall(call);
  if (!method) return [UNKNOWN];
  const receivers = (): Values => tracer.valuesOf(method.receiver, frame).filter((value) => !isNothing(value));
  const list = (items: () => readonly Item[]): Values => [collection(call, frame, () => [...items()])];
  const items = (): readonly Item[] => contents(tracer, receivers());
  const elements = (): Values => items().flatMap((item) => item.values());
  const inOrder = (): readonly Item[] => {
    const known = items().some(({ hasUnknownCount }) => hasUnknownCount)
      ? tracer.sequence(receivers(), { node: unwrap(method.receiver), frame })
      : undefined;
    return known && !known.some(({ isOptional }) => isOptional) ? known : items();
  };
  const called = (given: Arguments, at: Frame = frame): Values =>
    itemAt(args(), 0).flatMap((fn) => (fn.kind === "closure" ? tracer.returned(fn, call, at, given) : [UNKNOWN]));
  const results = (): Values => called(callbackArguments(tracer, call, frame, []));
  switch (model.result) {
    case "receiver":
      return receivers();
    case "text":
      return args().length > 0 ? [UNKNOWN] : textsAmong(receivers());
    case "lookup": {
      const found = valuesUnder(items(), itemAt(args(), 0));
      return found.length === 0 && items().length > 0 ? [NOTHING] : found;
    }
    case "firstElement": {
      const step = stepAt(tracer, call, frame);
      return step ? itemAt(step.items, step.index) : elements();
    }
    case "element":
      return elements();
    case "copy":
    case "selection":
      return list(() => {
        const [from, to] = args();
        const start = from ? certainItem(from) : primitive(0);
        const isTail = model.result === "copy" && !to && start?.kind === "primitive" && Number(start.value) >= 0;
        return isTail
          ? itemsFrom(inOrder(), Number(start.value))
          : items().map(({ values }) => ({ values, hasUnknownCount: true }));
      });
    case "reversed":
      return list(() => inOrder().toReversed());
    case "entries":
      return list(() => pairsOf({ node: call, frame }, items()));
    case "joined": {
      const parts = (item: Item): readonly Item[] => {
        const [only, other] = item.values();
        if (item.hasUnknownCount || other || !only || !("node" in only))
          return [{ values: () => flattened(tracer, item.values()), hasUnknownCount: true }];
        return only?.kind === "collection" ? tracer.items(only) : [item];
      };
      return list(() => [...items(), ...args().flatMap(parts)]);
    }
    case "flat":
      return list(() => [{ values: () => flattened(tracer, elements()), hasUnknownCount: true }]);
    case "mapped":
      return list(() => [{ values: results, hasUnknownCount: true }]);
    case "flatMapped":
      return list(() => [{ values: () => flattened(tracer, results()), hasUnknownCount: true }]);
    case "then":
      return args().length > 1 ? [...results(), UNKNOWN] : results();
    case "catch":
      return [...receivers(), ...called(() => [UNKNOWN_ITEM])];
    case "folded": {
      const steps = callbackOf(model)!.order === "forwards" ? [...inOrder()] : inOrder().toReversed();
      const start = args()[1] ?? steps.shift();
      if (!start || [start, ...steps].some(({ hasUnknownCount }) => hasUnknownCount))
        return [...(start?.values() ?? []), ...results()];
      // A list that is written out is folded step by step, so that a stack of wrappers keeps its order.
      return steps.reduce((folded, step, index) => {
        const round = frameFor(tracer, { ...frame, round: index }, `round ${frame.id} ${index}`);
        return called(() => [{ values: () => folded }, step, UNKNOWN_ITEM], round);
      }, start.values());
    }
    default:
      return keyPart(tracer, call, frame, model) ?? [UNKNOWN];
  }
}

/**
 * Evaluates `split` and `toLowerCase` on constants, as a route table does with a key such as `GET /orders`. It does so
 * only inside an index or in a loop over a table, since other strings are not worth tracing.
 */
function keyPart(
  tracer: Tracer,
  call: Invocation,
  frame: Frame,
  { decides }: Omit<Builtin, "names">,
): Values | undefined {
  if (decides !== "split" && decides !== "lowerCase") return undefined;
  const isInRow = (run: Frame | undefined): boolean =>
    run !== undefined && ((run.loop !== undefined && run.round !== undefined) || isInRow(run.caller));
  if (!ts.isElementAccessExpression(wrapped(call).parent) && !isInRow(frame)) return undefined;
  const texts = constantsOf(tracer.valuesOf(methodCall(call)!.receiver, frame));
  if (decides === "lowerCase") return texts?.map((text) => constant(text.toLowerCase()));
  const [given] = argumentsOf(call);
  const separator = given && tracer.certain(given, frame);
  const by = separator?.kind === "pattern" ? separator.pattern : separator?.kind === "primitive" && separator.value;
  if (texts?.length !== 1 || (typeof by !== "string" && !(by instanceof RegExp))) return undefined;
  return [collection(call, frame, () => texts[0]!.split(by).map((part) => ({ values: () => [constant(part)] })))];
}

function flattened(tracer: Tracer, values: Values): Values {
  return values.flatMap((value) => (value.kind === "collection" ? tracer.elements(value) : [value]));
}
