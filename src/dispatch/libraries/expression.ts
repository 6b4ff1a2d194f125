// Implements the `Expression` interface of `libraries/code.ts`, through which models see traced values.
import { once, uniqueBy } from "../../base/collections.js";
import type { Condition } from "../../flow/conditions.js";
import type { Expression, LibraryCall, Member, PackageValue } from "../../libraries/code.js";
import { declaredHeirs } from "../../project/heritage.js";
import { declarationOf } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import { nameOf, ownerName, writtenName } from "../../syntax/names.js";
import {
  calleeOf,
  constructorOf,
  declaredName,
  decoratorsOf,
  isFn,
  isStatic,
  ownNodes,
  parametersOf,
  isAccess,
  isInvocation,
  unwrap,
} from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import { lineageOf } from "../values/classes.js";
import { itemsOfAll } from "../values/collections.js";
import { isText } from "../values/data.js";
import { pathText } from "../values/externals.js";
import { frameAt } from "../values/frames.js";
import { mayBeSame } from "../values/identity.js";
import { templateOf } from "../values/texts.js";
import {
  anyInstance,
  classValue,
  collection,
  keyOf,
  isNothing,
  isUnknown,
  NOTHING,
  primitive,
  type Certain,
  type Frame,
  type Item,
  type Tracer,
  type Value,
  type Values,
} from "../values/value.js";
import { elementsOf, loose } from "../values/variables.js";
import { attributeValues } from "./attributes.js";
import { appliedDecorators } from "./decorators.js";
import { readOption } from "./options.js";
import { baseArgumentsOf } from "./heirs.js";
import { conditionOfElement } from "./places.js";
import { modulesNamedIn, writtenProperties } from "./properties.js";
import { itemWithNode, sourceOf, type Source } from "./source.js";

const MOST_NESTED_LISTS = 5;

export function writtenExpression(tracer: Tracer, node: ts.Expression, frame: Frame): Expression {
  return expression(tracer, { values: () => tracer.valuesOf(node, frame), node, frame });
}

function hasList(values: Values): boolean {
  return values.some(({ kind }) => kind === "collection");
}

export function expression(tracer: Tracer, source: Source): Expression {
  return new TracedExpression(tracer, source);
}

/** This is a class for speed: models make hundreds of thousands of these, and use only one or two methods of each. */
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
    return node && (ts.isExpression(node) ? producerName(node) : declaredName(node));
  }

  factoryName(): string | undefined {
    const { node } = this.source;
    return node && ts.isCallExpression(node) ? producerName(node) : undefined;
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

  /** @param outer The lists that contain this one, which end the recursion for a cyclic or ever-growing list. */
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
    return this.#values.flatMap((value) => (value.kind === "external" ? [this.#tracer.packageValue(value)] : []));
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
      .flatMap(decoratorsOf)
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

/** The expression for a class, a parameter or a member. A member is read from `self`, or else from any instance. */
export function declaredExpression(tracer: Tracer, node: ts.Node, self?: Value): Expression {
  const frame = frameAt(tracer, node);
  const values = (): Values => {
    if (!ts.isClassElement(node) || !ts.isClassLike(node.parent)) return tracer.declared(node, frame);
    const type = classValue(node.parent, frameAt(tracer, node.parent));
    return tracer.read([isStatic(node) ? type : (self ?? anyInstance(type))], declaredName(node) ?? "");
  };
  return expression(tracer, { values, node, frame });
}

function producerName(written: ts.Expression): string | undefined {
  const node = unwrap(written);
  // What a container gives for a class, as in `app.get(AuthGuard)`, is named for that class.
  const [token] =
    ts.isCallExpression(node) && /^(get|resolve)$/.test(writtenName(node.expression)) ? node.arguments : [];
  if (token && ts.isIdentifier(token) && /^[A-Z]+[a-z]/.test(token.text)) return token.text;
  if (isInvocation(node)) return producerName(calleeOf(node));
  return ts.isIdentifier(node) || isAccess(node) ? writtenName(node) : undefined;
}

function writtenProperty(object: ts.Node | undefined, name: string): ts.Node | undefined {
  const literal = object && ts.isExpression(object) ? unwrap(object) : undefined;
  const properties = literal && ts.isObjectLiteralExpression(literal) ? literal.properties : [];
  const property = properties.find((each) => each.name && ts.isIdentifier(each.name) && each.name.text === name);
  return property && (ts.isPropertyAssignment(property) ? property.initializer : property.name);
}

/** The classes that types name. */
export function classesIn(tracer: Tracer, types: readonly (ts.TypeNode | undefined)[] = []): Expression[] {
  return types.map((type) => {
    const name = type && ts.isTypeReferenceNode(type) && ts.isIdentifier(type.typeName) ? type.typeName : undefined;
    return expression(tracer, {
      values: () => (name ? tracer.valuesOf(name, tracer.top) : [NOTHING]),
      // A type parameter is left unnamed, since its name is not that of a class.
      node: name && declarationOf(tracer.project, name)?.kind !== ts.SyntaxKind.TypeParameter ? name : undefined,
      frame: tracer.top,
    });
  });
}
