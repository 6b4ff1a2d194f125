// Resolves the names inside a constant or a type, so that a code link can track the values that it is built from.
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

/** The most aliases to follow. This also ends a cycle of them. */
const MOST_STEPS = 50;

export function isCode(node: ts.Node): boolean {
  return ts.isFunctionLike(node) || ts.isClassLike(node);
}

/** The project's value, type, enum or enum member that a node names. Functions and classes are left out. */
export function definitionOf(project: Project, node: ts.Node): ts.Node | undefined {
  const found = isFollowed(node) ? resolve(project, node, MOST_STEPS) : undefined;
  return found && found !== node && !isCode(found) ? found : undefined;
}

/** Whether to resolve a name. A type's unions, bases and aliases are followed, but not the types of its members. */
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
  // Look for the member in the object's literal, since the object's type may be declared separately.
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
  // If the member cannot be found, use the whole declaration.
  return memberOf(project, whole, key, steps) ?? pattern.parent;
}

/** The value of a member, or undefined if it cannot be read directly from the syntax. */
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
  // A later spread may override the key, so the member's value is not known.
  return last && !ts.isSpreadAssignment(last) ? valueOf(project, last, steps - 1) : undefined;
}
