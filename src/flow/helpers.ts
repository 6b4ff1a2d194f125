// Decides what `detail: main` leaves out.
import { writerOf } from "./callbacks.js";
import type { CallOp, Op, Target } from "./code.js";
import type { StackFrame } from "./expansion.js";

/** A helper makes at most this many calls, counting those within them. */
const HELPER_CALLS = 3;

const GUARD_VERB =
  /^(require|assert|check|verify|validate|authori[sz]e|authenticate|guard|protect|enforce|must|only|throwIf|rateLimit|throttle)(?![a-z])/;
const CHANGE_VERB = /^(bulk)?(create|insert|add|save|update|upsert|delete|remove|send|upload|publish)/i;
/** A function with more statements than this counts as a guard only if it has a guard's name. */
const GUARD_STATEMENTS = 25;
/** The most statements in a guard that delegates the throwing to another function. */
const PASSING_STATEMENTS = 4;

/** Whether `detail: main` leaves the call out. A call with several targets is kept or left out as a whole. */
export function isMinor(call: CallOp, frame: StackFrame): boolean {
  if (frame.level === 0 && call.targets.some((target) => target.isAssertion || isGuardCall(call, target))) return false;
  const major = call.targets.filter((target) => callsWithin(call, target, frame, HELPER_CALLS) > HELPER_CALLS);
  // A query that is trivial in most implementations, such as `signal.aborted()`, is treated like an accessor.
  const isOutvoted = 2 * major.length < call.targets.length && major.every((target) => isQuestion(call, target));
  return major.length === 0 || isOutvoted;
}

function isQuestion(call: CallOp, target: Target): boolean {
  if (call.tags.label ?? target.tags.label) return false;
  return target.routine?.isExpression === true && call.usesResult && !call.hasArguments && !target.returnsPromise();
}

/** Counts the calls that a call makes, at any depth. A result above `allowance` means that it is not minor. */
function callsWithin(call: CallOp, target: Target, frame: StackFrame, allowance: number): number {
  if (call.tags.label ?? target.tags.label) return Infinity;
  if (target.form === "accessor" || isLogging(target) || target.isNoise || target.isLink) return 0;
  if (!target.routine || isMessage(call, target)) return Infinity;
  let count = 0;
  for (const inner of target.routine.calls()) {
    if (++count > allowance) break;
    // A getter that only delegates to the same getter of another object adds nothing.
    if (inner.name === target.name && target.routine.isExpression && inner.targets.some(({ id }) => id === target.id))
      continue;
    // Do not count a literal that was passed in, since it is drawn even if this call is not.
    const ownTargets = inner.targets.filter((each) => !each.writer || !writerOf(each, frame));
    count += Math.max(0, ...ownTargets.map((each) => callsWithin(inner, each, frame, allowance - count)));
  }
  return count;
}

/** Whether the call is async or commands another object. Such a call is kept however small its body is. */
function isMessage(call: CallOp, target: Target): boolean {
  if (target.routine?.isAsync) return true;
  if (target.form !== "method" || call.onSelf || call.isOnLocal?.()) return false;
  const onlyAsks = call.usesResult && (target.routine?.isExpression || !call.hasArguments);
  return !onlyAsks || target.returnsPromise();
}

/** Whether the name starts with a guard's verb. It matters only for a function that throws and also does other work. */
export function isNamedAsGuard(name: string): boolean {
  return GUARD_VERB.test(name);
}

export function isNamedAsChange(name: string): boolean {
  return CHANGE_VERB.test(name);
}

/**
 * Whether a call looks like a guard: it may throw, and its caller gets nothing new from it. This reads only the
 * callee's own code. The call graph decides which guards a page names.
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
