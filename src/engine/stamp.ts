import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { once } from "../base/collections.js";
import { folderInRepository, foldersUp, hashOf, relativePath } from "../base/files.js";
import { VERSION } from "../base/package.js";
import type { Config } from "../config/config.js";

const READ_FROM_ABOVE = ["package.json", "pnpm-workspace.yaml", "deno.json", "deno.jsonc", "node_modules"];

/** What answers about the code depend on, besides its files. It is the same for a copy of the project. */
export function stampOf({ root, directory = folderInRepository(root), sources, external, hops, site }: Config): string {
  const above = [...foldersUp(root)]
    .slice(1)
    .flatMap((folder) => READ_FROM_ABOVE.map((name) => path.join(folder, name)))
    .filter((file) => fs.existsSync(file))
    .map((file) => relativePath(root, file));
  return JSON.stringify([directory, sources, external, hops, site, above, process.versions.pnp]);
}

/** Tells two builds of one version of seqdoc apart, but not two installs of one build. */
export const buildId = once(() => {
  const folder = fileURLToPath(new URL("..", import.meta.url));
  const modules = fs
    .readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(path.extname(import.meta.url)))
    .sort();
  return VERSION + hashOf(Buffer.concat(modules.map((file) => fs.readFileSync(path.join(folder, file)))));
});
