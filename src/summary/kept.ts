// Follows a promise that is stored in a variable or field: where it is used, and what runs before each use.
import { groupBy, remember } from "../base/collections.js";
import { ts } from "../syntax/compiler.js";
import {
  accessedName,
  assignmentTo,
  isAccess,
  isFn,
  isInvocation,
  isSkippable,
  isWithin,
  nameText,
  ownNodes,
  rootOf,
  unwrap,
  walk,
  type Invocation,
} from "../syntax/nodes.js";

/** A key that is equal for two expressions that spell the same variable, or the same member of one. */
function keyOf(node: ts.Node): string | undefined {
  if (ts.isIdentifier(node)) return node.text;
  if (node.kind === ts.SyntaxKind.ThisKeyword) return "this";
  if (!isAccess(node)) return undefined;
  const owner = keyOf(unwrap(node.expression));
  const key = accessedName(node) ?? keyOf((node as ts.ElementAccessExpression).argumentExpression);
  return owner && key ? `${owner}.${key}` : undefined;
}

const mentions = new WeakMap<ts.Node, Map<string | undefined, ts.Node[]>>();

function mentionsIn(fn: ts.Node, key: string | undefined): ts.Node[] {
  const isMention = (node: ts.Node): node is ts.Node =>
    isAccess(node) ||
    (ts.isIdentifier(node) && !(ts.isPropertyAccessExpression(node.parent) && node.parent.name === node));
  return (key && remember(mentions, fn, () => groupBy(ownNodes(fn, isMention), keyOf)).get(key)) || [];
}

function isDeclared(node: ts.Node): boolean {
  const { parent } = node;
  return (ts.isVariableDeclaration(parent) || ts.isBindingElement(parent)) && parent.name === node;
}

/** The innermost block in `fn` that declares the root variable of an expression. */
function declaringBlock(fn: ts.Node, node: ts.Node): ts.Node | undefined {
  const isScope = (outer: ts.Node): boolean =>
    ts.isBlock(outer) || ts.isCaseBlock(outer) || ts.isIterationStatement(outer, false) || ts.isCatchClause(outer);
  return mentionsIn(fn, nameText(rootOf(node as ts.Expression)))
    .filter(isDeclared)
    .map((name) => ts.findAncestor(name, isScope))
    .findLast((block) => block && isWithin(node, block));
}

/** The later uses of `holder` in the same function that may read `value`, which was assigned to it. */
export function usesAfter(value: ts.Node, holder: ts.Node): ts.Node[] {
  const fn = ts.findAncestor(value.parent, isFn);
  const name = unwrap(holder as ts.Expression);
  const later = fn ? mentionsIn(fn, keyOf(name)).filter(({ pos }) => pos >= value.end) : [];
  if (later.length === 0) return [];
  const block = declaringBlock(fn!, name);
  const uses = later.filter((use) => declaringBlock(fn!, use) === block && !areExclusive(value, use));
  const replacement = uses.map(assignmentTo).find((write) => write && isPlain(write) && isSureAfter(value, write));
  return uses.filter((use) => !assignmentTo(use) && (!replacement || use.pos < replacement.end));
}

function isPlain({ operatorToken }: ts.BinaryExpression): boolean {
  return operatorToken.kind === ts.SyntaxKind.EqualsToken;
}

/** `node` and its ancestors, innermost first, up to but not including the one that also contains `other`. */
function ancestorsApart(node: ts.Node, other: ts.Node): ts.Node[] {
  const found: ts.Node[] = [];
  for (let outer = node; outer.pos > other.pos || outer.end < other.end; outer = outer.parent) found.push(outer);
  return found;
}

function areExclusive(first: ts.Node, second: ts.Node): boolean {
  const branch = ancestorsApart(first, second).at(-1);
  const choice = branch?.parent;
  return !!choice && (ts.isIfStatement(choice) || ts.isConditionalExpression(choice)) && isSkippable(branch);
}

/** Whether `node` runs whenever `other` does: it is under no test or loop that `other` is not under too. */
export function isSureAfter(other: ts.Node, node: ts.Node): boolean {
  const isTried = (inner: ts.Node): boolean => inner === (inner.parent as ts.TryStatement).tryBlock;
  return !ancestorsApart(node, other).some((inner) => isSkippable(inner) && !isTried(inner));
}

/** The nodes that may run between two expressions. `own` leaves out those in callbacks, and `calls` includes them. */
export function nodesBetween(start: ts.Node, end: ts.Node): { own: ts.Node[]; calls: Invocation[] } {
  const own: ts.Node[] = [];
  const calls: Invocation[] = [];
  const root = ancestorsApart(start, end).at(-1)?.parent ?? start;
  const fn = ts.findAncestor(root, isFn);
  walk(root, (node) => {
    if (node.end <= start.end) return false;
    if (node.pos >= end.pos || (node.pos >= start.end && areExclusive(start, node))) return false;
    if (node.end > end.pos) return true;
    if (isInvocation(node)) calls.push(node);
    if (ts.findAncestor(node.parent, isFn) === fn) own.push(node);
    return true;
  });
  return { own, calls };
}

export function isPause(node: ts.Node): boolean {
  return ts.isAwaitExpression(node) || ts.isYieldExpression(node);
}

/**
 * The calls that run between the start of a promise and a use of its name, and in a `finally` around only that use. The
 * result is undefined unless every run goes straight from the start to the use, under the same `catch`.
 */
export function callsUntilUse(start: ts.Node, use: ts.Node): Invocation[] | undefined {
  const triesOf = (nodes: ts.Node[]): ts.TryStatement[] => nodes.map(({ parent }) => parent).filter(ts.isTryStatement);
  const left = ancestorsApart(start, use);
  const entered = triesOf(ancestorsApart(use, start));
  const isLeaving = (node: ts.Node): boolean =>
    ts.isReturnStatement(node) || ts.isThrowStatement(node) || ts.isBreakOrContinueStatement(node) || isPause(node);
  if (!isSureAfter(start, use) || entered.some(({ catchClause }) => catchClause)) return undefined;
  if (triesOf(left).length > 0 || left.some((node) => ts.isIterationStatement(node, false))) return undefined;
  const { own, calls } = nodesBetween(start, use);
  return own.some(isLeaving) ? undefined : [...calls, ...callsInFinally(entered)];
}

export function callsInFinally(tries: ts.TryStatement[]): Invocation[] {
  return tries.flatMap(({ finallyBlock }) => (finallyBlock ? ownNodes(finallyBlock, isInvocation) : []));
}

/** The first unconditional `await` in the same block after the statement that contains `start`. */
export function nextPause(start: ts.Node): ts.Node | undefined {
  const statement = ts.findAncestor(start, (node) => isFn(node) || ts.isBlock(node.parent));
  if (!statement || !ts.isBlock(statement.parent) || !isSureAfter(statement.parent.statements.at(-1)!, start))
    return undefined;
  return statement.parent.statements
    .filter((each) => each.pos >= statement.end && !isFn(each))
    .flatMap((each) => ownNodes(each, ts.isAwaitExpression).toSorted((a, b) => a.end - b.end))
    .find((pause) => isSureAfter(start, pause));
}
