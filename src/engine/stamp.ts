import fs from "node:fs";
import path from "node:path";
import { folderInRepository, foldersUp, relativePath } from "../base/files.js";
import type { Config } from "../config/config.js";

const READ_FROM_ABOVE = ["package.json", "pnpm-workspace.yaml", "deno.json", "deno.jsonc", "node_modules"];

/** A key for all that answers depend on besides the project's files. It is the same for a copy of the project. */
export function stampOf(config: Config): string {
  const { root, directory = folderInRepository(root), sources, external, hops, libraries, site } = config;
  const above = [...foldersUp(root)]
    .slice(1)
    .flatMap((folder) => READ_FROM_ABOVE.map((name) => path.join(folder, name)))
    .filter((file) => fs.existsSync(file))
    .map((file) => relativePath(root, file));
  return JSON.stringify([directory, sources, external, hops, libraries, site, above, process.versions.pnp]);
}
