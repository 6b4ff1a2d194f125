// Reads an expression as a condition.
import { join, not, UNSAFE, type Condition, type Term } from "../flow/conditions.js";
import { ts } from "./compiler.js";
import { calleeOf, isAssignment, logicalOperator, unwrap } from "./nodes.js";
import { operandsOf, print, printShort, printUnsafe } from "./print.js";
import { lastName } from "./secret-names.js";
import { isWithheld } from "./secrets.js";

const COMPARISONS = new Set(["===", "!==", "==", "!=", "<", ">", "<=", ">=", "in", "instanceof"]);

export function conditionOf(expression: ts.Expression): Condition {
  const node = unwrap(expression);
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken)
    return not(conditionOf(node.operand));
  if (!ts.isBinaryExpression(node) || isAssignment(node as ts.Node)) return { kind: "test", term: termOf(node) };
  const logical = logicalOperator(node);
  if (logical === "&&" || logical === "||")
    return join(logical === "&&" ? "all" : "any", operandsOf(node).map(conditionOf));
  const operator = ts.tokenToString(node.operatorToken.kind)!;
  return COMPARISONS.has(operator)
    ? { kind: "compare", left: termOf(node.left), operator, right: termOf(node.right) }
    : { kind: "test", term: termOf(node) };
}

export function termOf(expression: ts.Expression): Term {
  const node = unwrap(expression);
  const [text, short] = [print(node), printShort(node)];
  const value = ts.isAwaitExpression(node) ? unwrap(node.expression) : node;
  const call = ts.isCallExpression(value) ? lastName(calleeOf(value)) : undefined;
  const needsBrackets = ts.isBinaryExpression(node) || ts.isConditionalExpression(node);
  const isConstant = (ts.isLiteralExpression(node) && !isWithheld(node)) || /^[A-Z]\w*\.[A-Z]\w*$/.test(text);
  return {
    text,
    ...(short !== text && { short }),
    ...(call && { call }),
    ...(needsBrackets && { needsBrackets }),
    ...(isConstant && { isConstant }),
    ...(text.includes("…") && { [UNSAFE]: printUnsafe(node) }),
  };
}
