// Recognises the expressions whose names suggest that they hold a secret.
import { holdsSecret, isAccessKeyName, isSecretName, wordsOf } from "../base/secret-names.js";
import { ts } from "./compiler.js";
import {
  accessedName,
  calleeOf,
  isAccess,
  isAssignment,
  logicalOperator,
  methodCall,
  nameText,
  unwrap,
  wrapped,
} from "./nodes.js";

/** Methods whose first argument names a value, as in `headers.get("authorization")`. */
const LOOKUP = /^(get|header$|query$|param$|cookie$)/;
/** In these holders, anything named `key` is a secret. Elsewhere it may be the key of a keyboard or a map. */
const FROM_OUTSIDE = /\b(env|headers?|query|cookies?|search params|config( service)?)$/;

const DEEPEST = 8;

export function lastName(node: ts.Expression): string | undefined {
  return ts.isIdentifier(node) ? node.text : isAccess(node) ? accessedName(node) : undefined;
}

/** Whether a node is a key, as in `headers["token"]` or `"user" in auth`. A key is not the secret that it names. */
export function isKey(part: ts.Node): boolean {
  const { parent } = part;
  if (ts.isElementAccessExpression(parent)) return parent.argumentExpression === part;
  if (ts.isBinaryExpression(parent))
    return parent.operatorToken.kind === ts.SyntaxKind.InKeyword && parent.left === part;
  return ts.isCallExpression(parent) && lookedUp(parent) === part;
}

function lookedUp(call: ts.CallExpression): ts.Expression | undefined {
  return LOOKUP.test(lastName(calleeOf(call)) ?? "") ? call.arguments[0] : undefined;
}

/**
 * Whether an expression is named as a secret. That carries through calls, fallbacks and variables, as in
 * `password.trim()`, `hash(password)` and `token ?? ""`.
 */
export function namesSecret(written: ts.Node, depth = DEEPEST): boolean {
  const node = unwrap(written as ts.Expression);
  const any = (...parts: (ts.Node | undefined)[]): boolean =>
    depth > 0 && parts.some((each) => each && namesSecret(each, depth - 1));
  if (ts.isMemberName(node)) return isSecretName(node.text) || isAccessKeyName(node.text) || any(...sourcesOf(node));
  if (ts.isPropertyAccessExpression(node)) {
    const isMethod = ts.isCallExpression(node.parent) && node.parent.expression === node;
    return (
      isSecretIn(node.expression, node.name.text) ||
      any(isMethod || node.name.text === "value" ? node.expression : undefined)
    );
  }
  if (ts.isElementAccessExpression(node))
    return isSecretIn(node.expression, accessedName(node)) || any(node.expression);
  if (ts.isCallExpression(node)) {
    const key = lookedUp(node);
    const holder = /^get$/.test(methodCall(node)?.name ?? "") ? methodCall(node)!.receiver : node.expression;
    return (
      (key !== undefined && ts.isStringLiteralLike(key) && isSecretIn(holder, key.text)) ||
      any(node.expression, ...node.arguments)
    );
  }
  if (ts.isAwaitExpression(node)) return any(node.expression);
  if (ts.isTemplateExpression(node)) return any(...node.templateSpans.map(({ expression }) => expression));
  if (ts.isStringLiteral(node)) return ts.isPropertyAssignment(node.parent) && isSecretName(node.text);
  return ts.isBinaryExpression(node) && any(node.left, node.right);
}

/**
 * Whether a traced string is stored under a secret's name.
 * @param written The literal or the template that gives it.
 * @param read An expression that reads it.
 */
export function isHeldAsSecret(text: string, written: ts.Node | undefined, read: ts.Node | undefined): boolean {
  let reader = read && unwrap(read as ts.Expression);
  while (reader && ts.isCallExpression(reader) && reader.arguments.length === 1) reader = unwrap(reader.arguments[0]!);
  // An enum member's value comes with no literal, and is never treated as a secret.
  if (!written) return false;
  return [holderName(written), reader && lastName(reader)].some((name) => name && holdsSecret(name, text));
}

function holderName(value: ts.Node): string | undefined {
  const { parent } = wrapped(value);
  if (ts.isConditionalExpression(parent) || logicalOperator(parent)) return holderName(parent);
  if (isAssignment(parent)) return lastName(parent.left);
  return (parent as ts.VariableDeclaration).initializer ? nameText((parent as ts.NamedDeclaration).name) : undefined;
}

function isSecretIn(holder: ts.Expression, name = ""): boolean {
  if (isSecretName(name) || isAccessKeyName(name)) return true;
  const isFromOutside = /^x-/i.test(name) || FROM_OUTSIDE.test(wordsOf(lastName(unwrap(holder)) ?? ""));
  return isFromOutside && /\bkey$/.test(wordsOf(name));
}

/** What a variable is an alias of: the property that it was taken from, or the list that it is an element of. */
function sourcesOf(use: ts.MemberName): ts.Node[] {
  for (let scope: ts.Node = use.parent; scope; scope = scope.parent) {
    for (const declaration of declarationsIn(scope)) {
      const { name, initializer, parent } = declaration;
      if (name === use) return [];
      if (ts.isObjectBindingPattern(name)) {
        const element = name.elements.find((each) => nameText(each.name) === use.text);
        if (element) return element.propertyName ? [element.propertyName] : [];
      } else if (ts.isArrayBindingPattern(name)) {
        // In `[scheme, token] = header.split(" ")`, the first element is not secret.
        const at = name.elements.findIndex((each) => ts.isBindingElement(each) && nameText(each.name) === use.text);
        if (at >= 0) return at > 0 && initializer && isCopy(initializer) ? [initializer] : [];
      } else if (name.text === use.text) {
        if (ts.isParameter(declaration)) return [methodCall(parent.parent)?.receiver ?? []].flat().filter(isCopy);
        const source = ts.isForOfStatement(scope) ? scope.expression : initializer;
        return source && isCopy(source) ? [source] : [];
      }
    }
  }
  return [];
}

/** The parameter that takes an argument, if the file declares the function at its top. */
export function parameterFor(
  argument: ts.Node,
  call: ts.CallExpression | ts.NewExpression,
): ts.BindingName | undefined {
  const [file, name] = [call.getSourceFile(), nameText(calleeOf(call))];
  if (name === undefined) return undefined;
  const fn =
    file.statements.filter(ts.isFunctionDeclaration).find((each) => each.name?.text === name) ??
    declarationsIn(file).find((each) => nameText(each.name) === name)?.initializer;
  const position = call.arguments?.indexOf(argument as ts.Expression) ?? -1;
  return fn && ts.isFunctionLike(fn) ? fn.parameters[position]?.name : undefined;
}

function declarationsIn(scope: ts.Node): readonly (ts.VariableDeclaration | ts.ParameterDeclaration)[] {
  if (ts.isFunctionLike(scope)) return scope.parameters;
  if (ts.isForOfStatement(scope)) return (scope.initializer as ts.VariableDeclarationList).declarations ?? [];
  const statements = ts.isBlock(scope) || ts.isSourceFile(scope) || ts.isCaseClause(scope) ? scope.statements : [];
  return statements.flatMap((each) => (ts.isVariableStatement(each) ? each.declarationList.declarations : []));
}

/** Whether an expression only reads or trims a value. A value derived from a secret, such as a role, is not secret. */
function isCopy(expression: ts.Expression): boolean {
  const node = unwrap(expression);
  if (ts.isBinaryExpression(node)) return /\?\?|\|\|/.test(logicalOperator(node) ?? "") && isCopy(node.left);
  if (!ts.isCallExpression(node)) return ts.isIdentifier(node) || isAccess(node);
  if (nameText(calleeOf(node)) === "String") return true;
  return node.arguments.every(ts.isLiteralExpression) && (lookedUp(node) !== undefined || isTrimmed(node));
}

function isTrimmed(call: ts.CallExpression): boolean {
  return /^(trim|slice|substring|replace|split|at|to(String|LowerCase|UpperCase))$/.test(methodCall(call)?.name ?? "");
}
