// Finds, by syntax alone, whether some code depends on a parameter or a loop variable.
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { isFn, isWithin, walk } from "../../syntax/nodes.js";

/**
 * Whether `parts` read a parameter or the loop variable of `holder`, directly or through local variables.
 * @param holder A function or a loop around them.
 * @param isInClosures Whether reads inside nested functions count too.
 */
export function readsInput(
  project: Project,
  parts: readonly ts.Node[],
  holder: ts.Node,
  isInClosures = false,
  inputs: readonly ts.Node[] = isFn(holder) ? holder.parameters : [(holder as ts.ForOfStatement).initializer],
): boolean {
  if (!inputs[0]) return false;
  const pending = new Set(parts);
  let isRead = false;
  for (const part of pending) {
    walk(part, (node) => {
      const isName = ts.isPropertyAccessExpression(node.parent) && node.parent.name === node;
      const declaration = !isRead && ts.isIdentifier(node) && !isName ? declarationOf(project, node) : undefined;
      if (declaration && isWithin(declaration, holder)) {
        isRead = inputs.some((input) => isWithin(declaration, input));
        const variable = ts.findAncestor(
          declaration,
          (outer) => ts.isVariableDeclaration(outer) || (isFn(outer) && "quit"),
        );
        const source = variable && sourceOfVariable(variable as ts.VariableDeclaration);
        if (source) pending.add(source);
      }
      return !isRead && !ts.isTypeNode(node) && (isInClosures || !isFn(node));
    });
  }
  return isRead;
}

export function sourceOfVariable({ initializer, parent }: ts.VariableDeclaration): ts.Expression | undefined {
  const loop = parent.parent;
  return ts.isForOfStatement(loop) || ts.isForInStatement(loop) ? loop.expression : initializer;
}
