// @seq participant kubeadm

export class StoredConfig {
  constructor(private readonly values: Record<string, string>) {}

  read(key: string): string {
    return this.values[key] ?? "";
  }

  write(key: string, value: string): void {
    this.values[key] = value;
  }
}

/** @seq participant node */
export class NodeRecord {
  isRegistered = false;

  /** @seq label start the node */
  register(): void {
    this.isRegistered = true;
  }
}

/** @seq participant kubelet */
export class LocalKubelet {
  configuration = "";

  constructor(private readonly node: NodeRecord) {}

  /** @seq label write config.yaml and start */
  start(configuration: string): void {
    this.configuration = configuration;
    this.node.register();
  }
}

function minorVersion(version: string): string {
  return version.split(".").slice(0, 2).join(".");
}

// @seq actor user
export function joinCluster(
  // @seq participant kubeadm-config
  cluster: StoredConfig,
  // @seq participant kubelet-config
  kubelets: StoredConfig,
  kubelet: LocalKubelet,
  endpoint?: string,
): void {
  // @seq label get the cluster's version
  // @seq reply v1.13.0
  const version = cluster.read("version");
  // @seq label get the kubelet component configuration
  // @seq reply its text
  const configuration = kubelets.read(minorVersion(version));
  kubelet.start(configuration);
  // @seq when join --control-plane
  if (endpoint !== undefined) {
    // @seq label add this node's API endpoint
    cluster.write("endpoint", endpoint);
  }
}
