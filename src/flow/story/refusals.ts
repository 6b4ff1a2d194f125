// Draws a refused request as one note with its status. The refusal of a guard around the route is not drawn.
import { CLIENT, isAround, mapBranches, type Call, type Step } from "../model.js";
import { hasWords, type Facts } from "./facts.js";

/** Rewrites the refusals in the steps, changing calls in place. `isChanged` says whether there were any. */
export function withRefusals(steps: Step[], facts: Map<Call, Facts>): { steps: Step[]; isChanged: boolean } {
  let isChanged = false;
  const statusOf = (step: Step | undefined): string | undefined =>
    step?.kind === "call" && step.effect?.system === CLIENT && !step.effect.subject && !facts.get(step)!.isNamed
      ? facts.get(step)!.call.status?.()
      : undefined;

  function within(inner: Step[]): Step[] {
    return inner.flatMap((step, at): Step[] => {
      const [before, next] = [inner[at - 1], inner[at + 1]];
      const status = step.kind === "exit" ? step.status : statusOf(step);
      isChanged ||= status !== undefined || isStopOfGuard(step, before);
      if (isStopOfGuard(step, before)) return [];
      if (step.kind === "exit") return [status ? { ...step, answer: status } : step];
      if (step.kind !== "call") return ["branches" in step ? mapBranches(step, within) : step];
      if (status && next?.kind === "exit" && next.status === status && step.steps.length === 0) return [];
      if (status && !hasWords(facts.get(step)!) && !step.label.includes(status)) step.label += ` ${status}`;
      step.steps = within(step.steps);
      return [step];
    });
  }

  /** Drops the throw of a redirect that ends the steps, since it is the response and not a failure. */
  function answered(inner: Step[]): Step[] {
    const at = inner.findLastIndex((step) => !isAround(step));
    const last = inner[at];
    if (isThrownRedirect(last, inner[at - 1])) {
      isChanged = true;
      return inner.toSpliced(at, 1);
    }
    if (last?.kind === "call") last.steps = answered(last.steps);
    if (last?.kind !== "choice" && last?.kind !== "scope" && last?.kind !== "try") return inner;
    // A `catch` of the project's own gets the redirect, as it would an error.
    const isCaught = last.form !== "around" && last.branches.some(({ role }) => role === "catch");
    const caught = isCaught ? last.branches[0]!.steps : undefined;
    return inner.with(
      at,
      mapBranches(last, (each) => (each === caught ? each : answered(each))),
    );
  }

  const told = answered(within(steps));
  return { steps: told, isChanged };
}

export function isThrownRedirect(exit: Step | undefined, call: Step | undefined): boolean {
  if (exit?.kind !== "exit" || exit.how !== "throw" || call?.kind !== "call") return false;
  return call.effect?.system === CLIENT && /redirect/i.test(exit.thrown ?? call.callee);
}

/** Whether a step is the stop after a guard around the entry. The guard's arrow already implies it. */
export function isStopOfGuard(step: Step, before: Step | undefined): boolean {
  const followsGuard = before?.kind === "call" && before.via === "around" && before.guard === true;
  return (
    followsGuard &&
    step.kind === "choice" &&
    step.branches.every(({ steps, condition }) => !condition && steps.every(({ kind }) => kind === "exit"))
  );
}
