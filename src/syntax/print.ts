// Prints an expression from its syntax alone, so that no formatter changes a label.
import { OPPOSITES } from "../flow/conditions.js";
import { ts } from "./compiler.js";
import { isFunctionLiteral, isThis, logicalOperator, unwrap } from "./nodes.js";
import { isWithheld, shownLiteral, shownName, withHoles } from "./secrets.js";

const LOOSEST_FIRST = [
  "??",
  "||",
  "&&",
  "|",
  "^",
  "&",
  "== != === !==",
  "< > <= >= in instanceof",
  "<< >> >>>",
  "+ -",
  "* / %",
  "**",
];
const UNARY = LOOSEST_FIRST.length;
const TIGHTEST = UNARY + 1;
const DEEPEST = 100;

/** In a short form, the most characters that a string, a list of arguments or a list of elements keeps. */
const LONGEST_STRING = 42;
const LONGEST_LIST = 16;
/** A path that is longer than this keeps only its first name and its last two. */
const LONGEST_PATH = 30;
/** A short form that is longer than this loses its inner parts. */
const LONGEST_SHORT = 58;

type Inner = (node: ts.Expression, within?: number) => string;

function operatorOf(node: ts.BinaryExpression): string {
  return ts.tokenToString(node.operatorToken.kind)!;
}

function precedenceOf(node: ts.Expression): number {
  if (ts.isBinaryExpression(node))
    return LOOSEST_FIRST.findIndex((level) => level.split(" ").includes(operatorOf(node)));
  if (ts.isConditionalExpression(node) || ts.isArrowFunction(node)) return -1;
  return ts.isPrefixUnaryExpression(node) || ts.isAwaitExpression(node) || ts.isTypeOfExpression(node)
    ? UNARY
    : TIGHTEST;
}

/** Flattens a chain of one operator. Formatters turn `a && (b && c)` into `a && b && c`, so both must print alike. */
export function operandsOf(node: ts.BinaryExpression): ts.Expression[] {
  const operands: ts.Expression[] = [];
  const pending: ts.Expression[] = [node];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const inner = unwrap(next);
    if (ts.isBinaryExpression(inner) && inner.operatorToken.kind === node.operatorToken.kind)
      pending.push(inner.right, inner.left);
    else operands.push(inner);
  }
  return operands;
}

/** Prints an expression, with `…` in place of the literal text that may not be shown. */
export function print(expression: ts.Expression, within = -1): string {
  return printWith(printShown, expression, within, DEEPEST);
}

/** Prints an expression with every literal intact. The result is for comparing, and must never be shown. */
export function printUnsafe(expression: ts.Expression, within = -1): string {
  return printWith(printBare, expression, within, DEEPEST);
}

/** Prints a short form, which omits `this.`, `await`, the middle of a long path, and long arguments. */
export function printShort(expression: ts.Expression): string {
  const whole = print(expression);
  // Without `this.`, a field would read as the variable of the same name beside it.
  const variables = new Set(whole.match(/(?<![\w$.])[\w$]+/g));
  if (whole.match(/(?<=\bthis\.)[\w$]+/g)?.some((field) => variables.has(field))) return whole;
  let text = printWith(printBriefly, expression, -1, DEEPEST);
  for (let depth = 4; depth > 1 && text.length > LONGEST_SHORT; depth--)
    text = printWith(printBriefly, expression, -1, depth);
  return text;
}

function printWith(style: typeof printBare, expression: ts.Expression, within: number, depth: number): string {
  const node = unwrap(expression);
  if (depth < 0 && !ts.isIdentifier(node) && !ts.isLiteralExpression(node)) return "…";
  const text = style(node, (inner, level = -1) => printWith(style, inner, level, depth - 1));
  return precedenceOf(node) < within && !(ts.isAwaitExpression(node) && style === printBriefly) ? `(${text})` : text;
}

function printBriefly(node: ts.Expression, inner: Inner): string {
  const list = (items: readonly ts.Expression[]): string => {
    const text = items.map((item) => inner(item)).join(", ");
    // In `config.get("mail.enabled")`, the key is what a reader looks for.
    const isKey = items.length === 1 && /^"[\w.:-]+"$/.test(text);
    return text.length > LONGEST_LIST && !isKey ? "…" : text;
  };
  if (ts.isAwaitExpression(node)) return inner(node.expression, UNARY);
  if (isFunctionLiteral(node) || ts.isObjectLiteralExpression(node)) return "…";
  if (ts.isCallExpression(node)) return `${inner(node.expression, TIGHTEST)}(${list(node.arguments)})`;
  if (ts.isArrayLiteralExpression(node)) return `[${list(node.elements)}]`;
  if (ts.isPropertyAccessExpression(node)) {
    const owner = unwrap(node.expression);
    if (isThis(owner)) return node.name.text;
    const names = print(node)
      .replace(/^this\./, "")
      .split(/\??\./);
    if (names.length > 3 && names.every((name) => /^[\w#$]+$/.test(name)) && names.join(".").length > LONGEST_PATH)
      return `${names[0]}…${names.slice(-2).join(".")}`;
  }
  const text = printShown(node, inner);
  const isText = ts.isLiteralExpression(node) || ts.isTemplateExpression(node);
  return isText && text.length > LONGEST_STRING
    ? `${[...text].slice(0, LONGEST_STRING - 8).join("")}…${text[0]}`
    : text;
}

function printShown(node: ts.Expression, inner: Inner): string {
  if (!isWithheld(node)) return printBare(node, inner);
  if (ts.isStringLiteralLike(node)) return JSON.stringify(shownLiteral(node));
  if (!ts.isTemplateExpression(node)) return ts.isRegularExpressionLiteral(node) ? "/…/" : "…";
  const text = withHoles(node, (expression) => `\${${inner(expression)}}`);
  return text === "…" ? '"…"' : `\`${text}\``;
}

function printBare(node: ts.Expression, inner: Inner): string {
  const list = (items: readonly ts.Expression[] = []): string => items.map((item) => inner(item)).join(", ");
  if (ts.isMemberName(node) || ts.isNumericLiteral(node) || ts.isBigIntLiteral(node)) return node.text;
  if (ts.isStringLiteralLike(node)) return JSON.stringify(node.text);
  if (ts.isRegularExpressionLiteral(node)) return node.text.replace(/\w+$/, (flags) => [...flags].toSorted().join(""));
  if (ts.isPropertyAccessExpression(node))
    return `${inner(node.expression, TIGHTEST)}${node.questionDotToken ? "?." : "."}${node.name.text}`;
  if (ts.isElementAccessExpression(node))
    return `${inner(node.expression, TIGHTEST)}${node.questionDotToken ? "?." : ""}[${inner(node.argumentExpression)}]`;
  if (ts.isCallExpression(node))
    return `${inner(node.expression, TIGHTEST)}${node.questionDotToken ? "?." : ""}(${list(node.arguments)})`;
  if (ts.isNewExpression(node)) return `new ${inner(node.expression, TIGHTEST)}(${list(node.arguments)})`;
  if (ts.isArrayLiteralExpression(node)) return `[${list(node.elements)}]`;
  if (ts.isSpreadElement(node)) return `...${inner(node.expression)}`;
  if (ts.isAwaitExpression(node)) return `await ${inner(node.expression, UNARY)}`;
  if (ts.isTypeOfExpression(node)) return `typeof ${inner(node.expression, UNARY)}`;
  if (ts.isPrefixUnaryExpression(node)) return ts.tokenToString(node.operator) + inner(node.operand, UNARY);
  if (ts.isPostfixUnaryExpression(node)) return inner(node.operand, UNARY) + ts.tokenToString(node.operator);
  if (ts.isConditionalExpression(node))
    return `${inner(node.condition, 0)} ? ${inner(node.whenTrue)} : ${inner(node.whenFalse)}`;
  if (ts.isObjectLiteralExpression(node))
    return `{ ${node.properties.map((property) => printLoosely(property, inner)).join(", ")} }`;
  if (ts.isMetaProperty(node)) return `${ts.tokenToString(node.keywordToken)}.${node.name.text}`;
  if (ts.isTemplateExpression(node)) {
    const spans = node.templateSpans.map(({ expression, literal }) => `\${${inner(expression)}}${literal.text}`);
    return `\`${node.head.text}${spans.join("")}\``;
  }
  if (isFunctionLiteral(node)) {
    const body = ts.isBlock(node.body) ? `{ ${printLoosely(node.body, inner)} }` : inner(node.body);
    return `(${node.parameters.map(({ name }) => printBinding(name)).join(", ")}) => ${body}`;
  }
  if (!ts.isBinaryExpression(node)) return ts.tokenToString(node.kind) ?? "…";
  const level = precedenceOf(node);
  if (level >= 0 && logicalOperator(node)) return printChain(operandsOf(node), operatorOf(node), inner);
  return `${inner(node.left, level)} ${operatorOf(node)} ${inner(node.right, level + 1)}`;
}

/** Prints a statement or a property inside a condition, in just enough detail for a change to show. */
function printLoosely(node: ts.Node, inner: (node: ts.Expression) => string): string {
  const parts: string[] = ts.isReturnStatement(node) ? ["return"] : ts.isIfStatement(node) ? ["if"] : [];
  ts.forEachChild(node, (child) => {
    const key = ts.isPropertyAssignment(node) && child === node.name ? shownName(child) : undefined;
    if (key !== undefined) parts.push(`${key}:`);
    else if (!ts.isTypeNode(child)) parts.push(ts.isExpression(child) ? inner(child) : printLoosely(child, inner));
  });
  return parts.filter(Boolean).join(" ");
}

function printChain(operands: ts.Expression[], operator: string, inner: Inner = print): string {
  const level = operands.length > 1 ? LOOSEST_FIRST.indexOf("&&") + 1 : -1;
  return operands.map((operand) => inner(operand, level)).join(` ${operator} `);
}

export function printNegated(expression: ts.Expression, printPart = print): string {
  const node = unwrap(expression);
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken)
    return printPart(node.operand);
  const opposite = ts.isBinaryExpression(node) ? OPPOSITES[operatorOf(node)] : undefined;
  if (!opposite || !ts.isBinaryExpression(node)) return `!${printPart(node, UNARY)}`;
  return `${printPart(node.left, precedenceOf(node))} ${opposite} ${printPart(node.right, precedenceOf(node) + 1)}`;
}

export function printOperand(expression: ts.Expression): string {
  return print(expression, UNARY);
}

export function printBinding(name: ts.BindingName): string {
  if (ts.isIdentifier(name)) return name.text;
  const names = name.elements.map((element) =>
    ts.isBindingElement(element) ? (shownName(element.propertyName) ?? printBinding(element.name)) : "",
  );
  return ts.isObjectBindingPattern(name) ? `{ ${names.join(", ")} }` : `[${names.join(", ")}]`;
}
