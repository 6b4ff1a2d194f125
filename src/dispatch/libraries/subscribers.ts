// Finds the subscribers of the project's own bus: functions that it stores under a key and later runs for their
// effects.
import { shownSubject } from "../../base/secrets.js";
import type { Expression } from "../../libraries/code.js";
import { EVENTS } from "../../libraries/language/emitters.js";
import { ts } from "../../syntax/compiler.js";
import { nameOf } from "../../syntax/names.js";
import { argumentsOf, isDiscarded, resultOf, unwrap, type Invocation } from "../../syntax/nodes.js";
import { frameAt } from "../values/frames.js";
import type { Frame, Tracer } from "../values/value.js";
import { runsAlong } from "./call-runs.js";
import { writtenExpression } from "./expression.js";
import type { Registration } from "./registrations.js";
import { sourceOf } from "./source.js";
import { callsOutOf, keptBy, runningAmong } from "./stored.js";

/** A key that looks like a path belongs to a route, not to a bus. */
const PATH = /^(\w+ )?\//;

/** The key of a subscription: a string, an enum member, a class, or a class's `name`. */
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

/** The subscribers that a call adds. A registry that stores one function for a key and uses its result is not a bus. */
export function subscribedBy(tracer: Tracer, node: Invocation): Registration[] {
  const keeping = tracer.project.isInTest(node) ? undefined : keptBy(tracer, node);
  if (!keeping) return [];
  const [first, ...others] = argumentsOf(node);
  const notifying = callsOutOf(tracer.project, keeping.store).filter(
    (call) => isUnused(call) || (keeping.isAdding && argumentsOf(call).length > 0),
  );
  if (notifying.length === 0) return [];
  const handlerIn = (frame: Frame): Expression | undefined =>
    others
      .flatMap((written): Expression[] => {
        const given = writtenExpression(tracer, written, frame);
        if (!given.isFunction() && !given.isObject()) return [];
        const [run] = runningAmong(tracer, notifying, sourceOf(given).values());
        return run ? [given.isFunction() ? given : given.property(nameOf(run.fn.node)?.name ?? "")] : [];
      })
      .at(-1);
  // Check for a handler first, since most such calls store data and finding each run is slow.
  if (!handlerIn(frameAt(tracer, node))) return [];
  return runsAlong(tracer, [node]).flatMap((frame): Registration[] => {
    const label = shownSubject(keyOf(tracer, first!, frame));
    const texts = [label, ...others.map((each) => writtenExpression(tracer, each, frame).constant())];
    const handler = label && !texts.some((text) => PATH.test(text ?? "")) ? handlerIn(frame) : undefined;
    return handler ? [{ kind: "listener", actor: EVENTS, node, handler, starts: () => [{ label }] }] : [];
  });
}

function isUnused(call: Invocation): boolean {
  return isDiscarded(resultOf(call));
}
