// @seq participant printer
import { waitingOn, walkInitContainers } from "./init-containers.js";
import { hasCondition, isFinished, sidecarNames, type PrintedPod } from "./pod.js";
import { walkRegularContainers } from "./regular-containers.js";

export interface PodRow {
  ready: string;
  status: string;
  restarts: string;
  waitingOn: string[];
}

/**
 * The cells that `kubectl get pods` shows for a pod at the time `now`.
 * @seq flow pod-status Pod status with native sidecars
 * @seq actor kubectl
 * @seq label print a pod
 * @seq reply READY, STATUS, RESTARTS, WAITING ON
 */
export function printPod(pod: PrintedPod, now: number): PodRow {
  const phase = statusFromPhase(pod);
  const init = walkInitContainers(pod);
  let status = init.blockedBy ?? phase;
  let ready = init.readySidecars;
  let restarts = init.allRestarts;
  // @seq when nothing blocks the pod, or it is already Initialized
  if (init.blockedBy === undefined || hasCondition(pod, "Initialized")) {
    // Restarts of init containers that have finished are history by now.
    restarts = init.sidecarRestarts;
    const regular = walkRegularContainers(pod, status, restarts);
    status = regular.status;
    ready += regular.ready;
  }
  // @seq when the pod is being deleted
  if (pod.deletionTimestamp !== undefined) status = statusWhileDeleted(pod, status);
  return {
    ready: `${ready}/${pod.spec.containers.length + sidecarNames(pod).size}`,
    status,
    restarts: restarts.format(now),
    waitingOn: waitingOn(pod),
  };
}

/** @seq label start STATUS from the reason or phase */
function statusFromPhase({ status }: PrintedPod): string {
  const isGated = status.conditions?.some(
    ({ type, reason }) => type === "PodScheduled" && reason === "SchedulingGated",
  );
  return isGated ? "SchedulingGated" : status.reason || status.phase;
}

/** @seq label choose Unknown or Terminating */
function statusWhileDeleted(pod: PrintedPod, status: string): string {
  if (pod.status.reason === "NodeLost") return "Unknown";
  return isFinished(pod) ? status : "Terminating";
}
