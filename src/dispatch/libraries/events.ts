// Resolves event handlers in JSX.
import type { RunOp, Target } from "../../flow/code.js";
import { USER } from "../../flow/user.js";
import { handlerIn } from "../../libraries/frontend/react.js";
import type { Handover } from "../../summary/lowered.js";
import { ts } from "../../syntax/compiler.js";
import { unwrap } from "../../syntax/nodes.js";
import type { Resolver } from "../resolve/resolver.js";
import { CALLED, mayBeFunction, runOf } from "../resolve/runs.js";
import type { Frame } from "../values/value.js";
import { argumentsFor } from "./around.js";

/** The runs of an event handler, or undefined if the function is not passed to an attribute such as `onClick`. */
export function resolveEventHandler(
  resolver: Resolver,
  { node, how, label }: Handover,
  frame: Frame,
): RunOp[] | undefined {
  const attribute = ts.isJsxExpression(node.parent) ? node.parent.parent : undefined;
  if (!attribute || !ts.isJsxAttribute(attribute)) return undefined;
  const event = attribute.name.getText();
  const handler = handlerIn(event, attribute.parent.parent.tagName.getText());
  if (!handler || !mayBeFunction(resolver.project, node)) return undefined;
  const { signature, isByUser } = handler;
  const args = signature && (() => argumentsFor(signature));
  const from = isByUser ? USER : undefined;
  return runOf(resolver, unwrap(node), frame, { how, label, fate: CALLED, args }).map((run) => ({
    ...run,
    call: { ...run.call, from, targets: run.call.targets.map((target) => namedAfter(event, target)) },
  }));
}

function namedAfter(event: string, target: Target): Target {
  if (target.isAnonymous) return { ...target, callee: event, name: event, isAnonymous: undefined };
  return target.name === event ? target : { ...target, label: `${event} ${target.name}` };
}
