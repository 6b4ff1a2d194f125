// Where the value of a chain of calls goes. A query builder sends nothing until somebody waits for it.
import type { Destination } from "../../libraries/code.js";
import { isPromised } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import {
  accessOn,
  calleeOf,
  invocationOf,
  isFn,
  isInvocation,
  isReturned,
  scopeOf,
  walk,
  wrapped,
} from "../../syntax/nodes.js";

export function destinationOf(call: ts.Node): Destination {
  const access = accessOn(call);
  const next = access && invocationOf(access);
  if (next) {
    const further = destinationOf(next);
    return { ...further, links: [writtenName(access), ...further.links] };
  }
  const taker = ts.findAncestor(wrapped(call).parent, (outer) => !holdsValue(outer));
  const places = [call, ...usesOfHolder(call)];
  return {
    links: [],
    passedTo: taker && isInvocation(taker) ? writtenName(calleeOf(taker)) : undefined,
    isWaitedFor: places.some(isPromised),
    isReturned: places.some(isReturned),
  };
}

function holdsValue(node: ts.Node): boolean {
  return ts.isArrayLiteralExpression(node) || ts.isTemplateSpan(node) || ts.isTemplateExpression(node);
}

function usesOfHolder(value: ts.Node): ts.Node[] {
  const { parent } = wrapped(value);
  const uses: ts.Node[] = [];
  if (!ts.isVariableDeclaration(parent) || !ts.isIdentifier(parent.name)) return uses;
  const { text } = parent.name;
  const scope = scopeOf(parent);
  walk(scope, (node) => {
    if (ts.isIdentifier(node) && node.text === text && node !== parent.name) uses.push(node);
    return node === scope || !isFn(node);
  });
  return uses;
}
