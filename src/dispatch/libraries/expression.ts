// Shows traced values to library models, as the expressions and calls of `libraries/code.ts`.
import { once, remember } from "../../base/collections.js";
import type { Expression, LibraryCall, PackageValue } from "../../libraries/code.js";
import { isPromised } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { nameNode, ownerName, writtenName } from "../../syntax/names.js";
import { argumentsOf, calleeOf, isAccess, isInvocation, unwrap, type Invocation } from "../../syntax/nodes.js";
import { argumentItems, itemsOfAll } from "../values/collections.js";
import { pathText } from "../values/externals.js";
import { mayBeSame } from "../values/identity.js";
import { templateOf } from "../values/texts.js";
import {
  anyInstance,
  isNothing,
  NOTHING,
  type External,
  type Frame,
  type Item,
  type Tracer,
  type Values,
} from "../values/value.js";

/** What lies behind an expression. `node` is a declaration, or the expression where it is written out. */
export interface Source {
  values(): Values;
  node?: ts.Node;
  frame: Frame;
}

const sources = new WeakMap<Expression, Source>();
const packageValues = new WeakMap<External, PackageValue>();
const callsByCallee = new WeakMap<External, Map<string, LibraryCall>>();

export function sourceOf(shown: Expression): Source {
  return sources.get(shown)!;
}

export function itemOf(shown: Expression): Item {
  return { values: sourceOf(shown).values };
}

export function expression(tracer: Tracer, source: Source): Expression {
  const { node, frame } = source;
  const values = once(source.values);
  const derived = (change: (from: Values) => Values, written?: ts.Node): Expression =>
    expression(tracer, { values: () => change(values()), node: written, frame });
  const shown: Expression = {
    isGiven: () => values().some((value) => !isNothing(value)),
    constant() {
      const template = templateOf(tracer, values());
      return template?.isConstant ? template.text : undefined;
    },
    template: () => templateOf(tracer, values())?.text,
    name() {
      const type = values().find((value) => value.kind === "class" || value.kind === "instance");
      if (type) return ownerName(type.kind === "class" ? type.node : type.of.node);
      return node && ts.isExpression(node) ? nameOfGiver(node) : undefined;
    },
    property: (name) => derived((from) => tracer.read(from, name), writtenProperty(node, name)),
    elements: () =>
      values().some(({ kind }) => kind === "collection")
        ? itemsOfAll(tracer, values()).flatMap((item) => expression(tracer, { ...item, frame }).elements())
        : [shown],
    isFunction: () => values().some(({ kind }) => kind === "closure"),
    instance: () => derived((from) => from.map((each) => (each.kind === "class" ? anyInstance(each) : each)), node),
    class: () => derived((from) => from.map((each) => (each.kind === "instance" ? each.of : each)), node),
    returned: (...args) =>
      derived((from) =>
        from.flatMap((fn) =>
          fn.kind === "closure" ? tracer.returned(fn, node ?? fn.node, frame, () => args.map(itemOf)) : [],
        ),
      ),
    origins: () => values().flatMap((value) => (value.kind === "external" ? [packageValue(tracer, value)] : [])),
    decorators() {
      const declarations =
        node && ts.canHaveDecorators(node) ? [node] : values().flatMap((each) => ("node" in each ? each.node : []));
      return declarations
        .flatMap((each) => (ts.canHaveDecorators(each) && ts.getDecorators(each)) || [])
        .flatMap((decorator) =>
          isInvocation(decorator.expression) ? libraryCallsAt(tracer, decorator.expression, tracer.top) : [],
        );
    },
    mayBe: (other) =>
      values().some((a) =>
        sourceOf(other)
          .values()
          .some((b) => mayBeSame(a, b)),
      ),
  };
  sources.set(shown, { ...source, values });
  return shown;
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

function packageValue(tracer: Tracer, value: External): PackageValue {
  return remember(packageValues, value, () => {
    const shown: PackageValue = { package: value.origin.package, path: pathText(value.path), calls: [] };
    for (const [index, link] of value.path.entries()) {
      if (link.kind === "call")
        shown.calls.push(
          libraryCall(tracer, link.callee ?? { ...value, path: value.path.slice(0, index) }, link.node, link.frame),
        );
      else if (link.kind === "heir") shown.heir = expression(tracer, { values: () => [link.value], frame: tracer.top });
      else if (link.kind === "type" && link.declaration) {
        const classes = (link.node?.typeArguments ?? []).map((type) => {
          const name = ts.isTypeReferenceNode(type) && ts.isIdentifier(type.typeName) ? type.typeName : undefined;
          return expression(tracer, {
            values: () => (name ? tracer.valuesOf(name, tracer.top) : [NOTHING]),
            node: name,
            frame: tracer.top,
          });
        });
        const declaration = expression(tracer, { values: () => [value], node: link.declaration, frame: tracer.top });
        shown.annotated = { declaration, typeArguments: classes };
      }
    }
    return shown;
  });
}

/** The call of a package's `callee` that `node` makes. */
export function libraryCall(tracer: Tracer, callee: External, node: Invocation, frame: Frame): LibraryCall {
  const known = remember(callsByCallee, callee, () => new Map());
  return remember(known, `${node.pos} ${node.end} ${frame.id}`, () => {
    const last = callee.path.at(-1);
    const isNamed = last?.kind === "member";
    const given = once(() =>
      argumentItems(tracer, argumentsOf(node), frame).map((item) => expression(tracer, { ...item, frame })),
    );
    return {
      name: isNamed ? last.name : "()",
      receiver: packageValue(tracer, isNamed ? { ...callee, path: callee.path.slice(0, -1) } : callee),
      get arguments() {
        return given();
      },
      argument: (index: number) => given()[index] ?? expression(tracer, { values: () => [NOTHING], frame }),
      isNew: ts.isNewExpression(node),
      isPromised: isPromised(node),
      location: () => tracer.project.siteOf(nameNode(calleeOf(node))),
    };
  });
}

/** The calls into packages that `node` may be. */
export function libraryCallsAt(tracer: Tracer, node: Invocation, frame: Frame): LibraryCall[] {
  return tracer
    .valuesOf(calleeOf(node), frame)
    .flatMap((callee) => (callee.kind === "external" ? [libraryCall(tracer, callee, node, frame)] : []));
}
