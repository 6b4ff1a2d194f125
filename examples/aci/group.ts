// What ACI takes in place of a pod.
import type { HealthProbe } from "./pod.js";

export interface ContainerGroup {
  location: string;
  osType: string;
  restartPolicy: string;
  containers: GroupContainer[];
  initContainers: GroupInitContainer[];
  imageRegistryCredentials: RegistryCredential[];
  volumes: GroupVolume[];
  ipAddress?: { type: "Public"; ports: { port: number; protocol: "TCP" }[] };
  tags: Record<string, string>;
}

/** ACI has no field for an init container's ports, resources or probes. */
export interface GroupInitContainer {
  name: string;
  image: string;
  command: string[];
  volumeMounts: { name: string; mountPath: string; readOnly: boolean }[];
  environmentVariables: GroupVariable[];
}

export interface GroupContainer extends GroupInitContainer {
  ports: number[];
  requests: { cpu: number; memoryInGB: number };
  livenessProbe?: HealthProbe;
  readinessProbe?: HealthProbe;
}

export type GroupVariable = { name: string; value: string } | { name: string; secureValue: string };

export interface RegistryCredential {
  server: string;
  username: string;
  password: string;
}

export interface GroupVolume {
  name: string;
  kind: string;
}
