// The ConfigMaps of the kube-system namespace, and a typed view of each one that kubeadm keeps there.
import type {
  ApiEndpoint,
  ClusterConfiguration,
  ClusterConfigurationInput,
  ClusterStatus,
  KubeletConfiguration,
  ProxyConfiguration,
} from "./configuration.js";
import { KubeadmError } from "./errors.js";
import type { Version } from "./versions.js";

/** Values are kept as text, so that no two hosts ever share an object. */
export class ConfigMaps {
  readonly data = new Map<string, Record<string, string>>();

  readJson<Value>(name: string, key: string): Value {
    const text = this.data.get(name)?.[key];
    if (text === undefined) throw new KubeadmError("ConfigNotFound", `There is no ${key} in a ConfigMap ${name}.`);
    return JSON.parse(text);
  }

  writeJson(name: string, key: string, value: unknown): void {
    this.data.set(name, { ...this.data.get(name), [key]: JSON.stringify(value) });
  }
}

const KUBEADM_CONFIG = "kubeadm-config";
const CONFIGURATION_KEY = "ClusterConfiguration";
const STATUS_KEY = "ClusterStatus";
const PROXY_CONFIG = "kubeproxy-config";

/** @seq participant kubeadm-config ConfigMap */
export class KubeadmConfigMap {
  constructor(private readonly configMaps: ConfigMaps) {}

  exists(): boolean {
    return this.configMaps.data.has(KUBEADM_CONFIG);
  }

  /**
   * @seq label get ClusterConfiguration
   * @seq reply ClusterConfiguration
   */
  readConfiguration(): ClusterConfigurationInput {
    return this.configMaps.readJson(KUBEADM_CONFIG, CONFIGURATION_KEY);
  }

  readStatus(): ClusterStatus {
    const isStored = this.configMaps.data.get(KUBEADM_CONFIG)?.[STATUS_KEY] !== undefined;
    return isStored ? this.configMaps.readJson(KUBEADM_CONFIG, STATUS_KEY) : { apiEndpoints: {} };
  }

  /**
   * @seq label get ClusterConfiguration and its status
   * @seq reply ClusterConfiguration, ClusterStatus
   */
  readBoth(): { configuration: ClusterConfigurationInput; status: ClusterStatus } {
    return { configuration: this.configMaps.readJson(KUBEADM_CONFIG, CONFIGURATION_KEY), status: this.readStatus() };
  }

  /** @seq label store ClusterConfiguration */
  writeConfiguration(configuration: ClusterConfiguration): void {
    this.configMaps.writeJson(KUBEADM_CONFIG, CONFIGURATION_KEY, configuration);
  }

  /** @seq label add this node's API endpoint to ClusterStatus */
  addEndpoint(nodeName: string, endpoint: ApiEndpoint): void {
    this.writeStatus({ apiEndpoints: { ...this.readStatus().apiEndpoints, [nodeName]: endpoint } });
  }

  /** @seq label remove this node's API endpoint from ClusterStatus */
  removeEndpoint(nodeName: string): void {
    const status = this.readStatus();
    delete status.apiEndpoints[nodeName];
    this.writeStatus(status);
  }

  private writeStatus(status: ClusterStatus): void {
    this.configMaps.writeJson(KUBEADM_CONFIG, STATUS_KEY, status);
  }
}

/** @seq participant kubeproxy-config ConfigMap */
export class ProxyConfigMap {
  constructor(private readonly configMaps: ConfigMaps) {}

  /**
   * @seq label get the kube-proxy component configuration
   * @seq reply kube-proxy component configuration
   */
  read(): Partial<ProxyConfiguration> {
    return this.configMaps.readJson(PROXY_CONFIG, "config.conf");
  }

  /** @seq label store the kube-proxy component configuration */
  write(configuration: ProxyConfiguration): void {
    this.configMaps.writeJson(PROXY_CONFIG, "config.conf", configuration);
  }
}

/**
 * One ConfigMap for each minor version, so that nodes can upgrade one at a time.
 * @seq participant kubelet-config-1.X ConfigMap
 */
export class KubeletConfigMaps {
  constructor(private readonly configMaps: ConfigMaps) {}

  /**
   * @seq label get the kubelet component configuration
   * @seq reply kubelet component configuration
   */
  read(version: Version): Partial<KubeletConfiguration> {
    return this.configMaps.readJson(this.nameFor(version), "kubelet");
  }

  /** @seq label store the kubelet component configuration */
  write(version: Version, configuration: KubeletConfiguration): void {
    this.configMaps.writeJson(this.nameFor(version), "kubelet", configuration);
  }

  private nameFor({ major, minor }: Version): string {
    return `kubelet-config-${major}.${minor}`;
  }
}
