// What a name inside a constant or a type stands for, so that a code link knows the values that its own is made from.
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import {
  accessedName,
  argumentsOf,
  assignmentTo,
  declaredName,
  isAccess,
  nameText,
  unwrap,
} from "../../syntax/nodes.js";

/** Names that only lead to other names are followed this far, which also ends a cycle of them. */
const MOST_STEPS = 50;

export function isCode(node: ts.Node): boolean {
  return ts.isFunctionLike(node) || ts.isClassLike(node);
}

/** The value, type, enum or enum's member that a node names, if the project defines it. A function is none. */
export function definitionOf(project: Project, node: ts.Node): ts.Node | undefined {
  const found = isFollowed(node) ? resolve(project, node, MOST_STEPS) : undefined;
  return found && found !== node && !isCode(found) ? found : undefined;
}

/** A type is made of those that it joins, extends or is taken from. It only mentions those of its members. */
function isFollowed(node: ts.Node): boolean {
  const { parent } = node;
  const isName = ts.isIdentifier(node) || ts.isQualifiedName(node);
  if (!isName && !isAccess(node)) return false;
  const isKey = (parent as ts.NamedDeclaration).name === node && !ts.isShorthandPropertyAssignment(parent);
  if (isKey || ts.isQualifiedName(parent)) return false;
  if (!ts.isTypeNode(parent)) return true;
  const holder = ts.findAncestor(node, (outer) => ts.isTypeElement(outer) || ts.isStatement(outer))!;
  return ts.isTypeAliasDeclaration(holder) || ts.isInterfaceDeclaration(holder);
}

function resolve(project: Project, written: ts.Node, steps: number): ts.Node | undefined {
  const node = ts.isExpression(written) ? unwrap(written) : written;
  if (!ts.isIdentifier(node) && !ts.isQualifiedName(node) && !isAccess(node)) return node;
  if (steps === 0) return undefined;
  const owner = isAccess(node) ? resolve(project, node.expression, steps - 1) : undefined;
  // An object's type may be declared apart from it, so its member is found in what is written.
  if (isAccess(node) && owner && ts.isExpression(owner)) return memberOf(project, owner, accessedName(node), steps - 1);
  const declaration = declarationOf(project, node);
  return declaration && project.isOwn(declaration) ? valueOf(project, declaration, steps - 1) : undefined;
}

function valueOf(project: Project, declaration: ts.Node, steps: number): ts.Node | undefined {
  const held = (value: ts.Node | undefined): ts.Node | undefined => value && (resolve(project, value, steps) ?? value);
  if (ts.isParameter(declaration)) return undefined;
  if (ts.isEnumMember(declaration) || ts.isEnumDeclaration(declaration)) return declaration;
  if (ts.isTypeAliasDeclaration(declaration)) return declaration.type;
  if (ts.isInterfaceDeclaration(declaration)) return declaration;
  if (ts.isShorthandPropertyAssignment(declaration)) return held(declaration.name);
  if (ts.isExportAssignment(declaration)) return held(declaration.expression);
  if (isAccess(declaration)) return held(assignmentTo(declaration)?.right);
  if (!ts.isBindingElement(declaration)) return held((declaration as ts.VariableDeclaration).initializer);
  const pattern = declaration.parent;
  const whole = valueOf(project, pattern.parent, steps);
  if (!whole || declaration.dotDotDotToken) return whole;
  const key = ts.isArrayBindingPattern(pattern)
    ? String(pattern.elements.indexOf(declaration))
    : nameText(declaration.propertyName ?? declaration.name);
  // Where the member cannot be found, all that the pattern is written with stands for it.
  return memberOf(project, whole, key, steps) ?? pattern.parent;
}

/** Nothing where that is not plain to see. */
function memberOf(project: Project, owner: ts.Node, key: string | undefined, steps: number): ts.Node | undefined {
  if (key === undefined || steps === 0) return undefined;
  const inside = (other: ts.Node): ts.Node | undefined => {
    const whole = resolve(project, other, steps - 1);
    return whole && memberOf(project, whole, key, steps - 1);
  };
  if (ts.isCallExpression(owner)) {
    const [only, other] = argumentsOf(owner);
    return only && !other && builtinAsWritten(owner).result === "first" ? inside(only) : undefined;
  }
  if (ts.isArrayLiteralExpression(owner)) {
    const element = owner.elements.some(ts.isSpreadElement) ? undefined : owner.elements[Number(key)];
    return element && (resolve(project, element, steps - 1) ?? element);
  }
  const members = ts.isObjectLiteralExpression(owner)
    ? owner.properties
    : ts.isEnumDeclaration(owner)
      ? owner.members
      : [];
  const last = [...members].findLast((each) => ts.isSpreadAssignment(each) || declaredName(each) === key);
  // A spread may bring the key or not, so the whole object stands for it.
  return last && !ts.isSpreadAssignment(last) ? valueOf(project, last, steps - 1) : undefined;
}
