// Turns a stored ClusterConfiguration into what a command works with. Upstream, the API machinery does this.
// @seq participant kubeadm
import type { ClusterConfiguration, ClusterConfigurationInput, UpgradeConfiguration } from "./configuration.js";
import { defaultCluster } from "./defaults.js";
import { parseVersion, type Version } from "./versions.js";

/** @seq label take the cluster's name and version */
export function clusterSettings(stored: ClusterConfigurationInput): { clusterName: string; version: Version } {
  const { clusterName, kubernetesVersion } = defaultCluster(stored);
  return { clusterName, version: parseVersion(kubernetesVersion) };
}

/** @seq label convert it (API machinery) */
export function convertCluster(stored: ClusterConfigurationInput, upgrade: UpgradeConfiguration): ClusterConfiguration {
  const { kubernetesVersion, imageRepository = stored.imageRepository } = upgrade;
  return defaultCluster({ ...stored, kubernetesVersion, imageRepository });
}
