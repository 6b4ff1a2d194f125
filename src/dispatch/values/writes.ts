// What is assigned to a property, and how a function that is read from an object is bound to it.
import { groupBy, remember } from "../../base/collections.js";
import { GLOBAL_OBJECTS } from "../../libraries/language/globals.js";
import { builtinNames } from "../../libraries/language/index.js";
import { ancestorsOf, contextualMember } from "../../project/heritage.js";
import type { Found } from "../../project/name-index.js";
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import { nameOf, writtenName } from "../../syntax/names.js";
import {
  accessedName,
  argumentsOf,
  assignmentTo,
  calleeOf,
  declaredName,
  holderOf,
  isAccess,
  isFn,
  isThis,
  isWithin,
  nameText,
  scopeOf,
  unwrap,
  walk,
  type Access,
  type Fn,
  type Invocation,
} from "../../syntax/nodes.js";
import { buildingFrames, lineageOf, membersNamed } from "./classes.js";
import { argumentItems, bulkItems, isBulkWrite, valuesUnder } from "./collections.js";
import { frameAt, framesAt } from "./frames.js";
import { mayBeSame } from "./identity.js";
import {
  closure,
  constant,
  isNothing,
  isUnknown,
  NOTHING,
  withSelf,
  type ClassValue,
  type Closure,
  type Derived,
  type Frame,
  type Instance,
  type Moment,
  type ObjectValue,
  type Tracer,
  type Value,
  type Values,
} from "./value.js";
import { assignedValues } from "./variables.js";

export function getterResult(tracer: Tracer, getter: Closure): Values {
  return tracer.returned(getter, getter.node, getter.frame, () => []);
}

/** Removes a method's receiver, since a copied or inherited method runs on its new object. */
export function unbound(value: Value): Value {
  return value.kind === "closure" && !value.bound ? closure(value.node, value.frame) : value;
}

/** Makes `receiver` the `this` of each function that uses `this` and has no receiver yet. */
export function boundTo(values: Values, receiver: Value): Values {
  return values.map((value) =>
    value.kind === "closure" && !value.self && usesThis(value.node) ? withSelf(value, [receiver]) : value,
  );
}

function usesThis(fn: Fn): boolean {
  if (!ts.isFunctionDeclaration(fn)) return !ts.isArrowFunction(fn);
  let isUsed = false;
  walk(fn, (node) => !(isUsed ||= node.kind === ts.SyntaxKind.ThisKeyword));
  return isUsed;
}

export type Owner = Instance | ClassValue | ObjectValue | Closure | Derived;

function nodeOf(owner: Owner): ts.Node {
  return owner.kind === "instance" ? owner.of.node : owner.node;
}

export interface Write {
  moment: Moment;
  values(): Values;
  /** Whether it is sure to be made to this owner, and to no other. */
  isExact(): boolean;
}

/** Says which writes count for a read, where the order of the code rules some out. */
export type WriteFilter = (write: Moment) => boolean;

export const everyWrite: WriteFilter = () => true;

/** What is assigned to `owner.name` anywhere. */
export function writtenTo(tracer: Tracer, owner: Owner, name: string, counts = everyWrite): Values {
  return writesTo(tracer, owner, name).flatMap((write) => (counts(write.moment) ? write.values() : []));
}

export function writesTo(tracer: Tracer, owner: Owner, name: string): Write[] {
  const assignments = candidateWrites(tracer, owner, name).flatMap((write) =>
    runsWriting(tracer, write.expression, owner, write).map((frame): Write => ({
      moment: { node: assignmentTo(write) ?? write, frame },
      values: () => assignedValues(tracer, write, frame),
      isExact: () =>
        assignmentTo(write)?.operatorToken.kind === ts.SyntaxKind.EqualsToken &&
        isOnly(tracer, write.expression, frame, owner, name),
    })),
  );
  return [...assignments, ...bulkWrites(tracer, owner, name)];
}

/** Whether `target` is this very object, or the prototype that it takes `name` from. */
function isOnly(tracer: Tracer, target: ts.Expression, frame: Frame, owner: Owner, name: string): boolean {
  const [value, other] = tracer.valuesOf(target, frame);
  if (!value || other) return false;
  if (!isPrototype(target) || value.kind !== "instance" || owner.kind !== "instance")
    return value.key === owner.key && !("of" in owner && !owner.args);
  const { classes } = lineageOf(tracer, owner.of);
  const level = classes.findIndex(({ node }) => node === value.of.node);
  return classes.every(({ node }, index) => index >= level || membersNamed(tracer, node, name, false).length === 0);
}

function isPrototype(target: ts.Expression): boolean {
  const node = unwrap(target);
  return isAccess(node) && accessedName(node) === "prototype";
}

/** The runs in which `target` may be `owner`. */
function runsWriting(tracer: Tracer, target: ts.Expression, owner: Owner, access?: Access): readonly Frame[] {
  const building = buildingFrames(tracer, owner);
  const built = building.find(({ scope }) => scope === scopeOf(target));
  const enclosing = building.find(({ scope }) => isWithin(target, scope));
  const near = enclosing ?? owner.frame;
  const isLive = (run: Frame): boolean => !tracer.isRuledOut(target, run);
  if (isThis(target)) {
    if (built) return [built].filter(isLive);
    const isOwnCode = owner.kind !== "derived" || enclosing || isMethodOf(tracer, target, owner);
    return isOwnCode ? framesAt(tracer, target, near, [owner]) : [];
  }
  const writes = (run: Frame): boolean => mayWrite(tracer, target, run, owner, access);
  return writes(frameAt(tracer, target, near)) ? framesAt(tracer, target, near).filter(writes).filter(isLive) : [];
}

/** Whether the function that binds this `this` is a method on the object's prototype. */
function isMethodOf(tracer: Tracer, self: ts.Node, owner: Derived): boolean {
  const method = ts.findAncestor(self, (outer) => isFn(outer) && !ts.isArrowFunction(outer));
  const name = method && nameOf(method)?.name;
  return (
    name !== undefined &&
    tracer.read(owner.prototypes(), name).some((each) => each.kind === "closure" && each.node === method)
  );
}

/** The writes to this name that the types do not rule out. */
export function candidateWrites({ project }: Tracer, owner: Owner, name: string): Access[] {
  const madeAs = nodeOf(owner);
  const known = project.memo("candidateWrites", madeAs, () => new Map<string, Access[]>());
  return remember(known, `${owner.kind} ${name}`, () => {
    const byHolder = groupBy(inReach(project, madeAs, "writes", name), (write) => holderWritten(project, write));
    const holders = byHolder.size > 0 ? ancestorsOf(project, madeAs) : [];
    const mayReach = (write: Access): boolean => {
      const member = declarationOf(project, write);
      if (!member || owner.kind === "derived" || holders.includes(holderOf(member))) return true;
      if (owner.kind === "object" && contextualMember(project, owner.node, name) === member) return true;
      const { checker } = project;
      return checker.isTypeAssignableTo(
        checker.getTypeAtLocation(madeAs),
        checker.getTypeAtLocation(write.expression).getNonNullableType(),
      );
    };
    return [
      ...holders.flatMap((holder) => byHolder.get(holder) ?? []),
      ...(byHolder.get(undefined)?.filter(mayReach) ?? []),
    ];
  });
}

/** Looks a name up in the files that the value made at `made` can reach. */
function inReach<Kind extends keyof Found>(project: Project, made: ts.Node, kind: Kind, name: string): Found[Kind][] {
  // A value on the global object can reach any file without an import.
  const mayBeGlobal = [...GLOBAL_OBJECTS].some(
    (each) => project.findIn(made.getSourceFile(), "identifiers", each).length > 0,
  );
  return mayBeGlobal ? (project.index()[kind].get(name) ?? []) : project.findNear(made, "values", kind, name);
}

/** The class, or the object with methods, that a write is sure to be made to. */
function holderWritten(project: Project, write: Access): ts.Node | undefined {
  const declaration = isThis(write.expression)
    ? ts.findAncestor(write, (outer) => ts.isClassElement(outer) || ts.isMethodDeclaration(outer))
    : declarationOf(project, write);
  const holder = declaration && holderOf(declaration);
  return holder && (ts.isClassLike(holder) || (isThis(write.expression) && ts.isObjectLiteralExpression(holder)))
    ? holder
    : undefined;
}

function mayWrite(tracer: Tracer, target: ts.Expression, frame: Frame, owner: Owner, access?: Access): boolean {
  const receivers = tracer.valuesOf(target, frame);
  if (receivers.some((receiver) => mayBeSame(receiver, owner) || isPrototypeOf(tracer, receiver, owner))) return true;
  if (!access || (receivers.length > 0 && !receivers.some(isUnknown))) return false;
  const { project } = tracer;
  const member = declarationOf(project, access);
  if (!member) return false;
  if (owner.kind === "object" && contextualMember(project, owner.node, declaredName(member) ?? "") === member)
    return true;
  return ancestorsOf(project, nodeOf(owner)).includes(holderOf(member));
}

/**
 * Whether `value` is the prototype of the owner's class or of one of its bases. A prototype is represented as any
 * instance.
 */
function isPrototypeOf(tracer: Tracer, value: Value, owner: Owner): boolean {
  if (value.kind !== "instance" || value.args || owner.kind !== "instance") return false;
  return lineageOf(tracer, owner.of).classes.some(({ node }) => node === value.of.node);
}

/** The writes to `name` by `Object.assign` and similar calls. For an object literal, `addedTo` finds the rest. */
export function bulkWrites(tracer: Tracer, owner: Owner, name: string): Write[] {
  const { project } = tracer;
  const classes = owner.kind === "instance" ? ancestorsOf(project, owner.of.node) : [];
  const mayConcern = (call: Invocation): boolean => {
    const target = unwrap(argumentsOf(call)[0]!);
    if (isThis(target)) return owner.kind === "derived" || classes.includes(ts.findAncestor(call, ts.isClassLike)!);
    // Tracing the target of every such call is slow, so a call must name the property, or write to a prototype or to
    // this literal.
    if (owner.kind === "object" ? target === owner.node : isPrototype(target)) return true;
    const callsInReach = (): ts.Node[] => inReach(project, nodeOf(owner), "calls", writtenName(calleeOf(call)));
    return spells(project, call, name) && callsInReach().includes(call);
  };
  const byName = project.memo("bulkWrites", nodeOf(owner), () => new Map<string, Invocation[]>());
  return remember(byName, `${owner.kind} ${name}`, () =>
    callsChanging(project, isBulkWrite).filter(mayConcern),
  ).flatMap((call) => {
    const target = argumentsOf(call)[0]!;
    return runsWriting(tracer, target, owner).flatMap((frame): Write[] => {
      const values = bulkValues(tracer, call, frame, name);
      const isThere = isSureToBeThere(values);
      const given = values.filter((value) => !isNothing(value)).map(unbound);
      const isExact = (): boolean => isThere && isOnly(tracer, target, frame, owner, name);
      return given.length > 0 ? [{ moment: { node: call, frame }, values: () => given, isExact }] : [];
    });
  });
}

/** Whether a bulk write names the property in its source. The `get` and `value` keys of a descriptor do not count. */
function spells(project: Project, call: Invocation, name: string): boolean {
  const sources = argumentsOf(call).slice(1).map(unwrap);
  const { changes } = builtinAsWritten(call);
  if (changes === "defines" || changes === "sets") return nameText(sources[0]!) === name;
  const literalOf = (source: ts.Expression): ts.Node => {
    const variable = ts.isIdentifier(source) ? declarationOf(project, source) : undefined;
    return unwrap((variable && ts.isVariableDeclaration(variable) && variable.initializer) || source);
  };
  return sources
    .map(literalOf)
    .filter(ts.isObjectLiteralExpression)
    .some(({ properties }) => properties.some((each) => declaredName(each) === name));
}

function isSureToBeThere(values: Values): boolean {
  return values.length > 0 && values.every(({ kind }) => kind === "closure" || kind === "external");
}

function bulkValues(tracer: Tracer, call: Invocation, frame: Frame, name: string): Values {
  if (builtinAsWritten(call).changes !== "assigns")
    return valuesUnder(bulkItems(tracer, call, frame), [constant(name)]);
  const sources = argumentItems(tracer, argumentsOf(call), frame).slice(1);
  const found: Value[] = [];
  for (const source of sources.toReversed()) {
    const values = tracer.read(source.values(), name);
    if (!values.every(isNothing)) found.push(...values);
    // A later source that is sure to have it hides the earlier ones.
    const isSure =
      !source.hasUnknownCount &&
      source.values().every(({ kind }) => kind === "object" || kind === "instance") &&
      isSureToBeThere(values);
    if (isSure) return found.filter((value) => !isNothing(value));
  }
  return found.length > 0 ? [NOTHING, ...found] : [];
}

/** The project's calls of built-ins that change an object, filtered by `accept`. */
export function callsChanging(project: Project, accept: (call: ts.Node) => boolean): Invocation[] {
  return project.memo("callsChanging", accept, () =>
    builtinNames(({ changes }) => changes && changes !== "other" && changes !== "sets")
      .flatMap((name) => project.index().calls.get(name) ?? [])
      .filter((call) => call.arguments.length > 1 && accept(call) && !project.isInTest(call)),
  );
}
