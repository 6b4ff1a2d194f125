// Handles a promise that is returned from a `try`: the caller waits for it, but its rejection skips the `catch`.
import type { Op, Target } from "../../flow/code.js";
import { attempt, CLIENT, type Block } from "../../flow/model.js";
import { passingOn } from "../../flow/rejections.js";
import { localSymbol } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import type { Lowered, LoweredBlock } from "../../summary/lowered.js";
import { isPromiseMethod, makesPromise, skipsCatch, triesAround } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { isAsync, methodCall, wrapped } from "../../syntax/nodes.js";
import { allLive } from "../values/reachable.js";
import type { Frame } from "../values/value.js";
import type { Resolver } from "./resolver.js";

/** Moves the call in `try { …; return load(); } catch { … }` to after the `catch`, if the `catch` always exits. */
export function returnAfterTry(
  resolver: Resolver,
  { kind, branches }: LoweredBlock,
  frame: () => Frame,
): Lowered[] | undefined {
  const [tried, caught] = branches;
  if (kind !== "try" || caught?.steps.at(-1)?.kind !== "exit") return undefined;
  const at = tried!.steps.findLastIndex((step) => step.kind === "invoke");
  const last = tried!.steps.slice(at);
  const [call, mark] = last.filter((step) => step.kind !== "wait");
  if (call?.kind !== "invoke" || mark?.kind !== "mark" || wrapped(call.node).parent !== mark.node) return undefined;
  const statement = mark.node.parent.parent;
  if (!ts.isReturnStatement(mark.node) || !ts.isTryStatement(statement)) return undefined;
  if (statement.finallyBlock || triesAround(statement).length > 0) return undefined;
  const targets = resolver.targetsAt(call.node, frame());
  if (targets.length === 0 || !targets.every(onlyRejects)) return undefined;
  return [attempt({ try: tried!.steps.slice(0, at), catch: caught.steps }), ...last];
}

/** Whether a target can fail only by rejecting. A function that is not async may also throw, which is caught. */
function onlyRejects({ routine, effect, isPresumed, returnsPromise }: Target): boolean {
  return routine ? routine.isAsync : effect !== undefined && !isPresumed && returnsPromise();
}

/** If the call cannot be moved, it stays in its `try`, and the `catch` is marked as not handling its rejection. */
export function pastCatch(
  resolver: Resolver,
  lowered: LoweredBlock,
  resolved: Block<Op>,
  frame: () => Frame,
): Block<Op> {
  const [tried, caught] = lowered.branches;
  if (caught?.role !== "catch") return resolved;
  const isReturnedPromise = (step: Lowered): boolean => {
    if (step.kind === "wait") return isReturnedPromise(step.start);
    if (step.kind === "handover") return !!step.call && isAsync(step.node) && skipsCatch(step.call);
    if ((step.kind !== "invoke" && step.kind !== "chain") || !skipsCatch(step.node)) return false;
    if (makesPromise(step.node)) return builtinAsWritten(step.node).result !== "first";
    if (isPromiseMethod(step.node)) return true;
    // An async function may return any value, so being returned does not prove that an answer gives a promise.
    // What follows `next` is laid out apart from its middleware, and its failure is no refusal.
    const givesNoPromise = ({ effect, isNext }: Target): boolean => effect?.system === CLIENT || isNext === true;
    // Nor does it prove that of a package's plain function, such as `Ok(id)` or `E.right(id)`.
    const onlyComputes = ({ form, effect }: Target): boolean =>
      form === "external" && !effect && !isOnObject(resolver, step.node);
    return resolver
      .targetsAt(step.node, frame())
      .some((target) => target.returnsPromise() && !givesNoPromise(target) && !onlyComputes(target));
  };
  return allLive(tried!.steps).some(isReturnedPromise) ? passingOn(resolved, "the returned promise") : resolved;
}

/** Whether a call is of an object's method, and not of a function that is imported alone or with its namespace. */
function isOnObject({ project }: Resolver, call: ts.Node): boolean {
  const receiver = methodCall(call)?.receiver;
  return receiver !== undefined && !localSymbol(project, receiver)?.declarations?.some(ts.isNamespaceImport);
}
