// Finds the functions that the project stores under a key, and the calls that run them later.
import { remember } from "../../base/collections.js";
import { BUILTIN_METHODS } from "../../libraries/language/globals.js";
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  declaredName,
  isAccess,
  isAssignment,
  isFn,
  isInvocation,
  isThis,
  methodCall,
  ownNodes,
  parametersOf,
  rootOf,
  scopeOf,
  unwrap,
  walk,
  wrapped,
} from "../../syntax/nodes.js";
import type { Fn, Invocation } from "../../syntax/nodes.js";
import { planCall } from "../values/callees.js";
import { isPrimitive } from "../values/data.js";
import { frameAt } from "../values/frames.js";
import type { Closure, Tracer, Values } from "../values/value.js";
import { readsInput, sourceOfVariable } from "./inputs.js";

const MOST_HELPERS = 2;

/** How a function stores its arguments. */
export interface Keeping {
  /** The expression that writes to the collection. */
  store: ts.Expression;
  /** Whether it appends, so that one key may have several values. */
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
    const store = ownNodes(fn.body, isWrite).find(
      (write) => readsBoth([write]) && callsOutOf(project, write).length > 0,
    );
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

/** The names of the fields and outer variables that some code reads, also by way of local variables and of callbacks over lists. */
function sourcesOf(project: Project, part: ts.Node): Set<string> {
  const names = new Set<string>();
  const pending = new Set([part]);
  for (const each of pending) {
    const root = ts.isExpression(each) ? unwrap(each) : each;
    if (ts.isPropertyAccessExpression(root) && isThis(root.expression)) names.add(root.name.text);
    else if (isAccess(root) || ts.isCallExpression(root) || ts.isSpreadElement(root) || ts.isAwaitExpression(root)) {
      pending.add(root.expression);
      // Follow the argument of a call such as `Array.from(set)`.
      if (builtinAsWritten(root).result === "listOfFirst") pending.add(argumentsOf(root as Invocation)[0] ?? root);
    } else if (ts.isBinaryExpression(root)) pending.add(root.left).add(root.right);
    else if (ts.isArrayLiteralExpression(root)) for (const element of root.elements) pending.add(element);
    else if (ts.isIdentifier(root)) {
      const variable = ts.findAncestor(
        declarationOf(project, root),
        (node) => !ts.isBindingElement(node) && !ts.isObjectBindingPattern(node) && !ts.isArrayBindingPattern(node),
      );
      const source = variable && sourceOfLocal(variable);
      names.add(root.text);
      if (source) pending.add(source);
    }
  }
  return names;
}

function sourceOfLocal(variable: ts.Node): ts.Node | undefined {
  if (ts.isVariableDeclaration(variable)) return sourceOfVariable(variable);
  return ts.isParameter(variable) ? methodCall(wrapped(variable.parent).parent)?.receiver : undefined;
}

/**
 * The calls in the same file that run a function from the collection that `write` adds to. Most collections have none.
 */
export function callsOutOf(project: Project, write: ts.Expression): Invocation[] {
  const target = isAssignment(write) ? write.left : calleeOf(write as Invocation);
  const locals = parametersOf(scopeOf(write)).map(declaredName);
  const names = [...sourcesOf(project, target)].filter((name) => !locals.includes(name));
  return lookedUpIn(project, write.getSourceFile()).filter((call) => {
    const sources = project.memo("runFrom", call, () => sourcesOf(project, calleeOf(call)));
    return names.some((name) => sources.has(name));
  });
}

/** The calls in a file that take their function out of a variable or a table. */
export function lookedUpIn(project: Project, file: ts.SourceFile): ts.CallExpression[] {
  return project.memo("lookedUp", file, () => {
    const found: ts.CallExpression[] = [];
    walk(file, (node) => {
      if (ts.isCallExpression(node) && isLookedUp(project, node)) found.push(node);
      return !ts.isTypeNode(node);
    });
    return found;
  });
}

function isOwnMember(call: Invocation): boolean {
  const callee = calleeOf(call);
  return ts.isIdentifier(callee) || (isAccess(callee) && isThis(callee.expression));
}

/** How a call's callee stores its arguments, if it does. */
export function keptBy(tracer: Tracer, call: Invocation): Keeping | undefined {
  const given = argumentsOf(call);
  if (given.length < 2 || given.slice(1).every((each) => !isFn(unwrap(each)) && isPrimitive(tracer.project, each)))
    return undefined;
  // If the enclosing function only forwards its argument, the entry belongs to its callers.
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

/** The calls among `calls` that may run one of these values, or a method of one. */
export function runningAmong(tracer: Tracer, calls: Invocation[], values: Values): Running[] {
  const known = tracer.project.memo("running", tracer, () => new Map<Invocation, Running[]>());
  const all = calls.flatMap((call) =>
    remember(known, call, () =>
      planCall(tracer, call, frameAt(tracer, call)).callees.flatMap((fn) =>
        fn.kind === "closure" ? [{ call, fn }] : [],
      ),
    ),
  );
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
  const isOfLanguage = isAccess(callee) && BUILTIN_METHODS.has(writtenName(callee));
  return isLocal && project.isOwn(variable) && (invokes !== undefined || !(adds || callback || isOfLanguage));
}
