// A property is what its object declares, and what is written to it.
import { remember, groupBy } from "../../base/collections.js";
import { ts } from "../compiler.js";
import type { Project } from "../project/project.js";
import { usesOf } from "../project/uses.js";
import { ancestorsOf, contextualMember } from "../project/heritage.js";
import { declarationOf } from "../project/references.js";
import {
  accessOn,
  assignmentTo,
  declaredName,
  holderOf,
  isFn,
  isThis,
  scopeOf,
  unwrap,
  wrapped,
  type Access,
} from "../syntax/nodes.js";
import { constructorFrames, lineageOf, membersNamed } from "./classes.js";
import { addedTo, valuesUnder } from "./collections.js";
import { decorated } from "./decorators.js";
import { frameAt, frameFor, framesAt } from "./frames.js";
import {
  objectValue,
  builtin,
  closure,
  constant,
  isNothing,
  isUnknown,
  mayBeSame,
  NOTHING,
  orUnknown,
  UNKNOWN,
  UNKNOWN_ITEM,
  withSelf,
  type ClassValue,
  type Closure,
  type Frame,
  type Instance,
  type Item,
  type ObjectValue,
  type Tracer,
  type Value,
  type Values,
} from "./value.js";
import { asDeclared, assignedValues, globalValue, symbolValues } from "./variables.js";

export function memberOf(tracer: Tracer, value: Value, name: string): Values {
  switch (value.kind) {
    case "instance":
    case "class":
      return classMember(tracer, value, name);
    case "object":
      return objectMember(tracer, value, name);
    case "closure":
      return orUnknown(writtenTo(tracer, value, name, []));
    case "descriptor":
      return name === "value" ? value.method : [UNKNOWN];
    case "module": {
      const { checker } = tracer.project;
      const exported =
        checker.tryGetMemberInModuleExports(name, value.symbol) ??
        checker.getTypeOfSymbol(value.symbol).getProperty(name);
      return exported ? symbolValues(tracer, exported, tracer.top) : [UNKNOWN];
    }
    case "builtin":
      return [
        /^(globalThis|global|window)$/.test(value.name)
          ? globalValue(name)
          : builtin(value.name && `${value.name}.${name}`),
      ];
    case "external":
      return [{ ...value, madeBy: undefined, key: `${value.key}.` }];
    case "unknown":
      return [UNKNOWN];
    default:
      return isNothing(value) ? [] : [builtin()];
  }
}

/** The getter or setter that an access to `name` runs. `above` skips that class and its heirs, as `super` does. */
export function accessorsOf(
  tracer: Tracer,
  value: Value,
  name: string,
  kind: ts.SyntaxKind,
  above?: ts.Node,
): Closure[] {
  let found: { members: readonly ts.Node[]; frame: Frame } | undefined;
  if (value.kind === "object")
    found = { members: value.node.properties.filter((each) => declaredName(each) === name), frame: value.frame };
  else if (value.kind === "instance" || value.kind === "class") found = declaringClass(tracer, value, name, above);
  return (found?.members ?? [])
    .filter(isFn)
    .filter((member) => member.kind === kind)
    .map((member) => withSelf(closure(member, found!.frame), [value]));
}

function declaringClass(
  tracer: Tracer,
  value: Instance | ClassValue,
  name: string,
  above?: ts.Node,
): { members: ts.Declaration[]; frame: Frame; index: number } | undefined {
  const { classes } = lineageOf(tracer, value.kind === "class" ? value : value.of);
  const start = classes.findIndex(({ node }) => node === above) + 1;
  for (const [index, { node, frame }] of classes.entries()) {
    const members = index < start ? [] : membersNamed(tracer, node, name, value.kind === "class");
    const real = members.filter((member) => !(ts.getCombinedModifierFlags(member) & ts.ModifierFlags.Ambient));
    if (real.length > 0) return { members: real, frame, index };
  }
  return undefined;
}

export function classMember(tracer: Tracer, value: Instance | ClassValue, name: string, above?: ts.Node): Values {
  const { classes, root } = lineageOf(tracer, value.kind === "class" ? value : value.of);
  const found = declaringClass(tracer, value, name, above);
  const method = found?.members.find((member) => isFn(member) && !ts.isSetAccessor(member));
  if (method && ts.isGetAccessor(method))
    return gotten(tracer, withSelf(closure(method as Closure["node"], found!.frame), [value]));

  const frames = value.kind === "instance" ? constructorFrames(tracer, value) : [];
  const written = above ? [] : boundTo(writtenTo(tracer, value, name, frames), value);
  if (method) {
    const own = decorated(tracer, closure(method as Closure["node"], found!.frame));
    return [...own.map((each) => withSelf(each as Closure, [value])), ...written.filter((each) => !isUnknown(each))];
  }
  const field = found?.members[0];
  if (!field) {
    if (written.length > 0) return written;
    return root && mayInherit(tracer.project, value, root, name) ? memberOf(tracer, root, name) : [NOTHING];
  }
  const frame = frames[found.index] ?? frameFor(tracer, { scope: field, parent: found.frame, self: [value] });
  const initializer = (field as ts.PropertyDeclaration).initializer;
  const isFinal = ts.isParameter(field) || initializer;
  const inherited =
    !isFinal && found.index + 1 < classes.length ? classMember(tracer, value, name, classes[found.index]!.node) : [];
  const initial = ts.isParameter(field)
    ? tracer.declared(field, frame)
    : initializer
      ? tracer.valuesOf(initializer, frame)
      : inherited;
  return asDeclared(tracer, field, orUnknown([...boundTo(initial, value), ...written]));
}

/** A base in a package has only the members that its types declare. */
function mayInherit({ checker }: Project, value: Instance | ClassValue, root: Value, name: string): boolean {
  if (value.kind === "class" || root.kind !== "external" || root.untyped || name.startsWith("[")) return true;
  return checker.getTypeAtLocation(value.of.node).getProperty(name) !== undefined;
}

function gotten(tracer: Tracer, getter: Closure): Values {
  return tracer.returned(getter, getter.node, getter.frame, () => []);
}

/** A `function` that is read from an object is called on it. One that was already read from another keeps that. */
function boundTo(values: Values, receiver: Value): Values {
  return values.map((value) =>
    value.kind === "closure" && !value.self && !ts.isArrowFunction(value.node) && ts.isExpression(value.node)
      ? withSelf(value, [receiver])
      : value,
  );
}

function objectMember(tracer: Tracer, object: ObjectValue, name: string): Values {
  const found: Value[] = [];
  let isSettled = false;
  for (const property of object.node.properties.toReversed()) {
    const declared = declaredName(property);
    if (declared === name && !ts.isSetAccessor(property)) {
      found.push(...asDeclared(tracer, property, propertyValues(tracer, object, property)));
      isSettled = true;
    } else if (ts.isSpreadAssignment(property)) {
      const spread = tracer
        .valuesOf(property.expression, object.frame)
        .flatMap((source) => (isNothing(source) ? [NOTHING] : tracer.read([source], name)));
      found.push(...spread.filter((value) => !isNothing(value)));
      isSettled = spread.length > 0 && !spread.some((value) => isNothing(value) || isUnknown(value));
    } else if (declared === undefined) {
      found.push(...valuesUnder([propertyItem(tracer, object, property)], [constant(name)]));
    }
    if (isSettled) break;
  }
  // Following an object to its computed writes is dear, and only a table of functions or an open record has them.
  const isTable = isSettled
    ? found.some(({ kind }) => kind === "closure")
    : !contextualMember(tracer.project, object.node, name);
  const added = isTable ? valuesUnder(addedTo(tracer, object), [constant(name)]) : [];
  const all = [...found, ...boundTo([...writtenTo(tracer, object, name, []), ...added], object)];
  if (all.length > 0) return all;
  return wrapped(object.node) === object.node ? [NOTHING] : [UNKNOWN];
}

function propertyValues(tracer: Tracer, object: ObjectValue, property: ts.ObjectLiteralElementLike): Values {
  if (isFn(property)) {
    const method = withSelf(closure(property, object.frame), [object]);
    return ts.isGetAccessor(property) ? gotten(tracer, method) : [method];
  }
  const value = ts.isPropertyAssignment(property) ? property.initializer : (property.name as ts.Expression);
  return boundTo(tracer.valuesOf(value, object.frame), object);
}

function propertyItem(tracer: Tracer, object: ObjectValue, property: ts.ObjectLiteralElementLike): Item {
  const name = declaredName(property);
  const key = (): Values =>
    name === undefined
      ? tracer.valuesOf((property.name as ts.ComputedPropertyName).expression, object.frame)
      : [constant(name)];
  return {
    key,
    values: () => (name === undefined ? propertyValues(tracer, object, property) : tracer.read([object], name)),
    isLoose: true,
  };
}

export function propertiesOf(tracer: Tracer, value: Value): readonly Item[] {
  if (value.kind === "module") {
    const exported = tracer.project.checker.getExportsOfModule(value.symbol);
    return exported.map((symbol) => ({
      key: () => [constant(symbol.name)],
      values: () => symbolValues(tracer, symbol, tracer.top),
      isLoose: true,
    }));
  }
  if (value.kind !== "object") return isNothing(value) ? [] : [UNKNOWN_ITEM];
  const declared = value.node.properties.flatMap((property) =>
    ts.isSpreadAssignment(property)
      ? tracer.valuesOf(property.expression, value.frame).flatMap((source) => tracer.properties(source))
      : [propertyItem(tracer, value, property)],
  );
  const assigned = tracer.project
    .memo("assignedNames", value.node, () => assignedNames(tracer.project, value.node))
    .map((name) => ({
      key: () => [constant(name)],
      values: () => tracer.read([value], name),
      isLoose: true,
    }));
  return [...declared, ...assigned, ...addedTo(tracer, value)];
}

function assignedNames(project: Project, literal: ts.Node): string[] {
  return usesOf(project, literal).places.flatMap((place) => {
    const access = accessOn(place);
    return access && ts.isPropertyAccessExpression(access) && assignmentTo(access) ? [access.name.text] : [];
  });
}

type Owner = Instance | ClassValue | ObjectValue | Closure;

/** What is assigned to `owner.name` anywhere. `building` has the frames of an instance's constructors. */
function writtenTo(tracer: Tracer, owner: Owner, name: string, building: Frame[]): Values {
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
function candidateWrites({ project }: Tracer, owner: Owner, name: string): Access[] {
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

/** All that the project puts in a property of this declaration, whichever object has it. */
export function suppliedValues(tracer: Tracer, member: ts.Declaration): Values {
  const { project } = tracer;
  const name = declaredName(member) ?? "";
  const isInProduct = (node: ts.Node): boolean => !project.paths.isTest(node.getSourceFile().fileName);
  const writes = (project.index().writes.get(name) ?? []).filter(
    (write) => isInProduct(write) && declarationOf(project, write) === member,
  );
  const written = writes.flatMap((write) => assignedValues(tracer, write, frameAt(tracer, write)));
  if (!ts.isTypeElement(member)) {
    const initializer = ts.isParameter(member) ? undefined : (member as ts.PropertyDeclaration).initializer;
    return [
      ...written,
      ...(initializer
        ? tracer.valuesOf(initializer, frameAt(tracer, initializer))
        : ts.isParameter(member)
          ? [UNKNOWN]
          : []),
    ];
  }
  const literals = (project.index().members.get(name) ?? []).filter(isInProduct).flatMap((property) => {
    const { parent } = property;
    const supplies = ts.isObjectLiteralExpression(parent) && contextualMember(project, parent, name) === member;
    return supplies
      ? propertyValues(tracer, objectValue(parent, frameAt(tracer, parent)), property as ts.ObjectLiteralElementLike)
      : [];
  });
  return [...written, ...literals];
}
