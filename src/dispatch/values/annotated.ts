// Where a value cannot be traced, a type annotation may still name the package that it comes from.
import type { Row } from "../../libraries/model.js";
import { lookUpAt } from "../../libraries/rows.js";
import type { Project } from "../../project/project.js";
import { declarationOf, localSymbol, resolveAlias, valueDeclaration } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import {
  argumentsOf,
  calleeOf,
  isAccess,
  isAsync,
  isFn,
  isFunctionLiteral,
  isInvocation,
  isReturned,
  logicalOperator,
  methodCall,
  nameText,
  ownNodes,
  parametersOf,
  scopeOf,
  unwrap,
  type Access,
  type Fn,
} from "../../syntax/nodes.js";
import { shownMember, writtenName } from "../../syntax/names.js";
import { shownKey } from "../../syntax/secrets.js";
import { bindingAt, valueOfGlobalType } from "../libraries/bindings.js";
import { extend, foreign, pathText } from "./externals.js";
import { originOfAlias } from "./origins.js";
import { isUntraced } from "./unknowns.js";
import { record, UNKNOWN, type External, type Tracer, type Values } from "./value.js";

const MOST_STEPS = 12;
/** Generic types that a model can treat as their first type argument: `Promise<Client>` counts as `Client`. */
const PASSES_ON =
  /^(Promise|Awaited|Readonly|Required|Partial|NonNullable|Pick|Omit|InstanceType|Optional|Nullable|Nullish|Maybe|Simplify|Prettify)$/;

/** Replaces what is unknown with the package that the annotations of `node` name. */
export function orAnnotated(tracer: Tracer, node: ts.Node, values: Values): Values {
  const known = values.some(isUntraced) ? annotatedValue(tracer, node, MOST_STEPS) : undefined;
  return known ? values.map((value) => (isUntraced(value) ? known : value)) : values;
}

/**
 * Replaces each doubtful package value with the one that the type of `declaration` names, if that is from another
 * package.
 */
export function asAnnotated(
  tracer: Tracer,
  declaration: ts.Node,
  values: Values,
  isDoubtful: (value: External) => boolean,
): Values {
  const { type } = declaration as ts.ParameterDeclaration;
  return values.map((value) => {
    if (value.kind !== "external" || !isDoubtful(value)) return value;
    const typed = ts.isBindingElement(declaration)
      ? annotatedValue(tracer, declaration, MOST_STEPS)
      : valueOfType(tracer, type, declaration, MOST_STEPS);
    return typed && typed.origin.package !== value.origin.package ? typed : value;
  });
}

function annotatedValue(tracer: Tracer, node: ts.Node | undefined, steps: number): External | undefined {
  if (!node || steps === 0) return undefined;
  const { project } = tracer;
  const inner = (next: ts.Node | undefined): External | undefined => annotatedValue(tracer, next, steps - 1);
  const declared = (use: ts.Node): ts.Node | undefined => {
    const declaration = declarationOf(project, use);
    return declaration && project.isOwnTypes(declaration) ? declaration : undefined;
  };
  const member = (owner: External | undefined, name: string | undefined): External | undefined => {
    if (!owner || name === undefined) return undefined;
    const added = addedBeside(project, owner, name);
    if (added) return inner(added);
    const value = extend(owner, { kind: "member", name });
    // A store's entries belong to the project, not to the package. A row that matches every method (`*`) matches its keys.
    return lookUpRow(value)?.methods === "*" ? inner(declaredKey(project, value, name)) : value;
  };
  if (ts.isAssertionExpression(node)) return valueOfType(tracer, node.type, node, steps) ?? inner(node.expression);
  if (ts.isParenthesizedExpression(node) || ts.isNonNullExpression(node) || ts.isAwaitExpression(node))
    return inner(node.expression);
  if (ts.isBinaryExpression(node))
    return logicalOperator(node)
      ? (inner(node.right) ?? (logicalOperator(node) === "&&" ? undefined : inner(node.left)))
      : undefined;
  if (ts.isIdentifier(node)) return imported(project, node) ?? inner(declared(node));
  if (isAccess(node))
    return bindingIn(project, node) ?? member(inner(node.expression), shownMember(node)) ?? inner(declared(node));
  if (isInvocation(node)) {
    const fn = declared(calleeOf(node));
    const signature = fn && ts.isVariableDeclaration(fn) ? fn.initializer : fn;
    if (signature && isFn(signature) && !signature.type) return inner(onlyResult(signature));
    if (signature && ts.isFunctionLike(signature)) return valueOfType(tracer, signature.type, signature, steps);
    // Chained calls cost no steps, so that a long chain is followed to its end.
    const receiver = methodCall(node)?.receiver;
    const isLink = !fn && receiver !== undefined && isInvocation(receiver);
    const callee = annotatedValue(tracer, calleeOf(node), isLink ? steps + 1 : steps - 1);
    if (!callee) return undefined;
    if (lookUpRow(callee)) {
      const [key] = argumentsOf(node);
      return key && ts.isStringLiteralLike(key) ? inner(declaredKey(project, callee, key.text)) : undefined;
    }
    return extend(callee, { kind: "call", node, frame: tracer.top, callee });
  }
  if (ts.isBindingElement(node)) {
    const name = node.propertyName ?? node.name;
    const { initializer: holder } = node.parent.parent as ts.VariableDeclaration;
    const binding = holder && ts.isIdentifier(name) ? bindingOn(project, holder, name.text) : undefined;
    if (binding) return binding;
    const property = declared(node);
    if (property && property !== node) return inner(property);
    return ts.isIdentifier(name) ? member(inner(node.parent.parent), name.text) : undefined;
  }
  if (ts.isFunctionLike(node) && !ts.isGetAccessor(node)) return undefined;
  const { type, initializer } = node as ts.VariableDeclaration;
  if (type) return valueOfType(tracer, type, node, steps);
  return ts.isParameter(node) ? callbackParameter(tracer, node, steps) : inner(initializer);
}

function lookUpRow({ origin, path }: External): Row | undefined {
  return lookUpAt(origin.package, pathText(path));
}

/** Where the project declares the type of a key, as in `Context<{ Variables: { db: Database } }>`. */
function declaredKey(project: Project, lookUp: External, key: string): ts.Node | undefined {
  const { checker } = project;
  const typedBy = lookUpRow(lookUp)?.typedBy;
  const argument = lookUp.path.findLast((link) => link.kind === "type")?.node?.typeArguments?.[0];
  const keys = typedBy && argument && checker.getTypeAtLocation(argument).getProperty(typedBy);
  const declaration = keys && valueDeclaration(checker.getTypeOfSymbol(keys).getProperty(key));
  return declaration && project.isOwnTypes(declaration) ? declaration : undefined;
}

/** The platform binding that an access such as `env.DB` names, whichever object holds `env`. */
export function bindingIn(project: Project, node: Access): External | undefined {
  return bindingOn(project, node.expression, shownMember(node));
}

function bindingOn(project: Project, written: ts.Expression, name: string | undefined): External | undefined {
  const holder = unwrap(written);
  const isOfLanguage = isAccess(holder) && /^(process|meta)$/.test(writtenName(holder.expression));
  const isNamed = (ts.isIdentifier(holder) || isAccess(holder)) && !isOfLanguage && name !== undefined;
  return isNamed ? bindingAt(project, writtenName(holder), name) : undefined;
}

/**
 * Finds a member that the project adds to a package's type, such as `store` in `Request & { store: Store }`. The
 * checker cannot find it unless the package is installed.
 */
export function addedBeside(project: Project, { path }: External, name: string): ts.PropertySignature | undefined {
  const last = path.at(-1);
  const whole = last?.kind === "type" ? last.node?.parent : undefined;
  return (whole && ts.isIntersectionTypeNode(whole) ? whole.types : [])
    .flatMap((part) => valueDeclaration(project.checker.getTypeAtLocation(part).getProperty(name)) ?? [])
    .filter(ts.isPropertySignature)
    .find((member) => project.isOwnTypes(member));
}

/** What a plain function returns, if it does so in one place. */
function onlyResult(fn: Fn): ts.Node | undefined {
  if (isAsync(fn) || fn.asteriskToken) return undefined;
  if (!ts.isBlock(fn.body)) return fn.body;
  const [only, other] = ownNodes(fn.body, ts.isReturnStatement);
  return other ? undefined : only?.expression;
}

/**
 * Types a callback's parameter from the annotation on the callback's holder, such as `app` in `const plugin: Plugin =
 * (app) => …`.
 */
function callbackParameter(tracer: Tracer, parameter: ts.ParameterDeclaration, steps: number): External | undefined {
  const fn = parameter.parent;
  if (!isFunctionLiteral(fn)) return undefined;
  const holder = isReturned(fn)
    ? scopeOf(fn)
    : (ts.findAncestor(fn.parent, (outer) => !ts.isParenthesizedExpression(outer)) as ts.Node);
  const whole = valueOfType(tracer, (holder as ts.VariableDeclaration).type, holder, steps - 1);
  return whole && extend(whole, { kind: "parameter", index: parametersOf(fn).indexOf(parameter) });
}

function imported(project: Project, name: ts.Identifier): External | undefined {
  const alias = localSymbol(project, name);
  return alias && packageValue(project, alias);
}

function packageValue(project: Project, alias: ts.Symbol): External | undefined {
  const origin = originOfAlias(project, alias);
  const value = origin && foreign(origin, !resolveAlias(project, alias).declarations?.length);
  return value?.kind === "external" ? value : undefined;
}

function valueOfType(
  tracer: Tracer,
  type: ts.TypeNode | undefined,
  declaration: ts.Node,
  steps: number,
): External | undefined {
  if (!type || steps <= 0) return undefined;
  const inner = (next: ts.TypeNode | undefined): External | undefined =>
    valueOfType(tracer, next, declaration, steps - 1);
  if (ts.isUnionTypeNode(type) || ts.isIntersectionTypeNode(type)) return type.types.map(inner).find(Boolean);
  if (ts.isParenthesizedTypeNode(type)) return inner(type.type);
  if (ts.isTypeQueryNode(type)) return queriedValue(tracer, type.exprName);
  if (ts.isIndexedAccessTypeNode(type)) return indexedValue(tracer, type, inner);
  if (!ts.isTypeReferenceNode(type)) return undefined;
  const names: string[] = [];
  let root = type.typeName;
  for (; ts.isQualifiedName(root); root = root.left) names.unshift(root.right.text);
  const [argument] = type.typeArguments ?? [];
  if (argument && PASSES_ON.test(root.text)) return inner(argument);
  const { project } = tracer;
  const alias = project.checker.resolveName(root.text, root, ts.SymbolFlags.All, false);
  const global = valueOfGlobalType(project, type);
  if (global) return global;
  const owner = alias && packageValue(project, alias);
  if (owner) {
    const named = names.reduce((value, name) => extend(value, { kind: "member", name }), owner);
    return extend(named, { kind: "type", node: type, declaration });
  }
  if (root.text === "ReturnType" && argument && ts.isTypeQueryNode(argument) && ts.isIdentifier(argument.exprName)) {
    const results = tracer.valuesOf(argument.exprName, tracer.top).flatMap((fn) => {
      if (fn.kind === "external") return [extend(fn, { kind: "type", node: type, declaration })];
      return fn.kind === "closure" ? tracer.returned(fn, type, tracer.top, () => []) : [];
    });
    return firstExternal(results);
  }
  const aliased = alias && resolveAlias(project, alias).declarations?.find(ts.isTypeAliasDeclaration);
  return aliased && project.isOwnTypes(aliased) ? inner(aliased.type) : undefined;
}

/** The value that `typeof db.transaction` names. */
function queriedValue(tracer: Tracer, name: ts.EntityName): External | undefined {
  const valuesOf = (each: ts.EntityName): Values =>
    ts.isIdentifier(each) ? tracer.valuesOf(each, tracer.top) : tracer.read(valuesOf(each.left), each.right.text);
  return firstExternal(valuesOf(name));
}

/** `Context["db"]`, or `Parameters<Parameters<Database["transaction"]>[0]>[0]` for what a callback is given. */
function indexedValue(
  { project }: Tracer,
  { objectType, indexType }: ts.IndexedAccessTypeNode,
  inner: (type: ts.TypeNode | undefined) => External | undefined,
): External | undefined {
  const key = ts.isLiteralTypeNode(indexType) ? nameText(indexType.literal) : undefined;
  if (key === undefined) return undefined;
  const callback = functionOfParameters(objectType);
  if (callback) {
    const taker = ts.isIndexedAccessTypeNode(callback) ? inner(functionOfParameters(callback.objectType)) : undefined;
    return taker && extend(extend(taker, { kind: "type" }), { kind: "parameter", index: Number(key) });
  }
  const owner = inner(objectType);
  if (owner) return extend(owner, { kind: "member", name: shownKey(key) });
  const member = valueDeclaration(project.checker.getTypeFromTypeNode(objectType).getProperty(key));
  return member && project.isOwnTypes(member) ? inner((member as ts.PropertySignature).type) : undefined;
}

/** `F` in `Parameters<F>`. */
function functionOfParameters(type: ts.TypeNode): ts.TypeNode | undefined {
  return ts.isTypeReferenceNode(type) && nameText(type.typeName) === "Parameters" ? type.typeArguments?.[0] : undefined;
}

/** A stand-in for any object of a project type. It knows only the members whose annotations name a package. */
export function objectOfType(tracer: Tracer, type: ts.Node): Values {
  const { project } = tracer;
  const known = project.checker
    .getTypeAtLocation(type)
    .getProperties()
    .flatMap((property) => {
      const member = valueDeclaration(property);
      const value = member && project.isOwnTypes(member) && annotatedValue(tracer, member, MOST_STEPS);
      return value ? [[property.name, [value]] as const] : [];
    });
  return [known.length > 0 ? record(Object.fromEntries(known), [UNKNOWN]) : UNKNOWN];
}

function firstExternal(values: Values): External | undefined {
  return values.find((value) => value.kind === "external");
}
