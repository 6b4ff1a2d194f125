// Decides whether a hook can refuse a request on a given route.
import type { CallOp, Op, Target } from "../../flow/code.js";
import type { Block } from "../../flow/model.js";
import { isCheck, mayRejectInput } from "../../libraries/verbs.js";
import { ts } from "../../syntax/compiler.js";
import { calleeOf, isAccess, isInvocation, ownNodes, unwrap } from "../../syntax/nodes.js";
import type { Resolver } from "../resolve/resolver.js";
import { readsSetting } from "../resolve/settings.js";
import { liveReturns } from "../values/reachable-returns.js";
import { truthOf } from "../values/truth.js";
import { isNothing } from "../values/value.js";
import { isResponse } from "./responding.js";

/** The most levels of calls to search for a refusal. */
const MOST_LEVELS = 4;

interface Search {
  levels: number;
  /** Whether the package's guard that the hook inherits from lets every request through. */
  baseAdmitsAll: boolean;
  /** Set in a `try` whose `catch` throws. The author expects a failure there, so an unknown call may be a refusal. */
  isExpected?: boolean;
  /** Matches the errors that are not refusals. */
  faults?: RegExp;
}

/** Whether steps may throw on purpose. Passing on the failure of a query or a request does not count. */
export function mayThrow(ops: Op[], baseAdmitsAll = false, faults?: RegExp): boolean {
  return throwsIn(ops, { levels: MOST_LEVELS, baseAdmitsAll, faults });
}

/** Whether a call may refuse by throwing. */
export function isRefusing(call: CallOp): boolean {
  return mayThrow([call]);
}

function throwsIn(ops: Op[], search: Search): boolean {
  return ops.some((op) => {
    if (op.kind === "exit")
      return op.how === "throw" && op.target === undefined && !op.assertsSetUp && !search.faults?.test(op.thrown ?? "");
    if (op.kind === "call") return callThrows(op, search);
    // A function that is only stored, for example on the request, does not throw here.
    if (op.kind === "run") return op.fate.called && callThrows(op.call, search);
    if (!("branches" in op)) return false;
    return op.kind === "try" ? tryThrows(op, search) : op.branches.some(({ steps }) => throwsIn(steps, search));
  });
}

function tryThrows({ branches }: Block<Op>, search: Search): boolean {
  const [tried = [], caught, last = []] = ["try", "catch", "finally"].map(
    (role) => branches.find((branch) => branch.role === role)?.steps,
  );
  if (throwsIn(last, search)) return true;
  if (!caught) return throwsIn(tried, search);
  if (!throwsIn(caught, search)) return false;
  return (search.levels === MOST_LEVELS && throwsAnother(caught)) || throwsIn(tried, { ...search, isExpected: true });
}

/** Whether a `catch` always replaces the error with one of its own. */
function throwsAnother(ops: Op[]): boolean {
  return ops.some((op) => (op.kind === "exit" ? op.thrown !== undefined : op.kind === "call" && isCheck(op.name)));
}

function callThrows(call: CallOp, search: Search): boolean {
  const inner = { ...search, levels: search.levels - 1 };
  return call.targets.some((target) => {
    if (target.isNext || (!call.awaited && target.routine?.isAsync)) return false;
    if (readsSetting(call, target)) return false;
    if (search.levels > 0 && throwsIn(call.handovers(target), inner)) return true;
    if (target.routine) return search.levels > 0 && throwsIn(target.routine.shared().body(), inner);
    if (call.isOnSuper) return !search.baseAdmitsAll;
    if (target.isAssertion || isCheck(target.name)) return true;
    const isUnderstood = target.isNoise || target.isLink || (target.effect && !target.isPresumed);
    return search.isExpected === true && (!isUnderstood || mayRejectInput(target.name));
  });
}

/** Whether a target may return a value that is not truthy. */
export function mayGiveFalse({ tracer, frameOf }: Resolver, target: Target, baseAdmitsAll: boolean): boolean {
  const run = frameOf(target);
  const isOfBase = (expression: ts.Expression): boolean => {
    const node = unwrap(expression);
    if (ts.isAwaitExpression(node)) return isOfBase(node.expression);
    const callee = isInvocation(node) ? calleeOf(node) : node;
    return isAccess(callee) && callee.expression.kind === ts.SyntaxKind.SuperKeyword;
  };
  return liveReturns(tracer, run).some(
    (result) => !result || !(truthOf(tracer, result, run) || (baseAdmitsAll && isOfBase(result))),
  );
}

/** Whether a target may send the response itself. */
export function responds(resolver: Resolver, target: Target, depth = MOST_LEVELS): boolean {
  if (!target.routine) return isResponse(target);
  const makesResponse = ownNodes(resolver.scopeOf(target), isInvocation).some(
    (node) =>
      /^Response\b/.test(calleeOf(node).getText()) && !resolver.tracer.isRuledOut(node, resolver.frameOf(target)),
  );
  const inner = depth > 0 ? [...target.routine.calls()].flatMap(({ targets }) => targets) : [];
  return makesResponse || inner.some((each) => responds(resolver, each, depth - 1));
}

/** Like `responds`, for a hook whose return value becomes the response. */
export function mayAnswer(resolver: Resolver, target: Target): boolean {
  return responds(resolver, target) || mayGiveValue(resolver, target, MOST_LEVELS);
}

function mayGiveValue(resolver: Resolver, target: Target, depth: number): boolean {
  if (!target.routine) return !target.isNext;
  const { tracer, frameOf, targetsAt } = resolver;
  const run = frameOf(target);
  const isValue = (expression: ts.Expression): boolean => {
    const node = unwrap(expression);
    if (ts.isAwaitExpression(node)) return isValue(node.expression);
    if (!ts.isCallExpression(node) || depth === 0) return !tracer.valuesOf(node, run).every(isNothing);
    return targetsAt(node, run).some((each) => mayGiveValue(resolver, each, depth - 1));
  };
  return liveReturns(tracer, run).some((result) => result !== undefined && isValue(result));
}
