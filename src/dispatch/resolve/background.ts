// Finds the calls and callbacks that a function leaves running, and where it waits for them, if it ever does.
import type { Background } from "../../flow/model.js";
import { SUBSCRIBES } from "../../libraries/language/emitters.js";
import type { Project } from "../../project/project.js";
import { promiseAround, timingOf } from "../../summary/executors.js";
import { isPromiseMethod, pathOf } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import { calleeOf, callOn, isFn, isInvocation, type Invocation } from "../../syntax/nodes.js";

/**
 * Whether a callback or an immediately invoked function runs in the background. It is assumed to finish with the call
 * that takes it, unless that call only schedules it or subscribes it.
 */
export function backgroundOfCallback(project: Project, fn: ts.Node): Background | undefined {
  const taker = ts.findAncestor(fn.parent, (node) =>
    isFn(node) || ts.isStatement(node) ? "quit" : isInvocation(node),
  );
  if (!taker || !isInvocation(taker)) return {};
  const outlivesCall =
    (timingOf(taker) === "later" && !isPromiseMethod(taker)) || Object.hasOwn(SUBSCRIBES, writtenName(calleeOf(taker)));
  return outlivesCall ? unlessInPromise(project, taker) : backgroundOfCall(project, taker);
}

/** Whether a call runs in the background. The result is undefined if its own statement waits for it. */
export function backgroundOfCall(project: Project, call: Invocation): Background | undefined {
  const { legs, end, carrier } = pathOf(call);
  const next = end === "given" ? (carrier.parent as Invocation) : end === "used" ? callOn(carrier) : undefined;
  const isWaitedFor = end === "awaited" || end === "returned";
  const atEnd = next ? backgroundOfCall(project, next) : isWaitedFor ? undefined : unlessInPromise(project, call);
  return atEnd ?? (legs.length > 1 ? { until: project.siteOf(carrier) } : undefined);
}

/** Work that starts inside `new Promise(…)` is assumed to settle it, so it is waited for if the promise is. */
function unlessInPromise(project: Project, call: Invocation): Background | undefined {
  const promise = promiseAround(call);
  return promise ? backgroundOfCall(project, promise) : {};
}
