// The v1beta1 configuration objects. An `Input` is what a user writes; the plain name has every default filled in.

export interface InitConfiguration {
  bootstrapTokens?: BootstrapToken[];
  nodeRegistration?: Partial<NodeRegistrationOptions>;
  localAPIEndpoint: ApiEndpointInput;
}

export interface JoinConfiguration {
  nodeRegistration?: Partial<NodeRegistrationOptions>;
  discovery: { bootstrapToken: { token: string } };
  /** Stands for `--control-plane`. */
  controlPlane?: { localAPIEndpoint: ApiEndpointInput };
}

export interface UpgradeConfiguration {
  kubernetesVersion: string;
  imageRepository?: string;
}

export interface BootstrapToken {
  token?: string;
  /** In milliseconds. */
  ttl?: number;
}

export interface ApiEndpoint {
  advertiseAddress: string;
  bindPort: number;
}

export type ApiEndpointInput = Pick<ApiEndpoint, "advertiseAddress"> & Partial<ApiEndpoint>;

export interface Taint {
  key: string;
  effect: string;
}

export interface NodeRegistrationOptions {
  name: string;
  criSocket: string;
  kubeletExtraArgs: Record<string, string>;
  taints: Taint[];
}

export interface ClusterConfiguration {
  clusterName: string;
  kubernetesVersion: string;
  imageRepository: string;
  controlPlaneEndpoint: string;
  networking: { serviceSubnet: string; podSubnet: string; dnsDomain: string };
}

export interface ClusterConfigurationInput extends Partial<Omit<ClusterConfiguration, "networking">> {
  kubernetesVersion: string;
  networking?: Partial<ClusterConfiguration["networking"]>;
}

export interface ClusterStatus {
  /** By node name. Being listed here is what makes a node a control plane node. */
  apiEndpoints: Record<string, ApiEndpoint>;
}

export interface KubeletConfiguration {
  clusterDomain: string;
  clusterDNS: string[];
  maxPods: number;
}

export interface ProxyConfiguration {
  bindAddress: string;
  clusterCIDR: string;
}

/** The four documents of the file that `kubeadm init --config` takes. */
export interface InitDocuments {
  init: InitConfiguration;
  cluster: ClusterConfigurationInput;
  kubelet?: Partial<KubeletConfiguration>;
  proxy?: Partial<ProxyConfiguration>;
}
