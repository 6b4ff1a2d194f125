// @seq participant regular containers
import { describeTermination, hasCondition, isRunningAndReady, type PrintedPod } from "./pod.js";
import type { RestartTally } from "./restarts.js";

/**
 * @param status The STATUS so far, which stands if no container has anything to say.
 * @seq label walk their statuses
 * @seq reply STATUS, ready containers
 */
export function walkRegularContainers(
  pod: PrintedPod,
  status: string,
  restarts: RestartTally,
): { status: string; ready: number } {
  let ready = 0;
  let failure: string | undefined;
  // Backwards, so that the first container has the last word.
  // @seq when each status, last to first
  for (const report of (pod.status.containerStatuses ?? []).toReversed()) {
    restarts.add(report); // @seq label add to the sidecar tally
    const { state } = report;
    if (state?.kind === "waiting" && state.reason) status = state.reason;
    else if (state?.kind === "terminated") {
      status = describeTermination(state);
      if (state.exitCode !== 0) failure = status;
    } else if (isRunningAndReady(report)) ready++;
  }
  // @seq when STATUS is Completed
  if (status === "Completed") status = reviseCompleted(pod, ready > 0, failure);
  return { status, ready };
}

/**
 * One container's success does not speak for the others.
 * @seq label look for one that runs or failed
 */
function reviseCompleted(pod: PrintedPod, isAnyRunning: boolean, failure: string | undefined): string {
  if (isAnyRunning && hasCondition(pod, "Ready")) return "Running";
  return failure ?? (isAnyRunning ? "NotReady" : "Completed");
}
