// Where one function calls the same method on several objects, only their names tell the arrows apart.
import { groupBy } from "../../base/collections.js";
import type { Call } from "../model.js";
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
