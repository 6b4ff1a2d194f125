// @seq participant container mapping
import { InvalidPodError } from "./errors.js";
import type { GroupContainer, GroupInitContainer, GroupVariable } from "./group.js";
import type { Quantities, SourceContainer, SourceVariable } from "./pod.js";

/** @seq label map the regular containers */
export function mapRegularContainers(containers: SourceContainer[]): GroupContainer[] {
  // @seq when each container
  return containers.map((container) => {
    verifyContainer(container);
    const { ports = [], resources, livenessProbe, readinessProbe } = container;
    return {
      ...mapCommonFields(container),
      ports: ports.map(({ containerPort }) => containerPort),
      requests: mapRequests(resources?.requests),
      livenessProbe,
      readinessProbe,
    };
  });
}

/** @seq label map the init containers */
export function mapInitContainers(containers: SourceContainer[]): GroupInitContainer[] {
  // @seq when each init container, in order
  return containers.map((container) => {
    verifyContainer(container);
    verifyInitContainer(container);
    return mapCommonFields(container);
  });
}

/**
 * ACI has one list for both, so args alone would replace the image's entry point.
 * @seq label refuse args without a command
 */
function verifyContainer({ name, command = [], args = [] }: SourceContainer): void {
  if (command.length === 0 && args.length > 0) {
    throw new InvalidPodError("ArgsWithoutCommand", `The container ${name} has args but no command.`);
  }
}

/** @seq label refuse ports, resources and probes */
function verifyInitContainer({ name, ports, resources, livenessProbe, readinessProbe }: SourceContainer): void {
  const refusal = (what: string): string => `ACI does not allow ${what} on the init container ${name}.`;
  if (ports) throw new InvalidPodError("InitPorts", refusal("ports"));
  if (resources?.requests) throw new InvalidPodError("InitRequests", refusal("resource requests"));
  if (resources?.limits) throw new InvalidPodError("InitLimits", refusal("resource limits"));
  if (livenessProbe) throw new InvalidPodError("InitLivenessProbe", refusal("a liveness probe"));
  if (readinessProbe) throw new InvalidPodError("InitReadinessProbe", refusal("a readiness probe"));
}

/** @seq label map image, command, mounts and variables */
function mapCommonFields(container: SourceContainer): GroupInitContainer {
  const { name, image, command = [], args = [], volumeMounts = [], env = [] } = container;
  return {
    name,
    image,
    command: [...command, ...args],
    volumeMounts: volumeMounts.map(({ name, mountPath, readOnly = false }) => ({ name, mountPath, readOnly })),
    environmentVariables: env.flatMap(mapVariable),
  };
}

function mapVariable({ name, value, valueFrom }: SourceVariable): GroupVariable[] {
  if (!value) return [];
  return [valueFrom?.secretKeyRef ? { name, secureValue: value } : { name, value }];
}

/**
 * ACI counts in hundredths of a core and tenths of a GB.
 * @seq label round CPU and memory down
 */
function mapRequests({ cpu = 1000, memory = 1.5e9 }: Quantities = {}): GroupContainer["requests"] {
  return { cpu: Math.max(1, Math.floor(cpu / 10)) / 100, memoryInGB: Math.max(1, Math.floor(memory / 1e8)) / 10 };
}
