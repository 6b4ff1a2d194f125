// Tells which calls and callbacks their function leaves running, and where it waits for them, if it ever does.
import type { Background } from "../../flow/model.js";
import { SUBSCRIBES } from "../../libraries/language/emitters.js";
import type { Project } from "../../project/project.js";
import { promiseAround, timingOf } from "../../summary/executors.js";
import { isPromiseMethod, pathOf } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import { calleeOf, callOn, isFn, isInvocation, type Invocation } from "../../syntax/nodes.js";

/** For a function that is handed over or called in place. It is taken to be done when the call that takes it is. */
export function backgroundOfCallback(project: Project, fn: ts.Node): Background | undefined {
  const taker = ts.findAncestor(fn.parent, (node) =>
    isFn(node) || ts.isStatement(node) ? "quit" : isInvocation(node),
  );
  if (!taker || !isInvocation(taker)) return {};
  const outlivesCall =
    (timingOf(taker) === "later" && !isPromiseMethod(taker)) || Object.hasOwn(SUBSCRIBES, writtenName(calleeOf(taker)));
  return outlivesCall ? unlessInPromise(project, taker) : backgroundOfCall(project, taker);
}

/** Nothing where the statement that makes the call waits for it. */
export function backgroundOfCall(project: Project, call: Invocation): Background | undefined {
  const { legs, end, carrier } = pathOf(call);
  const next = end === "given" ? (carrier.parent as Invocation) : end === "used" ? callOn(carrier) : undefined;
  const isWaitedFor = end === "awaited" || end === "returned";
  const atEnd = next ? backgroundOfCall(project, next) : isWaitedFor ? undefined : unlessInPromise(project, call);
  return atEnd ?? (legs.length > 1 ? { until: project.siteOf(carrier) } : undefined);
}

/** What is started inside `new Promise(…)` is there to settle it. */
function unlessInPromise(project: Project, call: Invocation): Background | undefined {
  const promise = promiseAround(call);
  return promise ? backgroundOfCall(project, promise) : {};
}
