// Functions that the project keeps under a key, and the calls that run them later.
import { remember } from "../../base/collections.js";
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import {
  argumentsOf,
  calleeOf,
  isAccess,
  isAssignment,
  isFn,
  isInvocation,
  isThis,
  ownNodes,
  parametersOf,
  rootOf,
  scopeOf,
  unwrap,
  walk,
} from "../../syntax/nodes.js";
import type { Fn, Invocation } from "../../syntax/nodes.js";
import { planCall } from "../values/callees.js";
import { isPrimitive } from "../values/data.js";
import { frameAt } from "../values/frames.js";
import type { Closure, Tracer, Values } from "../values/value.js";
import { readsInput } from "./inputs.js";

const MOST_HELPERS = 2;

/** How a function keeps what it is given. */
export interface Keeping {
  /** The write. */
  store: ts.Node;
  /** Whether it adds to what is there for the key, so that a key may have several. */
  isAdding: boolean;
}

/** Whether a function puts its first parameter and a later one into one collection, itself or through a helper. */
export function keepingIn(project: Project, fn: Fn, depth = 0): Keeping | undefined {
  const [key, ...others] = parametersOf(fn);
  if (!key || others.length === 0 || depth > MOST_HELPERS) return undefined;
  return project.memo(`keeping ${depth}`, fn, () => {
    const readsBoth = (parts: readonly ts.Node[]): boolean =>
      readsInput(project, parts, fn, true, [key]) && readsInput(project, parts, fn, true, others);
    const isWrite = (node: ts.Node): node is ts.Expression =>
      isAssignment(node) ? ts.isElementAccessExpression(unwrap(node.left)) : builtinAsWritten(node).adds !== undefined;
    const store = ownNodes(fn.body, isWrite).find((write) => readsBoth([write]));
    if (store) {
      const spreads = ownNodes(store, ts.isArrayLiteralExpression).length > 0;
      return {
        store,
        isAdding:
          spreads || (isInvocation(store) && argumentsOf(store).length === 1) || ownNodes(fn.body, isWrite).length > 1,
      };
    }
    const passing = ownNodes(fn.body, ts.isCallExpression).filter(
      (call) => call.arguments.length > 1 && isOwnMember(call),
    );
    const inner = passing.flatMap((call) => {
      const helper = declarationOf(project, calleeOf(call));
      const found = helper && isFn(helper) && helper !== fn ? keepingIn(project, helper, depth + 1) : undefined;
      return found && readsBoth(call.arguments) ? [found] : [];
    });
    return inner[0];
  });
}

function isOwnMember(call: Invocation): boolean {
  const callee = calleeOf(call);
  return ts.isIdentifier(callee) || (isAccess(callee) && isThis(callee.expression));
}

/** What a call gives to a function that keeps it. */
export function keptBy(tracer: Tracer, call: Invocation): Keeping | undefined {
  const given = argumentsOf(call);
  if (given.length < 2 || given.slice(1).every((each) => !isFn(unwrap(each)) && isPrimitive(tracer.project, each)))
    return undefined;
  // A function that only passes on what it is given leaves the entry to its callers.
  const holder = scopeOf(call);
  if (isFn(holder) && keepingIn(tracer.project, holder) && readsInput(tracer.project, given.slice(-1), holder))
    return undefined;
  return planCall(tracer, call, frameAt(tracer, call))
    .callees.map((callee) => (callee.kind === "closure" ? keepingIn(tracer.project, callee.node) : undefined))
    .find(Boolean);
}

export interface Running {
  call: Invocation;
  fn: Closure;
}

/** The calls in a file that take their function out of a variable or a table, and may run one of these, or a method of one. */
export function runningIn(tracer: Tracer, file: ts.SourceFile, values: Values): Running[] {
  const known = tracer.project.memo("running", tracer, () => new Map<ts.SourceFile, Running[]>());
  const all = remember(known, file, () => {
    const found: Running[] = [];
    walk(file, (call) => {
      if (ts.isCallExpression(call) && isLookedUp(tracer.project, call))
        for (const fn of planCall(tracer, call, frameAt(tracer, call)).callees)
          if (fn.kind === "closure") found.push({ call, fn });
      return !ts.isTypeNode(call);
    });
    return found;
  });
  const isOf =
    ({ node, self }: Closure) =>
    (value: Values[number]): boolean =>
      value.kind === "closure"
        ? value.node === node
        : (value.kind === "instance" || value.kind === "object") &&
          (self ?? []).some((each) => "node" in each && each.node === value.node);
  return all.filter(({ fn }) => values.some(isOf(fn)));
}

function isLookedUp(project: Project, call: ts.CallExpression): boolean {
  const callee = calleeOf(call);
  if (ts.isElementAccessExpression(callee) || isInvocation(callee)) return true;
  const root = rootOf(callee);
  const variable = ts.isIdentifier(root) ? declarationOf(project, root) : undefined;
  const { adds, callback, invokes } = builtinAsWritten(call);
  const isLocal =
    variable !== undefined && !isFn(variable) && (ts.isParameter(variable) || !ts.isSourceFile(scopeOf(variable)));
  return isLocal && project.isOwn(variable) && (invokes !== undefined || !(adds ?? callback));
}
