// The calls written in a function, in the order in which they run, for links to single calls.
import type { WrittenCall } from "../../flow/analysis.js";
import { ts } from "../../syntax/compiler.js";
import type { Project } from "../../project/project.js";
import { nameNode, writtenName } from "../../syntax/names.js";
import { argumentsOf, calleeOf, isFn, isInvocation, unwrap, type Invocation } from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import { callDigests } from "./digests.js";

export function writtenCalls(project: Project, root: ts.Node): WrittenCall[] {
  const calls: WrittenCall[] = [];

  function visit(node: ts.Node | undefined, branches: Record<string, number>): void {
    if (!node) return;
    const inBranches = (parts: readonly (ts.Node | undefined)[]): void => {
      const id = String(++choices);
      for (const [index, part] of parts.entries()) visit(part, { ...branches, [id]: index });
    };
    if (isInvocation(node)) visitCall(node, branches);
    else if (ts.isIfStatement(node) || ts.isConditionalExpression(node)) {
      visit(ts.isIfStatement(node) ? node.expression : node.condition, branches);
      inBranches(ts.isIfStatement(node) ? [node.thenStatement, node.elseStatement] : [node.whenTrue, node.whenFalse]);
    } else if (ts.isCaseBlock(node)) inBranches(node.clauses);
    else if (ts.isForStatement(node))
      for (const part of [node.initializer, node.condition, node.statement, node.incrementor]) visit(part, branches);
    else if (ts.isDecorator(node)) return;
    else {
      // A function that is only defined here may run at any time, so its calls have no order against the rest.
      const isApart = isFn(node) && node !== root && node.parent !== root && !isInvocation(node.parent);
      ts.forEachChild(node, (child) => visit(child, isApart ? { ...branches, function: node.pos } : branches));
    }
  }

  function visitCall(call: Invocation, branches: Record<string, number>): void {
    const callee = calleeOf(call);
    const given = argumentsOf(call);
    for (const part of [callee, ...given.filter((argument) => !isFn(unwrap(argument)))]) visit(part, branches);
    calls.push({
      name: writtenName(callee),
      path: print(callee).replace(/\?\./g, "."),
      site: project.siteOf(nameNode(callee)),
      branches,
      digests: callDigests(call),
    });
    for (const literal of given.filter((argument) => isFn(unwrap(argument)))) visit(literal, branches);
  }

  let choices = 0;
  visit(root, { function: -1 });
  return calls;
}
