import { attempt, block } from "../flow/model.js";
import { ts } from "../syntax/compiler.js";
import type { Project } from "../project/project.js";
import { declarationOf } from "../project/references.js";
import {
  accessedName,
  isAsync,
  isCallOf,
  isFn,
  accessOn,
  invocationOf,
  logicalOperator,
  methodCall,
  nameText,
  unwrap,
  wrapped,
} from "../syntax/nodes.js";
import { writtenName } from "../syntax/names.js";
import type { Handover, Lowered, Lowering } from "./lowered.js";

export function isPromiseMethod(project: Project, call: ts.Node): boolean {
  const method = methodCall(call);
  if (!method || !/^(then|catch|finally)$/.test(method.name)) return false;
  const declaration = declarationOf(project, method.access);
  return (
    !declaration ||
    (!project.isOwn(declaration) &&
      /Promise|Thenable|Bluebird|Chainable|Query/.test(
        nameText((declaration.parent as ts.NamedDeclaration).name) ?? "",
      ))
  );
}

export function combinatorName(call: ts.Node): string | undefined {
  const method = methodCall(call);
  return method && nameText(method.receiver) === "Promise" && /^(all|allSettled|race|any)$/.test(method.name)
    ? method.name
    : undefined;
}

/** Whether the code waits for this value before it goes on, or hands it to its own caller to wait for. */
export function isAwaited(project: Project, expression: ts.Node): boolean {
  const node = wrapped(expression);
  const { parent } = node;
  // A promise that is returned from a `try` rejects after its `catch` and `finally` are past.
  if (ts.isReturnStatement(parent) && isInTry(parent)) return false;
  if (
    ts.isAwaitExpression(parent) ||
    ts.isReturnStatement(parent) ||
    ts.isYieldExpression(parent) ||
    ts.isArrowFunction(parent)
  )
    return true;
  if (ts.isForOfStatement(parent)) return true;
  const passesOn =
    ts.isArrayLiteralExpression(parent) || ts.isSpreadElement(parent) || ts.isConditionalExpression(parent);
  if (passesOn || logicalOperator(parent) || combinatorName(parent) || isCallOf(parent, "Promise", "resolve"))
    return isAwaited(project, parent);
  const access = accessOn(node);
  const next = access && invocationOf(access);
  return next && isPromiseMethod(project, next) ? isAwaited(project, next) : access !== undefined;
}

function isInTry(node: ts.Node): boolean {
  const outer = ts.findAncestor(
    node,
    (each) =>
      isFn(each) || (ts.isTryStatement(each.parent ?? each) && (each.parent as ts.TryStatement).tryBlock === each),
  );
  return outer !== undefined && !isFn(outer);
}

/** `before` is what the chain does up to this link. */
export function lowerPromiseMethod(state: Lowering, call: ts.CallExpression, before: Lowered[]): Lowered[] {
  const { name, receiver } = methodCall(call)!;
  const waits = isAwaited(state.project, call);
  const label = `after ${writtenName(receiver).replace(/\(\)$/, "")}`;
  const [first, second] = call.arguments.map((node): Handover => ({
    kind: "handover",
    node,
    call,
    how: waits ? "inline" : "callback",
    label,
  }));
  const given = call.arguments.flatMap((argument) => state.expression(argument));
  if (!first) return before;
  const tried = beforeCallbacks(before, given, receiver);
  if (!waits) return [...tried, first, ...(second ? [second] : [])];
  if (name === "catch") return [attempt({ try: tried, catch: [first] })];
  if (name === "finally") return [attempt({ try: tried, finally: [first] })];
  if (!second) return [...tried, first];
  const id = state.newId();
  const leave: Lowered = { kind: "exit", how: "break", target: id, written: "return" };
  return [block<Lowered>("scope", "", [attempt({ try: tried, catch: [second, leave] }), first], id)];
}

/** The arguments of every link of a chain are worked out before any of its callbacks runs. */
function beforeCallbacks(steps: Lowered[], given: Lowered[], receiver: ts.Expression): Lowered[] {
  const isOfChain = (step: Lowered): boolean =>
    step.kind === "handover"
      ? step.call?.getStart() === unwrap(receiver).getStart() && !!methodCall(step.call)
      : "branches" in step && step.branches.some((branch) => branch.steps.some(isOfChain));
  const index = given.length === 0 ? -1 : steps.findIndex(isOfChain);
  const step = steps[index];
  if (!step) return [...steps, ...given];
  if (!("branches" in step)) return steps.toSpliced(index, 0, ...given);
  const [first, ...rest] = step.branches;
  return steps.with(index, {
    ...step,
    branches: [{ ...first!, steps: beforeCallbacks(first!.steps, given, receiver) }, ...rest],
  });
}

/** `Promise.all([a(), b()])` and its kin. */
export function lowerCombinator(state: Lowering, call: ts.CallExpression): Lowered[] | undefined {
  const name = combinatorName(call);
  const list = call.arguments[0] && unwrap(call.arguments[0]);
  if (!name || !list || !ts.isArrayLiteralExpression(list)) return undefined;
  const label = name === "race" || name === "any" ? "first to finish" : "";
  const branches = list.elements.map((element) => {
    const steps = state.expression(element);
    const survivesFailure = name === "allSettled" || name === "any";
    return { label, steps: survivesFailure ? [attempt({ try: steps, catch: [] })] : steps };
  });
  return [{ kind: "parallel", branches }];
}

/** Whether the code shows that a value is a promise: it is awaited, returned by an async function, or given `.then`. */
export function isPromised(expression: ts.Node): boolean {
  const node = wrapped(expression);
  const { parent } = node;
  if (ts.isAwaitExpression(parent)) return true;
  if (ts.isForOfStatement(parent)) return parent.awaitModifier !== undefined;
  if (ts.isReturnStatement(parent) || (ts.isArrowFunction(parent) && parent.body === node)) {
    const fn = ts.findAncestor(parent, isFn);
    if (!fn) return false;
    const isDeclared = fn.type && ts.isTypeReferenceNode(fn.type) && nameText(fn.type.typeName) === "Promise";
    const caller = wrapped(fn).parent;
    return isAsync(fn) || isDeclared || (methodCall(caller)?.name === "map" && isPromised(caller));
  }
  if (combinatorName(parent)) return true;
  if (ts.isArrayLiteralExpression(parent)) return combinatorName(wrapped(parent).parent) !== undefined;
  if (ts.isConditionalExpression(parent)) return parent.condition !== node && isPromised(parent);
  const access = accessOn(node);
  return access !== undefined && /^(then|catch|finally)$/.test(accessedName(access) ?? "");
}
