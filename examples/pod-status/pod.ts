// The part of a pod that `kubectl get pods` reads. Times are in milliseconds.

export interface PrintedPod {
  deletionTimestamp?: number;
  spec: { initContainers?: ContainerSpec[]; containers: ContainerSpec[] };
  status: {
    phase: string;
    reason?: string;
    conditions?: { type: string; status: "True" | "False" | "Unknown"; reason?: string }[];
    initContainerStatuses?: ContainerReport[];
    containerStatuses?: ContainerReport[];
  };
}

export interface ContainerSpec {
  name: string;
  restartPolicy?: "Always";
}

export interface ContainerReport {
  name: string;
  ready?: boolean;
  started?: boolean;
  restartCount?: number;
  /** When its previous run ended. */
  lastFinishedAt?: number;
  state?: { kind: "waiting"; reason?: string } | { kind: "running" } | Termination;
}

export interface Termination {
  kind: "terminated";
  exitCode: number;
  signal?: number;
  reason?: string;
}

export function sidecarNames({ spec }: PrintedPod): Set<string> {
  const sidecars = (spec.initContainers ?? []).filter(({ restartPolicy }) => restartPolicy === "Always");
  return new Set(sidecars.map(({ name }) => name));
}

export function hasCondition({ status }: PrintedPod, type: string): boolean {
  return (status.conditions ?? []).some((condition) => condition.type === type && condition.status === "True");
}

export function isFinished({ status }: PrintedPod): boolean {
  return status.phase === "Succeeded" || status.phase === "Failed";
}

export function hasSucceeded({ state }: ContainerReport): boolean {
  return state?.kind === "terminated" && state.exitCode === 0;
}

export function isRunningAndReady({ state, ready = false }: ContainerReport): boolean {
  return state?.kind === "running" && ready;
}

export function describeTermination({ reason, signal, exitCode }: Termination): string {
  return reason || (signal ? `Signal:${signal}` : `ExitCode:${exitCode}`);
}
