// The part of a Kubernetes pod that the provider reads.

export interface SourcePod {
  metadata: { name: string; namespace: string; uid: string; creationTimestamp: string; clusterName?: string };
  spec: {
    nodeName: string;
    restartPolicy: "Always" | "OnFailure" | "Never";
    containers: SourceContainer[];
    initContainers?: SourceContainer[];
    imagePullSecrets?: { name: string }[];
    volumes?: SourceVolume[];
  };
}

export interface SourceContainer {
  name: string;
  image: string;
  command?: string[];
  args?: string[];
  env?: SourceVariable[];
  volumeMounts?: { name: string; mountPath: string; readOnly?: boolean }[];
  ports?: { containerPort: number }[];
  resources?: { requests?: Quantities; limits?: Quantities };
  livenessProbe?: HealthProbe;
  readinessProbe?: HealthProbe;
}

/** By the time that a provider sees a pod, `valueFrom` has been resolved into `value`. */
export interface SourceVariable {
  name: string;
  value?: string;
  valueFrom?: { secretKeyRef?: { name: string; key: string } };
}

export interface Quantities {
  /** In millicores. */
  cpu?: number;
  /** In bytes. */
  memory?: number;
  gpu?: number;
}

export interface HealthProbe {
  httpGet?: { path: string; port: number };
  exec?: { command: string[] };
}

/** Its one other key, such as `emptyDir`, says what kind it is. */
export interface SourceVolume {
  name: string;
  [kind: string]: unknown;
}
