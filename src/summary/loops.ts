import { block, choice } from "../flow/model.js";
import { ts } from "../syntax/compiler.js";
import { isWritten, logicalOperator, nameText, ownNodes, unwrap } from "../syntax/nodes.js";
import { print, printBinding, printNegated } from "../syntax/print.js";
import { ASYNC_ITERATOR, ITERATOR, lowerIterated } from "./expressions.js";
import type { Lowered, LoweredBlock, Lowering } from "./lowered.js";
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
  const leave = (): Lowered => ({
    ...choice<Lowered>(printNegated(condition!), [{ kind: "exit", how: "break" }]),
    form: "test",
  });
  const test: Lowered[] = tested.length > 0 ? [{ ...block("scope", "", [...tested, leave()]), form: "test" }] : [];
  const [head, tail] = ts.isDoStatement(node)
    ? [[], test]
    : [test, state.expression(ts.isForStatement(node) ? node.incrementor : undefined)];
  const label = condition ? `${ts.isDoStatement(node) ? "once, then " : ""}while ${print(condition)}` : "forever";
  return [
    ...before,
    { ...loop(state, node, label, head, tail), each: ts.isForStatement(node) ? indexedList(node) : undefined },
  ];
}

/** Recognises `for (let i = 0; i < list.length; i++)`, and returns its list and its counter. */
export function indexedList(statement: ts.ForStatement): LoweredBlock["each"] {
  const { initializer, condition, incrementor } = statement;
  const variable = initializer && ts.isVariableDeclarationList(initializer) ? initializer.declarations[0] : undefined;
  const name = nameText(variable?.name);
  if (
    !variable ||
    nameText(variable.initializer) !== "0" ||
    !condition ||
    !ts.isBinaryExpression(condition) ||
    !incrementor
  )
    return undefined;
  const list = ts.isPropertyAccessExpression(condition.right) ? condition.right.expression : undefined;
  const takesEach =
    list &&
    print(condition) === `${name} < ${print(list)}.length` &&
    [`${name}++`, `++${name}`, `${name} += 1`].includes(print(incrementor));
  const skips = (): boolean =>
    ownNodes(statement.statement, ts.isIdentifier).some((use) => use.text === name && isWritten(use));
  return takesEach && !skips() ? { statement, variable, list, isIndex: true } : undefined;
}

function lowerForEach(state: Lowering, node: ts.ForOfStatement | ts.ForInStatement): Lowered[] {
  const { initializer, expression } = node;
  const declaration = ts.isVariableDeclarationList(initializer) ? initializer.declarations[0] : undefined;
  const pattern = declaration?.name;
  const variable = pattern ? printBinding(pattern) : print(initializer as ts.Expression);
  const label = `for each ${variable} ${ts.isForOfStatement(node) ? "of" : "in"} ${print(withoutFallback(expression))}`;
  const repeated = (): LoweredBlock => loop(state, node, label, pattern ? lowerPattern(state, pattern) : [], []);
  if (!ts.isForOfStatement(node)) return [...state.expression(expression), repeated()];
  const start = lowerIterated(state, expression, [...(node.awaitModifier ? [ASYNC_ITERATOR] : []), ITERATOR]);
  const each = declaration && { statement: node, variable: declaration, list: expression, isIndex: false };
  return [...start, { ...repeated(), each }];
}

/**
 * Builds a loop's block. If a test or an increment follows the body, the body is wrapped in a scope and `continue`
 * leaves that scope, so that they still run.
 */
function loop(
  state: Lowering,
  node: ts.IterationStatement,
  label: string,
  head: Lowered[],
  tail: Lowered[],
): LoweredBlock {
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

/** Shortens `items ?? []` to `items` for a loop's label. */
function withoutFallback(list: ts.Expression): ts.Expression {
  const node = unwrap(list);
  if (!ts.isBinaryExpression(node) || !logicalOperator(node)) return node;
  const fallback = unwrap(node.right);
  return ts.isArrayLiteralExpression(fallback) && fallback.elements.length === 0 ? node.left : node;
}
