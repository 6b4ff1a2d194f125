import { join, printCondition } from "../flow/conditions.js";
import { block } from "../flow/model.js";
import { ts } from "../syntax/compiler.js";
import { isAccess, isAssignment, isFn, isInvocation, logicalOperator, unwrap } from "../syntax/nodes.js";
import { operandsOf, print } from "../syntax/print.js";
import { lowerChain } from "./chains.js";
import {
  choiceOn,
  deferredTo,
  onlyReads,
  requireNesting,
  whenTruthy,
  type Implicit,
  type Lowered,
  type Lowering,
  type When,
} from "./lowered.js";
import { lowerName, lowerWrite, runsRightWhen } from "./patterns.js";
import { lowerCombined } from "./promise-steps.js";

export function lowerExpression(state: Lowering, expression: ts.Expression): Lowered[] {
  const node = unwrap(expression);
  if (isFn(node) || ts.isClassLike(node)) return [];
  if (ts.isIdentifier(node)) return deferredTo(state, node);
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
    return [...state.expression(node.expression), implicitCall(node.expression, ["then"]), ...deferredTo(state, node)];
  if (ts.isSpreadElement(node))
    return [...state.expression(node.expression), implicitCall(node.expression, [ITERATOR])];
  if (ts.isYieldExpression(node)) {
    if (!node.asteriskToken || !node.expression) return [...state.expression(node.expression), { kind: "yield" }];
    const loop = block<Lowered>("loop", `for each of ${print(node.expression)}`, [{ kind: "yield" }], state.newId());
    return [...lowerIterated(state, node.expression, [ASYNC_ITERATOR, ITERATOR]), loop];
  }
  return (ts.isArrayLiteralExpression(node) && lowerCombined(state, node)) || lowerParts(state, node);
}

export const ITERATOR = "[Symbol.iterator]";
export const ASYNC_ITERATOR = "[Symbol.asyncIterator]";

/** A call that the language makes, if the value has a method of one of these names. */
function implicitCall(receiver: ts.Expression, names: string[]): Implicit {
  return { kind: "implicit", receiver, names, at: receiver };
}

/** The steps that run before the first iteration over `list`. */
export function lowerIterated(state: Lowering, list: ts.Expression, names: string[]): Lowered[] {
  const steps = state
    .expression(list)
    .map((step) =>
      step.kind === "invoke" && step.node === unwrap(list) ? { ...step, isIterated: true as const } : step,
    );
  return [...steps, { ...implicitCall(list, names), isIterated: true }];
}

/** The most earlier operands to name in the condition of an operand that only reads properties. */
const MOST_NAMED = 4;

function lowerBinary(state: Lowering, node: ts.BinaryExpression): Lowered[] {
  const operands = operandsOf(node);
  const operator = logicalOperator(node);
  if (!operator) return operands.flatMap((operand) => state.expression(operand));
  const lowered = operands.map((operand) => state.expression(operand));
  requireNesting(state, node, lowered.filter((steps) => !onlyReads(steps)).length);
  const after = (start: number, end: number, steps: Lowered[]): Lowered[] =>
    steps.length > 0
      ? [choiceOn(whenAll(operands.slice(start, end).map((each) => runsRightWhen(operator, each))), steps)]
      : [];
  let rest: Lowered[] = [];
  // Operands that make no call join the condition of the next one that does.
  for (let index = operands.length - 1; index > 0;) {
    let start = index - 1;
    while (start > 0 && onlyReads(lowered[start]!)) start--;
    const reads = lowered
      .slice(start + 1, index)
      .flatMap((steps, nth) => after(start + Math.max(0, nth - MOST_NAMED), start + nth + 1, steps));
    rest = [...reads, ...after(start, index, [...lowered[index]!, ...rest])];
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

/** Lowers the children of a literal, a template or JSX in source order. */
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
