import type { KubeletConfiguration, NodeRegistrationOptions } from "./configuration.js";
import { renderFlags } from "./flags.js";
import type { NodeObjects } from "./nodes.js";

export const CONFIG_FILE = "/var/lib/kubelet/config.yaml";
export const FLAGS_FILE = "/var/lib/kubelet/kubeadm-flags.env";

/** @seq participant kubelet */
export class HostKubelet {
  readonly files = new Map<string, string>();
  starts = 0;

  constructor(
    private readonly hostName: string,
    private readonly nodes: NodeObjects,
  ) {}

  /** @seq label write config.yaml */
  writeConfig(configuration: Partial<KubeletConfiguration>): void {
    this.files.set(CONFIG_FILE, JSON.stringify(configuration));
  }

  /**
   * The flags file is the last thing that the kubelet needs, so writing it starts the kubelet.
   * @seq label write kubeadm-flags.env
   */
  writeFlags(registration: NodeRegistrationOptions): void {
    this.files.set(FLAGS_FILE, renderFlags(this.hostName, registration));
    this.starts++;
    this.nodes.register(registration.name, registration.taints);
  }
}
