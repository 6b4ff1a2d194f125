// A promise that is returned from a `try`: the caller waits for it, but its rejection passes the `catch` by.
import type { Target } from "../../flow/code.js";
import { attempt } from "../../flow/model.js";
import type { Lowered, LoweredBlock } from "../../summary/lowered.js";
import { isInTry } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { wrapped } from "../../syntax/nodes.js";
import type { Frame } from "../values/value.js";
import type { Resolver } from "./resolver.js";

/**
 * Moves the call of `try { …; return load(); } catch { … }` to after the `catch`, which says both.
 * With a `finally`, which does not wait, or a `catch` that goes on, the call stays, as an asynchronous one.
 */
export function returnAfterTry(
  resolver: Resolver,
  { kind, branches }: LoweredBlock,
  frame: () => Frame,
): Lowered[] | undefined {
  const [tried, caught] = branches;
  if (kind !== "try" || caught?.steps.at(-1)?.kind !== "exit") return undefined;
  const [call, mark, exit] = tried!.steps.slice(-3);
  if (call?.kind !== "invoke" || mark?.kind !== "mark" || wrapped(call.node).parent !== mark.node) return undefined;
  const statement = mark.node.parent.parent;
  if (!ts.isReturnStatement(mark.node) || !ts.isTryStatement(statement)) return undefined;
  if (statement.finallyBlock || isInTry(statement)) return undefined;
  const targets = resolver.targetsAt(call.node, frame());
  if (targets.length === 0 || !targets.every(onlyRejects)) return undefined;
  return [
    attempt({ try: tried!.steps.slice(0, -3), catch: caught.steps }),
    { ...call, isWaitedFor: true },
    mark,
    exit!,
  ];
}

/** A function that is not async may throw before it gives its promise, and that is caught. */
function onlyRejects(target: Target): boolean {
  return target.returnsPromise() && (target.routine?.isAsync ?? true);
}
