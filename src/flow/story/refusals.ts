// How a story tells that a request is turned down: in one note with its status, and not at all for a guard around the route.
import { CLIENT, mapBranches, type Call, type Step } from "../model.js";
import { hasWords, type Facts } from "./facts.js";

/** Rewrites the steps, and those inside their calls in place. `isChanged` says whether there was any refusal to tell. */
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

  return { steps: within(steps), isChanged };
}

/** That a guard around the entry may stop the request goes without saying. */
export function isStopOfGuard(step: Step, before: Step | undefined): boolean {
  const followsGuard = before?.kind === "call" && before.via === "around" && before.guard === true;
  return (
    followsGuard &&
    step.kind === "choice" &&
    step.branches.every(({ steps, condition }) => !condition && steps.every(({ kind }) => kind === "exit"))
  );
}
