// The subscribers of the project's own bus: functions that it keeps under a key, and later runs for their effects.
import { shownSubject } from "../../base/secrets.js";
import type { Expression } from "../../libraries/code.js";
import { EVENTS } from "../../libraries/language/emitters.js";
import { ts } from "../../syntax/compiler.js";
import { nameOf } from "../../syntax/names.js";
import { argumentsOf, isDiscarded, resultOf, unwrap, type Invocation } from "../../syntax/nodes.js";
import type { Frame, Tracer } from "../values/value.js";
import { runsAlong } from "./call-runs.js";
import { sourceOf, writtenExpression } from "./expression.js";
import type { Registration } from "./registrations.js";
import { keptBy, runningIn } from "./stored.js";

/** A text, a member of an enum, a class, or the name of one. */
function keyOf(tracer: Tracer, given: ts.Expression, frame: Frame): string | undefined {
  const node = unwrap(given);
  const key = writtenExpression(tracer, node, frame);
  const type =
    ts.isPropertyAccessExpression(node) && node.name.text === "name"
      ? writtenExpression(tracer, node.expression, frame)
      : key;
  const text = key.constant();
  return text !== undefined && !/^\d+$/.test(text) ? text : type.isClass() || text ? type.name() : undefined;
}

/** What a call subscribes. A registry that keeps one function for a key, and uses its result, is no bus. */
export function subscribedBy(tracer: Tracer, node: Invocation): Registration[] {
  const keeping = tracer.project.isInTest(node) ? undefined : keptBy(tracer, node);
  if (!keeping) return [];
  const [first, ...others] = argumentsOf(node);
  return runsAlong(tracer, [node]).flatMap((frame) => {
    const label = shownSubject(keyOf(tracer, first!, frame));
    if (
      !label ||
      others.some((each) => writtenExpression(tracer, each, frame).constant()?.startsWith("/")) ||
      /^(\w+ )?\//.test(label)
    )
      return [];
    const handlers = others.flatMap((written): Expression[] => {
      const given = writtenExpression(tracer, written, frame);
      const runs = runningIn(tracer, keeping.store.getSourceFile(), sourceOf(given).values());
      const run = runs.find(({ call }) =>
        keeping.isAdding ? argumentsOf(call).length > 0 || isUnused(call) : isUnused(call),
      );
      return run ? [given.isFunction() ? given : given.property(nameOf(run.fn.node)?.name ?? "")] : [];
    });
    return handlers
      .slice(-1)
      .map((handler): Registration => ({ kind: "listener", actor: EVENTS, node, handler, starts: () => [{ label }] }));
  });
}

function isUnused(call: Invocation): boolean {
  return isDiscarded(resultOf(call));
}
