// Reads a member of a value: the union of what the object declares and what is written to it.
import { WHOLE_ADDRESS } from "../../libraries/language/objects.js";
import type { Project } from "../../project/project.js";
import { ts } from "../../syntax/compiler.js";
import { declaredName, isFn } from "../../syntax/nodes.js";
import { addedMembers } from "../libraries/members.js";
import { augmentedMember } from "./augmentations.js";
import { constructorFrames, lineageOf, membersNamed } from "./classes.js";
import { isPrimitive } from "./data.js";
import { decorated } from "./decorators.js";
import { extend } from "./externals.js";
import { tableMember } from "./function-tables.js";
import { frameFor } from "./frames.js";
import { globalMember, isGlobalObject } from "./globals.js";
import { orJson } from "./json.js";
import { assignedExport } from "./modules.js";
import { objectMember } from "./objects.js";
import { derivedMember, prototypeOf, proxyMember } from "./prototypes.js";
import { ABSENT, isPastLimit } from "./unknowns.js";
import {
  anyInstance,
  builtin,
  closure,
  constant,
  isNothing,
  isUnknown,
  NOTHING,
  orUnknown,
  UNKNOWN,
  UNSEEN,
  withSelf,
  type ClassValue,
  type Closure,
  type Frame,
  type Instance,
  type Module,
  type Tracer,
  type Value,
  type Values,
} from "./value.js";
import { asDeclared, symbolValues } from "./variables.js";
import { boundTo, everyWrite, getterResult, unbound, writtenTo } from "./writes.js";

export function memberOf(tracer: Tracer, value: Value, name: string, counts = everyWrite): Values {
  switch (value.kind) {
    case "instance":
    case "class":
      if (name === "constructor" && value.kind === "instance") return [{ ...value.of, byType: value.byType }];
      return value.kind === "class" && name === "prototype"
        ? [anyInstance(value)]
        : classMember(tracer, value, name, undefined, counts);
    case "object":
      return objectMember(tracer, value, name, counts);
    case "closure": {
      if (value.aliases?.includes(name)) return [value];
      const written = writtenTo(tracer, value, name);
      if (written.length > 0) return orUnknown(written);
      if (name === "prototype") return [prototypeOf(tracer, value)];
      return [name === "name" || name === "length" ? UNKNOWN : name in Function.prototype ? builtin() : ABSENT];
    }
    case "derived":
      return derivedMember(tracer, value, name, counts);
    case "proxy":
      return proxyMember(tracer, value, name);
    case "record":
      return Object.hasOwn(value.known, name) ? value.known[name]! : tracer.read(value.rest, name);
    case "module": {
      if (value.file) return assignedExport(tracer, value.file, name);
      const exported = exportOf(tracer.project, value, name);
      return exported ? symbolValues(tracer, exported, tracer.top) : [UNKNOWN];
    }
    case "builtin":
      return isGlobalObject(value) ? globalMember(tracer, name) : [builtin(value.name && `${value.name}.${name}`)];
    case "external":
      if (value.origin.isJson) return [orJson(tracer.project, extend(value, { kind: "member", name }))];
      return (
        addedMembers(tracer, value, name) ??
        tableMember(tracer, value, name) ??
        augmentedMember(tracer, value, name) ?? [extend(value, { kind: "member", name })]
      );
    case "unknown":
      return [value === UNSEEN || isPastLimit(value) || (value.parts && name === WHOLE_ADDRESS) ? value : UNKNOWN];
    default:
      return isNothing(value) ? [] : [builtin()];
  }
}

export function exportOf({ checker }: Project, { symbol }: Module, name: string): ts.Symbol | undefined {
  return (
    symbol && (checker.tryGetMemberInModuleExports(name, symbol) ?? checker.getTypeOfSymbol(symbol).getProperty(name))
  );
}

/** The getter or setter that an access to `name` runs. `above` skips that class and its subclasses, as `super` does. */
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

export function declaringClass(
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

export function classMember(
  tracer: Tracer,
  value: Instance | ClassValue,
  name: string,
  above?: ts.Node,
  counts = everyWrite,
): Values {
  const { classes, root } = lineageOf(tracer, value.kind === "class" ? value : value.of);
  const found = declaringClass(tracer, value, name, above);
  const method = found?.members.find((member) => isFn(member) && !ts.isSetAccessor(member));
  if (method && ts.isGetAccessor(method))
    return getterResult(tracer, withSelf(closure(method as Closure["node"], found!.frame), [value]));

  const isAnyInstance = value.kind === "instance" && !value.args;
  if (found && isAnyInstance && isColumn(tracer.project, found.members[0]!, name))
    return asDeclared(tracer, found.members[0]!, [UNKNOWN]);
  // A member that is inherited from a package's class often has a common name. Writes to that name are to other
  // objects, so skip them.
  const isSupplied =
    !found && root?.kind === "external" && classes.every(({ node }) => !mayGainMember(tracer.project, node, name));
  const written = above || isSupplied ? [] : boundTo(writtenTo(tracer, value, name, counts), value);
  if (method) {
    const own = decorated(tracer, closure(method as Closure["node"], found!.frame));
    return [
      ...own.map((each) => (each.kind === "closure" ? withSelf(each, [value]) : each)),
      ...written.filter((each) => !isUnknown(each)),
    ];
  }
  const field = found?.members[0];
  if (!field) {
    const mixedIn = value.kind === "instance" && written.every(isUnknown) ? mergedMember(tracer, value, name) : [];
    if (mixedIn.length + written.length > 0) return mixedIn.length > 0 ? mixedIn : written;
    if (value.kind === "class" && name === "name" && value.node.name) return [constant(value.node.name.text)];
    if (!root) return [NOTHING];
    if (root.kind === "closure")
      return boundTo(
        tracer.read(value.kind === "class" ? [root] : tracer.read([root], "prototype"), name).map(unbound),
        value,
      );
    if (root.kind !== "external") return memberOf(tracer, root, name);
    if (isTypedAsOwnClass(tracer, value, name)) return [UNKNOWN];
    return name === "then" || name.startsWith("[")
      ? [NOTHING]
      : memberOf(tracer, extend(root, { kind: "heir", value }), name);
  }
  const frames = value.kind === "instance" ? constructorFrames(tracer, value) : [];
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

/**
 * Whether an undeclared member may be written to a class. In TypeScript only the class's own file is searched for
 * writes.
 */
function mayGainMember(project: Project, type: ts.Node, name: string): boolean {
  return (
    (type.flags & ts.NodeFlags.JavaScriptFile) !== 0 || project.findIn(type.getSourceFile(), "writes", name).length > 0
  );
}

/**
 * Whether a field's type is a class of the project, or an array of one. A package's base class may fill such a field,
 * as an ORM does with a relation, and the type is then the best guide.
 */
function isTypedAsOwnClass(tracer: Tracer, value: Instance | ClassValue, name: string): boolean {
  const { project } = tracer;
  const isOwnClass = (type: ts.Type): boolean => {
    const declaration = (type.getNumberIndexType() ?? type).getSymbol()?.valueDeclaration;
    return declaration !== undefined && ts.isClassLike(declaration) && project.isOwn(declaration);
  };
  return lineageOf(tracer, value.kind === "class" ? value : value.of)
    .classes.flatMap(({ node }) => membersNamed(tracer, node, name, value.kind === "class"))
    .filter(ts.isPropertyDeclaration)
    .some(({ type }) => type && isOwnClass(project.checker.getTypeFromTypeNode(type).getNonNullableType()));
}

/**
 * Whether a field is a public primitive that its own file never sets, like a database column. It holds only data, so
 * its writes are not searched for.
 */
function isColumn(project: Project, field: ts.Node, name: string): boolean {
  if (!ts.isPropertyDeclaration(field) || field.initializer || !field.type) return false;
  const isClosed =
    ts.getCombinedModifierFlags(field) & (ts.ModifierFlags.NonPublicAccessibilityModifier | ts.ModifierFlags.Readonly);
  return !isClosed && isPrimitive(project, field) && project.findIn(field.getSourceFile(), "writes", name).length === 0;
}

/**
 * Finds a mixin's method. `interface Duck extends Flyer {}` beside `class Duck` says that `Flyer`'s methods are copied
 * to it.
 */
function mergedMember(tracer: Tracer, instance: Instance, name: string): Values {
  const { project } = tracer;
  const mixins = lineageOf(tracer, instance.of).classes.flatMap(({ node, frame }) =>
    project
      .findIn(node.getSourceFile(), "declarations", declaredName(node) ?? "")
      .flatMap(
        (each) =>
          (ts.isInterfaceDeclaration(each) && each.parent === node.parent && each.heritageClauses?.[0]?.types) || [],
      )
      .flatMap(({ expression }) => tracer.valuesOf(expression, frame)),
  );
  const methods = mixins.flatMap((mixin) => (mixin.kind === "class" ? tracer.read([anyInstance(mixin)], name) : []));
  return boundTo(methods.filter(({ kind }) => kind === "closure").map(unbound), instance);
}
