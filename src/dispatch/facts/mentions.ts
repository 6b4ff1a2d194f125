// Follows names to their declarations, to tell what code that could not be traced may use.
import type { Project } from "../../project/project.js";
import { declarationOf, localSymbol } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { unwrap, walk } from "../../syntax/nodes.js";

const MOST_DECLARATIONS = 40;

/** Whether `root`, or a declaration that its names lead to, may use one of these names. In doubt, it may. */
export function mayMention(project: Project, root: ts.Node, names: RegExp): boolean {
  const reached = new Set([root]);
  let mayUse = false;
  for (const node of reached) {
    if (reached.size > MOST_DECLARATIONS || isFilledElsewhere(node)) return true;
    walk(node, (inner) => {
      if (mayUse || ts.isTypeNode(inner)) return false;
      if (!ts.isIdentifier(inner)) return true;
      const imported = localSymbol(project, inner)?.declarations?.find(ts.isImportSpecifier);
      mayUse = names.test((imported?.propertyName ?? inner).text);
      const declaration = declarationOf(project, inner);
      // The members of a class are reached by their own names.
      if (declaration && project.isOwnTypes(declaration) && !ts.isClassLike(declaration)) {
        const whole = ts.isBindingElement(declaration) ? ts.walkUpBindingElementsAndPatterns(declaration) : declaration;
        if (!ts.findAncestor(whole, (outer) => reached.has(outer))) reached.add(whole);
      }
      return false;
    });
    if (mayUse) return true;
  }
  return false;
}

/** Whether a declaration does not show what it holds. */
function isFilledElsewhere(node: ts.Node): boolean {
  if (ts.isSourceFile(node) || node.getSourceFile().isDeclarationFile) return true;
  if (!ts.isVariableDeclaration(node) && !ts.isPropertyDeclaration(node)) return false;
  const value = node.initializer && unwrap(node.initializer);
  return (
    !value ||
    (ts.isVariableDeclaration(node) && !(ts.getCombinedNodeFlags(node) & ts.NodeFlags.Const)) ||
    ts.isNewExpression(value) ||
    (ts.isObjectLiteralExpression(value) && value.properties.length === 0) ||
    (ts.isArrayLiteralExpression(value) && value.elements.length === 0)
  );
}
