// A handler in JSX is started by its event.
import type { RunOp, Target } from "../../flow/code.js";
import { USER } from "../../flow/user.js";
import type { Handover } from "../../summary/lowered.js";
import { ts } from "../../syntax/compiler.js";
import { unwrap } from "../../syntax/nodes.js";
import type { Resolver } from "../resolve/resolver.js";
import { CALLED, mayBeFunction, runOf } from "../resolve/runs.js";
import type { Frame } from "../values/value.js";
import { argumentsFor } from "./around.js";

/** The browser's events that a person causes. Any other, such as `onLoad` or `onSuccess`, has no known sender. */
const USER_EVENTS =
  /^on((Double|Aux|Long)?(Click|Press)|Submit|Reset|Change|Input|Select|Toggle|Focus|Blur|Copy|Cut|Paste|Drop|Scroll|Wheel|ContextMenu|(Key|Mouse|Pointer|Touch|Drag)\w*)(Capture)?$/;
/** Components pass these on to an element, so their handlers are given the browser's event too. */
const PASSED_ON = /^on((Double)?Click|(Key|Mouse|Pointer|Touch)\w+)$/;

/** Gives nothing where the function is not handed to an attribute such as `onClick`. */
export function resolveEventHandler(
  resolver: Resolver,
  { node, how, label }: Handover,
  frame: Frame,
): RunOp[] | undefined {
  const attribute = ts.isJsxExpression(node.parent) ? node.parent.parent : undefined;
  if (!attribute || !ts.isJsxAttribute(attribute)) return undefined;
  const event = attribute.name.getText();
  if (!/^on[A-Z]/.test(event) || !mayBeFunction(resolver.project, node)) return undefined;
  const isElement = /^[a-z][\w-]*$/.test(attribute.parent.parent.tagName.getText());
  const args =
    isElement || PASSED_ON.test(event)
      ? () => argumentsFor({ package: "react", parameters: ["SyntheticEvent"] })
      : undefined;
  const from = USER_EVENTS.test(event) ? USER : undefined;
  return runOf(resolver, unwrap(node), frame, { how, label, fate: CALLED, args }).map((run) => ({
    ...run,
    call: { ...run.call, from, targets: run.call.targets.map((target) => namedAfter(event, target)) },
  }));
}

function namedAfter(event: string, target: Target): Target {
  if (target.isAnonymous) return { ...target, callee: event, name: event, isAnonymous: undefined };
  return target.name === event ? target : { ...target, label: `${event} ${target.name}` };
}
