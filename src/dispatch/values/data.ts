// Recognises plain data by its type. Most values are data, and tracing them finds no code, so they are skipped.
import { CONCRETE_TYPES } from "../../libraries/language/globals.js";
import { partsOf } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { calleeOf, isInvocation, methodCall, unwrap } from "../../syntax/nodes.js";

const { TypeFlags } = ts;
const PRIMITIVE =
  TypeFlags.StringLike | TypeFlags.NumberLike | TypeFlags.BooleanLike | TypeFlags.VoidLike | TypeFlags.Null;
const OPEN = TypeFlags.Any | TypeFlags.Unknown | TypeFlags.Instantiable | TypeFlags.NonPrimitive;
const TEXT_TYPE = /^(Promise<)?(\|?(string|URL|undefined|null))+>?$/;
/** How deep types are searched. Three levels reach an object in a pair in a list. */
const MOST_LEVELS = 3;

/** Whether a node's type allows only primitives, such as strings and numbers. */
export function isPrimitive(project: Project, node: ts.Node): boolean {
  return project.memo("isPrimitive", node, () =>
    partsOf(project.checker.getTypeAtLocation(node)).every(({ flags }) => flags & PRIMITIVE),
  );
}

/** The type annotation of a variable or a property of the project. It is the same whether or not packages are installed. */
export function writtenType(project: Project, node: ts.Node): ts.TypeNode | undefined {
  const declaration = declarationOf(project, node);
  const isOwn = declaration && project.isOwnTypes(declaration);
  return isOwn ? (declaration as ts.VariableDeclaration).type : undefined;
}

/** Whether the project's own code shows it to be a string or a `URL`. */
export function isText(project: Project, written: ts.Node, variables = MOST_LEVELS): boolean {
  const node = ts.isExpression(written) ? unwrap(written) : written;
  if (ts.isAwaitExpression(node)) return isText(project, node.expression, variables);
  if (ts.isNewExpression(node)) return calleeOf(node).getText() === "URL";
  if (methodCall(node)?.name === "toString") return true;
  const type = writtenType(project, isInvocation(node) ? calleeOf(node) : node);
  if (type) return TEXT_TYPE.test(type.getText().replace(/\s/g, ""));
  const variable = ts.isIdentifier(node) && variables > 0 ? declarationOf(project, node) : undefined;
  const initializer = variable && project.isOwn(variable) && ts.isVariableDeclaration(variable) && variable.initializer;
  return initializer ? isText(project, initializer, variables - 1) : false;
}

/** Whether a type is a primitive or a built-in class. */
function isPlainType({ checker }: Project, type: ts.Type): boolean {
  return (
    CONCRETE_TYPES.test(type.getSymbol()?.name ?? "") ||
    checker.isTupleType(type) ||
    !(type.flags & (TypeFlags.Object | TypeFlags.Any | TypeFlags.Instantiable))
  );
}

/** Whether its type says that waiting for it, or iterating over it, runs none of the project's code. */
export function isPlainData(project: Project, node: ts.Expression): boolean {
  return project.memo("isPlainData", node, () =>
    partsOf(project.checker.getTypeAtLocation(node).getNonNullableType()).every((part) => isPlainType(project, part)),
  );
}

/** Whether a list may hold functions, or objects with methods. An empty literal is judged by its contextual type. */
export function mayHoldCode(project: Project, list: ts.Expression): boolean {
  const { checker } = project;
  const holds = (type: ts.Type, levels: number): boolean =>
    partsOf(type).some((part) => {
      if (!(part.flags & TypeFlags.Object)) return (part.flags & OPEN) !== 0;
      if (isCallable(part)) return true;
      if (levels === 0) return false;
      if (isPlainType(project, part))
        return checker.getTypeArguments(part as ts.TypeReference).some((inner) => holds(inner, levels - 1));
      const members = part.getProperties();
      return members.length === 0 || members.some((member) => holds(checker.getTypeOfSymbol(member), 0));
    });
  return project.memo("mayHoldCode", list, () => {
    const isEmpty = ts.isArrayLiteralExpression(list) && list.elements.length === 0;
    const type = isEmpty ? checker.getContextualType(list) : checker.getTypeAtLocation(list);
    return !type || holds(type, MOST_LEVELS);
  });
}

/** Whether the type or the contextual type of a list or a table has a function somewhere in its elements. */
export function takesCode(project: Project, node: ts.Expression): boolean {
  const { checker } = project;
  const elements = (type: ts.Type): readonly ts.Type[] =>
    isPlainType(project, type)
      ? checker.getTypeArguments(type as ts.TypeReference)
      : checker.getIndexInfosOfType(type).map((index) => index.type);
  const inside = (type: ts.Type): readonly ts.Type[] => [
    ...elements(type),
    ...(isPlainType(project, type) ? [] : type.getProperties().map((member) => checker.getTypeOfSymbol(member))),
  ];
  const objectsAmong = (types: readonly (ts.Type | undefined)[]): ts.Type[] =>
    types.flatMap((type) => (type ? partsOf(type) : [])).filter(({ flags }) => flags & TypeFlags.Object);
  const shows = (type: ts.Type, levels: number): boolean =>
    project.memo(
      `showsCode ${levels}`,
      type,
      () => isCallable(type) || (levels > 0 && objectsAmong(inside(type)).some((inner) => shows(inner, levels - 1))),
    );
  const types = objectsAmong([checker.getTypeAtLocation(node), checker.getContextualType(node)]);
  return objectsAmong(types.flatMap(elements)).some((type) => shows(type, MOST_LEVELS));
}

function isCallable(type: ts.Type): boolean {
  return type.getCallSignatures().length + type.getConstructSignatures().length > 0;
}
