// The checks that a command makes before its first write, so that a refusal leaves nothing half done.
import type { ClusterApi } from "./cluster-api.js";
import type { ClusterStatus, UpgradeConfiguration } from "./configuration.js";
import { KubeadmError } from "./errors.js";
import { isOneStepUp, type Version } from "./versions.js";

const UPGRADABLE_FIELDS = new Set(["kubernetesVersion", "imageRepository"]);

export function requireUninitialized(api: ClusterApi): void {
  if (api.kubeadmConfig.exists()) throw new KubeadmError("AlreadyInitialized", "This cluster is already set up.");
}

export function requireInitialized(api: ClusterApi): void {
  if (!api.kubeadmConfig.exists()) throw new KubeadmError("NotInitialized", "Run kubeadm init first.");
}

export function requireKnownChanges(upgrade: UpgradeConfiguration): void {
  const field = Object.keys(upgrade).find((key) => !UPGRADABLE_FIELDS.has(key));
  if (field !== undefined) throw new KubeadmError("ForbiddenChange", `An upgrade cannot change ${field}.`);
}

export function requireOneStepUp(from: Version, to: Version): void {
  if (!isOneStepUp(from, to)) {
    throw new KubeadmError("BadVersion", "The target must be newer than the cluster, by one minor version at most.");
  }
}

export function isControlPlane({ apiEndpoints }: ClusterStatus, nodeName: string): boolean {
  return Object.hasOwn(apiEndpoints, nodeName);
}

export function requireControlPlane(api: ClusterApi, nodeName: string): void {
  if (!isControlPlane(api.kubeadmConfig.readStatus(), nodeName)) {
    throw new KubeadmError("NotControlPlane", `${nodeName} is not a control plane node.`);
  }
}
