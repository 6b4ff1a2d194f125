// Fills in what the user left out. A value that is there always survives.
// @seq participant kubeadm
import type {
  ApiEndpoint,
  ApiEndpointInput,
  ClusterConfiguration,
  ClusterConfigurationInput,
  KubeletConfiguration,
  NodeRegistrationOptions,
  ProxyConfiguration,
  Taint,
} from "./configuration.js";

export const TOKEN_TTL = 24 * 60 * 60 * 1000;
export const CONTROL_PLANE_TAINT: Taint = { key: "node-role.kubernetes.io/master", effect: "NoSchedule" };

export function defaultCluster(given: ClusterConfigurationInput): ClusterConfiguration {
  return {
    clusterName: given.clusterName ?? "kubernetes",
    kubernetesVersion: given.kubernetesVersion,
    imageRepository: given.imageRepository ?? "images.example",
    controlPlaneEndpoint: given.controlPlaneEndpoint ?? "",
    networking: {
      serviceSubnet: given.networking?.serviceSubnet ?? "10.96.0.0/12",
      podSubnet: given.networking?.podSubnet ?? "",
      dnsDomain: given.networking?.dnsDomain ?? "cluster.local",
    },
  };
}

export function defaultKubelet(
  cluster: ClusterConfiguration,
  given: Partial<KubeletConfiguration> = {},
): KubeletConfiguration {
  return {
    clusterDomain: given.clusterDomain ?? cluster.networking.dnsDomain,
    clusterDNS: given.clusterDNS ?? ["10.96.0.10"],
    maxPods: given.maxPods ?? 110,
  };
}

export function defaultProxy(
  cluster: ClusterConfiguration,
  given: Partial<ProxyConfiguration> = {},
): ProxyConfiguration {
  return {
    bindAddress: given.bindAddress ?? "0.0.0.0",
    clusterCIDR: given.clusterCIDR ?? cluster.networking.podSubnet,
  };
}

export function defaultRegistration(
  hostName: string,
  given: Partial<NodeRegistrationOptions> = {},
  taintsIfUnset: Taint[] = [],
): NodeRegistrationOptions {
  return {
    name: given.name ?? hostName,
    criSocket: given.criSocket ?? "/var/run/dockershim.sock",
    kubeletExtraArgs: given.kubeletExtraArgs ?? {},
    taints: given.taints ?? taintsIfUnset,
  };
}

export function defaultEndpoint({ advertiseAddress, bindPort = 6443 }: ApiEndpointInput): ApiEndpoint {
  return { advertiseAddress, bindPort };
}
