// What a middleware, a guard or another hook is called.
import path from "node:path";
import type { Expression } from "../../libraries/code.js";
import type { Hook } from "../../libraries/entries.js";
import { ts } from "../../syntax/compiler.js";
import { holderOfValue, nameOf, writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  declaredName,
  isAccess,
  isFunctionLiteral,
  isInvocation,
  isThis,
  parametersOf,
  unwrap,
  wrapped,
} from "../../syntax/nodes.js";
import type { Closure } from "../values/value.js";
import { sourceOf } from "./expression.js";

/** @param closures What its handler may be. */
export function hookName(hook: Hook, closures: Closure[]): string {
  const [only] = closures.length === 1 ? closures : [];
  const literal = wrappedLiteral(hook);
  const own = only && nameOf(only.node)?.name.replace(/^default$/, "");
  const given = givenName(hook.handler);
  // What a factory gives is best known by the factory, which is what the route's author wrote.
  const names = closures[0]?.frame.call ? [given, own] : [own, given];
  const found = [literal && holderName(literal), ...names];
  return [hook.name, ...found, hook.unnamed].find(Boolean) ?? "middleware";
}

/** In `asyncHandler(async (req, res, next) => …)`, the wrapper's name says nothing of the middleware. */
function wrappedLiteral({ handler, signature }: Hook): ts.Node | undefined {
  const { node } = sourceOf(handler);
  const last = node && isInvocation(node) ? argumentsOf(node).at(-1) : undefined;
  return last && isFunctionLiteral(last) && parametersOf(last).length > (signature?.next ?? Infinity)
    ? last
    : undefined;
}

/** The constant, or else the file, that gives out what calls make of a function. */
function holderName(fn: ts.Node): string | undefined {
  let made = wrapped(fn);
  while (isInvocation(made.parent)) made = wrapped(made.parent);
  const holder = holderOfValue(made);
  const name = holder && nameOf(holder)?.name;
  if (name !== "default") return name;
  const { name: file, dir } = path.posix.parse(fn.getSourceFile().fileName);
  return file === "index" ? path.posix.basename(dir) : file;
}

/** `auth` for `auth()`, `passport.authenticate` for a call of that, and a list's name for a function that is written in it. */
function givenName(handler: Expression): string | undefined {
  const { node } = sourceOf(handler);
  if (!node || !ts.isExpression(node)) return undefined;
  let giver = unwrap(node);
  while (isInvocation(giver)) giver = calleeOf(giver);
  if (ts.isIdentifier(giver)) return giver.text;
  if (isAccess(giver)) {
    const owner = unwrap(giver.expression);
    return isThis(owner) || isInvocation(owner) ? writtenName(giver) : `${writtenName(owner)}.${writtenName(giver)}`;
  }
  const list = wrapped(node).parent;
  const holder = ts.isArrayLiteralExpression(list) ? holderOfValue(list) : undefined;
  return holder && declaredName(holder);
}
