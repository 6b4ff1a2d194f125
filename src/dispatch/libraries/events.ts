// A handler in JSX is started by its event.
import type { RunOp, Target } from "../../flow/code.js";
import { namedLifeline } from "../../flow/participants.js";
import type { Handover } from "../../summary/lowered.js";
import { ts } from "../../syntax/compiler.js";
import { ANONYMOUS } from "../../syntax/names.js";
import { unwrap } from "../../syntax/nodes.js";
import type { Resolver } from "../resolve/resolver.js";
import { CALLED, mayBeFunction, runOf } from "../resolve/runs.js";
import type { Frame } from "../values/value.js";
import { argumentsFor } from "./around.js";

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

/** These give an event of the browser on any component, since components pass them on to an element. */
const PASSED_ON = /^on((Double)?Click|(Key|Mouse|Pointer|Touch)\w+)$/;

export function resolveEventHandler(
  resolver: Resolver,
  { node, how, label }: Handover,
  frame: Frame,
): RunOp[] | undefined {
  const attribute = ts.isJsxExpression(node.parent) ? node.parent.parent : undefined;
  if (!attribute || !ts.isJsxAttribute(attribute) || !/^on[A-Z]/.test(attribute.name.getText())) return undefined;
  if (!mayBeFunction(resolver.project, node)) return [];
  const isOfBrowser =
    /^[a-z][\w-]*$/.test(attribute.parent.parent.tagName.getText()) || PASSED_ON.test(attribute.name.getText());
  const args = isOfBrowser ? () => argumentsFor({ package: "react", parameters: ["SyntheticEvent"] }) : undefined;
  return startedByEvent(runOf(resolver, unwrap(node), frame, { how, label, fate: CALLED, args }), node);
}
