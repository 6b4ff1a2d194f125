import { KubeadmError } from "./errors.js";

export interface Version {
  major: number;
  minor: number;
  patch: number;
}

export function parseVersion(text: string): Version {
  const parts = /^v(\d+)\.(\d+)\.(\d+)$/.exec(text);
  if (!parts) throw new KubeadmError("BadVersion", `"${text}" is not a version like v1.13.0.`);
  return { major: Number(parts[1]), minor: Number(parts[2]), patch: Number(parts[3]) };
}

/** An upgrade goes to a later patch of the same minor version, or to the next minor version. */
export function isOneStepUp(from: Version, to: Version): boolean {
  if (to.major !== from.major) return false;
  return to.minor === from.minor ? to.patch > from.patch : to.minor === from.minor + 1;
}
