import type { NodeRegistrationOptions } from "./configuration.js";

/** The text of kubeadm-flags.env: what is true of this host alone, and so cannot live in a shared ConfigMap. */
export function renderFlags(hostName: string, registration: NodeRegistrationOptions): string {
  const { name, criSocket, taints, kubeletExtraArgs } = registration;
  const flags: Record<string, string> = { "container-runtime-endpoint": criSocket };
  if (name !== hostName) flags["hostname-override"] = name;
  if (taints.length > 0) flags["register-with-taints"] = taints.map(({ key, effect }) => `${key}:${effect}`).join();
  Object.assign(flags, kubeletExtraArgs);
  const words = Object.keys(flags)
    .toSorted()
    .map((flag) => `--${flag}=${flags[flag]}`);
  return `KUBELET_KUBEADM_ARGS="${words.join(" ")}"`;
}
