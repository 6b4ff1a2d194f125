// Recognises code that refuses a request, from the names and status codes in it.
import { ts } from "./compiler.js";
import { writtenName } from "./names.js";
import {
  calleeOf,
  declaredName,
  isAssignment,
  isFn,
  isInvocation,
  isWithin,
  ownNodes,
  unwrap,
  walk,
  wrapped,
} from "./nodes.js";

/** A `denial` refuses access, with 401, 403 or a redirect. An `error` is any other failure. */
export type Refusal = "denial" | "error";

const DENIAL = /unauthori[sz]ed|unauthenticated|forbidden|(access|permission)_?denied|not_?(authori[sz]ed|permitted)/i;
const DENIAL_CLASS = /^(Auth(entication|ori[sz]ation)?|Permissions?|Access)(Error|Exception)$/;
const ERROR = /bad_?request|not_?found|unprocessable|too_?many_?requests|internal_?server_?error|^conflict$/i;
const HOLDS_ERROR = /^(err|error|denied|denial)$|[a-z]Error(Response)?$/;
const TAKES_STATUS = /status|code|error|exception|throw|abort|fail|json|text|send|writeHead/i;
const GIVES_STATUS = /status|^(code|fail|json|text|writeHead)$/i;
const GATEWAY_KEY = /^(statusCode|body|(multiValueH|h)eaders|cookies|isBase64Encoded)$/;
const STATUSES = new Map(
  Object.entries({
    BAD_REQUEST: 400,
    UNAUTHORIZED: 401,
    FORBIDDEN: 403,
    NOT_FOUND: 404,
    CONFLICT: 409,
    UNPROCESSABLE_ENTITY: 422,
    TOO_MANY_REQUESTS: 429,
    INTERNAL_SERVER_ERROR: 500,
  }),
);

function refusalAt(node: ts.Node): Refusal | undefined {
  if (ts.isNumericLiteral(node)) {
    if (!/^[45]\d\d$/.test(node.text) || !TAKES_STATUS.test(takerOf(node) ?? "")) return undefined;
    return node.text === "401" || node.text === "403" ? "denial" : "error";
  }
  if (ts.isIdentifier(node) || ts.isStringLiteralLike(node)) {
    if (DENIAL.test(node.text) || DENIAL_CLASS.test(node.text)) return "denial";
    return ERROR.test(node.text) ? "error" : undefined;
  }
  if (isInvocation(node)) {
    const name = writtenName(calleeOf(node));
    if (/^(permanentR|r)edirect$/.test(name)) return "denial";
    return ts.isNewExpression(node) && /(Error|Exception)$/.test(name) ? "error" : undefined;
  }
  const isReported =
    ts.isObjectLiteralElement(node) &&
    /^errors?$/.test(declaredName(node) ?? "") &&
    !(ts.isPropertyAssignment(node) && /^(null|undefined|false|\[\])$/.test(node.initializer.getText()));
  return isReported ? "error" : undefined;
}

/** The name of the function, property or variable that a value is given to. */
function takerOf(value: ts.Node): string | undefined {
  const { parent } = wrapped(value);
  if (isInvocation(parent)) return writtenName(calleeOf(parent));
  return isAssignment(parent) ? writtenName(unwrap(parent.left)) : declaredName(parent);
}

function returnsError(statement: ts.Node): boolean {
  const value = ts.isReturnStatement(statement) && statement.expression && unwrap(statement.expression);
  // A call with no arguments, such as `error()`, may return a response that a helper has prepared.
  const held = value && ts.isCallExpression(value) && value.arguments.length === 0 ? calleeOf(value) : value;
  return held ? !isInvocation(held) && HOLDS_ERROR.test(writtenName(held)) : false;
}

/** Whether a statement only logs. Its text is ignored, since it may mention a failure that the code recovers from. */
function isLogLine(statement: ts.Node): boolean {
  return ts.isExpressionStatement(statement) && /^[\w$.]*(console|log)/i.test(statement.getText());
}

function isSimple(node: ts.Node): boolean {
  return ts.isExpressionStatement(node) || ts.isReturnStatement(node) || ts.isThrowStatement(node);
}

/** How a branch refuses, judged by the statements directly in it. */
export function refusalIn(branch: ts.Node): Refusal | undefined {
  const found = new Set<Refusal | undefined>();
  const statements = (branch as ts.Block).statements ?? [branch];
  for (const statement of statements.filter(isSimple)) {
    if (ts.isThrowStatement(statement) || returnsError(statement)) found.add("error");
    if (isLogLine(statement)) continue;
    walk(statement, (node) => {
      found.add(refusalAt(node));
      return !isFn(node) || (isAssignment(node.parent) && HOLDS_ERROR.test(writtenName(node.parent.left)));
    });
  }
  return found.has("denial") ? "denial" : found.has("error") ? "error" : undefined;
}

/**
 * Whether a status is only data: it is in a response's body, or in a returned object that is not a gateway's response.
 */
function isData(status: ts.Node): boolean {
  const isPart = (node: ts.Node): boolean =>
    ts.isPropertyAssignment(node) || ts.isObjectLiteralExpression(node) || unwrap(node as ts.Expression) !== node;
  const holder = ts.findAncestor(status.parent, (node) => !isPart(node))!;
  if (!ts.isPropertyAssignment(status.parent)) return false;
  if (ts.isCallExpression(holder))
    return /^(json|send)$/.test(writtenName(calleeOf(holder))) && isWithin(status, holder.arguments[0] ?? holder);
  if (!ts.isReturnStatement(holder)) return false;
  const keys = status.parent.parent.properties.map((each) => declaredName(each) ?? "");
  return takerOf(status) !== "statusCode" || !keys.every((key) => GATEWAY_KEY.test(key));
}

/**
 * The error status that a statement's branch names, if there is only one: `404`, `HttpStatus.NOT_FOUND`, `notFound()`.
 */
export function statusAround(statement: ts.Node): string | undefined {
  if (!refusalAround(statement)) return undefined;
  const statements = (statement.parent as ts.Block).statements ?? [statement];
  const found = new Set<number | undefined>();
  for (const each of statements.filter((other) => isSimple(other) && !isLogLine(other)))
    walk(each, (node) => {
      if (ts.isNumericLiteral(node) && refusalAt(node) && GIVES_STATUS.test(takerOf(node)!) && !isData(node))
        found.add(Number(node.text));
      if (
        ts.isPropertyAccessExpression(node) &&
        /^[A-Z][A-Za-z_]+$/.test(node.name.text) &&
        /status/i.test(writtenName(node.expression)) &&
        !isData(node)
      )
        found.add(STATUSES.get(node.name.text.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toUpperCase()));
      return !isFn(node);
    });
  if (found.size > 0) return found.size === 1 ? [...found][0]?.toString() : undefined;
  const value = ts.isReturnStatement(statement) && statement.expression && unwrap(statement.expression);
  const helper = value && ts.isCallExpression(value) ? writtenName(calleeOf(value)) : "";
  return DENIAL.test(helper) || ERROR.test(helper) ? helper : undefined;
}

/** How the branch around a statement refuses. On a function's main path, only a throw or a final denial counts. */
export function refusalAround(statement: ts.Node): Refusal | undefined {
  const branch =
    ts.isBlock(statement.parent) || ts.isCaseOrDefaultClause(statement.parent) ? statement.parent : statement;
  const isBranch = ts.isIfStatement(branch.parent) || ts.isCatchClause(branch.parent) || ts.isCaseBlock(branch.parent);
  // After its early returns, a function may end in a throw.
  if (isBranch || ts.isThrowStatement(statement)) return refusalIn(isBranch ? branch : statement);
  return ts.isBlock(branch) && isFn(branch.parent) && lastDenial(branch).includes(statement) ? "denial" : undefined;
}

/** A function's final statements, if they deny with 401 or 403 after an early return has let other requests pass. */
export function lastDenial({ statements }: ts.Block): ts.Node[] {
  const start = statements.findLastIndex((statement) => !isSimple(statement)) + 1;
  const [before, last] = [statements[start - 1], statements.slice(start)];
  const denies = (statement: ts.Node): boolean =>
    refusalIn(statement) === "denial" && !/redirect/i.test(statement.getText());
  return before && last.some(denies) && ownNodes(before, ts.isReturnStatement).length > 0 ? last : [];
}

/** Whether a function's own code may refuse with 401, 403 or a redirect. */
export function mayDeny(fn: ts.Node): boolean {
  const statements = ownNodes(fn, (node): node is ts.Statement => isSimple(node));
  return [...new Set(statements)].some((statement) => refusalAround(statement) === "denial");
}

/** How a function refuses, if its body does little else, as that of `deny(res)` does. */
export function plainRefusal(body: ts.Node): Refusal | undefined {
  if (!ts.isBlock(body)) return ownNodes(body, (node): node is ts.Node => refusalAt(node) === "denial")[0] && "denial";
  const isPlain = body.statements.length <= 3 && body.statements.every(isSimple);
  const how = isPlain ? refusalIn(body) : undefined;
  return how === "denial" || body.statements.some(ts.isThrowStatement) ? how : undefined;
}
