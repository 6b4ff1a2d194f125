// What a story knows of a call, beside the step that draws it.
import type { CallOp, Target } from "../code.js";
import type { StackFrame } from "../expansion.js";
import type { OptionKey } from "../options.js";
import type { Call } from "../model.js";

/** What the caller does with the result. */
export interface Usage {
  id: number;
  /** The calls in whose arguments it stands. */
  argumentOf: number[];
  /** Whether one of those is a method of `console`. */
  isPrinted: boolean;
  isThrown: boolean;
  isPromised: boolean;
  /** Whether a branch turns on it, at once or by the variable that holds it. */
  isTested: boolean;
  /** What the source calls the variable or the field whose method it is. */
  receiver?: string;
}

export interface Traits {
  statements: number;
  awaits: number;
  /** Whether it assigns to a field of its object. */
  changesState: boolean;
  /** Whether all that it returns is what it had already: nothing, a variable or a property. */
  returnsNothingNew: boolean;
  /** Whether it is declared to return an error or nothing: it acts, and says whether that failed. */
  reportsFailure: boolean;
  /** Whether it takes nothing and is wrapped so as to run once, as an initialiser is. */
  runsOnce: boolean;
  /** Whether it tells one of its object's fields to act. */
  commandsField: boolean;
  /** Whether it writes to the console. */
  prints: boolean;
  /** Whether a parameter is declared to be a string, or to take all arguments. */
  isGivenText: boolean;
}

export interface Facts {
  call: CallOp;
  target: Target;
  /** Where the callee's body runs. */
  frame: StackFrame;
  /** Whether the view names it, so that it must be shown. */
  isNamed: boolean;
  isExpanded: boolean;
  /** Whether it is the handler or method that the entry's wrapper stands for. */
  isWrapped: boolean;
  /** An earlier call of the same function, which was looked into in place of this one. */
  twin?: Call;
  /** The object whose name its label has, to tell it from like calls on others. */
  receiver?: string;
  /** Set under the one arrow that stands for all implementations of a method. */
  isImplementation?: true;
  /** Set on the one arrow that stands for the handlers of many cases. */
  standsForCases?: true;
}

/** Steers a flow's expansion, and is told of each call. */
export interface Explorer {
  /** Asked before a call's inside is expanded. `look` does that, and need not be called. */
  visit(step: Call, facts: Facts, look: () => void, isUsed: (key: OptionKey) => boolean): void;
}

/** Whether an annotation gives it a label or a reply. */
export function hasWords({ call, target }: Facts): boolean {
  return (call.tags.label ?? call.tags.reply ?? target.tags.label ?? target.tags.reply) !== undefined;
}

export function isOnCollaborator({ call, target }: Facts): boolean {
  return target.form === "method" && !call.onSelf && !call.isOnLocal?.();
}
