// Names similar arrows so that they can be told apart: by the object whose method is called, or the handler that a
// listener wraps.
import { groupBy } from "../../base/collections.js";
import type { Target } from "../code.js";
import { isLogging } from "../helpers.js";
import { ownCalls, type Call, type Participant } from "../model.js";
import { hasWords, type Facts } from "./facts.js";

/** Makes `ensure` and `ensure` read `namespace.ensure` and `gateway.ensure`, for all the targets of each. */
export function nameReceivers(found: Map<Call, Facts>): void {
  const methods = [...found].filter(
    ([step, facts]) =>
      facts.target.form === "method" && step.label === facts.target.name && !hasWords(facts) && !facts.call.onSelf,
  );
  for (const body of groupBy(methods, ([, { frame }]) => frame.outer).values()) {
    const receiverOf = ([, { call }]: [Call, Facts]): string | undefined => call.usage?.().receiver;
    const alike = [...groupBy(body, ([step]) => `${step.to} ${step.label}`).values()];
    const sites = new Set(
      alike
        .filter((same) => new Set(same.map(receiverOf)).size > 1)
        .flat()
        .map(([step]) => step.site),
    );
    for (const each of body.filter(([step]) => sites.has(step.site))) {
      const [step, facts] = each;
      facts.receiver = receiverOf(each);
      if (facts.receiver) step.label = `${facts.receiver}.${step.label}`;
    }
  }
}

/** Draws a listener that only wraps a given handler as that handler. It may add to `participants`. */
export function nameListeners(found: Map<Call, Facts>, participants: Participant[]): void {
  for (const [step, facts] of found) {
    const isPlain = step.via === "hop" && !facts.isNamed && !hasWords(facts) && step.to === facts.target.lifeline.id;
    const handler = isPlain ? handlerIn(facts.target) : undefined;
    if (!handler) continue;
    const { id, label } = handler.lifeline;
    if (!participants.some((each) => each.id === id)) participants.push({ id, label });
    facts.target = { ...facts.target, lifeline: handler.lifeline, declaration: handler.declaration };
    for (const inner of ownCalls(step.steps)) if (inner.from === step.to) inner.from = id;
    step.to = id;
    if (!handler.isAnonymous) step.label = handler.name;
  }
}

/** The single project function that an anonymous one calls, if it was given that function or is only that call. */
function handlerIn({ isAnonymous, routine }: Target, depth = 2): Target | undefined {
  if (!isAnonymous || !routine || depth === 0) return undefined;
  const calls = [...routine.calls()].filter(({ targets }) => !targets.every((each) => each.isNoise || isLogging(each)));
  const [only, other] = calls.flatMap(({ targets }) => targets);
  if (!only?.routine || other || !(routine.isExpression || only.isAnonymous || only.name !== calls[0]!.name))
    return undefined;
  return (only.routine.isExpression && handlerIn(only, depth - 1)) || only;
}
