// Waiting for promises, and the functions that are handed to them.
import { attempt, block } from "../flow/model.js";
import { PROMISE_TYPES } from "../libraries/language/promises.js";
import { ts } from "../syntax/compiler.js";
import { writtenName } from "../syntax/names.js";
import {
  accessOn,
  argumentsOf,
  calleeOf,
  callOn,
  invocationOf,
  isAsync,
  isDiscarded,
  isFn,
  isInvocation,
  isReturned,
  isSkippable,
  logicalOperator,
  methodCall,
  nameText,
  ownNodes,
  rootOf,
  unwrap,
  wrapped,
  type Invocation,
} from "../syntax/nodes.js";
import { builtinAsWritten } from "./builtins.js";
import { allLowered, type Handover, type Lowered, type Lowering } from "./lowered.js";

/** Whether it is written as `.then(…)`, `.catch(…)` or `.finally(…)`. */
export function isPromiseMethod(call: ts.Node): boolean {
  return methodCall(call) !== undefined && builtinAsWritten(call).settles !== undefined;
}

/** Whether it is written as `new Promise(…)`, or as a call of a function of `Promise`. */
export function makesPromise(call: ts.Node): boolean {
  return isInvocation(call) && PROMISE_TYPES.includes(nameText(rootOf(calleeOf(call))) ?? "");
}

export function isPromiseAnnotation(type: ts.TypeNode | undefined): boolean {
  return type !== undefined && ts.isTypeReferenceNode(type) && PROMISE_TYPES.includes(nameText(type.typeName) ?? "");
}

/** The expression that next stands for a promise: a list, a choice, a function of `Promise`, or a link of its chain. */
function nextCarrier(node: ts.Node): ts.Node | undefined {
  const { parent } = node;
  const passesOn =
    ts.isArrayLiteralExpression(parent) || ts.isSpreadElement(parent) || ts.isConditionalExpression(parent);
  if (passesOn || logicalOperator(parent) || (ts.isCallExpression(parent) && makesPromise(parent))) return parent;
  const call = callOn(node);
  return call && isPromiseMethod(call) ? call : combinatorOf(node);
}

/** The outermost expression that stands for a promise, and whether its rejection is caught on the way there. */
export function carrierOf(promise: ts.Node): { carrier: ts.Node; isCaught: boolean } {
  let carrier = wrapped(promise);
  let isCaught = false;
  for (let next = nextCarrier(carrier); next; next = nextCarrier(carrier)) {
    const { settles, combines } = builtinAsWritten(next);
    isCaught ||=
      settles === "catch" ||
      (settles === "then" && argumentsOf(next as Invocation).length > 1) ||
      combines?.survivesFailure === true;
    carrier = wrapped(next);
  }
  return { carrier, isCaught };
}

/** Whether the code waits for this value before it goes on, or hands it to its own caller to wait for. */
export function isAwaited(expression: ts.Node): boolean {
  const { carrier } = carrierOf(expression);
  const { parent } = carrier;
  if (droppedBy(carrier)) return false;
  // A promise that is returned from a `try` rejects after its `catch` and `finally` are past.
  if (ts.isReturnStatement(parent)) return !isInTry(parent);
  return (
    ts.isAwaitExpression(parent) ||
    ts.isYieldExpression(parent) ||
    ts.isArrowFunction(parent) ||
    ts.isForOfStatement(parent) ||
    accessOn(carrier) !== undefined
  );
}

/** The call, written as a built-in's, that does not wait for what its callback returns: `forEach`, `some`, a timer. */
export function droppedBy(value: ts.Node): Invocation | undefined {
  const fn = isReturned(value) ? ts.findAncestor(value.parent, isFn) : undefined;
  // An async callback is set apart as a whole.
  if (!fn || isAsync(fn)) return undefined;
  const call = wrapped(fn).parent;
  const { callback } = builtinAsWritten(call);
  // What an executor returns most often settles its promise, as `load().then(resolve)` does.
  if (!isInvocation(call) || typeof callback !== "object" || callback.when === "executor") return undefined;
  return !callback.keepsPromises || isDiscarded(call) || droppedBy(call) ? call : undefined;
}

export function isInTry(node: ts.Node): boolean {
  const outer = ts.findAncestor(
    node,
    (each) =>
      isFn(each) || (ts.isTryStatement(each.parent ?? each) && (each.parent as ts.TryStatement).tryBlock === each),
  );
  return outer !== undefined && !isFn(outer);
}

/** `before` is what the chain does up to this link. */
export function lowerPromiseMethod(state: Lowering, call: ts.CallExpression, before: Lowered[]): Lowered[] {
  const { receiver } = methodCall(call)!;
  const { settles } = builtinAsWritten(call);
  const waits = isAwaited(call);
  const name = writtenName(receiver).replace(/\(\)$/, "");
  const onFailure = `if ${isPromiseMethod(unwrap(receiver)) ? "that" : name} fails`;
  const [first, second] = call.arguments.map((node, index): Handover => ({
    kind: "handover",
    node,
    call,
    how: waits ? "inline" : "callback",
    label: settles === "catch" || index === 1 ? onFailure : `after ${name}`,
  }));
  const given = call.arguments.flatMap((argument) => state.expression(argument));
  // The project may have a method of this name itself.
  const tried = beforeCallbacks(before, [...given, { kind: "invoke", node: call }], receiver);
  if (!first) return tried;
  if (!waits) return [...tried, first, ...(second ? [second] : [])];
  if (settles === "catch") return [attempt({ try: tried, catch: [first] })];
  if (settles === "finally") return [attempt({ try: tried, finally: [first] })];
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
  const index = steps.findIndex(isOfChain);
  const step = steps[index];
  if (!step) return [...steps, ...given];
  if (!("branches" in step)) return steps.toSpliced(index, 0, ...given);
  const [first, ...rest] = step.branches;
  return steps.with(index, {
    ...step,
    branches: [{ ...first!, steps: beforeCallbacks(first!.steps, given, receiver) }, ...rest],
  });
}

/**
 * In `const p = load().then(parse); spin(); await p`, `parse` cannot run before the function next waits. This takes
 * such callbacks out of a declaration's steps, and leaves them for that `await`.
 */
export function deferCallbacks(
  state: Lowering,
  { name, initializer, parent }: ts.VariableDeclaration,
  steps: Lowered[],
): Lowered[] {
  const chain = initializer && unwrap(initializer);
  const statements = (parent.parent.parent as ts.Block).statements ?? [];
  if (!chain || !isPromiseMethod(chain)) return steps;
  const wait = firstWait(statements.slice(statements.indexOf(parent.parent as ts.Statement) + 1), nameText(name));
  if (!wait) return steps;
  const callbacks = steps.filter(
    (step): step is Handover =>
      step.kind === "handover" && step.call?.getStart() === chain.getStart() && isPromiseMethod(step.call),
  );
  const isWaitedFor = ownNodes(wait, ts.isIdentifier).some(({ text }) => text === nameText(name));
  const isSure =
    isWaitedFor &&
    callbacks.every(
      ({ call }) => builtinAsWritten(call!).settles !== "catch" && (call as ts.CallExpression).arguments.length === 1,
    );
  state.deferred.set(wait, [
    ...(state.deferred.get(wait) ?? []),
    ...callbacks.map((step) => (isSure ? { ...step, how: "inline" as const } : step)),
  ]);
  return steps.filter((step) => !callbacks.includes(step as Handover));
}

/** The first `await` of these statements that no run passes by, or else the `return` of the promise `name`. */
function firstWait(statements: readonly ts.Statement[], name: string | undefined): ts.Node | undefined {
  for (const statement of statements) {
    if (ts.isReturnStatement(statement) && name && nameText(statement.expression) === name) return statement;
    const waits = isFn(statement) ? [] : ownNodes(statement, ts.isAwaitExpression).toSorted((a, b) => a.end - b.end);
    const isCertain = (wait: ts.Node): boolean =>
      ts.findAncestor(
        wait,
        (inner) => inner === statement || (isSkippable(inner) && inner !== (statement as ts.TryStatement).tryBlock),
      ) === statement;
    const wait = waits.find(isCertain);
    if (wait) return wait;
  }
  return undefined;
}

/** The expression that next has a list's elements: one that spreads it, chooses it, or selects from it. */
function nextList(list: ts.Node): ts.Node | undefined {
  const node = wrapped(list);
  const { parent } = node;
  if (ts.isSpreadElement(parent) && ts.isArrayLiteralExpression(parent.parent)) return parent.parent;
  if ((ts.isConditionalExpression(parent) && parent.condition !== node) || logicalOperator(parent)) return parent;
  const call = callOn(node);
  return call && ["selection", "joined", "flat"].includes(builtinAsWritten(call).result ?? "") ? call : undefined;
}

/** What is given the last list that has the elements of this one. */
function takerOf(list: ts.Node): ts.Node {
  const next = nextList(list);
  return next ? takerOf(next) : wrapped(list).parent;
}

/** The call of `Promise.all`, or of one of its kin, that is given the elements of `list`. */
function combinatorOf(list: ts.Node): ts.Node | undefined {
  const taker = takerOf(list);
  return builtinAsWritten(taker).combines ? taker : undefined;
}

/** As `combinatorOf`, for a list that may be kept in a `const` first. */
export function combinatorOver(list: ts.Node): ts.Node | undefined {
  const parent = takerOf(list);
  if (!ts.isVariableDeclaration(parent)) return combinatorOf(list);
  if (!(parent.parent.flags & ts.NodeFlags.Const)) return undefined;
  const uses = ownNodes(parent.parent.parent.parent, ts.isIdentifier).filter(
    (use) => use.text === nameText(parent.name) && use !== parent.name,
  );
  const isShadowed = uses.some((use) => ts.isVariableDeclaration(use.parent) || ts.isBindingElement(use.parent));
  return isShadowed ? undefined : uses.map(combinatorOf).find(Boolean);
}

/** The list of `Promise.all([a(), b()])`, or one that is spread into it. */
export function lowerCombined(state: Lowering, list: ts.ArrayLiteralExpression): Lowered[] | undefined {
  const call = list.elements.length > 0 ? combinatorOf(list) : undefined;
  const combines = call && builtinAsWritten(call).combines;
  if (!combines) return undefined;
  const label = combines.isRace ? "first to finish" : "";
  const branches = list.elements.map((element) => {
    const steps = state.expression(element);
    // A list within this one has caught its own failures.
    const isList = ts.isSpreadElement(element) && allLowered(steps).some(({ kind }) => kind === "parallel");
    return { label, steps: combines.survivesFailure && !isList ? [attempt({ try: steps, catch: [] })] : steps };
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
    const caller = wrapped(fn).parent;
    return (
      isAsync(fn) ||
      isPromiseAnnotation(fn.type) ||
      (builtinAsWritten(caller).result === "mapped" && (isPromised(caller) || combinatorOver(caller) !== undefined))
    );
  }
  if (builtinAsWritten(parent).combines) return true;
  if (ts.isArrayLiteralExpression(parent)) return combinatorOf(parent) !== undefined;
  if (ts.isConditionalExpression(parent)) return parent.condition !== node && isPromised(parent);
  const access = accessOn(node);
  return access !== undefined && isPromiseMethod(invocationOf(access) ?? access);
}
