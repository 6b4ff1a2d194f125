// Takes pods through their whole lives on the port's own cluster, in memory, on a fake clock.
import path from "node:path";
import { vi } from "vitest";
import { watchActivations } from "./activations.js";
import { PORT_SOURCE } from "./port.js";

const namespace = "default";
const succeeds = { exec: { command: ["true"] } };
const fails = { exec: { command: ["false"] } };

function container(name, more) {
  return { name, image: "registry.k8s.io/pause:3.10", ...more };
}

const PODS = {
  healthy: {
    containers: [
      container("probed", { startupProbe: succeeds, readinessProbe: succeeds, livenessProbe: succeeds }),
      container("hooked", { lifecycle: { postStart: succeeds, preStop: succeeds } }),
    ],
  },
  unhealthy: { containers: [container("stuck", { livenessProbe: { ...fails, periodSeconds: 2 } })] },
  crashing: { containers: [container("crash", { command: ["false"] })] },
  finishing: { restartPolicy: "Never", containers: [container("job", { command: ["true"] })] },
  unpullable: { containers: [container("lost", { image: "missing:1" })] },
};

/** The port draws its jitter, and its choice among ready channels, from `Math.random`. */
function seededRandom(seed) {
  return () => (seed = (seed * 48271) % 2147483647) / 2147483647;
}

async function livePods({ Cluster }) {
  const cluster = new Cluster({ nodes: 1 });
  const { corev1 } = cluster.api;
  const listPods = async () => (await corev1.listNamespacedPod({ namespace })).items;
  await cluster.init();
  for (const [name, spec] of Object.entries(PODS)) {
    await corev1.createNamespacedPod({ namespace, body: { metadata: { name }, spec: structuredClone(spec) } });
  }
  await vi.advanceTimersByTimeAsync(45_000);
  const living = await listPods();
  for (const name of Object.keys(PODS)) await corev1.deleteNamespacedPod({ namespace, name });
  // Past the collection at one minute.
  await vi.advanceTimersByTimeAsync(20_000);
  return { cluster, living, left: await listPods() };
}

/** @returns The activations, the pods before they were deleted, and the pods left at the end. */
export async function runCluster() {
  const { exports, watched, activations } = watchActivations(path.join(PORT_SOURCE, "index.ts"), ["buffer", "events"]);
  const { random } = Math;
  vi.useFakeTimers({ now: new Date("2025-01-01T00:00:00Z") });
  Math.random = seededRandom(1);
  try {
    const { cluster, living, left } = await livePods(exports);
    await cluster.close();
    return { watched, activations, living, left };
  } finally {
    Math.random = random;
    vi.useRealTimers();
  }
}
