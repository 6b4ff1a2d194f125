// What git ignores is on one machine only, so it is not the author's to publish.
import fs from "node:fs";
import path from "node:path";
import { groupBy } from "../base/collections.js";
import { folderInRepository, isInside, relativePath } from "../base/files.js";
import { Git } from "../base/git.js";
import type { Survey } from "../check/survey.js";

/** Those of `files` that are ignored, under their own name or as the target of a link. A package's are not private. */
export function ignoredAmong({ config, linker }: Survey, files: string[]): Set<string> {
  const { root } = config;
  const names = [...new Set(files)].flatMap((file) => {
    const named = path.resolve(root, file);
    if (/(^|\/)node_modules\//.test(file) || !fs.existsSync(named)) return [];
    // Git refuses a path through a linked folder.
    const own = path.join(fs.realpathSync(path.dirname(named)), path.basename(named));
    return [own, fs.realpathSync(named)].map((native) => ({ file, native }));
  });
  // Each repository answers for its own files, since git refuses a path in a submodule.
  const ignored = [...groupBy(names, ({ native }) => repositoryOf(native))].flatMap(([top = root, group]) => {
    const git = new Git(top);
    const inTop = (native: string): string => `./${relativePath(top, native)}`;
    const project = top !== root && isInside(top, root) ? [inTop(root)] : [];
    const answers = new Set(git.ignored([...project, ...group.map(({ native }) => inTop(native))]));
    // A project in an ignored folder is no part of that repository.
    const isDisowned = project.some((each) => answers.has(each));
    // Where git has no say, `.gitignore` files decide. Where it has, a file that it tracks is not ignored.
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
