// Resolves an `emit` to the listeners that the project added to the same object, in their order.
import { once } from "../../base/collections.js";
import { shownSubject } from "../../base/secrets.js";
import type { CallOp, Op, Target } from "../../flow/code.js";
import { block, choice } from "../../flow/model.js";
import { EMITS, emitters, EVENTS, HANDLER, WILDCARDS } from "../../libraries/language/emitters.js";
import type { Script } from "../../libraries/runs.js";
import { nameNode } from "../../syntax/names.js";
import { argumentsOf, calleeOf, methodCall, type Invocation } from "../../syntax/nodes.js";
import { expression } from "../libraries/expression.js";
import { opsOf } from "../libraries/scripts.js";
import { argumentItems } from "../values/collections.js";
import { constantsOf } from "../values/identity.js";
import { emittersOf, eventOf, listenersAt, type Listener } from "../values/listeners.js";
import { templateOf } from "../values/texts.js";
import type { Frame, Values } from "../values/value.js";
import { callOp } from "./call-ops.js";
import type { Resolver } from "./resolver.js";

export function withListeners(
  resolver: Resolver,
  calls: CallOp[],
  node: Invocation,
  frame: Frame,
  callees: Values,
): CallOp[] {
  const name = methodCall(node)?.name ?? "";
  if (!Object.hasOwn(EMITS, name)) return calls;
  const isOfLanguage =
    calls.length === 0 && EMITS[name]!.nameIn !== undefined && callees.some(({ kind }) => kind === "builtin");
  const sends = isOfLanguage ? dispatchOf(resolver, node, frame, name) : calls;
  const withInside = (target: Target, isAwaited: boolean): Target => {
    const from = isOfLanguage ? "" : emitters.packages.find((each) => target.effect && target.owners.includes(each));
    if (from === undefined) return target;
    const sender = { node: nameNode(calleeOf(node)), frame, package: from, isAwaited };
    const isWaitedFor = isAwaited && target.returnsPromise();
    const own = (): Op[] => opsOf(resolver, scriptOf(resolver, node, frame, WILDCARDS[from], isWaitedFor), sender);
    return { ...target, inside: once(() => [...(target.inside?.() ?? []), ...own()]) };
  };
  return sends.map((call) => ({ ...call, targets: call.targets.map((target) => withInside(target, call.awaited)) }));
}

/**
 * The op for a built-in dispatch. Built-ins are not usually drawn, but this one is if its emitter can be identified.
 */
function dispatchOf(resolver: Resolver, node: Invocation, frame: Frame, name: string): CallOp[] {
  const { tracer } = resolver;
  if (emittersOf(tracer, { node, frame }).length === 0) return [];
  const events = eventOf(tracer, { node, frame });
  const subject = constantsOf(events)?.length === 1 ? shownSubject(templateOf(tracer, events)?.text) : undefined;
  const effect = { system: EVENTS, action: "send" as const, ...(subject && { subject }) };
  const target: Target = {
    id: `${EVENTS} ${name}`,
    callee: name,
    name,
    label: effect.subject ? `${name} ${effect.subject}` : name,
    owners: [EVENTS],
    form: "external",
    lifeline: { id: `package:${EVENTS}`, label: EVENTS, kind: "package" },
    tags: {},
    effect,
    returnsPromise: () => false,
    why: () => "it sends an event to the listeners of its object",
  };
  return callOp(resolver, nameNode(calleeOf(node)), name, [target]);
}

function scriptOf(
  { tracer }: Resolver,
  node: Invocation,
  frame: Frame,
  wildcard: string | undefined,
  isWaitedFor: boolean,
): Script {
  const { nameIn } = EMITS[methodCall(node)!.name]!;
  const given = argumentItems(tracer, argumentsOf(node), frame).map((item) => expression(tracer, { ...item, frame }));
  const run = ({ fn, frame: at, frequency, isWildcard, isOnce }: Listener): Script[number] => {
    const values = (): Values =>
      tracer
        .valuesOf(fn, at)
        .flatMap((each) =>
          nameIn && (each.kind === "instance" || each.kind === "object") ? tracer.read([each], HANDLER) : each,
        );
    const step: Script[number] = {
      kind: "run",
      functions: [expression(tracer, { values, node: fn, frame: at })],
      name: "listener",
      arguments: given.slice(Number(!nameIn && !isWildcard)),
      how: isWaitedFor ? "awaited" : "started",
      isHop: true,
      // An `EventTarget` reports a listener's error and continues.
      ...(nameIn && { isCaught: true }),
    };
    if (frequency === "repeatedly") return block("loop", "for each listener", [step]);
    return frequency === "once" ? step : choice(isOnce ? "the first time" : "it listens", [step]);
  };
  const { listeners, isOrdered } = listenersAt(tracer, { node, frame }, wildcard);
  return isOrdered
    ? listeners.map(run)
    : [{ kind: "parallel", branches: listeners.map((each) => ({ label: "in any order", steps: [run(each)] })) }];
}
