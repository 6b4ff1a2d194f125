import { block, choice } from "../flow/model.js";
import { ts } from "../syntax/compiler.js";
import { logicalOperator, unwrap } from "../syntax/nodes.js";
import { print, printBinding, printNegated } from "../syntax/print.js";
import { implicitCall } from "./expressions.js";
import type { Lowered, Lowering } from "./lowered.js";
import { lowerDeclarations, lowerPattern } from "./patterns.js";

export function lowerLoop(state: Lowering, node: ts.IterationStatement): Lowered[] {
  return ts.isForOfStatement(node) || ts.isForInStatement(node)
    ? lowerForEach(state, node)
    : lowerTested(state, node as TestedLoop);
}

type TestedLoop = ts.ForStatement | ts.WhileStatement | ts.DoStatement;

function lowerTested(state: Lowering, node: TestedLoop): Lowered[] {
  const given = ts.isForStatement(node) ? node.condition : node.expression;
  const condition = given && unwrap(given).kind !== ts.SyntaxKind.TrueKeyword ? given : undefined;
  const start = ts.isForStatement(node) ? node.initializer : undefined;
  const before =
    start && ts.isVariableDeclarationList(start)
      ? lowerDeclarations(state, start.declarations)
      : state.expression(start);
  const tested = state.expression(condition);
  const test: Lowered[] =
    tested.length > 0
      ? [...tested, { ...choice<Lowered>(printNegated(condition!), [{ kind: "exit", how: "break" }]), form: "test" }]
      : [];
  const [head, tail] = ts.isDoStatement(node)
    ? [[], test]
    : [test, state.expression(ts.isForStatement(node) ? node.incrementor : undefined)];
  return [
    ...before,
    loop(
      state,
      node,
      condition ? `${ts.isDoStatement(node) ? "once, then " : ""}while ${print(condition)}` : "forever",
      head,
      tail,
    ),
  ];
}

function lowerForEach(state: Lowering, node: ts.ForOfStatement | ts.ForInStatement): Lowered[] {
  const { initializer, expression } = node;
  const pattern = ts.isVariableDeclarationList(initializer) ? initializer.declarations[0]?.name : undefined;
  const variable = pattern ? printBinding(pattern) : print(initializer as ts.Expression);
  const label = `for each ${variable} ${ts.isForOfStatement(node) ? "of" : "in"} ${print(withoutFallback(expression))}`;
  const names = ts.isForOfStatement(node)
    ? [...(node.awaitModifier ? ["[Symbol.asyncIterator]"] : []), "[Symbol.iterator]"]
    : [];
  const head = pattern ? lowerPattern(state, pattern) : [];
  return [
    ...state.expression(expression),
    ...implicitCall(state, expression, names),
    loop(state, node, label, head, []),
  ];
}

/** Where something runs after the body, `continue` must not skip it, so it leaves a scope around the body. */
function loop(state: Lowering, node: ts.IterationStatement, label: string, head: Lowered[], tail: Lowered[]): Lowered {
  const exits = { break: state.newId(), continue: tail.length > 0 ? state.newId() : undefined };
  state.exits.set(node, exits);
  const body = state.statement(node.statement);
  return block(
    "loop",
    label,
    [...head, ...(exits.continue ? [block("scope", "", body, exits.continue)] : body), ...tail],
    exits.break,
  );
}

/** In `items ?? []`, the empty list says nothing to a reader. */
function withoutFallback(list: ts.Expression): ts.Expression {
  const node = unwrap(list);
  if (!ts.isBinaryExpression(node) || !logicalOperator(node)) return node;
  const fallback = unwrap(node.right);
  return ts.isArrayLiteralExpression(fallback) && fallback.elements.length === 0 ? node.left : node;
}
