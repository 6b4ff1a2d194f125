// The kinds of unknown value. Why a value is unknown decides whether a type may stand for it, and whether it can be called.
import { UNKNOWN, type Unknown, type Value, type Values } from "./value.js";

interface PastLimit extends Unknown {
  /** The limit's name, worded to end a sentence. */
  limit: string;
}

function pastLimit(limit: string): PastLimit {
  return { kind: "unknown", key: `past ${limit}`, limit };
}

/** An argument from an unseen caller. It may be anything that the parameter's type allows. */
export const ANY_ARGUMENT: Unknown = { kind: "unknown", key: "any argument" };
/** A member for which no declaration or write was found, as on `{} as Client`. */
export const ABSENT: Unknown = { kind: "unknown", key: "absent" };
/** `true` or `false`. */
export const FLAG: Unknown = { kind: "unknown", key: "flag" };

export const PAST_STEPS = pastLimit("the limit on the steps for one value");
export const PAST_CALLERS = pastLimit("the limit on the callers of one function");
export const PAST_CALLER_DEPTH = pastLimit("the limit on how many callers back a value is followed");

export function isPastLimit(value: Value): value is PastLimit {
  return "limit" in value;
}

/** Whether the tracer did not look for this value, as opposed to looking and not finding it. */
export function isUnexplored(value: Value): boolean {
  return value === ANY_ARGUMENT || isPastLimit(value);
}

/** Whether an annotation or a container may say what this value is. */
export function isUntraced(value: Value): boolean {
  return value === UNKNOWN || isUnexplored(value);
}

/** One unknown value to stand for those in `values`. It prefers one that hit a limit, so that `why` can name the limit. */
export function unknownAmong(values: Values): Value {
  return values.find(isPastLimit) ?? UNKNOWN;
}
