// Inheritance and construction.
import { groupBy } from "../../base/collections.js";
import type { Project } from "../../project/project.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import {
  baseExpression,
  constructorOf,
  declaredName,
  hasModifier,
  isFn,
  isParameterProperty,
  isStatic,
  isThis,
  methodCall,
  ownNodes,
} from "../../syntax/nodes.js";
import { argumentItems, directArguments, itemsOfAll } from "./collections.js";
import { enter, frameFor } from "./frames.js";
import {
  itemAt,
  withSelf,
  type ClassValue,
  type Frame,
  type Instance,
  type Item,
  type Tracer,
  type Value,
} from "./value.js";

export interface Lineage {
  /** The class itself first. */
  classes: ClassValue[];
  /** The first base that is not a class of the project, if there is one. */
  root?: Value;
}

export function lineageOf(tracer: Tracer, type: ClassValue): Lineage {
  const classes = [type];
  for (const each of classes) {
    const base = baseExpression(each.node);
    const [value] = base ? tracer.valuesOf(base, each.frame) : [];
    if (value?.kind !== "class") return { classes, root: value };
    if (!classes.some(({ key }) => key === value.key) && classes.length < 50) classes.push(value);
  }
  return { classes };
}

/** The members of one class that have this name and exist when the code runs. */
export function membersNamed(
  tracer: Tracer,
  type: ts.ClassLikeDeclaration,
  name: string,
  wantsStatic: boolean,
): ts.Declaration[] {
  const byName = tracer.project.memo("classMembers", type, () => {
    const all = [...type.members, ...(constructorOf(type)?.parameters.filter(isParameterProperty) ?? [])];
    const real = all.filter(
      (member) => (isFn(member) || !ts.isFunctionLike(member)) && !hasModifier(member, ts.SyntaxKind.AbstractKeyword),
    );
    return groupBy(real, (member) => `${isStatic(member)} ${memberName(tracer.project, member)}`);
  });
  return byName.get(`${wantsStatic} ${name}`) ?? [];
}

export function isSuperCall(node: ts.Node): node is ts.CallExpression {
  return ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.SuperKeyword;
}

/** The frame of each constructor that builds `instance`, in the order of its lineage. */
export function constructorFrames(tracer: Tracer, instance: Instance): Frame[] {
  const frames: Frame[] = [];
  const self = [instance];
  let entered: Pick<Frame, "args" | "call" | "caller"> = instance.args
    ? { args: instance.args, call: instance.node, caller: instance.frame }
    : {};
  for (const type of lineageOf(tracer, instance.of).classes) {
    const own = constructorOf(type.node);
    const frame = frameFor(tracer, { scope: own ?? type.node, parent: type.frame, self, ...entered });
    frames.push(frame);
    const superCall = own && tracer.project.ofText("superCall", own, () => ownNodes(own, isSuperCall)[0]);
    if (superCall)
      entered = { args: directArguments(tracer, superCall.arguments, frame), call: superCall, caller: frame };
  }
  return frames;
}

/** The frames of the constructors that build a value, whether they are a class's or plain functions. */
export function buildingFrames(tracer: Tracer, value: Value): Frame[] {
  if (value.kind === "instance") return constructorFrames(tracer, value);
  if (value.kind !== "derived" || !value.builder) return [];
  const frames = [enter(tracer, withSelf(value.builder.fn, [value]), value.node, value.frame, value.builder.args)];
  // A constructor function calls its base as `Base.call(this, …)`.
  for (const frame of frames) {
    for (const call of ownNodes(frame.scope, ts.isCallExpression)) {
      const { invokes } = builtinAsWritten(call);
      const [self, ...rest] = call.arguments;
      const [base] = invokes && self && isThis(self) ? tracer.valuesOf(methodCall(call)?.receiver ?? self, frame) : [];
      if (base?.kind !== "closure" || frames.some(({ scope }) => scope === base.node)) continue;
      const given = (): Item[] => argumentItems(tracer, rest, frame);
      const args = invokes === "list" ? () => itemsOfAll(tracer, itemAt(given(), 0)) : given;
      frames.push(enter(tracer, withSelf(base, [value]), call, frame, args));
    }
  }
  return frames;
}

export function classOfScope(scope: ts.Node): ts.ClassLikeDeclaration | undefined {
  return ts.isClassLike(scope) ? scope : ts.isConstructorDeclaration(scope) ? scope.parent : undefined;
}

/** The name of a member whose key is this symbol, such as `[Symbol.dispose]` or `[mySymbol]`. Aliases are resolved. */
export function symbolKeyName(type: ts.Type): string | undefined {
  if (!(type.flags & ts.TypeFlags.UniqueESSymbol)) return undefined;
  const { name, valueDeclaration } = type.symbol;
  return valueDeclaration && declaredName(valueDeclaration.parent) === "SymbolConstructor"
    ? `[Symbol.${name}]`
    : `[${name}]`;
}

function memberName({ checker }: Project, member: ts.NamedDeclaration): string | undefined {
  const key =
    member.name && ts.isComputedPropertyName(member.name)
      ? checker.getTypeAtLocation(member.name.expression)
      : undefined;
  return (key && symbolKeyName(key)) ?? declaredName(member);
}
