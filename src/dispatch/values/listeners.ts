// Which listeners an emitter has when it sends an event.
import { compareText } from "../../base/collections.js";
import { EMITS, ONCE_OPTION, SUBSCRIBES, UNSUBSCRIBES } from "../../libraries/language/emitters.js";
import { ts } from "../../syntax/compiler.js";
import {
  argumentsOf,
  isThis,
  isWithin,
  methodCall,
  ownNodes,
  rootOf,
  unwrap,
  type Invocation,
} from "../../syntax/nodes.js";
import { certainMember } from "./certain-storage.js";
import { buildingFrames, isSuperCall } from "./classes.js";
import { argumentItems } from "./collections.js";
import { framesAt } from "./frames.js";
import { constantsOf, isKnownKey, mayBeSame, mayBeSameRun, mayEqual, overlap } from "./identity.js";
import { compareMoments, frequencyOf, inOrderOfMoments, isTied, ownFrequencyOf, type Frequency } from "./moments.js";
import { isTruthy } from "./truth.js";
import { constant, isNothing, itemAt, UNKNOWN, UNKNOWN_ITEM, type Frame, type Tracer, type Values } from "./value.js";

/** A call of one of an emitter's methods, in one run. */
interface Use {
  node: Invocation;
  frame: Frame;
}

export interface Listener {
  fn: ts.Expression;
  frame: Frame;
  moment: Use;
  /** How often it runs for one event. */
  frequency: Frequency;
  isOnce: boolean;
  isWildcard: boolean;
}

/**
 * The emitters that a call may be made on, leaving out those with no identity. Chains such as `a.on(…).on(…)` are
 * followed back to `a`.
 */
export function emittersOf(tracer: Tracer, { node, frame }: Use): Values {
  let { receiver } = methodCall(node)!;
  for (let link = methodCall(unwrap(receiver)); link && isChained(link.name); link = methodCall(unwrap(receiver)))
    receiver = link.receiver;
  return tracer
    .receivers(receiver, frame)
    .filter((value) => (value.kind === "builtin" ? value.name !== "" : value.kind === "external" || "node" in value));
}

function isChained(method: string): boolean {
  return Object.hasOwn(SUBSCRIBES, method) || UNSUBSCRIBES.includes(method);
}

/** The name of the event that a call is about. */
export function eventOf(tracer: Tracer, { node, frame }: Use): Values {
  const [name] = argumentsOf(node);
  const first = name && !ts.isSpreadElement(name) ? tracer.nearValues(name, frame) : [UNKNOWN];
  const property = EMITS[methodCall(node)!.name]?.nameIn;
  if (property === undefined) return first;
  return first.flatMap((event) => {
    if (event.kind !== "instance") return tracer.read([event], property);
    // A subclass of `Event` passes the event's name to `super`.
    const last = buildingFrames(tracer, event).at(-1)!;
    const call = ownNodes(last.scope, isSuperCall)[0];
    return itemAt(call ? argumentItems(tracer, call.arguments, last) : (last.args?.() ?? [UNKNOWN_ITEM]), 0);
  });
}

/** The calls of these methods that may be made on one of `emitters`, for one of `events` or for all. */
function usesOn(tracer: Tracer, emit: Use, emitters: Values, events: Values, methods: string[]): Use[] {
  const { project } = tracer;
  const names = constantsOf(events);
  const isForOther = ({ arguments: [name] }: ts.CallExpression): boolean =>
    name !== undefined && ts.isStringLiteralLike(name) && !names?.includes(name.text);
  return methods
    .flatMap((method) => project.index().calls.get(method) ?? [])
    .filter((node) => methodCall(node) && !isForOther(node) && (!project.isInTest(node) || project.isInTest(emit.node)))
    .flatMap((node) => {
      const near =
        emitters.flatMap((each) => buildingFrames(tracer, each)).find(({ scope }) => isWithin(node, scope)) ??
        emit.frame;
      const self = isThis(rootOf(methodCall(node)!.receiver)) ? emitters : undefined;
      return framesAt(tracer, node, near, self).map((frame) => ({ node, frame }));
    })
    .filter((use) => use.node.arguments.length === 0 || mayEqual(eventOf(tracer, use), events))
    .filter((use) => emittersOf(tracer, use).some((value) => emitters.some((emitter) => mayBeSame(value, emitter))))
    .filter(({ node, frame }) => !tracer.isRuledOut(node, frame));
}

export function listenersAt(
  tracer: Tracer,
  emit: Use,
  wildcard?: string,
): { listeners: Listener[]; isOrdered: boolean } {
  const emitters = emittersOf(tracer, emit);
  const events = eventOf(tracer, emit).filter((value) => !isNothing(value));
  if (emitters.length === 0 || !isKnownKey(events)) return { listeners: [], isOrdered: true };
  const groups = [events, ...(wildcard ? [[constant(wildcard)]] : [])].map((keys) => {
    const uses = (methods: string[]): Use[] => usesOn(tracer, emit, emitters, keys, methods);
    const found = uses(Object.keys(SUBSCRIBES)).flatMap((use) => {
      const listener = listenerOf(tracer, use, emit, uses);
      const isExact = keys.length === 1 && emitters.length === 1 && eventOf(tracer, use).length === 1;
      const frequency = listener?.frequency === "once" && !isExact ? "maybe" : listener?.frequency;
      return listener && frequency ? [{ ...listener, frequency, isWildcard: keys !== events }] : [];
    });
    const place = ({ moment }: Listener): string => tracer.project.siteOf(moment.node).file;
    const inOrder = inOrderOfMoments(found);
    const added =
      inOrder ?? found.toSorted((a, b) => compareText(place(a), place(b)) || a.moment.node.end - b.moment.node.end);
    const isFirst = ({ moment }: Listener): boolean => SUBSCRIBES[methodCall(moment.node)!.name]!.isFirst === true;
    return {
      listeners: [...added.filter(isFirst).toReversed(), ...added.filter((each) => !isFirst(each))],
      isOrdered: inOrder !== undefined,
    };
  });
  return {
    listeners: groups.flatMap(({ listeners }) => listeners),
    isOrdered: groups.every(({ isOrdered }) => isOrdered),
  };
}

/** The listener that a subscription provides when `emit` runs. There is none if it is added later or has been removed. */
function listenerOf(
  tracer: Tracer,
  use: Use,
  emit: Use,
  uses: (methods: string[]) => Use[],
): Omit<Listener, "isWildcard"> | undefined {
  const [, fn, options] = argumentsOf(use.node);
  if (!fn || !isKnownKey(eventOf(tracer, use))) return undefined;
  const isBefore = (a: Use, b: Use): boolean => (compareMoments(a, b) ?? 0) < 0;
  const isRepeated = frequencyOf(emit, use) === "repeatedly";
  const isTooLate = (other: Use): boolean =>
    isBefore(emit, other) && frequencyOf(emit, other) !== "repeatedly" && isTied(emit, other);
  if (isTooLate(use)) return undefined;
  const settings = options && tracer.certain(options, use.frame);
  const onceOption = settings && certainMember(tracer, settings, ONCE_OPTION);
  const isOnce = SUBSCRIBES[methodCall(use.node)!.name]!.isOnce ?? (onceOption !== undefined && isTruthy(onceOption));

  const functions = tracer.valuesOf(fn, use.frame);
  const removes = ({ node, frame }: Use): boolean =>
    !argumentsOf(node)[1] || overlap(tracer.valuesOf(argumentsOf(node)[1]!, frame), functions);
  const isOtherEmit = ({ node, frame }: Use): boolean => node !== emit.node || !mayBeSameRun(frame, emit.frame);
  const removals = [
    ...uses(UNSUBSCRIBES).filter(removes),
    ...(isOnce ? uses(Object.keys(EMITS)).filter(isOtherEmit) : []),
  ].filter((other) => !isTooLate(other) && !(isBefore(other, use) && isTied(other, use)));
  // `off` removes only one subscription, so if a function was subscribed twice, either may remain.
  const hasTwin = (): boolean => uses(Object.keys(SUBSCRIBES)).filter(removes).length > 1;
  const takesOne = ({ node }: Use): boolean =>
    UNSUBSCRIBES.includes(methodCall(node)!.name) && argumentsOf(node).length > 1;
  const isSure = (other: Use): boolean =>
    !(takesOne(other) && hasTwin()) &&
    isBefore(use, other) &&
    isBefore(other, emit) &&
    frequencyOf(other, emit) === "once" &&
    functions.length === 1 &&
    eventOf(tracer, other).length === 1;
  const frequency = frequencyOf(use, emit) ?? ownFrequencyOf(use);
  if (frequency !== "repeatedly" && removals.some(isSure)) return undefined;
  const mayBeGone = removals.length > 0 || isBefore(emit, use) || (isOnce && (isRepeated || !isTied(emit, use)));
  return {
    fn,
    frame: use.frame,
    moment: use,
    isOnce,
    frequency: frequency === "once" && mayBeGone ? "maybe" : frequency,
  };
}
