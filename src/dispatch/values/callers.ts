// Finds the callers of a function whose frame has no known caller.
import { isPassedAsValue } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { referencesTo } from "../../project/references.js";
import { ts } from "../../syntax/compiler.js";
import { holderOfValue } from "../../syntax/names.js";
import { invocationOf, isFunctionLiteral, isInvocation, wrapped } from "../../syntax/nodes.js";
import { callbackArguments } from "./builtins.js";
import { planCall, resultOf } from "./callees.js";
import { callsOf, isCalledOften, MOST_CALLERS, type Callers } from "./calls-of.js";
import { classOfScope, constructorFrames } from "./classes.js";
import { enter, frameAt } from "./frames.js";
import { mayBeSameRun, overlap } from "./identity.js";
import { ANY_ARGUMENT, PAST_CALLERS } from "./unknowns.js";
import { closure, isUnknown, type Closure, type Frame, type Item, type Tracer } from "./value.js";

/**
 * The limit on callers for a function that stores its arguments. It is higher because no type says what a registry
 * holds.
 */
const MOST_STORING_CALLERS = 500;

export function runsOf(tracer: Tracer, frame: Frame, isStoring: boolean): readonly Frame[] {
  const { scope, self } = frame;
  const instance = classOfScope(scope) && self?.length === 1 && self[0]!.kind === "instance" ? self[0]! : undefined;
  const made = instance?.kind === "instance" ? instance.of.node : classOfScope(scope);
  const handedOver = isFunctionLiteral(scope) ? runsAsCallback(tracer, frame) : undefined;
  if (handedOver) return handedOver;
  if (!isStoring && isCalledOften(tracer.project, made ?? scope)) return [frame];
  const { calls, isOpen } = made
    ? constructionsOf(tracer.project, made, instance !== undefined)
    : callsOf(tracer.project, scope);
  if (calls.length > (isStoring ? MOST_STORING_CALLERS : MOST_CALLERS)) return [frame];
  const runs = calls.flatMap((call) => {
    const caller = frameAt(tracer, call, frame);
    if (made) {
      const instances = resultOf(tracer, call, caller).filter((value) => value.kind === "instance");
      return instances.flatMap((each) => constructorFrames(tracer, each)).filter((run) => run.scope === scope);
    }
    const { callees, args } = planCall(tracer, call, caller);
    const own = callees.filter((callee): callee is Closure => callee.kind === "closure" && callee.node === scope);
    const fitting = own.filter((callee) => mayBeSameRun(callee.frame, frame.parent) && overlap(callee.self, self));
    if (own.length === 0 && callees.some(isUnknown)) return [frame];
    return fitting.map((callee) => enter(tracer, callee, call, caller, args));
  });
  // The entry also has a caller outside the project, so its own frame stays among the runs.
  const isEntryElsewhere = frame.isEntry ? runs.every((run) => run.caller === frame) : scope === tracer.entry?.scope;
  return [...new Set(isOpen || calls.length === 0 || isEntryElsewhere ? [...runs, frame] : runs)];
}

export function unseenArgument({ project }: Tracer, { scope }: Frame): Item {
  const made = classOfScope(scope);
  const isCut =
    isCalledOften(project, made ?? scope) ||
    (made ? constructionsOf(project, made, true) : callsOf(project, scope)).calls.length > MOST_CALLERS;
  return { values: () => [isCut ? PAST_CALLERS : ANY_ARGUMENT], hasUnknownCount: true };
}

/** The frame of a function literal that is passed directly to a built-in or a package. */
function runsAsCallback(tracer: Tracer, frame: Frame): Frame[] | undefined {
  const call = wrapped(frame.scope).parent;
  if (!isInvocation(call) || invocationOf(frame.scope) || !frame.parent) return undefined;
  const { callees } = planCall(tracer, call, frame.parent);
  if (!callees.every(({ kind }) => kind === "builtin" || kind === "external")) return undefined;
  const fn = closure(frame.scope as Closure["node"], frame.parent);
  return [enter(tracer, fn, call, frame.parent, callbackArguments(tracer, call, frame.parent, callees))];
}

/** @param isExact Whether only instances of this class count, and not those of its subclasses. */
function constructionsOf(project: Project, type: ts.ClassLikeDeclaration, isExact: boolean): Callers {
  const uses = referencesTo(project, ts.isClassExpression(type) ? (holderOfValue(type) ?? type) : type).filter(
    (use) => !project.isInTest(use),
  );
  const isExtended = (use: ts.Node): boolean => ts.isHeritageClause(wrapped(use).parent);
  return {
    calls: uses.flatMap((use) => invocationOf(use) ?? []),
    isOpen: uses.some((use) => isPassedAsValue(use) || (!isExact && isExtended(use))),
  };
}
