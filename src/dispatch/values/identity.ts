// Alias tests: whether two values, or two frames, may be the same at run time.
import { isNothing, isUnknown, type Frame, type Value, type Values } from "./value.js";

/** The texts of these values, if each is a known constant. */
export function constantsOf(values: Values): string[] | undefined {
  const given = values.filter((value) => !isNothing(value));
  const texts = given.flatMap((value) => (value.kind === "constant" ? [value.value!] : []));
  return texts.length > 0 && texts.length === given.length ? texts : undefined;
}

export function isKnownKey(values: Values): boolean {
  return values.length > 0 && values.every((value) => value.kind === "constant" || "node" in value);
}

/** Whether two keys may be equal. A class, a symbol or any other object of the project is equal only to itself. */
export function mayEqual(a: Values, b: Values): boolean {
  const [left, right] = [a.filter((value) => !isNothing(value)), b.filter((value) => !isNothing(value))];
  if (!isKnownKey(left) || !isKnownKey(right)) return true;
  const areEqual = (x: Value, y: Value): boolean =>
    x.kind === "constant" && y.kind === "constant" ? x.value === y.value : x.byType || y.byType || mayBeSame(x, y);
  return left.some((x) => right.some((y) => areEqual(x, y)));
}

/** Whether two values may be one object when the code runs. */
export function mayBeSame(a: Value, b: Value): boolean {
  if (a.kind === "record") return a.rest.some((each) => mayBeSame(each, b));
  if (b.kind === "record") return mayBeSame(b, a);
  if (a.kind !== b.kind) return false;
  if (a.kind === "instance" && b.kind === "instance" && !(a.args && b.args)) return a.of.node === b.of.node;
  if (a.kind === "external" && b.kind === "external" && a.madeBy && b.madeBy) {
    return a.madeBy.node === b.madeBy.node && mayBeSameRun(a.madeBy.frame, b.madeBy.frame);
  }
  return "frame" in a && "frame" in b ? a.node === b.node && mayBeSameRun(a.frame, b.frame) : a.key === b.key;
}

export function overlap(a: Values | undefined, b: Values | undefined): boolean {
  return !a || !b || a.some((left) => b.some((right) => isUnknown(left) || isUnknown(right) || mayBeSame(left, right)));
}

export function mayBeSameRun(a: Frame | undefined, b: Frame | undefined): boolean {
  if (a === b || !a || !b) return true;
  if (a.loop && b.loop && a.scope === b.scope && (a.round ?? b.round) !== (b.round ?? a.round)) return false;
  if (a.loop || b.loop) return mayBeSameRun(a.loop ? a.parent : a, b.loop ? b.parent : b);
  if (a.scope !== b.scope || a.round !== b.round || !overlap(a.self, b.self)) return false;
  if (a.context && b.context) return false;
  return a.args && b.args && !a.context && !b.context
    ? a.call === b.call && mayBeSameRun(a.caller, b.caller)
    : mayBeSameRun(a.parent, b.parent);
}
