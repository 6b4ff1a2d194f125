// A context is the part of a function's input that can change its calls. All runs in one context share a frame that has
// no caller, so the results are the same for every entry, whichever came first.
import { remember } from "../../base/collections.js";
import type { Project } from "../../project/project.js";
import { idOf, ts } from "../../syntax/compiler.js";
import { isInvocation, isWithin, ownNodes, parametersOf } from "../../syntax/nodes.js";
import { mayHoldCode } from "../values/data.js";
import { frameAt, frameFor } from "../values/frames.js";
import {
  anyInstance,
  certainItem,
  classValue,
  closure,
  collection,
  NOTHING,
  objectValue,
  union,
  UNKNOWN,
  UNKNOWN_ITEM,
  type Certain,
  type Context,
  type Frame,
  type Item,
  type Tracer,
  type Value,
  type Values,
} from "../values/value.js";
import { isCounted } from "../values/walks.js";
import { combined, depthOf, describeAll, type Description } from "./context-keys.js";
import { isSurelyGiven } from "./defaults.js";

/**
 * Recursion can wrap a callback or extend a string without end. Past this many nested contexts, the value is widened to
 * what any run could have made there.
 */
const MOST_DEPTH = 10;
const MOST_DEPTH_IN_RECURSION = 2;
/** Objects are widened sooner, since one that is rebuilt at each of this many levels is usually just data. */
const MOST_DEPTH_OF_OBJECTS = 4;

interface Argument {
  values: Values;
  certain?: Certain;
  hasUnknownCount?: boolean;
  isDefined?: boolean;
}

const UNREAD: Argument = { values: [UNKNOWN] };

const SCALAR_TYPE = /^(\|?(string|number|boolean|undefined|null)(\[\])?)+$/;

const DATA = new Set<Value["kind"]>(["constant", "unknown", "object", "collection", "record"]);

/**
 * The frame that represents every run in the context of `frame`.
 * @param keepsData If false, the context keeps only the receiver's class and the code passed to untyped parameters,
 * and so covers more runs.
 */
export function sharedFrame(tracer: Tracer, frame: Frame, keepsData = true): Frame {
  if (frame.context || !frame.args) return frame;
  const { scope } = frame;
  const parent = depthOf(tracer, frame.parent) > MOST_DEPTH ? frameAt(tracer, scope) : frame.parent;
  const receiver = { values: frame.self ?? [] };
  const narrowed = (argument: Argument): Argument => {
    const isCallback = argument.values.some(({ kind }) => kind === "closure");
    const most = isRecursive(frame) ? MOST_DEPTH_IN_RECURSION : isCallback ? MOST_DEPTH : MOST_DEPTH_OF_OBJECTS;
    return describeArgument(tracer, argument).depth > most ? widened(tracer, argument) : argument;
  };
  let all = [keepsData ? receiver : widened(tracer, receiver), ...argumentsIn(tracer, frame, keepsData)].map(narrowed);
  const describeContext = (): Description =>
    combined(
      "",
      all.map((each) => describeArgument(tracer, each)),
    );
  let description = describeContext();
  let growth = growthOf(description.constants, frame.caller);
  if (growth > MOST_DEPTH) {
    all = all.map((each) => widened(tracer, each));
    [description, growth] = [describeContext(), 0];
  }
  const { isDirect } = frame.args;
  const key = `${idOf(scope)} ${parent?.id} ${isDirect} ${growth} ${description.key}`;
  return remember(
    tracer.project.memo("contexts", tracer, () => new Map<string, Frame>()),
    key,
    () => {
      const [self, ...given] = all as [Argument, ...Argument[]];
      const items = given.map(({ values, certain, ...rest }): Item => ({
        ...rest,
        values: () => values,
        certain: () => certain,
      }));
      const context: Context = {
        depth: Math.max(description.depth, depthOf(tracer, parent)),
        growth,
        constants: description.constants,
      };
      const args = Object.assign(() => items, isDirect && { isDirect });
      const parts = { scope, parent, self: frame.self && self.values, args, context };
      return frameFor(tracer, parts, `shared ${tracer.frames.size}`);
    },
  );
}

/** The frame that represents a function's runs once it has too many contexts. It keeps only what all entries share. */
export function mergedFrame(tracer: Tracer, frame: Frame, keepsMaker: boolean): Frame {
  if (frame === tracer.top) return frame;
  if (frame.loop) return mergedFrame(tracer, frame.parent!, keepsMaker);
  const { scope, parent, self } = frame;
  const parts = {
    scope,
    parent: keepsMaker && depthOf(tracer, parent) === 0 ? parent : parent && mergedFrame(tracer, parent, keepsMaker),
    self:
      keepsMaker && self?.length === 1 && self[0]!.kind !== "instance"
        ? widened(tracer, { values: self }).values
        : undefined,
    args: () => [UNKNOWN_ITEM],
  };
  return frameFor(tracer, parts, "merged");
}

/** Whether a function calls itself, directly or from a callback that is written inside it. */
function isRecursive({ scope, call }: Frame): boolean {
  return call !== undefined && call !== scope && isWithin(call, scope);
}

function describeArgument(tracer: Tracer, { values, certain, hasUnknownCount, isDefined }: Argument): Description {
  return combined(`${hasUnknownCount ? "..." : ""}${isDefined ? "+" : ""}`, [describeAll(tracer, values, certain)]);
}

/** The arguments that the function can read, with an `undefined` for each that is left out. */
function argumentsIn(tracer: Tracer, frame: Frame, keepsData: boolean): Argument[] {
  const { project } = tracer;
  const { scope } = frame;
  const parameters = parametersOf(scope);
  const items = frame.args!();
  const takesAll = parameters.at(-1)?.dotDotDotToken !== undefined || usesArguments(project, scope);
  const isPlaced = !items.slice(0, parameters.length).some(({ hasUnknownCount }) => hasUnknownCount);
  const ofItem = (item: Item, index: number): Argument => {
    const { hasUnknownCount, node } = item;
    if (!keepsData) {
      const values = node && isWrittenAsData(node) ? [UNKNOWN] : tracer.nearArgument(frame, index);
      return { values: union(values.map((value) => (DATA.has(value.kind) ? UNKNOWN : value))), hasUnknownCount };
    }
    const values = union(item.values().map((value) => orAnyList(tracer, value)));
    return { values, certain: hasUnknownCount ? undefined : certainItem(item), hasUnknownCount };
  };
  if (!isPlaced) return items.map(ofItem);
  const named = parameters.filter(({ dotDotDotToken }) => !dotDotDotToken);
  const given = named.map((parameter, index): Argument => {
    if (!takesAll && !isRead(project, parameter)) return UNREAD;
    if (!keepsData && isTyped(parameter)) return UNREAD;
    if (!items[index]) return keepsData ? { values: [NOTHING], certain: tracer.supplied(parameter, frame) } : UNREAD;
    const argument = narrowedToType(parameter, ofItem(items[index], index));
    if (argument.certain?.kind === "primitive" && typeof argument.certain.value === "number")
      if (isCounted(tracer, parameter, frame)) return UNREAD;
    const runsDefault = parameter.initializer && ownNodes(parameter, isInvocation).length > 0;
    return runsDefault ? { ...argument, isDefined: isSurelyGiven(project, items, index) } : argument;
  });
  return takesAll ? [...given, ...items.slice(named.length).map((item, at) => ofItem(item, named.length + at))] : given;
}

/** Whether a parameter's type is specific enough to resolve a call on it when its value is unknown. */
function isTyped({ type }: ts.ParameterDeclaration): boolean {
  return type !== undefined && !/^(any|unknown|[A-Z]\d?)$/.test(type.getText());
}

/** A string or a number that is a field of a row or a request becomes unknown, since its origin changes no call. */
function narrowedToType({ type }: ts.ParameterDeclaration, argument: Argument): Argument {
  if (!type || !SCALAR_TYPE.test(type.getText().replace(/\s/g, ""))) return argument;
  const { values, certain } = argument;
  return {
    ...argument,
    values: union(values.map((value) => (isRunTimeData(value) ? UNKNOWN : value))),
    certain: certain && isRunTimeData(certain) ? undefined : certain,
  };
}

/** Whether it is part of a package's awaited result, or of a value that is known only by its type. A setting is neither. */
function isRunTimeData(value: Certain): boolean {
  if (value.kind !== "external") return false;
  const call = value.path.findLast((link) => link.kind === "call");
  return call ? ts.isAwaitExpression(call.node.parent) : value.path.some(({ kind }) => kind === "type");
}

function isWrittenAsData(node: ts.Expression): boolean {
  return ts.isObjectLiteralExpression(node) || ts.isArrayLiteralExpression(node) || ts.isTemplateExpression(node);
}

/** Whether a function uses `arguments`. A class with no constructor counts, since it passes all its arguments on. */
function usesArguments(project: Project, scope: ts.Node): boolean {
  return ts.isClassLike(scope) || project.identifiersIn(scope, "arguments").length > 0;
}

function isRead(project: Project, parameter: ts.ParameterDeclaration): boolean {
  const { name, parent, modifiers, initializer } = parameter;
  if (!ts.isIdentifier(name) || modifiers || initializer) return true;
  return project.identifiersIn(parent, name.text).some((use) => use !== name);
}

/** Merges the lists of plain data that one call makes in different runs, since they cannot lead to any code. */
function orAnyList(tracer: Tracer, value: Value): Value {
  if (value.kind !== "collection" || !isInvocation(value.node) || depthOf(tracer, value.frame) === 0) return value;
  return mayHoldCode(tracer.project, value.node) ? value : anyList(tracer, value);
}

function anyList(tracer: Tracer, { node, isMap }: Extract<Value, { kind: "collection" }>): Value {
  return collection(node, frameAt(tracer, node), () => [UNKNOWN_ITEM], { isMap, tag: "any" });
}

function widened(tracer: Tracer, { values, hasUnknownCount }: Argument): Argument {
  const widen = (value: Value): Value => {
    const isKept = describeAll(tracer, [value]);
    if (isKept.depth === 0 && isKept.constants.length === 0) return value;
    if (value.kind === "closure") return closure(value.node, frameAt(tracer, value.node));
    if (value.kind === "object") return objectValue(value.node, frameAt(tracer, value.node));
    if (value.kind === "instance") return anyInstance(classValue(value.of.node, frameAt(tracer, value.of.node)));
    return value.kind === "collection" ? anyList(tracer, value) : UNKNOWN;
  };
  return { values: union(values.map(widen)), hasUnknownCount };
}

/** How many calls in a row have each built a new constant from one of their caller's, as `walk(path + "/a")` does. */
function growthOf(constants: Context["constants"], caller: Frame | undefined): number {
  let growth = 0;
  for (let frame = caller; frame; frame = frame.context ? frame.parent : (frame.caller ?? frame.parent)) {
    const { constants: before = [], growth: soFar = 0 } = frame.context ?? {};
    for (const constant of constants) {
      const isBuiltFrom = (old: string | number): boolean =>
        typeof constant === "number" ? typeof old === "number" : constant.includes(String(old));
      if (before.includes(constant)) growth = Math.max(growth, soFar);
      else if (before.some(isBuiltFrom)) growth = Math.max(growth, soFar + 1);
    }
  }
  return growth;
}
