// Reads from an error's expression the status or the code that tells it from the other errors of its class.
import { shownSubject } from "../base/secrets.js";
import { ts } from "./compiler.js";
import { writtenName } from "./names.js";
import { argumentsOf, calleeOf, declaredName, isInvocation, methodCall, unwrap } from "./nodes.js";

const CODE_KEY = /^(code|errorCode|status|statusCode)$/;
const CONSTANT = /^[A-Z]+(_[A-Z]+)*$/;
const ONE_WORD = /^[a-z]+([_-][a-z]+)*$/i;
const HOLDS_CODES = /code|status|error/i;
/** Such a name says as much as a code would. */
const SAYS_WHY = /not_?found|unauth|forbidden|denied|bad_?request|conflict|invalid|validation|limit/i;
const MAKES_ERROR = /^(err|(api|json|send|create|make|to)?[eE]rror(Response|Json)?|[A-Z]\w*(Error|Exception))$/;

/** `404` for `new HttpError(404)`, `NOT_FOUND` for `new TRPCError({ code: "NOT_FOUND" })`, and `notFound` for `notFound()`. */
function errorCode(expression: ts.Expression): string | undefined {
  const node = unwrap(expression);
  if (!isInvocation(node)) return undefined;
  const name = writtenName(calleeOf(node));
  if (SAYS_WHY.test(name)) return ts.isCallExpression(node) ? name : undefined;
  const given = argumentsOf(node).map(unwrap);
  const named = given
    .flatMap((each) => (ts.isObjectLiteralExpression(each) ? each.properties.filter(ts.isPropertyAssignment) : []))
    .filter((property) => CODE_KEY.test(declaredName(property) ?? ""))
    .map(({ initializer }) => codeOf(unwrap(initializer), ONE_WORD));
  return shownSubject([...named, ...given.map((each) => codeOf(each, CONSTANT))].find(Boolean));
}

export function codeField(expression: ts.Expression): { code?: string } {
  const code = errorCode(expression);
  return code ? { code } : {};
}

function codeOf(node: ts.Expression, text: RegExp): string | undefined {
  if (ts.isNumericLiteral(node)) return /^[45]\d\d$/.test(node.text) ? node.text : undefined;
  if (ts.isStringLiteralLike(node)) return text.test(node.text) ? node.text : undefined;
  if (!ts.isPropertyAccessExpression(node) || !HOLDS_CODES.test(writtenName(node.expression))) return undefined;
  return /^[A-Z]/.test(node.name.text) ? node.name.text : undefined;
}

/** The code of an error that is returned: `{ error: "…" }`, `errorResponse(404)` or `new ApiError().toResponse()`. */
export function returnedCodeField(expression: ts.Expression | undefined): { code?: string } {
  const node = expression && unwrap(expression);
  if (!node) return {};
  const receiver = methodCall(node)?.receiver;
  const made = receiver && ts.isNewExpression(unwrap(receiver)) ? unwrap(receiver) : node;
  const isError = isInvocation(made) ? MAKES_ERROR.test(writtenName(calleeOf(made))) : isErrorResult(made);
  return isError ? { code: errorCode(made) ?? "an error" } : {};
}

function isErrorResult(node: ts.Expression): boolean {
  if (!ts.isObjectLiteralExpression(node)) return false;
  return node.properties.filter(ts.isPropertyAssignment).some((property) => {
    const [name, value] = [declaredName(property), unwrap(property.initializer)];
    if (name === "error") return ts.isStringLiteralLike(value) || ts.isTemplateExpression(value) || isMessageOf(value);
    return (name === "success" || name === "ok") && value.kind === ts.SyntaxKind.FalseKeyword;
  });
}

/** As `getErrorMessage(error)` is. Another call may give nothing where all went well. */
function isMessageOf(value: ts.Expression): boolean {
  return ts.isCallExpression(value) && ts.findAncestor(value, ts.isCatchClause) !== undefined;
}
