// @seq participant init containers
import {
  describeTermination,
  hasSucceeded,
  isFinished,
  isRunningAndReady,
  sidecarNames,
  type ContainerReport,
  type PrintedPod,
} from "./pod.js";
import { RestartTally } from "./restarts.js";

export interface InitSummary {
  /** The STATUS that the first unfinished init container gives, if there is one. */
  blockedBy?: string;
  readySidecars: number;
  allRestarts: RestartTally;
  sidecarRestarts: RestartTally;
}

/**
 * kubectl's rule: an init container is out of the way once it has succeeded, and a sidecar once it has started.
 * @seq label walk their statuses
 * @seq reply the blocker, ready sidecars, tallies
 */
export function walkInitContainers(pod: PrintedPod): InitSummary {
  const sidecars = sidecarNames(pod);
  const summary = { readySidecars: 0, allRestarts: new RestartTally(), sidecarRestarts: new RestartTally() };
  // @seq when each init status, in order
  for (const [index, report] of (pod.status.initContainerStatuses ?? []).entries()) {
    const isSidecar = sidecars.has(report.name);
    summary.allRestarts.add(report); // @seq label add to the tally of all
    // @seq when it is a sidecar
    if (isSidecar) summary.sidecarRestarts.add(report); // @seq label add to the sidecar tally
    // @seq when it exited with code 0
    if (hasSucceeded(report)) continue;
    // @seq when it is not a started sidecar
    if (!isSidecar || !report.started) return { ...summary, blockedBy: describeBlocker(pod, report, index) };
    if (report.ready) summary.readySidecars++;
  }
  return summary;
}

/** @seq label word it as Init:… */
function describeBlocker({ spec }: PrintedPod, { state }: ContainerReport, index: number): string {
  if (state?.kind === "terminated") return `Init:${describeTermination(state)}`;
  if (state?.kind === "waiting" && state.reason && state.reason !== "PodInitializing") return `Init:${state.reason}`;
  return `Init:${index}/${spec.initContainers?.length ?? 0}`;
}

/**
 * The stricter rule: a sidecar counts only while it is running and ready.
 * @seq label find those that are not done
 * @seq reply WAITING ON
 */
export function waitingOn(pod: PrintedPod): string[] {
  if (isFinished(pod)) return [];
  const sidecars = sidecarNames(pod);
  const done = (pod.status.initContainerStatuses ?? [])
    .filter((report) => (sidecars.has(report.name) ? isRunningAndReady(report) : hasSucceeded(report)))
    .map(({ name }) => name);
  return (pod.spec.initContainers ?? []).map(({ name }) => name).filter((name) => !done.includes(name));
}
