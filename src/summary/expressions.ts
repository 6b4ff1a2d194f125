import { join, printCondition } from "../flow/conditions.js";
import { ts } from "../syntax/compiler.js";
import { isAccess, isAssignment, isFn, isInvocation, logicalOperator, unwrap } from "../syntax/nodes.js";
import { operandsOf } from "../syntax/print.js";
import { lowerChain } from "./chains.js";
import { requireNesting, type Lowered, type Lowering, choiceOn, whenTruthy, type When } from "./lowered.js";
import { lowerName, lowerWrite, runsRightWhen } from "./patterns.js";

export function lowerExpression(state: Lowering, expression: ts.Expression): Lowered[] {
  const node = unwrap(expression);
  if (isFn(node) || ts.isClassLike(node) || ts.isIdentifier(node)) return [];
  if (isAccess(node) || isInvocation(node)) return lowerChain(state, node);
  if (isAssignment(node)) return lowerWrite(state, node.left, node);
  if (ts.isBinaryExpression(node)) return lowerBinary(state, node as ts.BinaryExpression);
  if (ts.isConditionalExpression(node)) {
    const branches = choiceOn(
      whenTruthy(node.condition),
      state.expression(node.whenTrue),
      state.expression(node.whenFalse),
    );
    return [...state.expression(node.condition), branches];
  }
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
    const writes = node.operator === ts.SyntaxKind.PlusPlusToken || node.operator === ts.SyntaxKind.MinusMinusToken;
    return writes ? lowerWrite(state, node.operand) : state.expression(node.operand);
  }
  if (ts.isAwaitExpression(node))
    return [...state.expression(node.expression), ...implicitCall(state, node.expression, ["then"])];
  if (ts.isSpreadElement(node))
    return [...state.expression(node.expression), ...implicitCall(state, node.expression, ["[Symbol.iterator]"])];
  return lowerParts(state, node);
}

/** A call that the language makes, if the project has any method of that name. */
export function implicitCall(
  state: Lowering,
  receiver: ts.Expression,
  names: string[],
  at: ts.Node = receiver,
): Lowered[] {
  const declared = names.filter((name) => state.project.index().members.has(name));
  return declared.length > 0 ? [{ kind: "implicit", receiver, names: declared, at }] : [];
}

function lowerBinary(state: Lowering, node: ts.BinaryExpression): Lowered[] {
  const operands = operandsOf(node);
  const operator = logicalOperator(node);
  if (!operator) return operands.flatMap((operand) => state.expression(operand));
  const lowered = operands.map((operand) => state.expression(operand));
  requireNesting(state, node, lowered.filter((steps) => steps.length > 0).length);
  let rest: Lowered[] = [];
  // Operands with nothing to run join the condition of the next one that has.
  for (let index = operands.length - 1; index > 0;) {
    const steps = [...lowered[index]!, ...rest];
    let start = index - 1;
    while (start > 0 && lowered[start]!.length === 0) start--;
    const conditions = operands.slice(start, index).map((operand) => runsRightWhen(operator, operand));
    rest = steps.length > 0 ? [choiceOn(whenAll(conditions), steps)] : [];
    index = start;
  }
  return [...lowered[0]!, ...rest];
}

function whenAll(parts: Required<When>[]): When {
  if (parts.length === 1) return parts[0]!;
  const condition = join(
    "all",
    parts.map((each) => each.condition),
  );
  return { label: printCondition(condition), condition, test: { kind: "all", of: parts.map(({ test }) => test) } };
}

/** Literals, templates and JSX: each part, in source order. */
function lowerParts(state: Lowering, node: ts.Node): Lowered[] {
  if (isFn(node)) return lowerName(state, node.name);
  const steps: Lowered[] = [];
  ts.forEachChild(node, (child) => {
    if (ts.isTypeNode(child) && !ts.isExpression(child)) return;
    const isPlain = ts.isExpression(child) && !ts.isJsxAttributes(child);
    for (const step of isPlain ? state.expression(child) : lowerParts(state, child)) steps.push(step);
  });
  if (
    ts.isJsxAttribute(node) &&
    node.initializer &&
    ts.isJsxExpression(node.initializer) &&
    node.initializer.expression
  ) {
    steps.push({
      kind: "handover",
      node: node.initializer.expression,
      how: "callback",
      label: `callback from ${node.name.getText()}`,
    });
  }
  return steps;
}
