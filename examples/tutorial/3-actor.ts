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

  register(): void {
    this.isRegistered = true;
  }
}

/** @seq participant kubelet */
export class LocalKubelet {
  configuration = "";

  constructor(private readonly node: NodeRecord) {}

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
  const version = cluster.read("version");
  const configuration = kubelets.read(minorVersion(version));
  kubelet.start(configuration);
  if (endpoint !== undefined) {
    cluster.write("endpoint", endpoint);
  }
}
