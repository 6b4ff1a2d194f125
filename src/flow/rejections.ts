// Handles errors that are thrown away from their source, such as a promise's rejection.
import type { Op, RejectionOp } from "./code.js";
import { not, words } from "./conditions.js";
import type { Expansion } from "./expansion.js";
import { allSteps, choice, isThrow, type Block, type Exit, type Step } from "./model.js";

/** Makes a `try`'s `catch` start by rethrowing the errors that come from `source`. */
export function passingOn<Inner>(tried: Block<Inner>, source: string): Block<Inner> {
  const condition = not(words(`the error is not from ${source}`));
  const rethrow = choice<Exit>({ label: `the error is from ${source}`, condition }, [
    { kind: "exit", how: "throw" },
  ]) as Inner;
  const branches = tried.branches.map((each) =>
    each.role === "catch" ? { ...each, steps: [rethrow, ...each.steps] } : each,
  );
  return { ...tried, branches };
}

export function showsThrow(steps: Step[]): boolean {
  return allSteps(steps).some(isThrow);
}

/** Records that a promise which is awaited later is seen to fail. */
export function noteFailure(state: Expansion, op: Op, steps: Step[]): void {
  const promise = op.kind === "call" ? op.promise : op.kind === "run" ? op.call.promise : undefined;
  if (promise !== undefined && showsThrow(steps)) state.failing.add(promise);
}

export function expandRejection(state: Expansion, { label, thrown, promise }: RejectionOp): Step[] {
  if (promise !== undefined && !state.failing.delete(promise)) return [];
  return [choice<Step>(label, [{ kind: "exit", how: "throw", ...(thrown && { thrown }) }])];
}
