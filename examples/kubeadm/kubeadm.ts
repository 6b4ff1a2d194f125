import type { ClusterApi } from "./cluster-api.js";
import type {
  BootstrapToken,
  InitDocuments,
  JoinConfiguration,
  KubeletConfiguration,
  NodeRegistrationOptions,
  UpgradeConfiguration,
} from "./configuration.js";
import { clusterSettings, convertCluster } from "./conversion.js";
import {
  CONTROL_PLANE_TAINT,
  defaultCluster,
  defaultEndpoint,
  defaultKubelet,
  defaultProxy,
  defaultRegistration,
} from "./defaults.js";
import { HostKubelet } from "./host-kubelet.js";
import * as preflight from "./preflight.js";
import { parseVersion } from "./versions.js";

export interface HostContainer {
  id: string;
  criSocket: string;
}

/**
 * The kubeadm commands, as run on one host.
 * @seq participant kubeadm
 */
export class Kubeadm {
  readonly kubelet: HostKubelet;
  containers: HostContainer[] = [];
  /** The options that were last used on this host. */
  private registration: NodeRegistrationOptions;

  constructor(
    private readonly hostName: string,
    private readonly api: ClusterApi,
  ) {
    this.kubelet = new HostKubelet(hostName, api.nodes);
    this.registration = defaultRegistration(hostName);
  }

  /**
   * Makes this host the first control plane node, and returns the tokens that let others join.
   * @seq flow kubeadm-init kubeadm init
   * @seq actor user
   * @seq label InitConfiguration, ClusterConfiguration and both component configurations
   */
  init(documents: InitDocuments): string[] {
    preflight.requireUninitialized(this.api);
    const { nodeRegistration, bootstrapTokens, localAPIEndpoint } = documents.init;
    const cluster = defaultCluster(documents.cluster);
    const version = parseVersion(cluster.kubernetesVersion);
    const kubelet = defaultKubelet(cluster, documents.kubelet);

    this.bringUpNode(kubelet, defaultRegistration(this.hostName, nodeRegistration, [CONTROL_PLANE_TAINT]));
    const tokens = this.createTokens(bootstrapTokens);
    this.api.kubeadmConfig.writeConfiguration(cluster);
    this.api.kubeadmConfig.addEndpoint(this.registration.name, defaultEndpoint(localAPIEndpoint));
    this.api.proxyConfig.write(defaultProxy(cluster, documents.proxy));
    this.api.kubeletConfig.write(version, kubelet);
    return tokens;
  }

  /**
   * Adds this host to the cluster, and returns the cluster's name.
   * @seq flow kubeadm-join kubeadm join
   * @seq actor user
   * @seq label JoinConfiguration
   */
  join({ discovery, nodeRegistration, controlPlane }: JoinConfiguration): string {
    preflight.requireInitialized(this.api);
    this.api.tokens.requireValid(discovery.bootstrapToken.token);

    const { clusterName, version } = clusterSettings(this.api.kubeadmConfig.readConfiguration());
    // @seq label get the kubelet component configuration of that version
    const kubelet = this.api.kubeletConfig.read(version);
    this.bringUpNode(kubelet, defaultRegistration(this.hostName, nodeRegistration));
    // @seq when join --control-plane
    if (controlPlane) {
      this.api.kubeadmConfig.addEndpoint(this.registration.name, defaultEndpoint(controlPlane.localAPIEndpoint));
    }
    return clusterName;
  }

  /**
   * Takes this host out of service, and returns the containers that it deleted.
   * @seq flow kubeadm-reset kubeadm reset
   * @seq actor user
   * @seq label kubeadm reset
   */
  reset(): HostContainer[] {
    preflight.requireInitialized(this.api);
    const { name } = this.api.nodes.require(this.registration.name);

    const { status } = this.api.kubeadmConfig.readBoth();
    // @seq when this is a control plane node
    if (preflight.isControlPlane(status, name)) this.api.kubeadmConfig.removeEndpoint(name);
    return this.deleteContainers(this.api.nodes.readCriSocket(name));
  }

  /**
   * Moves the cluster's shared configuration, and this control plane node, to a newer version.
   * @seq flow kubeadm-upgrade-apply kubeadm upgrade apply
   * @seq actor user
   * @seq label UpgradeConfiguration
   */
  upgradeApply(upgrade: UpgradeConfiguration): void {
    preflight.requireInitialized(this.api);
    // @seq note over user, node (API object):
    //   An upgrade is limited to well known changes, e.g. the change of custom images.
    preflight.requireKnownChanges(upgrade);
    const { kubeadmConfig, proxyConfig, kubeletConfig } = this.api;

    const stored = kubeadmConfig.readConfiguration();
    const from = parseVersion(stored.kubernetesVersion);
    const to = parseVersion(upgrade.kubernetesVersion);
    preflight.requireOneStepUp(from, to);
    preflight.requireControlPlane(this.api, this.registration.name);
    const cluster = convertCluster(stored, upgrade);
    kubeadmConfig.writeConfiguration(cluster);

    const proxy = defaultProxy(cluster, proxyConfig.read()); // @seq label convert it
    proxyConfig.write(proxy);
    // @seq note over kubeproxy-config ConfigMap, node (API object):
    //   The upgraded kube-proxy DaemonSet reads what is stored here.

    const kubelet = defaultKubelet(cluster, kubeletConfig.read(from)); // @seq label convert it
    kubeletConfig.write(to, kubelet); // @seq label store it under the new minor version
    this.startKubelet(kubelet);
    // @seq note over kubelet-config-1.X ConfigMap, node (API object):
    //   Other nodes fetch what is stored here when running their own upgrade.
  }

  /**
   * Gives this host's kubelet the configuration of a version that the cluster has already moved to.
   * @seq flow kubeadm-upgrade-node kubeadm upgrade node
   * @seq actor user
   * @seq label upgrade node to a target version
   */
  upgradeNode(version: string): void {
    // @seq label get the kubelet component configuration of that version
    const kubelet = this.api.kubeletConfig.read(parseVersion(version));
    this.kubelet.writeConfig(kubelet);
  }

  private bringUpNode(kubelet: Partial<KubeletConfiguration>, registration: NodeRegistrationOptions): void {
    this.registration = registration;
    this.startKubelet(kubelet);
    this.api.nodes.recordCriSocket(registration.name, registration.criSocket);
  }

  private startKubelet(configuration: Partial<KubeletConfiguration>): void {
    this.kubelet.writeConfig(configuration);
    this.kubelet.writeFlags(this.registration);
  }

  /** @seq label create the bootstrap tokens */
  private createTokens(tokens: BootstrapToken[] = [{}]): string[] {
    return tokens.map((token) => this.api.tokens.create(token));
  }

  /** @seq label delete the containers behind that socket */
  private deleteContainers(socket: string | undefined): HostContainer[] {
    const deleted = this.containers.filter(({ criSocket }) => criSocket === socket);
    this.containers = this.containers.filter((container) => !deleted.includes(container));
    return deleted;
  }
}
