// Shows traced values to library models, as the expressions and calls of `libraries/code.ts`.
import { once, remember, uniqueBy } from "../../base/collections.js";
import type { Condition } from "../../flow/conditions.js";
import type { Expression, LibraryCall, Member, PackageValue } from "../../libraries/code.js";
import { configuredFor } from "../../libraries/configured.js";
import { librariesOf, rowFor } from "../../libraries/rows.js";
import { declaredHeirs } from "../../project/heritage.js";
import { declarationOf } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { isAwaitedLater, isPromised } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { nameOf, ownerName, writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  constructorOf,
  declaredName,
  isFn,
  isReturned,
  isStatic,
  methodCall,
  ownNodes,
  parametersOf,
  isAccess,
  isInvocation,
  unwrap,
  wrapped,
  type Invocation,
} from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import { lineageOf } from "../values/classes.js";
import { argumentItems, itemsOfAll } from "../values/collections.js";
import { isText } from "../values/data.js";
import { extend, foreign, pathText } from "../values/externals.js";
import { frameAt } from "../values/frames.js";
import { mayBeSame } from "../values/identity.js";
import { templateOf } from "../values/texts.js";
import {
  anyInstance,
  classValue,
  collection,
  constant,
  keyOf,
  isNothing,
  isUnknown,
  NOTHING,
  placeKey,
  primitive,
  type Certain,
  type External,
  type Frame,
  type Item,
  type Tracer,
  type Value,
  type Values,
} from "../values/value.js";
import { elementsOf, loose } from "../values/variables.js";
import { attributeValues } from "./attributes.js";
import { appliedBy } from "./decorators.js";
import { destinationOf } from "./destination.js";
import { callsEnclosing, mayBeStopped } from "./enclosing.js";
import { readOption } from "./options.js";
import { baseArgumentsOf } from "./heirs.js";
import {
  conditionBeside,
  conditionOfElement,
  heldAs,
  keyPathsOf,
  orderOf,
  startTogether,
  type Place,
} from "./places.js";
import { modulesNamedIn, writtenProperties } from "./properties.js";

const MOST_NESTED_LISTS = 5;

/** What lies behind an expression. `node` is a declaration, or the expression where it is written out. */
export interface Source {
  values(): Values;
  node?: ts.Node;
  frame: Frame;
  /** See `Item`. */
  hasUnknownCount?: boolean;
  certain?: Item["certain"];
}

const packageValues = new WeakMap<External, PackageValue>();
const externals = new WeakMap<PackageValue, External>();

export function sourceOf(shown: Expression): Source {
  return (shown as TracedExpression).source;
}

export function writtenExpression(tracer: Tracer, node: ts.Expression, frame: Frame): Expression {
  return expression(tracer, { values: () => tracer.valuesOf(node, frame), node, frame });
}

export function placeOf(call: LibraryCall): Place {
  return (call as TracedCall).place;
}

export function itemOf(shown: Expression): Item {
  return { values: sourceOf(shown).values };
}

/** As `itemOf`, with what is written and what is sure. */
export function itemWithNode(tracer: Tracer, shown: Expression): Item {
  const { values, frame, certain, hasUnknownCount, node: source } = sourceOf(shown);
  const node = source && ts.isExpression(source) ? source : undefined;
  return { values, node, hasUnknownCount, certain: certain ?? (() => node && tracer.certain(node, frame)) };
}

function hasList(values: Values): boolean {
  return values.some(({ kind }) => kind === "collection");
}

export function expression(tracer: Tracer, source: Source): Expression {
  return new TracedExpression(tracer, source);
}

/** A class, since models make hundreds of thousands of these and ask each only one or two things. */
class TracedExpression implements Expression {
  readonly source: Source;
  readonly #tracer: Tracer;

  constructor(tracer: Tracer, source: Source) {
    const { node, frame, hasUnknownCount, certain } = source;
    this.#tracer = tracer;
    this.source = { values: once(source.values), node, frame, hasUnknownCount, certain };
  }

  get #values(): Values {
    return this.source.values();
  }

  #derived(change: (from: Values) => Values, node?: ts.Node): Expression {
    return expression(this.#tracer, { values: () => change(this.#values), node, frame: this.source.frame });
  }

  #ofItem(item: Item): Expression {
    return expression(this.#tracer, { ...item, frame: this.source.frame });
  }

  #declarations(): ts.Node[] {
    const { node } = this.source;
    if (node && ts.canHaveDecorators(node)) return [node];
    return this.#values.flatMap((each) => (each.kind === "instance" ? each.of.node : "node" in each ? each.node : []));
  }

  #certain(): Certain | undefined {
    return itemWithNode(this.#tracer, this).certain!();
  }

  isGiven(): boolean {
    return this.#values.some((value) => !isNothing(value));
  }

  isKnown(): boolean {
    return this.#values.some((value) => !isNothing(value) && !isUnknown(value));
  }

  constant(): string | undefined {
    const template = templateOf(this.#tracer, this.#values, this.source.node);
    return template?.isConstant ? template.text : undefined;
  }

  isFalse(): boolean {
    return this.#certain()?.key === primitive(false).key;
  }

  isTrue(): boolean {
    return this.#certain()?.key === primitive(true).key;
  }

  pattern(): RegExp | undefined {
    const value = this.#certain();
    return value?.kind === "pattern" ? value.pattern : undefined;
  }

  fact(): ReturnType<Expression["fact"]> {
    const value = this.#certain();
    return value?.kind === "fixed" ? value.fact : undefined;
  }

  template(): string | undefined {
    return templateOf(this.#tracer, this.#values, this.source.node)?.text;
  }

  isText(): boolean {
    const { node } = this.source;
    return node !== undefined && isText(this.#tracer.project, node);
  }

  name(): string | undefined {
    const { node } = this.source;
    const type = this.#values.find((value) => value.kind === "class" || value.kind === "instance");
    if (type) return ownerName(type.kind === "class" ? type.node : type.of.node);
    return node && (ts.isExpression(node) ? nameOfGiver(node) : declaredName(node));
  }

  factoryName(): string | undefined {
    const { node } = this.source;
    return node && ts.isCallExpression(node) ? nameOfGiver(node) : undefined;
  }

  taskName(): string | undefined {
    const [fn, other] = this.#values;
    if (fn?.kind !== "closure" || other) return undefined;
    if (fn.node !== this.source.node) return nameOf(fn.node)?.name;
    const isOwn = (callee: ts.Expression): boolean =>
      this.#tracer.valuesOf(callee, frameAt(this.#tracer, callee)).some(({ kind }) => kind === "closure");
    const callees = ownNodes(fn.node, ts.isCallExpression)
      .filter((call) => !builtinAsWritten(call).onlyReads)
      .map(calleeOf)
      .filter(isOwn);
    const names = new Set(callees.map((callee) => print(callee).replace(/^this\./, "")));
    return names.size === 1 ? [...names].find((name) => /^[\w$.]+$/.test(name)) : undefined;
  }

  property(name: string): Expression {
    const tracer = this.#tracer;
    const { node, frame } = this.source;
    return expression(tracer, {
      values: () => readOption(tracer, this.#values, name, node),
      node: writtenProperty(node, name),
      frame,
      certain: () => {
        const owner = this.#certain();
        const isPlain = owner?.kind === "object" && !owner.node.properties.some(ts.isSpreadAssignment);
        const written = isPlain ? writtenProperty(owner.node, name) : writtenProperty(node, name);
        return written && ts.isExpression(written) ? tracer.certain(written, isPlain ? owner.frame : frame) : undefined;
      },
    });
  }

  attribute(name: string): Expression {
    return this.#derived((from) => attributeValues(this.#tracer, from, name));
  }

  /** @param outer The lists that hold this one. A list may hold itself, or build a new one at each level. */
  elements(outer: string[] = []): Expression[] {
    if (!hasList(this.#values)) return [this];
    const key = keyOf(this.#values);
    if (outer.includes(key) || outer.length === MOST_NESTED_LISTS) return [this];
    return itemsOfAll(this.#tracer, this.#values).flatMap((item) =>
      (this.#ofItem(item) as TracedExpression).elements([...outer, key]),
    );
  }

  isSureElement(): boolean {
    return !this.source.hasUnknownCount;
  }

  conditionInList(): Condition | undefined {
    return this.isSureElement() ? undefined : conditionOfElement(this.#tracer, this.source.node, this.source.frame);
  }

  isFunction(): boolean {
    return this.#values.some(({ kind }) => kind === "closure");
  }

  isClass(): boolean {
    return this.#values.some(({ kind }) => kind === "class");
  }

  isObject(): boolean {
    return this.#values.some(({ kind }) => ["object", "instance", "collection", "record"].includes(kind));
  }

  instance(): Expression {
    return this.#derived(
      (from) => from.map((each) => (each.kind === "class" ? anyInstance(each) : each)),
      this.source.node,
    );
  }

  class(): Expression {
    return this.#derived((from) => from.map((each) => (each.kind === "instance" ? each.of : each)), this.source.node);
  }

  list(): Expression {
    const listOf = (item: Value & { node: ts.Node }): Value =>
      collection(item.node, this.source.frame, () => [{ values: () => [item], hasUnknownCount: true }], {
        tag: keyOf([item]),
      });
    return this.#derived((from) => from.flatMap((item) => ("node" in item ? listOf(item) : [])));
  }

  selection(): Expression {
    const { node, frame } = this.source;
    return this.#derived((from) =>
      hasList(from) && node
        ? [collection(node, frame, () => itemsOfAll(this.#tracer, from).map(loose), { tag: "selection" })]
        : [],
    );
  }

  element(): Expression {
    return this.#derived((from) => (hasList(from) ? elementsOf(this.#tracer, from) : []));
  }

  staticMethods(): Expression[] {
    return this.#values.flatMap((type) => {
      const classes = type.kind === "class" ? lineageOf(this.#tracer, type).classes.toReversed() : [];
      const members = classes.flatMap((each) => each.node.members.filter(ts.isMethodDeclaration));
      return uniqueBy(members.filter(isStatic), declaredName).map((method) =>
        this.#derived(() => this.#tracer.read([type], declaredName(method) ?? ""), method),
      );
    });
  }

  baseArguments(): Expression[] {
    return this.#values
      .flatMap((value) => (value.kind === "instance" ? baseArgumentsOf(this.#tracer, value) : []))
      .map((item) => this.#ofItem(item));
  }

  baseTypeArguments(): Expression[] {
    return this.#declarations()
      .filter(ts.isClassLike)
      .flatMap((type) => classesIn(this.#tracer, type.heritageClauses?.[0]?.types[0]?.typeArguments));
  }

  returned(...args: Expression[]): Expression {
    const { node, frame } = this.source;
    return this.#derived((from) =>
      from.flatMap((fn) =>
        fn.kind === "closure"
          ? this.#tracer.returned(fn, node ?? fn.node, frame, () =>
              args.map((each) => itemWithNode(this.#tracer, each)),
            )
          : [],
      ),
    );
  }

  origins(): PackageValue[] {
    return this.#values.flatMap((value) => (value.kind === "external" ? [packageValue(this.#tracer, value)] : []));
  }

  isOfPackages(): boolean {
    return this.#values.every(
      (value) => value.kind === "external" || isNothing(value) || (value.kind === "constant" && value.value === ""),
    );
  }

  decorators(): LibraryCall[] {
    return this.appliedDecorators().flatMap(({ call }) => call ?? []);
  }

  appliedDecorators(): ReturnType<Expression["appliedDecorators"]> {
    return appliedDecorators(this.#tracer, this.#declarations());
  }

  bareDecorators(): string[] {
    return this.#declarations()
      .flatMap((each) => (ts.canHaveDecorators(each) && ts.getDecorators(each)) || [])
      .flatMap((decorator) => this.#tracer.valuesOf(decorator.expression, this.#tracer.top))
      .flatMap((value) => (value.kind === "external" && !value.madeBy ? [pathText(value.path)] : []));
  }

  members(): Member[] {
    const tracer = this.#tracer;
    const member = (name: string, value: Expression): Member => {
      const file = tracer.project.paths.shown(sourceOf(value).node!.getSourceFile().fileName);
      return { name, value, file };
    };
    const properties = this.#values.flatMap((value) => writtenProperties(tracer, value));
    return [
      ...properties.map(({ name, owner, node, frame }) =>
        member(
          name,
          expression(tracer, { values: () => readOption(tracer, [owner], name, this.source.node), node, frame }),
        ),
      ),
      ...this.methods().map((method) => member(declaredName(sourceOf(method).node!) ?? "", method)),
    ];
  }

  module(): Expression {
    const { node } = this.source;
    return this.#derived(() => (node ? modulesNamedIn(this.#tracer.project, node) : []));
  }

  methods(): Expression[] {
    return this.#values.flatMap((value) => {
      const type = value.kind === "instance" ? value.of : value.kind === "class" ? value : undefined;
      if (!type) return [];
      const members = lineageOf(this.#tracer, type).classes.flatMap((each) => [...each.node.members]);
      const methods = members.filter((each) => ts.isMethodDeclaration(each) && isFn(each) && !isStatic(each));
      const self = value.kind === "instance" ? value : anyInstance(type);
      return uniqueBy(methods, declaredName).map((method) => declaredExpression(this.#tracer, method, self));
    });
  }

  parameters(): Expression[] {
    const { node } = this.source;
    const fn = node && ts.isCallExpression(node) ? this.#values.find((each) => each.kind === "closure") : undefined;
    return this.#declarations()
      .flatMap((each) => parametersOf((ts.isClassLike(each) && constructorOf(each)) || each))
      .slice(fn?.bound?.().length)
      .map((parameter) => declaredExpression(this.#tracer, parameter));
  }

  lineage(): Expression[] {
    return sourceOf(this.class())
      .values()
      .flatMap((type) => (type.kind === "class" ? lineageOf(this.#tracer, type).classes : []))
      .map((type) => this.#derived(() => [type]));
  }

  heirs(): Expression[] {
    const tracer = this.#tracer;
    return this.#values
      .flatMap((type) => (type.kind === "class" ? declaredHeirs(tracer.project, type.node).slice(1) : []))
      .flatMap((heir) =>
        ts.isClassLike(heir) && !tracer.project.isInTest(heir) ? [declaredExpression(tracer, heir)] : [],
      );
  }

  type(): Expression {
    return classesIn(this.#tracer, [(this.source.node as ts.ParameterDeclaration | undefined)?.type])[0]!;
  }

  within(): Expression {
    const type = ts.findAncestor(this.source.node?.parent, ts.isClassLike);
    return type ? declaredExpression(this.#tracer, type) : this.#derived(() => [NOTHING]);
  }

  mayBe(other: Expression): boolean {
    const others = sourceOf(other).values;
    return this.#values.some((a) => others().some((b) => mayBeSame(a, b)));
  }
}

/** A class, a parameter, or a member as `self` has it. By default that is any instance of its class. */
export function declaredExpression(tracer: Tracer, node: ts.Node, self?: Value): Expression {
  const frame = frameAt(tracer, node);
  const values = (): Values => {
    if (!ts.isClassElement(node) || !ts.isClassLike(node.parent)) return tracer.declared(node, frame);
    const type = classValue(node.parent, frameAt(tracer, node.parent));
    return tracer.read([isStatic(node) ? type : (self ?? anyInstance(type))], declaredName(node) ?? "");
  };
  return expression(tracer, { values, node, frame });
}

function appliedDecorators(tracer: Tracer, declarations: ts.Node[]): ReturnType<Expression["appliedDecorators"]> {
  const callOf = (value: External): LibraryCall => packageValue(tracer, value).calls.at(-1)!;
  const composed = (value: External): Item[] | undefined =>
    rowFor(callOf(value))?.row.composes && callOf(value).arguments.map((each) => itemWithNode(tracer, each));
  return declarations
    .flatMap((each) => (ts.canHaveDecorators(each) && ts.getDecorators(each)) || [])
    .flatMap((decorator) => appliedBy(tracer, tracer.valuesOf(decorator.expression, tracer.top), decorator, composed))
    .map(({ value, isSure }) => ({ call: value && callOf(value), isSure }));
}

function nameOfGiver(written: ts.Expression): string | undefined {
  const node = unwrap(written);
  if (isInvocation(node)) return nameOfGiver(calleeOf(node));
  return ts.isIdentifier(node) || isAccess(node) ? writtenName(node) : undefined;
}

function writtenProperty(object: ts.Node | undefined, name: string): ts.Node | undefined {
  const literal = object && ts.isExpression(object) ? unwrap(object) : undefined;
  const properties = literal && ts.isObjectLiteralExpression(literal) ? literal.properties : [];
  const property = properties.find((each) => each.name && ts.isIdentifier(each.name) && each.name.text === name);
  return property && (ts.isPropertyAssignment(property) ? property.initializer : property.name);
}

/** Any value of a package's type. */
export function valueOfType(packageName: string, type: string, declaration?: ts.Node): Value {
  return extend(foreign({ package: packageName, names: [type] }) as External, { kind: "type", declaration });
}

/** The classes that types name. */
function classesIn(tracer: Tracer, types: readonly (ts.TypeNode | undefined)[] = []): Expression[] {
  return types.map((type) => {
    const name = type && ts.isTypeReferenceNode(type) && ts.isIdentifier(type.typeName) ? type.typeName : undefined;
    return expression(tracer, {
      values: () => (name ? tracer.valuesOf(name, tracer.top) : [NOTHING]),
      // A type parameter's name says nothing of the class that it stands for.
      node: name && declarationOf(tracer.project, name)?.kind !== ts.SyntaxKind.TypeParameter ? name : undefined,
      frame: tracer.top,
    });
  });
}

export function packageValue(tracer: Tracer, value: External): PackageValue {
  return remember(packageValues, value, () => {
    const shown: PackageValue = {
      package: value.origin.package,
      libraries: [...configuredFor(tracer.project.config, value.origin.package), ...librariesOf(value.origin.package)],
      isUnresolved: value.origin.unresolved !== undefined,
      path: pathText(value.path),
      calls: [],
      isModelled: librariesOf(value.origin.package).length > 0,
      isOfSameObject: (other) => startTogether(value, externals.get(other)!),
    };
    externals.set(shown, value);
    for (const [index, link] of value.path.entries()) {
      if (link.kind === "call")
        shown.calls.push(
          libraryCall(tracer, link.callee ?? { ...value, path: value.path.slice(0, index) }, link.node, link.frame),
        );
      else if (link.kind === "heir") shown.heir = expression(tracer, { values: () => [link.value], frame: tracer.top });
      else if (link.kind === "type" && link.declaration) {
        const declaration = expression(tracer, { values: () => [value], node: link.declaration, frame: tracer.top });
        shown.annotated = { declaration, typeArguments: classesIn(tracer, link.node?.typeArguments) };
      }
    }
    return shown;
  });
}

/** The call of a package's `callee` that `node` makes. `isHelped` says that a helper of the project awaits it. */
export function libraryCall(
  tracer: Tracer,
  callee: External,
  node: Invocation,
  frame: Frame,
  isHelped = false,
): LibraryCall {
  const byCallee = tracer.project.memo("libraryCalls", tracer, () => new WeakMap<External, Map<string, LibraryCall>>());
  const known = remember(byCallee, callee, () => new Map());
  return remember(
    known,
    `${placeKey(node, frame)} ${isHelped}`,
    () => new TracedCall(tracer, callee, node, frame, isHelped),
  );
}

/** A class for the same reason as `TracedExpression`. */
class TracedCall implements LibraryCall {
  name: string;
  receiver: PackageValue;
  readonly place: Place;
  readonly isNew: boolean;
  readonly isAwaited: boolean;
  readonly isPromised: boolean;
  readonly #tracer: Tracer;
  readonly #callee: External;
  readonly #isHelped: boolean;
  #arguments: Expression[] | undefined;
  /** Whether a model has given it another name, receiver and arguments than those that are written. */
  #isStandIn = false;

  constructor(tracer: Tracer, callee: External, node: Invocation, frame: Frame, isHelped: boolean) {
    this.#tracer = tracer;
    this.#callee = callee;
    this.#isHelped = isHelped;
    const last = callee.path.at(-1);
    const isNamed = last?.kind === "member";
    this.name = isNamed ? last.name : "()";
    this.receiver = packageValue(tracer, isNamed ? { ...callee, path: callee.path.slice(0, -1) } : callee);
    this.place = { node, frame, maker: callee.path.find((link) => link.kind === "call")?.frame };
    this.isNew = ts.isNewExpression(node);
    this.isAwaited = isHelped || !isReturned(node);
    this.isPromised =
      isHelped || isPromised(node) || (isAwaitedLater(node) && librariesOf(callee.origin.package).length === 0);
  }

  #of(value: Value): Expression {
    return expression(this.#tracer, { values: () => [value], frame: this.place.frame });
  }

  get arguments(): Expression[] {
    const { node, frame } = this.place;
    return (this.#arguments ??= argumentItems(this.#tracer, argumentsOf(node), frame).map((item) =>
      expression(this.#tracer, { ...item, frame }),
    ));
  }

  get typeArguments(): Expression[] {
    return classesIn(this.#tracer, this.place.node.typeArguments);
  }

  argument(index: number): Expression {
    return this.arguments[index] ?? this.#of(NOTHING);
  }

  parameter(index: number): Expression {
    const { node, frame } = this.place;
    const called = extend(this.#callee, { kind: "call", node, frame, callee: this.#callee });
    return this.#of(extend(called, { kind: "parameter", index }));
  }

  destination(): ReturnType<LibraryCall["destination"]> {
    return destinationOf(this.place.node, this.place.frame);
  }

  file(): string {
    return this.#tracer.project.paths.shown(this.place.node.getSourceFile().fileName);
  }

  isWrittenAs(other: LibraryCall): boolean {
    return placeOf(other).node === this.place.node;
  }

  self(): Expression {
    return this.#of(externals.get(this.receiver)!);
  }

  writtenSelf(): Expression {
    const written = this.#isStandIn ? undefined : methodCall(this.place.node)?.receiver;
    return written ? writtenExpression(this.#tracer, unwrap(written), this.place.frame) : this.self();
  }

  writtenName(): string {
    return writtenName(calleeOf(this.place.node));
  }

  order(other: LibraryCall): ReturnType<LibraryCall["order"]> {
    return orderOf(this.#tracer, this.place, placeOf(other));
  }

  conditionBeside(other?: LibraryCall): ReturnType<LibraryCall["conditionBeside"]> {
    return conditionBeside(this.#tracer, this.place, other && placeOf(other));
  }

  heldAs(): string | undefined {
    return heldAs(this.place.node);
  }

  holder(): Expression | undefined {
    const { node, frame } = this.place;
    const { parent } = wrapped(node);
    return ts.isPropertyAssignment(parent) ? writtenExpression(this.#tracer, parent.parent, frame) : undefined;
  }

  keyPaths(): string[][] {
    return keyPathsOf(this.#tracer.project, this.place.node);
  }

  mayBeStopped(): boolean {
    return mayBeStopped(this.place.node);
  }

  givenTo(names: string): ReturnType<LibraryCall["givenTo"]> {
    const tracer = this.#tracer;
    const callsAt = (outer: Invocation): LibraryCall[] =>
      names.split(" ").includes(writtenName(calleeOf(outer)))
        ? libraryCallsAt(tracer, outer, frameAt(tracer, outer))
        : [];
    return callsEnclosing(tracer.project, this.place.node, (outer) => callsAt(outer).length > 0).flatMap((found) =>
      callsAt(found.node).map((outer) => ({ call: outer, mayBeStopped: found.mayBeStopped })),
    );
  }

  standingFor(name: string, others: (Expression | string)[], receiver = this.receiver): LibraryCall {
    const made = new TracedCall(this.#tracer, this.#callee, this.place.node, this.place.frame, this.#isHelped);
    made.#arguments = others.map((each) => (typeof each === "string" ? this.#of(constant(each)) : each));
    made.#isStandIn = true;
    return Object.assign(made, { name, receiver });
  }
}

/** The calls into packages that `node` may be. */
export function libraryCallsAt(tracer: Tracer, node: Invocation, frame: Frame): LibraryCall[] {
  return tracer
    .valuesOf(calleeOf(node), frame)
    .flatMap((callee) => (callee.kind === "external" ? [libraryCall(tracer, callee, node, frame)] : []));
}
