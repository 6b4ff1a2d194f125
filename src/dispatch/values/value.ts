// The types of the points-to analysis: the values that an expression may have, frames, and the tracer's interface.
import { uniqueBy } from "../../base/collections.js";
import type { PackageValue } from "../../libraries/code.js";
import type { DecoratedFact } from "../../libraries/facts.js";
import type { PathText } from "../../libraries/servers/path-texts.js";
import type { Project } from "../../project/project.js";
import { idOf, type ts } from "../../syntax/compiler.js";
import type { Access, Fn, Invocation } from "../../syntax/nodes.js";
import type { Origin } from "./origins.js";

interface Common {
  /** Equal for equal values. */
  key: string;
  /** The lifeline given by an annotated field or parameter that it passed through. */
  participant?: string;
  /** Set where the value was not traced, but is one that its type allows. */
  byType?: true;
}

export interface Closure extends Common {
  kind: "closure";
  node: Fn;
  /** The frame that defined it. */
  frame: Frame;
  self?: Values;
  /** Set by `bind`, after which `self` no longer follows the receiver. */
  bound?: Arguments;
  /** The names under which a package has made it a property of itself. */
  aliases?: string[];
  /** Set where a decorator has put it in a method's place. Its own name then says nothing of the call. */
  replacesMethod?: true;
}

export interface ClassValue extends Common {
  kind: "class";
  node: ts.ClassLikeDeclaration;
  frame: Frame;
}

export interface Instance extends Common {
  kind: "instance";
  of: ClassValue;
  /** Its allocation site, or its class if it stands for any instance. */
  node: ts.Node;
  frame: Frame;
  args?: Arguments;
}

export interface ObjectValue extends Common {
  kind: "object";
  node: ts.ObjectLiteralExpression;
  frame: Frame;
}

/** An array, set, map or generator. */
export interface Collection extends Common {
  kind: "collection";
  node: ts.Node;
  frame: Frame;
  isMap: boolean;
  /** Set for a `[key, value]` entry. Nothing is ever added to one. */
  isPair: boolean;
  /** What it starts with. */
  initial: Arguments;
}

/** An object that `new` makes with a plain function or that `Object.create` makes, or such a function's `prototype`. */
export interface Derived extends Common {
  kind: "derived";
  node: ts.Node;
  frame: Frame;
  prototypes(): Values;
  builder?: { fn: Closure; args: Arguments };
}

export interface ProxyValue extends Common {
  kind: "proxy";
  node: ts.Node;
  frame: Frame;
  target: Values;
  handler: Values;
}

/** An object with some known properties. All others are those of `rest`. */
export interface RecordValue extends Common {
  kind: "record";
  known: Record<string, Values>;
  rest: Values;
}

/** A value of the language that is known only by where it was made, such as a symbol. */
export interface Identity extends Common {
  kind: "identity";
  node: ts.Node;
  frame: Frame;
}

export interface Module extends Common {
  kind: "module";
  symbol?: ts.Symbol;
  /** Set in place of `symbol` for a file that assigns to `exports`. */
  file?: ts.SourceFile;
}

export type Link =
  | { kind: "member"; name: string }
  | { kind: "call"; node: Invocation; frame: Frame; callee?: External }
  /** A parameter of a callback that was passed to the previous link's call. */
  | { kind: "parameter"; index: number }
  /** Any value of a type. `declaration` has the annotation that names it. */
  | { kind: "type"; node?: ts.TypeReferenceNode; declaration?: ts.Node }
  | { kind: "heir"; value: Instance | ClassValue };

export interface External extends Common {
  kind: "external";
  origin: Origin & { package: string };
  /** Whether the package's types are missing. */
  untyped: boolean;
  /** Its access path from the import. */
  path: readonly Link[];
  /** The call that returned it, whose function arguments it may wrap. */
  madeBy?: { node: Invocation; frame: Frame };
}

export interface Builtin extends Common {
  kind: "builtin";
  /** The path from a global, such as `Object.values`, where there is one. */
  name: string;
}

export interface Constant extends Common {
  kind: "constant";
  value: string | undefined;
  /** Where it is written, if it is a literal. */
  literal?: ts.Node;
}

export interface Unknown extends Common {
  kind: "unknown";
  /** Set for a string that is put together from parts. */
  parts?: { node: ts.TemplateExpression | ts.BinaryExpression | ts.NewExpression; frame: Frame };
}

export type Value =
  | Closure
  | ClassValue
  | Instance
  | ObjectValue
  | Collection
  | Derived
  | ProxyValue
  | Identity
  | RecordValue
  | Module
  | External
  | Builtin
  | Constant
  | Unknown;
export type Values = readonly Value[];

export type Primitive = string | number | boolean | null | undefined;

/** The one value that an expression is sure to have. `Values` only say what it may be. */
export type Certain =
  | { kind: "primitive"; key: string; value: Primitive }
  /** An object of which nothing more is known. */
  | { kind: "opaque"; key: string }
  /** An object whose properties the view's `given` states. */
  | { kind: "given"; key: string; path: string }
  | { kind: "pattern"; key: string; pattern: RegExp }
  | (PathText & { key: string })
  | Fixed
  | Value;

/** An object or a list whose contents a model knows for one route, such as the route's request. */
export interface Fixed {
  kind: "fixed";
  key: string;
  /** The member named `()` is the result of calling it. */
  member(name: string): Certain | undefined;
  items?: readonly Item[];
  /** Set for the route's class or method. */
  fact?: DecoratedFact;
  /** Evaluates a call that reads the metadata of that class or method. */
  read?(call: ts.CallExpression, frame: Frame): Certain | undefined;
}

/** A point in one run of a function. */
export interface Moment {
  node: ts.Node;
  frame: Frame;
}

/** An argument or an element. Its values are computed lazily. */
export interface Item {
  values(): Values;
  key?(): Values;
  /** Its values under one of its keys, where they depend on the key. */
  under?(name: string): Values;
  certain?(): Certain | undefined;
  /** The expression, where the item is written out. */
  node?: ts.Expression;
  /** Set where it stands for any number of items, so that positions after it are not known. */
  hasUnknownCount?: boolean;
  /** Set in a shared frame, for an argument whose type says that it is not `undefined`. */
  isDefined?: boolean;
  /** Set for an element of a sequence that was added under a condition. */
  isOptional?: boolean;
}

export interface Arguments {
  (): Item[];
  /** Set if the source calls the function directly with these arguments. It is not set for a callback's arguments. */
  isDirect?: true;
}

/** One run of a function. It binds parameters and `this`, so that two callers of one wrapper never mix. */
export interface Frame {
  id: number;
  scope: ts.Node;
  /** The frame of the lexically enclosing code. */
  parent?: Frame;
  self?: Values;
  /** Absent where the frame stands for a run by any caller. */
  args?: Arguments;
  call?: ts.Node;
  caller?: Frame;
  /** Set where it stands for all runs in one context, and so has no call and no caller. */
  context?: Context;
  /** Set for the run of an entry, which anyone may call. */
  isEntry?: true;
  /** Tells apart the steps of one `reduce`. */
  round?: number;
  /** Set for one round of a loop over a known list. Its scope is the loop, and its parent the run that has the loop. */
  loop?: { variable?: ts.Node; item: Item };
}

/** The counters that widening uses to keep recursion from making contexts without end. */
export interface Context {
  /** The length of the chain of contexts that made its values. */
  depth: number;
  /** How many calls in a row have built a new constant from an old one. */
  growth: number;
  constants: (string | number)[];
}

/** The values that a view's `given` states, keyed by source text. */
export interface Given {
  values: Record<string, string | number | boolean>;
  /** The keys that have matched an expression. */
  used: Set<string>;
  /** The function in which the keys' variable names are looked up first. */
  entry?: Fn;
}

/**
 * The state of the points-to analysis for one flow. Its modules call each other through these methods, which avoids
 * import cycles.
 */
export interface Tracer {
  project: Project;
  top: Frame;
  /** The function whose flow this is. The call graph has none, since it serves all entries. */
  entry?: Frame;
  frames: Map<string, Frame>;
  given: Given;
  valuesOf(node: ts.Expression, frame: Frame): Values;
  /** As `valuesOf`, but it gives up sooner, since a receiver's type can fill in. */
  receivers(node: ts.Expression, frame: Frame, isTypeEnough?: boolean): Values;
  /** As `valuesOf`, but it gives up much sooner. It suits a search for a constant, such as a key or a subject. */
  nearValues(node: ts.Expression, frame: Frame): Values;
  /** The values of one argument of a frame, within a small budget of steps. */
  nearArgument(frame: Frame, index: number): Values;
  declared(declaration: ts.Node, frame: Frame): Values;
  /** The values of a variable that can reach this use of it. */
  reaching(use: ts.Identifier, frame: Frame): Values;
  /** As `valuesOf`, but the receiver and the member have separate budgets, so that types can still fill in. */
  accessed(node: Access, frame: Frame): Values;
  /** What `name` may be on these receivers. `at` is the access or pattern, whose type fills in for unknown ones. */
  read(receivers: Values, name: string, at?: ts.Node): Values;
  returned(fn: Closure, call: ts.Node, frame: Frame, args: Arguments): Values;
  certain(node: ts.Expression, frame: Frame): Certain | undefined;
  certainDeclared(declaration: ts.Node, frame: Frame): Certain | undefined;
  /** What a parameter or a name in a pattern is sure to be given, before its default. */
  supplied(declaration: ts.ParameterDeclaration | ts.BindingElement, frame: Frame): Certain | undefined;
  /** Whether the constants of this run keep the statement around `node` from running. */
  isRuledOut(node: ts.Node, frame: Frame): boolean;
  /** Whether this run is one step of a walk down a known list, so that calling it again is no recursion. */
  isWalking(frame: Frame): boolean;
  /** The elements of a list at one moment, if their number and order are known. */
  sequence(lists: Values, at: Moment): readonly Item[] | undefined;
  /** What a framework gives for a name that has no declaration, or that is `imported` from the framework itself. */
  autoImported(name: ts.Identifier, imported?: External): Values | undefined;
  /** Adds to a declaration's values what a framework injects there. */
  orProvided(declaration: ts.Node, values: Values): Values;
  /** A package's value as the models see it. */
  packageValue(value: External): PackageValue;
  /** A collection's initial and added items. The items of a map have keys. */
  entries(list: Collection): readonly Item[];
  /** The values of all its items. It is a query so that a list that is recursively flattened into itself ends as a cycle. */
  elements(list: Collection): Values;
  /** What iterating over a value gives. */
  items(value: Value): readonly Item[];
  /** The properties of an object, with their names as keys. */
  properties(value: Value): readonly Item[];
  /**
   * The frames of all calls of a function whose frame has no known caller. They include that frame if some caller
   * cannot be seen.
   */
  runsOf(frame: Frame, isStoring?: boolean): readonly Frame[];
  /** What a parameter is given in a run whose caller is not known. */
  unseenArgument(frame: Frame): Item;
  /** Runs `compute` without searching for any further callers. */
  fromNearestCallers(compute: () => Values): Values;
  /** Does work that all queries share, and charges it to none. See `Queries`. */
  outsideQueries(work: () => void): void;
}

export const UNKNOWN: Unknown = { kind: "unknown", key: "?" };
/** A value from code that cannot be seen. Unlike `UNKNOWN`, it is never replaced by what its type allows. */
export const UNSEEN: Unknown = { kind: "unknown", key: "unseen" };
export const NOTHING: Constant = { kind: "constant", key: "undefined", value: undefined };
export const UNKNOWN_ITEM: Item = { values: () => [UNKNOWN], hasUnknownCount: true };

export function constant(value: string, literal?: ts.Node): Constant {
  return { kind: "constant", key: `"${value}`, value, literal };
}

export function primitive(value: Primitive): Certain {
  return { kind: "primitive", key: `${typeof value} ${value}`, value };
}

/** The certain value of an argument. A record that a model made for this call counts as certain. */
export function certainItem(item: Item): Certain | undefined {
  if (item.certain) return item.certain();
  const values = item.values();
  return values.length === 1 && values[0]!.kind === "record" ? values[0] : undefined;
}

export function builtin(name = ""): Builtin {
  return { kind: "builtin", key: `builtin ${name}`, name };
}

export function placeKey(node: ts.Node, frame: Frame): string {
  return `${idOf(node)}@${frame.id}`;
}

export function closure(node: Fn, frame: Frame): Closure {
  return { kind: "closure", key: placeKey(node, frame), node, frame };
}

export function withSelf(fn: Closure, self: Values): Closure {
  return fn.bound ? fn : { ...fn, self, key: `${placeKey(fn.node, fn.frame)}(${keyOf(self)})` };
}

export function classValue(node: ts.ClassLikeDeclaration, frame: Frame): ClassValue {
  return { kind: "class", key: `class ${placeKey(node, frame)}`, node, frame };
}

export function anyInstance(of: ClassValue): Instance {
  return { kind: "instance", key: `any ${of.key}`, of, node: of.node, frame: of.frame };
}

export function objectValue(node: ts.ObjectLiteralExpression, frame: Frame): ObjectValue {
  return { kind: "object", key: placeKey(node, frame), node, frame };
}

export function collection(
  node: ts.Node,
  frame: Frame,
  initial: Arguments,
  { isMap = false, isPair = false, tag = "" } = {},
): Collection {
  return {
    kind: "collection",
    key: `list ${placeKey(node, frame)} ${tag}`,
    node,
    frame,
    isMap,
    isPair,
    initial,
  };
}

export function moduleValue(symbol: ts.Symbol | undefined, declaration: ts.Node): Module {
  return {
    kind: "module",
    key: `module ${idOf(declaration)}`,
    symbol,
    ...(!symbol && { file: declaration.getSourceFile() }),
  };
}

export function record(known: Record<string, Values>, rest: Values): RecordValue {
  const parts = Object.entries(known).map(([name, values]) => `${name}:${keyOf(values)}`);
  return { kind: "record", key: `{${parts.join(";")};${keyOf(rest)}}`, known, rest };
}

export function keyOf(values: Values | undefined): string {
  return values?.map(({ key }) => key).join() ?? "";
}

export function union(values: Values): Values {
  return values.length > 1 ? uniqueBy(values, ({ key }) => key) : values;
}

export function isNothing(value: Value): boolean {
  return value.kind === "constant" && value.value === undefined;
}

export function isUnknown(value: Value): boolean {
  return value.kind === "unknown";
}

/** Adds `UNKNOWN` if no value was found, since a variable or a field is assumed to be set somewhere. */
export function orUnknown(values: Values): Values {
  return values.every(isNothing) ? [...values, UNKNOWN] : values;
}

export function itemAt(items: readonly Item[], index: number): Values {
  const firstUncounted = items.findIndex(({ hasUnknownCount }) => hasUnknownCount);
  if (firstUncounted < 0 || index < firstUncounted) return items[index]?.values() ?? [NOTHING];
  return items.slice(firstUncounted).flatMap((item) => item.values());
}

export function itemsFrom(items: readonly Item[], index: number): Item[] {
  const firstUncounted = items.findIndex(({ hasUnknownCount }) => hasUnknownCount);
  return items.slice(firstUncounted < 0 ? index : Math.min(index, firstUncounted));
}
