// Finds the calls that a piece of code is passed to, and whether something may stop a run before it is reached.
import { isCheck } from "../../libraries/verbs.js";
import type { Project } from "../../project/project.js";
import { referencesTo } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { holderOfValue, writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  isFn,
  isInvocation,
  isWithin,
  ownNodes,
  scopeOf,
  type Invocation,
} from "../../syntax/nodes.js";

export interface Enclosing {
  node: Invocation;
  mayBeStopped: boolean;
}

/** How many constants or named functions may lie between the code and the call. */
const MOST_HOLDERS = 3;
const NAMED_AS_GUARD = /^(require|ensure|check|validate|auth|(is|has|can)[A-Z])/;

/** Whether a node is under a condition, or follows an exit or a check in its function. */
export function mayBeStopped(node: ts.Node): boolean {
  const scope = scopeOf(node);
  const stops = (each: ts.Node): each is ts.Node => {
    if (ts.isIfStatement(each)) return isWithin(node, each) && !isWithin(node, each.expression);
    if (each.end > node.end || isWithin(node, each)) return false;
    const name = ts.isCallExpression(each) ? writtenName(calleeOf(each)) : "";
    return ts.isReturnStatement(each) || ts.isThrowStatement(each) || isCheck(name) || NAMED_AS_GUARD.test(name);
  };
  return isFn(scope) && ownNodes(scope, stops).length > 0;
}

/** The nearest calls that pass `fits` and whose last argument contains `start`, directly or through a named holder. */
export function callsEnclosing(
  project: Project,
  start: ts.Node,
  fits: (node: Invocation) => boolean,
  holders = 0,
): Enclosing[] {
  let isStopped = mayBeStopped(start);
  for (let node = start; node.parent; node = node.parent) {
    const { parent } = node;
    if (isInvocation(parent) && argumentsOf(parent).at(-1) === node && fits(parent))
      return [{ node: parent, mayBeStopped: isStopped }];
    const isHeld = node === start || isFn(node);
    const holder = isFn(node) && !ts.isExpression(node) ? node : isHeld ? holderOfValue(node) : undefined;
    const uses = holder && holders < MOST_HOLDERS ? referencesTo(project, holder) : [];
    const found = uses
      .filter((use) => !project.isInTest(use))
      .flatMap((use) => callsEnclosing(project, use, fits, holders + 1));
    if (found.length > 0) return found.map((each) => ({ ...each, mayBeStopped: each.mayBeStopped || isStopped }));
    if (isFn(node) && !(isInvocation(parent) && fits(parent))) isStopped ||= mayBeStopped(node);
  }
  return [];
}
