import path from "node:path";
import ignore, { type Ignore } from "ignore";
import { remember } from "../base/collections.js";
import { foldersUp, isInside, relativePath } from "../base/files.js";
import type { Disk } from "./disk.js";

/** Whether a `.gitignore` at or under `root` leaves a file out. Such a file is on one machine and not on the next. */
export function createIgnoreTest(disk: Disk, root: string): (file: string) => boolean {
  const rules = new Map<string, { folder: string; patterns: Ignore }[]>();
  const rulesFor = (folder: string): { folder: string; patterns: Ignore }[] =>
    remember(rules, folder, () => {
      if (!isInside(root, folder)) return [];
      const text = disk.read(path.join(folder, ".gitignore"));
      const [, parent] = foldersUp(folder);
      return [
        ...(text ? [{ folder, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }] : []),
        ...(parent ? rulesFor(parent) : []),
      ];
    });
  return (file) => {
    const verdicts = rulesFor(path.dirname(file)).map(({ folder, patterns }) =>
      patterns.test(relativePath(folder, file)),
    );
    return verdicts.find(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
  };
}
