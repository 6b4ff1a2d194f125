// Finds the files that git ignores. They are local to one machine, so they must not be published.
import fs from "node:fs";
import path from "node:path";
import { groupBy } from "../base/collections.js";
import { folderInRepository, isInside, relativePath } from "../base/files.js";
import { Git } from "../base/git.js";
import type { Survey } from "../check/survey.js";

/**
 * The ignored files among `files`, whether by their own name or by a link's target. Files in `node_modules` never
 * count.
 */
export function ignoredAmong({ config, linker }: Survey, files: string[]): Set<string> {
  const { root } = config;
  const names = [...new Set(files)].flatMap((file) => {
    const named = path.resolve(root, file);
    if (/(^|\/)node_modules\//.test(file) || !fs.existsSync(named)) return [];
    // Git refuses a path through a linked folder.
    const own = path.join(fs.realpathSync(path.dirname(named)), path.basename(named));
    return [own, fs.realpathSync(named)].map((native) => ({ file, native }));
  });
  // Ask each repository about its own files, since git refuses a path in a submodule.
  const ignored = [...groupBy(names, ({ native }) => repositoryOf(native))].flatMap(([top = root, group]) => {
    const git = new Git(top);
    const inTop = (native: string): string => `./${relativePath(top, native)}`;
    const project = top !== root && isInside(top, root) ? [inTop(root)] : [];
    const answers = new Set(git.ignored([...project, ...group.map(({ native }) => inTop(native))]));
    // A project in an ignored folder is not part of that repository.
    const isDisowned = project.some((each) => answers.has(each));
    // If git cannot answer, the `.gitignore` files decide. If it can, a tracked file is never ignored.
    return group.filter(
      ({ native }) =>
        (!isDisowned && answers.has(inTop(native))) ||
        (linker.isIgnored(native) && (isDisowned || !git.commit("HEAD"))),
    );
  });
  return new Set(ignored.map(({ file }) => file));
}

function repositoryOf(file: string): string | undefined {
  const folder = folderInRepository(path.dirname(file));
  return folder === undefined ? undefined : path.resolve(path.dirname(file), path.relative(folder, "."));
}
