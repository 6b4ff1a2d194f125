// What a story knows of a call, beside the step that draws it.
import type { Visited } from "../expansion.js";
import type { Call } from "../model.js";

export interface Facts extends Visited {
  /** An earlier call of the same function, which was looked into in place of this one. */
  twin?: Call;
  /** The object whose name its label has, to tell it from like calls on others. */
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
