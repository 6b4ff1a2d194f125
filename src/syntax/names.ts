// Names functions, classes and objects.
import { ts } from "./compiler.js";
import {
  accessedName,
  calleeOf,
  declaredName,
  hasModifier,
  isAccess,
  isAssignment,
  isFn,
  isInvocation,
  isFunctionLiteral,
  isParameterProperty,
  scopeOf,
  unwrap,
  wrapped,
  type Access,
} from "./nodes.js";
import { print } from "./print.js";
import { shownName } from "./secrets.js";

export interface Name {
  /** The class or object that it is a member of. */
  owner?: string;
  name: string;
}

export function joinName({ owner, name }: Name): string {
  return owner === undefined ? name : `${owner}.${name}`;
}

/** The variable, property or assignment that an expression is the value of. */
export function holderOfValue(node: ts.Node): ts.Node | undefined {
  const outer = wrapped(node);
  const { parent } = outer;
  if (isAssignment(parent)) return parent.right === outer ? parent : undefined;
  if (ts.isExportAssignment(parent)) return parent;
  const holds = ts.isVariableDeclaration(parent) || ts.isPropertyDeclaration(parent) || ts.isPropertyAssignment(parent);
  return holds && parent.initializer === outer ? parent : undefined;
}

/** The name of a function or class, or of the variable, property or assignment that holds a value. */
export function nameOf(node: ts.Node): Name | undefined {
  if (ts.isConstructorDeclaration(node)) return { owner: ownerName(node.parent), name: "constructor" };
  if (ts.isExportAssignment(node)) return { name: "default" };
  if (isAssignment(node)) return assignedName(node);
  if (isFunctionLiteral(node) || ts.isClassExpression(node)) {
    const holder = holderOfValue(node);
    const [held, own] = [holder && nameOf(holder), node.name && { name: node.name.text }];
    return held?.name === "default" ? (own ?? held) : (held ?? own);
  }
  const key = (node as ts.NamedDeclaration).name;
  const name =
    key && ts.isComputedPropertyName(key) ? (shownName(key) ?? `[${print(key.expression)}]`) : shownName(key);
  if (name === undefined) return hasModifier(node, ts.SyntaxKind.DefaultKeyword) ? { name: "default" } : undefined;
  if (ts.isClassLike(node.parent) || ts.isObjectLiteralExpression(node.parent))
    return { owner: ownerName(node.parent), name };
  if (ts.isEnumDeclaration(node.parent)) return { owner: joinName(nameOf(node.parent)!), name };
  if (ts.isInterfaceDeclaration(node.parent)) return { owner: node.parent.name.text, name };
  if (ts.isTypeLiteralNode(node.parent)) return { owner: declaredName(node.parent.parent), name };
  if (isParameterProperty(node)) return { owner: ownerName(node.parent.parent as ts.ClassLikeDeclaration), name };
  const namespace = ts.findAncestor(node, (outer) => ts.isModuleBlock(outer) || (outer !== node && isFn(outer)));
  return { owner: namespace && ts.isModuleBlock(namespace) ? declaredName(namespace.parent) : undefined, name };
}

function assignedName({ left }: ts.BinaryExpression): Name | undefined {
  if (ts.isIdentifier(left)) return { name: left.text };
  const name = isAccess(left) ? shownMember(left) : undefined;
  if (name === undefined || !isAccess(left)) return undefined;
  const type = left.expression.kind === ts.SyntaxKind.ThisKeyword ? ts.findAncestor(left, ts.isClassLike) : undefined;
  // A function that is assigned to an object inside another function, as in `socket.onmessage = …`, has no name.
  if (!type && !ts.isSourceFile(scopeOf(left))) return undefined;
  const owner = type ? ownerName(type) : print(left.expression).replace(/\.prototype$/, "");
  if (owner === "module" && name === "exports") return { name: "default" };
  return /^(module\.)?exports$/.test(owner ?? "") ? { name } : { owner, name };
}

/**
 * The name of a class or object. An object takes the name of its holder, even through a call such as `router({…})`, or
 * else that of the function that makes it.
 */
export function ownerName(owner: ts.ClassLikeDeclaration | ts.ObjectLiteralExpression): string | undefined {
  if (ts.isClassLike(owner) && owner.name) return owner.name.text;
  let value: ts.Node = owner;
  while (isInvocation(wrapped(value).parent) && ts.isSourceFile(scopeOf(value))) value = wrapped(value).parent;
  const holder = holderOfValue(value) ?? (ts.isClassDeclaration(owner) ? owner : undefined);
  const held = holder && nameOf(holder);
  if (held?.name === "default" && isAssignment(holder!)) return undefined;
  if (held) return ts.isPropertyAssignment(holder) && ts.isSourceFile(scopeOf(owner)) ? joinName(held) : held.name;
  for (let scope = scopeOf(owner); !ts.isSourceFile(scope); scope = scopeOf(scope)) {
    const name = nameOf(scope)?.name;
    if (name) return name;
    // An object in a factory's callback takes the result's name, as in `const useCart = create(() => ({…}))`.
    let made = scope;
    while (isInvocation(wrapped(made).parent)) made = wrapped(made).parent;
    const store = ts.isSourceFile(scopeOf(made)) ? holderOfValue(made) : undefined;
    if (store && nameOf(store)) return nameOf(store)!.name;
  }
  return "object";
}

/** The part of a callee that names it. */
export function nameNode(callee: ts.Node): ts.Node {
  return ts.isPropertyAccessExpression(callee)
    ? callee.name
    : ts.isElementAccessExpression(callee)
      ? callee.argumentExpression
      : callee;
}

export function shownMember(access: Access): string | undefined {
  return accessedName(access) === undefined
    ? undefined
    : (shownName(unwrap(nameNode(access) as ts.Expression)) ?? accessedName(access));
}

export function writtenName(expression: ts.Expression): string {
  const node = unwrap(expression);
  if (isAccess(node))
    return (
      shownMember(node) ??
      `${writtenName(node.expression)}[${print((node as ts.ElementAccessExpression).argumentExpression)}]`
    );
  if (isInvocation(node)) return `${writtenName(calleeOf(node))}()`;
  if (ts.isAwaitExpression(node)) return writtenName(node.expression);
  return shownName(node) ?? ts.tokenToString(node.kind) ?? "callback";
}

/** The name of a thrown error: `NotFound` for `new NotFound(…)` or `NotFound(…)`. A rethrown error has none. */
export function thrownName(expression: ts.Expression): string | undefined {
  const node = unwrap(expression);
  return isInvocation(node) ? writtenName(calleeOf(node)) : undefined;
}
