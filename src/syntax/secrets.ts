// Decides what may be shown of a literal. `shownText` looks only at the text, and this adds the surrounding code.
import { remember } from "../base/collections.js";
import { spelledBy } from "../base/printed-code.js";
import { runsCommand, takesSecret, wordsOf } from "../base/secret-names.js";
import { isSubcommand, shownCommand, shownText, WITHHELD } from "../base/secrets.js";
import { ts } from "./compiler.js";
import {
  argumentsOf,
  calleeOf,
  invocationOf,
  isAccess,
  isInvocation,
  logicalOperator,
  nameText,
  unwrap,
  walk,
  wrapped,
  type Invocation,
} from "./nodes.js";
import { isKey, lastName, namesSecret, parameterFor } from "./secret-names.js";

/** Options whose values are sent unchanged to another system. */
const SENT_AS_IS = /^(headers|params|search params|query string|qs|env|url search params)$/;

const DEEPEST = 8;
/** The first of the private-use characters that serve as placeholders for a template's expressions. */
const FIRST_HOLE = 0xe000;

const shown = new WeakMap<ts.Node, string>();
const lists = new WeakMap<ts.Node, { hasSecret: boolean; firstOption?: ts.Node }>();
const listsOfSecrets = new WeakMap<ts.Node, boolean>();

type Text = ts.StringLiteralLike | ts.TemplateExpression;

/** What may be shown of a string. In a template, each remaining expression is replaced by `holeAt` of its index. */
export function shownLiteral(node: Text): string {
  return remember(shown, node, () => {
    const text = textOf(node);
    if (!/[\p{L}\p{N}]/u.test(text)) return text;
    if (isBesideSecret(node) || isPartOfWithheld(node)) return WITHHELD;
    return inCommand(node, text) ?? shownText(text);
  });
}

/** What may be shown of a template, with each expression that is left as `fill` prints it. */
export function withHoles(node: ts.TemplateExpression, fill: (expression: ts.Expression) => string): string {
  return shownLiteral(node).replace(/[\uE000-\uEFFF]/g, (hole) => {
    const span = node.templateSpans[hole.charCodeAt(0) - FIRST_HOLE];
    return span ? fill(span.expression) : hole;
  });
}

/** Like `nameText`, for a name that will be shown. A quoted name may be any text, so it is checked for secrets. */
export function shownName(name: ts.Node | undefined): string | undefined {
  const text = nameText(name);
  return text === undefined || ts.isMemberName(name!) ? text : shownKey(text);
}

/** What may be shown of a key. A fully withheld key is quoted, since a bare `…` on an arrow means a folded call. */
export function shownKey(text: string): string {
  return shownText(text).replace(/^…$/, '"…"');
}

function holeAt(index: number): string {
  return String.fromCharCode(FIRST_HOLE + Math.min(index, 0xfff));
}

/** Whether a literal of any kind is not shown as it is written. */
export function isWithheld(node: ts.Node): boolean {
  if (isText(node)) return shownLiteral(node) !== textOf(node);
  // A small number is a count or a position, also beside a secret.
  if (ts.isNumericLiteral(node) || ts.isBigIntLiteral(node))
    return /^\d{3}/.test(node.text) && (/^\d{14}/.test(node.text) || (!isMeasure(node) && isBesideSecret(node)));
  if (!ts.isRegularExpressionLiteral(node)) return false;
  const spelled = spelledBy(node.text);
  return shownText(spelled) !== spelled || (/[a-z\d]{3}/i.test(spelled) && isBesideSecret(node));
}

function isText(node: ts.Node): node is Text {
  return ts.isStringLiteralLike(node) || ts.isTemplateExpression(node);
}

function isSum(node: ts.Node): node is ts.BinaryExpression {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken;
}

function textOf(node: Text): string {
  if (ts.isStringLiteralLike(node)) return node.text;
  return node.head.text + node.templateSpans.map(({ literal }, index) => holeAt(index) + literal.text).join("");
}

/** The text of a concatenation or a template, with a placeholder for each part that is not a literal. */
function joinedText(expression: ts.Expression, depth = 50): string {
  const node = unwrap(expression);
  if (ts.isStringLiteralLike(node)) return node.text;
  if (depth === 0) return holeAt(0);
  if (isSum(node)) return joinedText(node.left, depth - 1) + joinedText(node.right, depth - 1);
  if (!ts.isTemplateExpression(node)) return holeAt(0);
  const spans = node.templateSpans.map((span) => joinedText(span.expression, depth - 1) + span.literal.text);
  return node.head.text + spans.join("");
}

function isMeasure(node: ts.Node): boolean {
  const { parent } = wrapped(node);
  return ts.isBinaryExpression(parent) && /^([<>]=?|[-*/%])$/.test(ts.tokenToString(parent.operatorToken.kind)!);
}

/**
 * Whether a string is withheld because of the concatenation or list that it is in. The parts of a secret may each look
 * harmless, and one secret in a list marks the whole list.
 */
function isPartOfWithheld(node: Text): boolean {
  const isOdd = (text: string): boolean => shownText(text) !== text;
  const { parent } = wrapped(node);
  if (ts.isArrayLiteralExpression(parent)) {
    const { hasSecret, firstOption } = remember(lists, parent, () => ({
      hasSecret: parent.elements.some((each) => shownText(joinedText(each)) === WITHHELD),
      firstOption: parent.elements.find((each) => /^--?[a-z]/i.test(joinedText(each))),
    }));
    if (hasSecret || (firstOption && firstOption.pos < node.pos && !textOf(node).startsWith("-"))) return true;
  }
  let part: ts.Node = node;
  for (let depth = 0; depth < 50 && ts.isExpression(part) && !ts.isFunctionLike(part) && !isKey(part); depth++) {
    part = ts.isTemplateSpan(part.parent) ? part.parent.parent : part.parent;
    if (!isSum(part) && !ts.isTemplateExpression(part)) continue;
    const whole = joinedText(part);
    // The start of a URL is still shown if the shown form of the whole starts with it.
    if (isOdd(whole) && !shownText(whole).startsWith(shownText(textOf(node)))) return true;
  }
  return false;
}

/** What may be shown of a string that is given to a call which runs a command. */
function inCommand(node: Text, text: string): string | undefined {
  let argument: ts.Node = node;
  while (!isInvocation(argument.parent) || !runsCommand(calleeName(argument.parent))) {
    if (isKey(argument) || ts.isStatement(argument.parent) || ts.isFunctionLike(argument.parent)) return undefined;
    if (ts.isSourceFile((argument = argument.parent))) return undefined;
  }
  const call = argument.parent;
  if (calleeOf(call) === unwrap(argument as ts.Expression)) return undefined;
  const words = (ts.isTaggedTemplateExpression(call) ? [call.template] : [...(call.arguments ?? [])])
    .map(unwrap)
    .flatMap((each) => (ts.isArrayLiteralExpression(each) ? each.elements.map(unwrap) : [each]));
  let start = words[0]!;
  while (isSum(start)) start = unwrap(start.left);
  if (node === start) return shownCommand(text);
  const program = joinedText(words[0]!);
  return node === words[1] && !/\s/.test(program) && isSubcommand(program, text) ? text : WITHHELD;
}

function calleeName(call: Invocation): string {
  return lastName(calleeOf(call)) ?? "";
}

/** Whether a literal is compared with, or given to, something that is named as a secret. */
function isBesideSecret(node: ts.Node): boolean {
  let part = wrapped(node);
  if (isKey(part)) return false;
  for (let depth = 0; depth < DEEPEST; depth++) {
    if (remember(listsOfSecrets, part, () => isListOfSecrets(part))) return true;
    const others = partnersOf(part);
    if (!others) return false;
    if (others.some((other) => namesSecret(other)) || isHandedOver(part)) return true;
    const { parent } = part;
    // Only the object's name matters here, and not its other properties.
    if (ts.isPropertyAssignment(parent)) {
      const holder = wrapped(parent.parent).parent;
      const name = isInvocation(holder) ? lastName(calleeOf(holder)) : nameText((holder as ts.NamedDeclaration).name);
      if (SENT_AS_IS.test(wordsOf(name ?? ""))) return true;
      if (!ts.isPropertyAssignment(holder) && !ts.isArrayLiteralExpression(holder)) return false;
    }
    part = wrapped(ts.isPropertyAssignment(parent) || ts.isTemplateSpan(parent) ? parent.parent : parent);
  }
  return false;
}

/** Whether it is an argument of a call that takes a secret, as `login` does. */
function isHandedOver(part: ts.Node): boolean {
  const { parent } = part;
  const isArgument = isInvocation(parent) && calleeOf(parent) !== unwrap(part as ts.Expression);
  return isArgument && takesSecret(calleeName(parent));
}

/** The nodes that a value is compared or combined with in its parent. It is undefined if the value flows no further. */
function partnersOf(part: ts.Node): ts.Node[] | undefined {
  const { parent } = part;
  if (ts.isBinaryExpression(parent)) {
    const isTest = ts.isBinaryExpression(part) && /Equals|In/.test(ts.SyntaxKind[part.operatorToken.kind]);
    const isAnd = logicalOperator(parent) === "&&";
    return isTest || isAnd ? undefined : [parent.left === part ? parent.right : parent.left];
  }
  if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) {
    const met = [parent.expression, ...(parent.arguments ?? []).slice(0, DEEPEST), parameterFor(part, parent) ?? part];
    return met.filter((each) => each !== part);
  }
  if (ts.isCaseClause(parent)) return [parent.parent.parent.expression];
  if (ts.isPropertyAssignment(parent) || ts.isVariableDeclaration(parent) || ts.isParameter(parent))
    return parent.name === part ? undefined : [parent.name];
  if (ts.isConditionalExpression(parent)) return parent.condition === part ? undefined : [];
  const passesOn = [ts.isArrayLiteralExpression, ts.isAwaitExpression, ts.isSpreadElement, ts.isTemplateSpan];
  return isAccess(parent) || passesOn.some((is) => is(parent)) ? [] : undefined;
}

/** The declaration and uses of the variable that takes a list's elements, in a loop or a callback. */
function elementUses(taker: ts.Node): ts.Identifier[] {
  const isLoop = ts.isForOfStatement(taker) || ts.isForInStatement(taker);
  const variable = isLoop
    ? (taker.initializer as ts.VariableDeclarationList).declarations?.[0]
    : ts.isFunctionLike(taker) && taker.parameters[0];
  if (!variable) return [];
  const names = identifiersIn(variable.name).map(({ text }) => text);
  return identifiersIn(taker).filter(({ text }) => names.includes(text));
}

function identifiersIn(root: ts.Node): ts.Identifier[] {
  const found: ts.Identifier[] = [];
  walk(root, (node) => {
    if (ts.isIdentifier(node)) found.push(node);
    return true;
  });
  return found;
}

/** Whether the elements of a list go to a variable that is named as a secret, or is used as one. */
function isListOfSecrets(list: ts.Node): boolean {
  const call = isAccess(list.parent) ? invocationOf(list.parent) : undefined;
  const taker = call ? argumentsOf(call)[0] : list.parent;
  if (!taker || (!call && !ts.isIterationStatement(taker, false))) return false;
  return elementUses(taker).some((use) => {
    const { parent } = wrapped(use);
    const isCompared = ts.isBinaryExpression(parent) && !logicalOperator(parent);
    const met = isCompared ? [parent.left, parent.right] : isInvocation(parent) ? [calleeOf(parent)] : [];
    if (ts.isPropertyAssignment(parent)) met.push(parent.name as ts.Expression);
    return [use, ...met].some((each) => namesSecret(each)) || isHandedOver(wrapped(use));
  });
}
