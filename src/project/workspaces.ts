import path from "node:path";
import { parse } from "yaml";
import { SeqdocError } from "../base/error.js";
import { foldersUp, relativePath, toPosix } from "../base/files.js";
import type { Disk } from "./disk.js";

/** The folder of each package in the npm, Yarn or pnpm workspace that holds `root`, by package name. */
export function findWorkspaces(disk: Disk, root: string): Map<string, string> {
  const read = (file: string): Record<string, unknown> => {
    const text = disk.read(file) ?? "{}";
    try {
      return (file.endsWith(".json") ? JSON.parse(text) : parse(text)) ?? {};
    } catch (error) {
      throw new SeqdocError((error as Error).message.split("\n")[0]!, { file: relativePath(root, file) });
    }
  };
  for (const folder of foldersUp(root)) {
    const declared =
      read(path.join(folder, "pnpm-workspace.yaml")).packages ?? read(path.join(folder, "package.json")).workspaces;
    const patterns = Array.isArray(declared) ? declared : (declared as { packages?: unknown } | undefined)?.packages;
    if (!Array.isArray(patterns)) continue;
    const manifests = disk.glob(
      JSON.stringify([folder, patterns.map((pattern) => `${String(pattern).replace(/\/$/, "")}/package.json`)]),
    );
    return new Map(manifests.map((file) => [String(read(file).name ?? file), toPosix(path.dirname(file))]));
  }
  return new Map();
}
