import type { AciClient } from "./client.js";
import { mapInitContainers, mapRegularContainers } from "./containers.js";
import type { ContainerGroup } from "./group.js";
import type { SourcePod } from "./pod.js";
import { readPullSecret, type SecretStore } from "./secrets.js";
import { mapVolumes } from "./volumes.js";

export interface ProviderSettings {
  region: string;
  resourceGroup: string;
  operatingSystem: "Linux" | "Windows";
  subnet?: string;
}

/** @seq participant provider */
export class AciProvider {
  constructor(
    private readonly settings: ProviderSettings,
    private readonly secrets: SecretStore,
    private readonly client: AciClient,
  ) {}

  /**
   * Runs a pod as a container group. Whatever is wrong with the pod is found before ACI hears of it.
   * @seq flow aci-create-pod Creating a pod on ACI
   * @seq actor virtual kubelet
   * @seq label create a pod
   */
  async createPod(pod: SourcePod): Promise<void> {
    const { metadata, spec } = pod;
    const containers = mapRegularContainers(spec.containers);
    // @seq when each image pull secret
    const imageRegistryCredentials = (spec.imagePullSecrets ?? []).flatMap(({ name }) =>
      readPullSecret(this.secrets, metadata.namespace, name),
    );
    const volumes = mapVolumes(spec.volumes ?? []);
    const initContainers = mapInitContainers(spec.initContainers ?? []);

    const ports = containers.flatMap((container) => container.ports);
    // @seq when there are ports and no subnet
    const ipAddress = ports.length > 0 && !this.settings.subnet ? this.publicAddress(ports) : undefined;
    await this.client.createGroup(this.settings.resourceGroup, metadata.namespace, metadata.name, {
      location: this.settings.region,
      osType: this.settings.operatingSystem,
      restartPolicy: spec.restartPolicy,
      containers,
      initContainers,
      imageRegistryCredentials,
      volumes,
      ipAddress,
      tags: this.tagsFor(pod),
    });
  }

  /** @seq label ask for a public IP address */
  private publicAddress(ports: number[]): ContainerGroup["ipAddress"] {
    return { type: "Public", ports: ports.map((port) => ({ port, protocol: "TCP" })) };
  }

  /**
   * The tags are how a group is traced back to its pod.
   * @seq label tag the group with the pod's identity
   */
  private tagsFor({ metadata, spec }: SourcePod): ContainerGroup["tags"] {
    return {
      PodName: metadata.name,
      ClusterName: metadata.clusterName ?? "",
      NodeName: spec.nodeName,
      Namespace: metadata.namespace,
      UID: metadata.uid,
      CreationTimestamp: metadata.creationTimestamp,
    };
  }
}
