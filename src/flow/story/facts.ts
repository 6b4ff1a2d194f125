// What a story knows of a call, beside the step that draws it.
import type { CallOp, Target } from "../code.js";
import type { StackFrame } from "../expansion.js";
import type { Call } from "../model.js";

/** What the caller does with the result. */
export interface Usage {
  id: number;
  /** The calls in whose arguments it stands. */
  argumentOf: number[];
  isThrown: boolean;
  /** Whether an `if` tests it. */
  isTested: boolean;
}

export interface Traits {
  statements: number;
  /** Whether it assigns to a field of its object. */
  changesState: boolean;
}

export interface Facts {
  call: CallOp;
  target: Target;
  /** Where the callee's body runs. */
  frame: StackFrame;
  /** Whether the view names it, so that it must be shown. */
  isNamed: boolean;
  isExpanded: boolean;
}

/** Steers a flow's expansion, and is told of each call. */
export interface Explorer {
  /** Asked before a call's inside is expanded. `look` does that, and need not be called. */
  visit(step: Call, facts: Facts, look: () => void): void;
}
