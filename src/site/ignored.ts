// What git ignores is on one machine only, so it is not the author's to publish.
import fs from "node:fs";
import path from "node:path";
import { groupBy } from "../base/collections.js";
import { folderInRepository, relativePath, toPosix } from "../base/files.js";
import type { Config } from "../config/load.js";
import { Git } from "../links/git.js";
import { diskFor } from "../project/disk.js";
import { createIgnoreTest } from "../project/ignored.js";

/** Those of `files` that are ignored, under their own name or as the target of a link. */
export function ignoredAmong(config: Config, files: string[]): Set<string> {
  const { root } = config;
  const names = [...new Set(files)].flatMap((file) => {
    const named = path.resolve(root, file);
    if (!fs.existsSync(named)) return [];
    // Git refuses a path through a linked folder.
    const own = path.join(fs.realpathSync(path.dirname(named)), path.basename(named));
    return [own, fs.realpathSync(named)].map((native) => ({ file, native }));
  });
  const isInGitignore = createIgnoreTest(diskFor(config), config);
  const ignored = new Set<string>();
  // Each repository answers for its own files, since git refuses a path in a submodule.
  for (const [top, group] of groupBy(names, ({ native }) => repositoryOf(native))) {
    const inTop = (native: string): string => `./${relativePath(top ?? root, native)}`;
    const git = top ? new Git(top) : undefined;
    const project = top && top !== root && !relativePath(top, root).startsWith("..") ? [inTop(root)] : [];
    const answers = new Set(git?.ignored([...project, ...group.map(({ native }) => inTop(native))]));
    // A project in an ignored folder is no part of that repository.
    const usesGit = git?.commit("HEAD") !== undefined || answers.size > 0;
    const isDisowned = project.some((each) => answers.has(each));
    for (const { file, native } of group) {
      if (usesGit && !isDisowned ? answers.has(inTop(native)) : isInGitignore(toPosix(native))) ignored.add(file);
    }
  }
  return ignored;
}

function repositoryOf(file: string): string | undefined {
  const folder = folderInRepository(path.dirname(file));
  return folder === undefined ? undefined : path.resolve(path.dirname(file), path.relative(folder, "."));
}
