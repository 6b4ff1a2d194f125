// Decides what `detail: main` leaves out.
import { writerOf } from "./callbacks.js";
import type { CallOp, Op, Target } from "./code.js";
import type { StackFrame } from "./expansion.js";

/** A helper makes at most this many calls, counting those within them. */
const HELPER_CALLS = 3;

const GUARD_VERB =
  /^(require|assert|check|verify|validate|authori[sz]e|authenticate|guard|protect|enforce|must|only|throwIf|rateLimit|throttle)(?![a-z])/;
const CHANGE_VERB = /^(bulk)?(create|insert|add|save|update|upsert|delete|remove|send|upload|publish)/i;
/** A longer function looks like a guard only by its name. */
const GUARD_STATEMENTS = 25;
/** A guard that leaves the throwing to another has few statements. */
const PASSING_STATEMENTS = 4;

/** A choice among targets is shown whole or not at all. */
export function isMinor(call: CallOp, frame: StackFrame): boolean {
  if (frame.level === 0 && call.targets.some((target) => target.isAssertion || isGuardCall(call, target))) return false;
  const major = call.targets.filter((target) => callsWithin(call, target, frame, HELPER_CALLS) > HELPER_CALLS);
  // A question that most implementations answer at once, such as `signal.aborted()`, is an accessor in all but syntax.
  const isOutvoted = 2 * major.length < call.targets.length && major.every((target) => isQuestion(call, target));
  return major.length === 0 || isOutvoted;
}

function isQuestion(call: CallOp, target: Target): boolean {
  if (call.tags.label ?? target.tags.label) return false;
  return target.routine?.isExpression === true && call.usesResult && !call.hasArguments && !target.returnsPromise();
}

/** How many calls a minor call makes. More than `allowance` means that it is not minor. */
function callsWithin(call: CallOp, target: Target, frame: StackFrame, allowance: number): number {
  if (call.tags.label ?? target.tags.label) return Infinity;
  if (target.form === "accessor" || isLogging(target) || target.isNoise || target.isLink) return 0;
  if (!target.routine || isMessage(call, target)) return Infinity;
  let count = 0;
  for (const inner of target.routine.calls()) {
    if (++count > allowance) break;
    // A getter that only asks another of its kind is as small as that one.
    if (inner.name === target.name && target.routine.isExpression && inner.targets.some(({ id }) => id === target.id))
      continue;
    // A literal that it was given stays in the diagram without it.
    const ownTargets = inner.targets.filter((each) => !each.writer || !writerOf(each, frame));
    count += Math.max(0, ...ownTargets.map((each) => callsWithin(inner, each, frame, allowance - count)));
  }
  return count;
}

/** Waiting for something, or telling another object to act, is part of the story however little code it takes. */
function isMessage(call: CallOp, target: Target): boolean {
  if (target.routine?.isAsync) return true;
  if (target.form !== "method" || call.onSelf || call.isOnLocal?.()) return false;
  const onlyAsks = call.usesResult && (target.routine?.isExpression || !call.hasArguments);
  return !onlyAsks || target.returnsPromise();
}

/** A name decides only where a function that may throw also does something else, as a rate limiter does. */
export function isNamedAsGuard(name: string): boolean {
  return GUARD_VERB.test(name);
}

export function isNamedAsChange(name: string): boolean {
  return CHANGE_VERB.test(name);
}

/**
 * Whether a call looks to be there to stop the flow: it may throw, and its caller gets nothing new from it. This looks
 * only at the callee's own code. The call graph decides which guards a page names.
 */
export function isGuardCall(call: CallOp, { routine, form, name }: Target, levels = 2): boolean {
  if (!routine || form === "constructor" || form === "accessor") return false;
  // `result.getValue()` throws only if it is misused.
  if (form === "method" && call.usesResult && !call.hasArguments) return false;
  const traits = routine.traits();
  if (call.usesResult && !traits.returnsNothingNew) return false;
  if (routine.conduct().changesState && !isNamedAsGuard(name)) return false;
  if (traits.statements > GUARD_STATEMENTS && !isNamedAsGuard(name)) return false;
  const throws = (ops: Op[]): boolean =>
    ops.some((op) => {
      if (op.kind === "exit") return op.how === "throw";
      if (op.kind === "call")
        return (
          traits.statements <= PASSING_STATEMENTS &&
          op.targets.some((target) => target.isAssertion || (levels > 0 && isGuardCall(op, target, levels - 1)))
        );
      return "branches" in op && op.kind !== "try" && op.branches.some(({ steps }) => throws(steps));
    });
  return throws(routine.body());
}

export function isLogging(target: Target): boolean {
  return target.isLogging === true;
}
