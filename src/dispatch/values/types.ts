// Where a value cannot be traced, its type says what it may be.
import { isConfigured } from "../../base/library-names.js";
import { isModelledMethod } from "../../libraries/describe.js";
import { BUILTIN_METHODS, COLLECTION_TYPES } from "../../libraries/language/globals.js";
import { builtinNamed } from "../../libraries/language/index.js";
import { librariesOf } from "../../libraries/rows.js";
import {
  alternativesOf,
  ancestorsOf,
  declarationsOfType,
  declaredHeirs,
  implementationsOf,
  isConcrete,
  partsOf,
} from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { declarationOf, valueDeclaration } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { isPromiseMethod } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import {
  argumentsOf,
  declaredName,
  holderOf,
  invocationOf,
  isAccess,
  isFn,
  isParameterBinding,
  isStatic,
  wrapped,
  accessOn,
  unwrap,
  type Invocation,
} from "../../syntax/nodes.js";
import { libraryCall } from "../libraries/library-call.js";
import { addedMembers } from "../libraries/members.js";
import { lineageOf, symbolKeyName } from "./classes.js";
import { extend, foreign } from "./externals.js";
import { frameAt } from "./frames.js";
import { mayBeSame } from "./identity.js";
import { originOf } from "./origins.js";
import { fittingType, hasMember, possibleReceivers } from "./possible.js";
import { isPastLimit, isUnexplored } from "./unknowns.js";
import {
  anyInstance,
  builtin,
  classValue,
  closure,
  isUnknown,
  objectValue,
  union,
  UNKNOWN,
  UNSEEN,
  type External,
  type Tracer,
  type Value,
  type Values,
} from "./value.js";

/** The type of the object that an access or a pattern reads from, or else of the node itself. */
function receiverType({ checker }: Project, at: ts.Node, isReceiver: boolean): ts.Type {
  const node = isReceiver ? at : isAccess(at) ? at.expression : at.parent;
  return checker.getApparentType(checker.getTypeAtLocation(node).getNonNullableType());
}

/**
 * The receivers of `name`, with the unknown ones replaced by what their type allows.
 * @param isReceiver Whether `at` is the receiver itself, not an access or a pattern.
 */
export function knownReceivers(tracer: Tracer, traced: Values, name: string, at: ts.Node, isReceiver = false): Values {
  const given = possibleReceivers(traced);
  const isVague = (value: Value): boolean => (isUnknown(value) && value !== UNSEEN) || value.kind === "external";
  const objects = given.filter((value) => !isVague(value));
  const isSettled =
    objects.length === 1 &&
    given.length === 1 &&
    (objects[0]!.kind !== "instance" || hasMember(tracer.project, objects[0]!.of.node, name));
  if (isSettled || (given.length === 0 && traced.length > 0)) return given;
  const type = receiverType(tracer.project, at, isReceiver);
  const known = fittingType(tracer.project, objects, type, name);
  const vague = known.length === 0 && !given.some(isVague) ? [UNKNOWN] : given.filter(isVague);
  const hasTraced = known.some((value) => value.kind !== "object" || value.node.properties.length > 0);
  const typed = vague.flatMap((value) => {
    const allowed = alternativesOf(type).flatMap((part) => byType(tracer, value, part, name, at));
    // Any object may satisfy an interface. So keep the untraced value as well as the implementations that were found.
    const isOther = hasTraced && !isUnexplored(value) && allowed.some((each) => each.byType) && isShape(type, name);
    const found = isOther ? [value, ...allowed.filter((each) => !known.some((own) => mayBeSame(own, each)))] : allowed;
    return found.map((each) =>
      value.participant
        ? { ...each, participant: value.participant, key: `${each.key} as ${value.participant}` }
        : each,
    );
  });
  // If no implementation of the type was found, assume that the traced objects are its implementations.
  return union([...known, ...typed.filter((value) => !value.byType || !isUnknown(value) || known.length === 0)]);
}

/** Whether an interface or a type literal declares the member, and no class. */
function isShape(type: ts.Type, name: string): boolean {
  const member = valueDeclaration(type.getProperty(name));
  return member !== undefined && ts.isTypeElement(member);
}

function byType(tracer: Tracer, vague: Value, type: ts.Type, name: string, at: ts.Node): Values {
  const { project } = tracer;
  const property =
    name.startsWith("[") || name.startsWith("#")
      ? type
          .getProperties()
          .find(
            (each) =>
              project.checker.symbolToString(each) === name ||
              each.name.startsWith(name.replace(/^\[Symbol\.(.*)\]$/, "__@$1@")),
          )
      : project.checker.getPropertyOfType(type, name);
  const member =
    valueDeclaration(property) ??
    (property && declarationsOfType(type).find((each) => !project.isOwnTypes(each) && !project.isLib(each)));
  const isOwn = member !== undefined && project.isOwnTypes(member);
  if (
    vague.kind === "external" &&
    (!isOwn ||
      isConfigured(project.config, vague.origin.package) ||
      isOnlyDeclared(project, member) ||
      isMirror(vague, type) ||
      addedMembers(tracer, vague, name))
  )
    return [orBuiltin(tracer, vague, name, at)];
  const heir = member ? undefined : heirOfPackage(tracer, type);
  if (heir) return [heir];
  const unknown = isUnexplored(vague) ? vague : UNKNOWN;
  if (!member) {
    // If the tracer gave up at a limit, an awaited `delete` or `find` may be a database query, so it stays unknown.
    const call = isPastLimit(vague) ? invocationOf(at) : undefined;
    return [isLikelyBuiltin(project, name, at) && !(call && endsAwaited(call)) ? builtin() : unknown];
  }
  if (!isOwn) {
    const owner = declaredName(holderOf(member));
    const value = foreign({ ...originOf(project, member), names: owner ? [owner] : [] });
    return [value.kind === "external" ? extend(value, { kind: "type" }) : value];
  }
  const holder = holderOf(member);
  if (ts.isClassLike(holder) && isStatic(member))
    return [{ ...classValue(holder, frameAt(tracer, holder)), byType: true }];
  // Any object may hold a data member, so only the classes that declare the type are tried, and only if a getter has
  // this name.
  const isData =
    ts.isTypeElement(member) &&
    project.checker.getTypeOfSymbol(property!).getNonNullableType().getCallSignatures().length === 0;
  const heirs =
    isData && project.index().accessors.has(name)
      ? declaredHeirs(project, holder).filter((heir) => isConcrete(project, heir))
      : [];
  const found = isData ? heirs : implementationsOf(project, type, member as ts.Declaration);
  if (
    found.length === 0 &&
    !isData &&
    ancestorsOf(project, holder).some((base) => project.isLib(base) && COLLECTION_TYPES.test(declaredName(base) ?? ""))
  )
    return [builtin()];
  // The interface has no implementation and the value is from a modelled package, so the interface only describes that
  // value.
  if (found.length === 0 && !isData && vague.kind === "external" && librariesOf(vague.origin.package).length > 0)
    return [vague];
  if (found.length === 0) return [isData || isPastLimit(vague) ? unknown : { ...UNKNOWN, byType: true }];
  return found.map((each) => ({
    ...(ts.isClassLike(each)
      ? anyInstance(classValue(each, frameAt(tracer, each)))
      : objectValue(each, frameAt(tracer, each))),
    byType: true,
  }));
}

/**
 * Whether a method such as `map` or `trim` on an untyped value is a built-in. It is, unless a project object that may
 * reach the call has a method of that name.
 */
function isLikelyBuiltin(project: Project, name: string, at: ts.Node): boolean {
  const call = BUILTIN_METHODS.has(name) ? invocationOf(at) : undefined;
  if (!call) return false;
  if (builtinAsWritten(call).callback && argumentsOf(call).some(isFn)) return true;
  const isMethod = (member: ts.Node): boolean => isFn((member as ts.PropertyAssignment).initializer ?? member);
  return !project.memo("hasMethod", call, () => project.someNear(call, "values", "members", name, isMethod));
}

/**
 * Whether a modelled package's value has a mapped type. Its member names then come from the project's schema or router,
 * but its values from the package.
 */
function isMirror({ origin }: External, type: ts.Type): boolean {
  const isMapped = (part: ts.Type): boolean => ((part as ts.ObjectType).objectFlags & ts.ObjectFlags.Mapped) !== 0;
  return partsOf(type).some(isMapped) && librariesOf(origin.package).length > 0;
}

/**
 * Any instance of a project class that extends a package's class. Without the package's types, the checker does not see
 * its inherited members.
 */
function heirOfPackage(tracer: Tracer, type: ts.Type): Value | undefined {
  const node = type.getSymbol()?.valueDeclaration;
  if (!node || !ts.isClassLike(node) || !tracer.project.isOwn(node) || type.getConstructSignatures().length > 0)
    return undefined;
  const own = classValue(node, frameAt(tracer, node));
  return lineageOf(tracer, own).root?.kind === "external" ? { ...anyInstance(own), byType: true } : undefined;
}

/** Whether a member exists only in a type: no class or object of the project has one of that name. */
function isOnlyDeclared(project: Project, member: ts.Node): boolean {
  return ts.isTypeElement(member) && !project.index().members.has(declaredName(member) ?? "");
}

/**
 * A package may return a plain array or string. So a method with a built-in's name is taken as the built-in, unless it
 * looks like the package's.
 */
function orBuiltin(tracer: Tracer, value: External, name: string, at: ts.Node): Value {
  const node = BUILTIN_METHODS.has(name) ? invocationOf(at) : undefined;
  if (!node || isPromiseMethod(node)) return node ? builtin() : value;
  const call = libraryCall(tracer, extend(value, { kind: "member", name }), node, tracer.top);
  const last = value.path.at(-1);
  const isClient =
    !last || last.kind === "type" || last.kind === "heir" || (last.kind === "member" && value.path.length === 1);
  const takesCallback = argumentsOf(node).some((argument) => isFn(argument));
  const isQuery = !takesCallback && (endsAwaited(node) || isGivenCriteria(node, name));
  // A callback with one parameter suggests an array method, since a driver's callback takes an error and a result.
  const [first] = argumentsOf(node);
  const isOfList = last?.kind === "member" && first !== undefined && isFn(first) && first.parameters.length === 1;
  return isClient || (isModelledMethod(call) && !isOfList) || isQuery ? value : builtin();
}

/** Whether a call is awaited directly, or is part of a chain that is awaited. */
function endsAwaited(node: ts.Node): boolean {
  const access = accessOn(node);
  const next = access && invocationOf(access);
  if (!next) return ts.isAwaitExpression(wrapped(node).parent);
  return !argumentsOf(next).some((argument) => isFn(argument)) && endsAwaited(next);
}

/** Whether a method such as `find` or `sort` is given an object, as in a query. The array method takes a function. */
function isGivenCriteria(node: Invocation, name: string): boolean {
  const [first] = argumentsOf(node);
  const { callback } = builtinNamed(name, name);
  const wantsFunction = typeof callback === "object" && !callback.at;
  return wantsFunction && first !== undefined && ts.isObjectLiteralExpression(unwrap(first));
}

/** The names that an index may be, if its type is a union of literals. */
export function literalNames({ checker }: Project, index: ts.Expression): string[] | undefined {
  const type = checker.getTypeAtLocation(index);
  const keyed = symbolKeyName(type);
  if (keyed) return [keyed];
  const parts = partsOf(checker.getBaseConstraintOfType(type) ?? type);
  return parts.every((part) => part.isStringLiteral() || part.isNumberLiteral())
    ? parts.map((part) => String((part as ts.LiteralType).value))
    : undefined;
}

/** What a callee that could not be traced is, if a package or the language declares its type. */
export function foreignCallee(project: Project, callee: ts.Expression): Value | undefined {
  const type = project.checker.getTypeAtLocation(callee).getNonNullableType();
  const declaration = [...type.getCallSignatures(), ...type.getConstructSignatures()][0]?.declaration;
  if (!declaration || project.isOwnTypes(declaration)) return undefined;
  // A signature from a built-in type alias, such as `(...args) => R` in a mapped type, does not say where the function
  // comes from.
  return project.isLib(declaration) && ts.isTypeAliasDeclaration(ts.findAncestor(declaration, ts.isStatement)!)
    ? undefined
    : foreign(originOf(project, declaration));
}

/**
 * The project's function that a callee's type names. This finds a function that passed through a package or could not
 * be traced.
 */
export function ownCallee(tracer: Tracer, callee: ts.Expression): Value | undefined {
  const { project } = tracer;
  const fn = valueDeclaration(project.checker.getTypeAtLocation(callee).getNonNullableType().getSymbol());
  if (!fn || !isFn(fn) || !project.isOwn(fn) || ts.isMethodDeclaration(fn)) return undefined;
  // A parameter or a field gets the type of its default value, but may be given another function.
  const holder = declarationOf(project, callee);
  return holder && (isParameterBinding(holder) || ts.isPropertyDeclaration(holder))
    ? undefined
    : closure(fn, frameAt(tracer, fn));
}
