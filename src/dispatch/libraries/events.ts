// A handler in JSX is started by its event.
import type { RunOp, Target } from "../../flow/code.js";
import { namedLifeline } from "../../flow/participants.js";
import { ts } from "../../syntax/compiler.js";
import { ANONYMOUS } from "../../syntax/names.js";

/** The browser's events that a person causes. Any other, such as `onLoad` or `onSuccess`, has no known sender. */
const USER_EVENTS =
  /^on((Double|Aux|Long)?(Click|Press)|Submit|Reset|Change|Input|Select|Toggle|Focus|Blur|Copy|Cut|Paste|Drop|Scroll|Wheel|ContextMenu|(Key|Mouse|Pointer|Touch|Drag)\w*)(Capture)?$/;

/** @param given The value of what may be a JSX attribute. */
export function startedByEvent(runs: RunOp[], given: ts.Node): RunOp[] {
  const attribute = ts.isJsxExpression(given.parent) ? given.parent.parent : undefined;
  const event = attribute && ts.isJsxAttribute(attribute) ? attribute.name.getText() : "";
  if (!/^on[A-Z]/.test(event)) return runs;
  const named = (target: Target): Target => {
    if (target.callee === ANONYMOUS) return { ...target, callee: event, name: event };
    return target.name === event ? target : { ...target, label: `${event} ${target.name}` };
  };
  const from = USER_EVENTS.test(event) ? namedLifeline("user") : undefined;
  return runs.map((run) => ({ ...run, call: { ...run.call, from, targets: run.call.targets.map(named) } }));
}
