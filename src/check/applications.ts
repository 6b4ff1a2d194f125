// Decides which application of a repository each entry belongs to.
import fs from "node:fs";
import path from "node:path";
import { remember } from "../base/collections.js";
import { readManifest, type Manifest } from "../config/config.js";

const MANIFESTS = ["package.json", "project.json", "deno.json"];
const BUILDS_ONLY = /^(tsc|tsup|tsdown|unbuild)\b|\bbuild\b/;

/**
 * Gives the folder of a file's application, which is empty for the project's root.
 * @param files The files that have entries.
 */
export function applicationsOf(root: string, files: string[]): (file: string) => string {
  const known = new Map<string, string>();
  const packageAt = (folder: string): string =>
    remember(known, folder, () => {
      const parent = path.posix.dirname(folder);
      if (parent === folder || folder.endsWith("..")) return "";
      const isPackage = parent === "apps" || MANIFESTS.some((name) => fs.existsSync(path.join(root, folder, name)));
      return isPackage ? folder : packageAt(parent);
    });
  const packageOf = (file: string): string => packageAt(path.posix.dirname(file));
  const packages = [...new Set(files.map(packageOf))].map((folder) => ({ folder, ...readManifest(root, folder) }));
  const libraries = packages.filter(isLibrary);

  const users = new Map<string, string[]>();
  for (const application of packages.filter((each) => !isLibrary(each))) {
    const reached = new Set([application]);
    for (const { dependencies } of reached)
      for (const library of libraries) if (dependencies?.[library.name!] !== undefined) reached.add(library);
    for (const { folder } of reached) remember(users, folder, () => []).push(application.folder);
  }
  // A library's routes and jobs run in the application that uses it. With several, the code does not say in which.
  return (file) => {
    const [user, other] = users.get(packageOf(file)) ?? [];
    return user !== undefined && other === undefined ? user : packageOf(file);
  };
}

/** Whether a package has no way to run by itself. */
function isLibrary({ folder, name, bin, scripts }: Manifest & { folder: string }): boolean {
  const { start, serve, deploy, dev } = scripts ?? {};
  const runs = bin ?? start ?? serve ?? deploy ?? (dev && !BUILDS_ONLY.test(dev));
  return name !== undefined && !runs && !/^(apps\/[^/]+)?$/.test(folder);
}
