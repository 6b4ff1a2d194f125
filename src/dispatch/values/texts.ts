// Strings that are put together from parts.
import { BUILTIN_METHODS } from "../../libraries/language/globals.js";
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  isAccess,
  isInvocation,
  isThis,
  logicalOperator,
  methodCall,
  unwrap,
} from "../../syntax/nodes.js";
import { operandsOf } from "../../syntax/print.js";
import { isHeldAsSecret } from "../../syntax/secret-names.js";
import { isNothing, placeKey, type Frame, type Tracer, type Unknown, type Value, type Values } from "./value.js";

export interface Template {
  /** With `:name` for each part that is not constant. */
  text: string;
  isConstant: boolean;
}

const MOST_NESTING = 5;

/** The value of a template literal, a sum or a `new URL`. Its parts are traced only if its text is asked for. */
export function joinedText(node: NonNullable<Unknown["parts"]>["node"], frame: Frame): Unknown {
  return { kind: "unknown", key: `text ${placeKey(node, frame)}`, parts: { node, frame } };
}

/**
 * The one text that all of `values` have. A text under a secret's name is not known, so that nothing can show it.
 * @param read The expression that has these values.
 */
export function templateOf(tracer: Tracer, values: Values, read?: ts.Node): Template | undefined {
  return onlyText(textsOf(tracer, values, 0, read));
}

function textsOf(tracer: Tracer, values: Values, nesting: number, read?: ts.Node): (Template | undefined)[] {
  return values
    .filter((value) => !isNothing(value))
    .map((value) => {
      const template = textOf(tracer, value, nesting);
      const written = value.kind === "constant" ? value.literal : (value as Unknown).parts?.node;
      return template?.isConstant && isHeldAsSecret(template.text, written, read) ? undefined : template;
    });
}

function onlyText([first, ...others]: (Template | undefined)[]): Template | undefined {
  return others.every((other) => other?.text === first?.text) ? first : undefined;
}

function textOf(tracer: Tracer, value: Value, nesting: number): Template | undefined {
  if (value.kind === "constant") return { text: String(value.value), isConstant: true };
  if (value.kind !== "unknown" || !value.parts || nesting > MOST_NESTING) return undefined;
  const { node, frame } = value.parts;
  const fixed = (text: string): Template => ({ text, isConstant: true });
  const part = (expression: ts.Expression): Template => {
    const trimming = slashTrimming(expression);
    const whole = trimming && part(trimming.text);
    if (whole?.isConstant) return fixed(whole.text.replace(trimming!.pattern, ""));
    const texts = textsOf(tracer, tracer.nearValues(expression, frame), nesting + 1, expression);
    // A query that may be left out is still no part of the path.
    const isQuery = texts.length > 0 && texts.every((each) => each && /^(\?|$)/.test(each.text));
    return onlyText(texts) ?? { text: `${isQuery ? "?" : ""}:${holeName(expression)}`, isConstant: false };
  };
  if (ts.isNewExpression(node)) return addressOf(argumentsOf(node).map(part));
  const parts = piecesOf(node)!.map((piece) => (typeof piece === "string" ? fixed(piece) : part(piece)));
  return { text: parts.map(({ text }) => text).join(""), isConstant: parts.every(({ isConstant }) => isConstant) };
}

/** As in `path.replace(/^\/+/, "")`, which helpers that join paths apply to each part. */
function slashTrimming(expression: ts.Expression): { text: ts.Expression; pattern: RegExp } | undefined {
  const node = unwrap(expression);
  const method = methodCall(node);
  const [pattern, replacement] = method?.name === "replace" ? argumentsOf(node as ts.CallExpression) : [];
  const [, source, flags] = /^\/((?:\^?\\\/[+*]?\$?\|?)+)\/(g?)$/.exec(pattern?.getText() ?? "") ?? [];
  const isRemoved = replacement !== undefined && ts.isStringLiteralLike(replacement) && replacement.text === "";
  return source && isRemoved ? { text: method!.receiver, pattern: new RegExp(source, flags) } : undefined;
}

/** What a template literal or a sum puts together. */
export function piecesOf(expression: ts.Expression): (string | ts.Expression)[] | undefined {
  const node = unwrap(expression);
  if (ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.PlusToken) return operandsOf(node);
  if (!ts.isTemplateExpression(node)) return undefined;
  return [node.head.text, ...node.templateSpans.flatMap((span) => [span.expression, span.literal.text])];
}

/** `new URL(path, base)`. */
function addressOf([path, base]: Template[]): Template | undefined {
  if (!path || !base || /^\w+:\/\//.test(path.text)) return path;
  // What a path starts with may be a base itself, and two that are not known are as good as one.
  if (path.text.startsWith(":") && /^:[\w$]+$/.test(base.text)) return path;
  const origin = /^\w+:\/\/[^/]*|^:[\w$]+/.exec(base.text)?.[0] ?? base.text;
  const folder = base.text.slice(origin.length).replace(/[^/]*$/, "") || "/";
  return {
    text: origin + (path.text.startsWith("/") ? "" : folder) + path.text,
    isConstant: path.isConstant && base.isConstant,
  };
}

/** `id` for `order.id`, `encodeURIComponent(id)`, `id.trim()` and `id ?? 0`. */
function holeName(expression: ts.Expression): string {
  const node = unwrap(expression);
  const method = methodCall(node);
  if (method && BUILTIN_METHODS.has(method.name) && !isThis(method.receiver)) return holeName(method.receiver);
  if (ts.isAwaitExpression(node)) return holeName(node.expression);
  if (ts.isBinaryExpression(node) && logicalOperator(node))
    return holeName(logicalOperator(node) === "&&" ? node.right : node.left);
  const [argument] = isInvocation(node) ? argumentsOf(node) : [];
  if (argument && !ts.isLiteralExpression(argument)) return holeName(argument);
  const hasName = ts.isIdentifier(node) || isAccess(node) || isInvocation(node);
  return (hasName && /^[\w$]+/.exec(writtenName(node))?.[0]) || "value";
}
