// What the text of a function shows of its kind, whoever calls it.
import type { Traits } from "../../flow/story/facts.js";
import type { Project } from "../../project/project.js";
import { ts } from "../../syntax/compiler.js";
import { isAccess, isThis, isWritten, unwrap, walk } from "../../syntax/nodes.js";

export function traitsOf(project: Project, fn: ts.Node): Traits {
  return project.memo("traits", fn, () => {
    const traits: Traits = { statements: 0, changesState: false };
    walk(fn, (node) => {
      if (ts.isStatement(node) && !ts.isBlock(node)) traits.statements++;
      traits.changesState ||= isAccess(node) && isWritten(node) && isThis(rootOf(node));
      return true;
    });
    return traits;
  });
}

function rootOf(node: ts.Expression): ts.Expression {
  return isAccess(node) ? rootOf(unwrap(node.expression)) : node;
}
