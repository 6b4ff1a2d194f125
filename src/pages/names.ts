// Prints and parses the guards, writes and sends that a region names but does not draw, such as
// `guards loadSession; insert orders`.
import { groupBy } from "../base/collections.js";
import { oneLine } from "../base/words.js";

export interface Name {
  label: string;
  isGuard: boolean;
  isConditional: boolean;
  /** The label of the step that folds it. With none, it is listed on the last line. */
  step?: string;
}

export const NOT_DRAWN = "Not drawn: ";
const GUARDS = "guards ";
const CONDITIONAL = " (conditional)";

/** A label without the separators that would break a list. */
export function listable(label: string): string {
  return oneLine(label).replace(/[,;] /g, " ");
}

export function printNames(names: Name[]): string {
  const list = (isGuard: boolean): string =>
    names
      .filter((name) => name.isGuard === isGuard)
      .map(({ label, isConditional }) => label + (isConditional ? CONDITIONAL : ""))
      .join(", ");
  return [list(true) && GUARDS + list(true), list(false)].filter(Boolean).join("; ");
}

export function parseNames(text: string, step?: string): Name[] {
  return text.split("; ").flatMap((list, index) => {
    const isGuard = index === 0 && list.startsWith(GUARDS);
    return list
      .slice(isGuard ? GUARDS.length : 0)
      .split(", ")
      .filter(Boolean)
      .map((label) => {
        const isConditional = isGuard && label.endsWith(CONDITIONAL);
        return { label: isConditional ? label.slice(0, -CONDITIONAL.length) : label, isGuard, isConditional, step };
      });
  });
}

/** With no list of steps, the names are kept in the diagram's comments. */
export function namesAsComments(names: Name[]): string[] {
  return [...groupBy(names, ({ step }) => step)].map(([step, some]) =>
    step === undefined ? NOT_DRAWN + printNames(some) : `In ${step} => ${printNames(some)}`,
  );
}

export function namesInComments(comments: string[]): Name[] {
  return comments.flatMap((comment) => {
    if (comment.startsWith(NOT_DRAWN)) return parseNames(comment.slice(NOT_DRAWN.length));
    const [, step, names] = /^In (.+?) => (.+)$/.exec(comment) ?? [];
    return names ? parseNames(names, step) : [];
  });
}
