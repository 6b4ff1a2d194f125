// Finds the strings that must not be copied from the source into a page.
import { ts } from "./compiler.js";
import { calleeOf, isAccess, logicalOperator, nameText, unwrap, wrapped } from "./nodes.js";

/** Matches a name once it is split into lower-case words: `apiKey` and `x-auth-token`, but not `key` or `tokenType`. */
const SECRET_NAME = new RegExp(
  "(pass(word|wd|phrase|code)|secret|token|credential|authorization|signature" +
    "|\\b(pass|pwd?|pin|otp|jwt|auth|bearer|cookie|salt|hmac)" +
    "|(api|access|secret|private|auth|signing|encryption|licen[cs]e|master|admin|session|client|app|service) ?key)" +
    "s?( (hash|header|value|string|text|input|param|code|\\d+))*$",
);

/** Methods whose first argument names a value, as in `headers.get("authorization")`. */
const LOOKUP = /^(get|header$|query$|param$)/;

const DEEPEST = 8;

/** Whether this is a string that is compared with, or given to, something named as a secret. */
export function isSecret(node: ts.Node): boolean {
  if (!ts.isStringLiteralLike(node) && !ts.isTemplateExpression(node)) return false;
  if (ts.isStringLiteralLike(node) && !/[\p{L}\p{N}]/u.test(node.text)) return false;
  let part = wrapped(node);
  if (isKey(part)) return false;
  for (let depth = 0; depth < DEEPEST; depth++) {
    const others = partnersOf(part);
    if (!others) return false;
    if (others.some((other) => namesSecret(other, DEEPEST))) return true;
    part = wrapped(part.parent);
  }
  return false;
}

function isKey(part: ts.Node): boolean {
  const { parent } = part;
  if (ts.isElementAccessExpression(parent)) return parent.argumentExpression === part;
  return ts.isCallExpression(parent) && lookedUp(parent) === part;
}

function lookedUp(call: ts.CallExpression): ts.Expression | undefined {
  const callee = calleeOf(call);
  const name = nameText(ts.isPropertyAccessExpression(callee) ? callee.name : callee);
  return LOOKUP.test(name ?? "") ? call.arguments[0] : undefined;
}

/** What a value meets in the expression around it. Nothing, where the value goes no further. */
function partnersOf(part: ts.Node): ts.Node[] | undefined {
  const { parent } = part;
  if (ts.isBinaryExpression(parent)) {
    const isTest = ts.isBinaryExpression(part) && /Equals|In/.test(ts.SyntaxKind[part.operatorToken.kind]);
    const isAnd = logicalOperator(parent) === "&&";
    return isTest || isAnd ? undefined : [parent.left === part ? parent.right : parent.left];
  }
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent))
    return [parent.expression, ...(parent.arguments ?? []).slice(0, DEEPEST)].filter((each) => each !== part);
  if (ts.isCaseClause(parent)) return [parent.parent.parent.expression];
  if (ts.isPropertyAssignment(parent)) return parent.name === part ? undefined : [parent.name];
  if (ts.isConditionalExpression(parent)) return parent.condition === part ? undefined : [];
  return isAccess(parent) || ts.isArrayLiteralExpression(parent) || ts.isAwaitExpression(parent) ? [] : undefined;
}

/** A secret stays one through a call or a fallback: `password.trim()`, `hash(password)`, `token ?? ""`. */
function namesSecret(written: ts.Node, depth: number): boolean {
  const node = unwrap(written as ts.Expression);
  const any = (...parts: (ts.Node | undefined)[]): boolean =>
    depth > 0 && parts.some((each) => each && namesSecret(each, depth - 1));
  if (ts.isMemberName(node)) return isSecretName(node.text);
  if (ts.isPropertyAccessExpression(node)) {
    const isMethod = ts.isCallExpression(node.parent) && node.parent.expression === node;
    return any(node.name, isMethod || node.name.text === "value" ? node.expression : undefined);
  }
  if (ts.isElementAccessExpression(node)) return namesKey(node.argumentExpression) || any(node.expression);
  if (ts.isCallExpression(node)) return namesKey(lookedUp(node)) || any(node.expression, ...node.arguments);
  if (ts.isAwaitExpression(node)) return any(node.expression);
  if (ts.isTemplateExpression(node)) return any(...node.templateSpans.map(({ expression }) => expression));
  if (ts.isStringLiteral(node)) return ts.isPropertyAssignment(node.parent) && isSecretName(node.text);
  return ts.isBinaryExpression(node) && any(node.left, node.right);
}

function namesKey(key: ts.Expression | undefined): boolean {
  return key !== undefined && ts.isStringLiteralLike(key) && isSecretName(key.text);
}

function isSecretName(name: string): boolean {
  const words = name.slice(-80).match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  return SECRET_NAME.test(words.join(" ").toLowerCase());
}
