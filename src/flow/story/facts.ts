// What a story knows of a call, beside the step that draws it.
import type { Visited } from "../expansion.js";
import type { Call } from "../model.js";

export interface Facts extends Visited {
  /** An earlier call of the same function, which was expanded instead of this one. */
  twin?: Call;
  /** The object that is named in its label, to tell it from the same call on other objects. */
  receiver?: string;
  /** Set under the one arrow that stands for all implementations of a method. */
  isImplementation?: true;
  /** Set on the one arrow that stands for the handlers of many cases. */
  standsForCases?: true;
}

/** Whether an annotation gives it a label or a reply. */
export function hasWords({ call, target }: Facts): boolean {
  return (call.tags.label ?? call.tags.reply ?? target.tags.label ?? target.tags.reply) !== undefined;
}

export function isOnCollaborator({ call, target }: Facts): boolean {
  return target.form === "method" && !call.onSelf && !call.isOnLocal?.();
}
