// A promise that is kept under a name and then waited for, as in `pending = load(); return pending`.
import { ts } from "../syntax/compiler.js";
import {
  argumentsOf,
  isAssignment,
  isInvocation,
  methodCall,
  ownNodes,
  unwrap,
  walk,
  wrapped,
  type Invocation,
} from "../syntax/nodes.js";
import { builtinAsWritten } from "./builtins.js";
import { isAwaited, isPromiseMethod } from "./promises.js";

/** The calls that are written between the two, those of callbacks too. Undefined unless every run goes straight on to the wait. */
export function callsUntilWait(promise: ts.Node): Invocation[] | undefined {
  const { parent: write } = promise;
  const holder = ts.isVariableDeclaration(write) ? write.name : isAssignment(write) ? write.left : undefined;
  if (!holder || ts.isArrayLiteralExpression(unwrap(promise as ts.Expression))) return undefined;
  const passed = nodesUntilWait(write, holder);
  if (!passed) return undefined;
  const calls: Invocation[] = [];
  const collect = (root: ts.Node): void =>
    walk(root, (node) => {
      if (isInvocation(node)) calls.push(node);
      return true;
    });
  passed.forEach(collect);
  // A rejection that is drawn in line would pass by the chain's own `.finally`.
  for (let link = unwrap(promise as ts.Expression); isPromiseMethod(link); link = unwrap(methodCall(link)!.receiver)) {
    if (builtinAsWritten(link).settles !== "finally") continue;
    calls.push(link as Invocation);
    argumentsOf(link as Invocation).forEach(collect);
  }
  return calls;
}

function nodesUntilWait(write: ts.Node, holder: ts.Node): ts.Node[] | undefined {
  const { parent } = wrapped(write);
  if (ts.isAwaitExpression(parent) || ts.isReturnStatement(parent)) return isAwaited(write) ? [] : undefined;
  const start = ts.isVariableDeclarationList(parent) && parent.declarations.at(-1) === write ? parent.parent : parent;
  if (!ts.isExpressionStatement(start) && !ts.isVariableStatement(start)) return undefined;
  const isHolder = (node: ts.Node): boolean => node.kind === holder.kind && node.getText() === holder.getText();
  const isInTheWay = (node: ts.Node): node is ts.Node =>
    ts.isAwaitExpression(node) || ts.isYieldExpression(node) || (isAssignment(node) && isHolder(node.left));
  const passed: ts.Node[] = [];
  for (const statement of statementsAfter(start)) {
    // A `finally` that clears the name is as good as a statement before the wait.
    const guard = ts.isTryStatement(statement) && !statement.catchClause ? statement : undefined;
    const waited = waitedIn(guard ? guard.tryBlock.statements[0] : statement);
    if (waited && isHolder(unwrap(waited))) return guard ? [...passed, guard.finallyBlock!] : passed;
    if (!ts.isExpressionStatement(statement) || ownNodes(statement, isInTheWay).length > 0) return undefined;
    passed.push(statement);
  }
  return undefined;
}

/** The rest of its block, and then what follows the `if` that it stands in. */
function* statementsAfter(statement: ts.Node): Generator<ts.Statement> {
  const { parent } = statement;
  if (ts.isBlock(parent)) yield* parent.statements.slice(parent.statements.indexOf(statement as ts.Statement) + 1);
  if (ts.isBlock(parent) || ts.isIfStatement(parent)) yield* statementsAfter(parent);
}

/** What a statement awaits or returns, before it does anything else. */
function waitedIn(statement: ts.Statement | undefined): ts.Expression | undefined {
  if (!statement) return undefined;
  const value = ts.isVariableStatement(statement)
    ? statement.declarationList.declarations[0]?.initializer
    : (ts.isExpressionStatement(statement) || ts.isReturnStatement(statement)) && statement.expression;
  if (!value) return undefined;
  return ts.isAwaitExpression(value) ? value.expression : isAwaited(value) ? value : undefined;
}
