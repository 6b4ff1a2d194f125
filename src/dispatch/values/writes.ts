// What is assigned to a property, and how a function that is read from an object is bound to it.
import { groupBy, remember } from "../../base/collections.js";
import { ts } from "../../syntax/compiler.js";
import { ancestorsOf, contextualMember } from "../../project/heritage.js";
import { declarationOf } from "../../project/references.js";
import {
  argumentsOf,
  invocationOf,
  isCallOf,
  declaredName,
  holderOf,
  isThis,
  scopeOf,
  unwrap,
  type Access,
} from "../../syntax/nodes.js";
import { frameAt, framesAt } from "./frames.js";
import { mayBeSame } from "./identity.js";
import {
  isNothing,
  isUnknown,
  withSelf,
  type ClassValue,
  type Closure,
  type Frame,
  type Instance,
  type ObjectValue,
  type Tracer,
  type Value,
  type Values,
} from "./value.js";
import { assignedValues } from "./variables.js";

export function getterResult(tracer: Tracer, getter: Closure): Values {
  return tracer.returned(getter, getter.node, getter.frame, () => []);
}

/** A `function` that is read from an object is called on it. One that was already read from another keeps that. */
export function boundTo(values: Values, receiver: Value): Values {
  return values.map((value) =>
    value.kind === "closure" && !value.self && !ts.isArrowFunction(value.node) && ts.isExpression(value.node)
      ? withSelf(value, [receiver])
      : value,
  );
}

type Owner = Instance | ClassValue | ObjectValue | Closure;

/** What is assigned to `owner.name` anywhere. `building` has the frames of an instance's constructors. */
export function writtenTo(tracer: Tracer, owner: Owner, name: string, building: Frame[]): Values {
  return candidateWrites(tracer, owner, name).flatMap((write) => {
    const built = building.find(({ scope }) => scope === scopeOf(write));
    if (built && isThis(write.expression)) return assignedValues(tracer, write, built);
    const isOwnWrite = isThis(write.expression);
    const near = building.find(({ scope }) => ts.findAncestor(write, (outer) => outer === scope)) ?? owner.frame;
    const self = isOwnWrite ? [owner] : undefined;
    if (!isOwnWrite && !mayWrite(tracer, write, frameAt(tracer, write, near), owner)) return [];
    const runs = framesAt(tracer, write, near, self).filter((run) => isOwnWrite || mayWrite(tracer, write, run, owner));
    return runs.flatMap((run) => assignedValues(tracer, write, run));
  });
}

/** The writes to this name that the types do not rule out. */
export function candidateWrites({ project }: Tracer, owner: Owner, name: string): Access[] {
  const byHolder = project.memo("writes", name, () =>
    groupBy(project.index().writes.get(name) ?? [], (write): ts.Node | undefined => {
      const declaration = isThis(write.expression)
        ? ts.findAncestor(write, (outer) => ts.isClassElement(outer) || ts.isMethodDeclaration(outer))
        : declarationOf(project, write);
      const holder = declaration && holderOf(declaration);
      return holder && (ts.isClassLike(holder) || (isThis(write.expression) && ts.isObjectLiteralExpression(holder)))
        ? holder
        : undefined;
    }),
  );
  const holders = ancestorsOf(project, owner.kind === "instance" ? owner.of.node : owner.node);
  const madeAs = owner.kind === "instance" ? owner.of.node : owner.node;
  const mayReach = (write: Access): boolean => {
    const member = declarationOf(project, write);
    if (!member || holders.includes(holderOf(member))) return true;
    if (owner.kind === "object" && contextualMember(project, owner.node, name) === member) return true;
    const { checker } = project;
    return checker.isTypeAssignableTo(
      checker.getTypeAtLocation(madeAs),
      checker.getTypeAtLocation(write.expression).getNonNullableType(),
    );
  };
  const others = byHolder.has(undefined)
    ? remember(
        project.memo("writesOfOthers", madeAs, () => new Map<string, Access[]>()),
        name,
        () => byHolder.get(undefined)!.filter(mayReach),
      )
    : [];
  return [...holders.flatMap((holder) => byHolder.get(holder) ?? []), ...others];
}

function mayWrite(tracer: Tracer, write: Access, frame: Frame, owner: Owner): boolean {
  const receivers = tracer.valuesOf(unwrap(write.expression), frame);
  if (receivers.some((receiver) => mayBeSame(receiver, owner))) return true;
  if (receivers.length > 0 && !receivers.some(isUnknown)) return false;
  const { project } = tracer;
  const member = declarationOf(project, write);
  if (!member) return false;
  if (owner.kind === "object" && contextualMember(project, owner.node, declaredName(member) ?? "") === member)
    return true;
  return ancestorsOf(project, owner.kind === "instance" ? owner.of.node : owner.node).includes(holderOf(member));
}

/** What `Object.assign(this, …)` in an instance's own classes puts under `name`. */
export function assignedInBulk(tracer: Tracer, owner: Instance | ClassValue, name: string, building: Frame[]): Values {
  const { project } = tracer;
  const byClass = project.memo("assignsToThis", "", () => {
    const calls = (project.index().accesses.get("assign") ?? []).flatMap((access) => invocationOf(access) ?? []);
    const onThis = calls.filter(
      (call) => isCallOf(call, "Object", "assign") && argumentsOf(call)[0] && isThis(argumentsOf(call)[0]!),
    );
    return groupBy(onThis, (call): ts.Node | undefined => ts.findAncestor(call, ts.isClassLike));
  });
  if (owner.kind === "class" || byClass.size === 0) return [];
  return ancestorsOf(project, owner.of.node)
    .flatMap((type) => byClass.get(type) ?? [])
    .flatMap((call) => {
      const built = building.find(({ scope }) => scope === scopeOf(call));
      const runs = built ? [built] : framesAt(tracer, call, owner.frame, [owner]);
      return runs.flatMap((run) =>
        argumentsOf(call)
          .slice(1)
          .flatMap((source) => tracer.valuesOf(source, run)),
      );
    })
    .flatMap((source) => tracer.read([source], name))
    .filter((value) => !isNothing(value));
}
