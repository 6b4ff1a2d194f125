// The emitters of Node.js and of packages, whose code cannot be traced.
import type { RunOp } from "../../flow/code.js";
import { ts } from "../../syntax/compiler.js";
import {
  argumentsOf,
  invocationOf,
  isAccess,
  isThis,
  methodCall,
  unwrap,
  type Invocation,
} from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import { argumentItems } from "../values/collections.js";
import { framesAt } from "../values/frames.js";
import { mayBeSame, mayEqual } from "../values/identity.js";
import type { Arguments, Frame } from "../values/value.js";
import type { Resolver } from "./resolver.js";
import { CALLED, runsIn } from "./runs.js";

export const SUBSCRIBES = ["on", "once", "addListener", "prependListener", "prependOnceListener", "addEventListener"];

/** An emitter of a package runs, at `emit`, the listeners that the project gave to that same object. */
export function listenersOf(resolver: Resolver, emit: Invocation, frame: Frame): RunOp[] {
  const { tracer, project } = resolver;
  const [event] = argumentsOf(emit);
  const receiver = methodCall(emit)?.receiver;
  if (!event || !receiver) return [];
  const emitters = tracer
    .valuesOf(receiver, frame)
    .filter((value) => value.kind === "instance" || (value.kind === "external" && value.madeBy));
  const args: Arguments = () => argumentItems(tracer, argumentsOf(emit).slice(1), frame);
  const subscriptions = SUBSCRIBES.flatMap((name) => project.index().accesses.get(name) ?? []).flatMap(
    (access) => (isAccess(access) && invocationOf(access)) || [],
  );
  const runs = subscriptions.flatMap((subscribe) => {
    const [name, listener] = argumentsOf(subscribe);
    const on = methodCall(subscribe)?.receiver;
    if (!name || !listener || !on || emitters.length === 0) return [];
    return framesAt(tracer, subscribe, frame, isThis(on) ? emitters : undefined).flatMap((run) => {
      const isSameEmitter = tracer
        .valuesOf(chainStart(on), run)
        .some((value) => emitters.some((emitter) => mayBeSame(value, emitter)));
      if (!isSameEmitter || !mayEqual(tracer.valuesOf(name, run), tracer.valuesOf(event, frame))) return [];
      return runsIn(resolver, [listener], run, {
        how: "callback",
        label: `listener for ${print(event)}`,
        fate: CALLED,
        args,
      });
    });
  });
  return runs;
}

/** `on` returns its emitter, so subscriptions chain. */
function chainStart(receiver: ts.Expression): ts.Expression {
  const link = methodCall(unwrap(receiver));
  return link && SUBSCRIBES.includes(link.name) ? chainStart(link.receiver) : receiver;
}
