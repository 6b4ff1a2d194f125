import path from "node:path";
import ignore, { type Ignore } from "ignore";
import { remember } from "../base/collections.js";
import { folderInRepository, isInside, relativePath, toPosix } from "../base/files.js";
import type { Config } from "../config/config.js";
import type { Disk } from "./disk.js";

/** The root of the project's repository. The config's `directory` locates it when there is no `.git`. */
export function repositoryTop({ root, directory = folderInRepository(root) ?? "" }: Config): string {
  const names = directory.split("/").filter((name) => name !== "" && name !== ".");
  return toPosix(path.resolve(root, ...names.map(() => "..")));
}

/**
 * Returns a test of whether git ignores a file, or a folder given with a final `/`. An ignored file may exist on one
 * machine and not on another.
 */
export function createIgnoreTest(disk: Disk, config: Config): (file: string) => boolean {
  const root = toPosix(config.root);
  const top = repositoryTop(config);
  const rules = new Map<string, { folder: string; patterns: Ignore }[]>();
  const rulesFor = (folder: string): { folder: string; patterns: Ignore }[] =>
    remember(rules, folder, () => {
      if (!isInside(top, folder)) return [];
      const text = disk.read(path.posix.join(folder, ".gitignore"));
      const patterns = text && ignore({ ignorecase: false, allowRelativePaths: true }).add(text);
      // If this `.gitignore` ignores the whole project, the project is not part of that repository, so skip it.
      const disowns = patterns && root.startsWith(`${folder}/`) && patterns.ignores(`${relativePath(folder, root)}/`);
      return [
        ...(patterns && !disowns ? [{ folder, patterns }] : []),
        ...(folder === top ? [] : rulesFor(path.posix.dirname(folder))),
      ];
    });
  return (file) =>
    rulesFor(path.posix.dirname(file))
      .map(({ folder, patterns }) => patterns.test(file.slice(folder.length).replace(/^\//, "")))
      .find(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}
