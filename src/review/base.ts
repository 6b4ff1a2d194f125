// The merge base, as it differs from the working tree.
import fs from "node:fs";
import path from "node:path";
import { groupBy } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { gitTop, relativePath } from "../base/files.js";
import { Git } from "../base/git.js";
import { CONFIG_FILE } from "../base/package.js";
import type { Config } from "../config/config.js";
import type { Base } from "./model.js";

/** Files that are not code and do not configure where code is. A change to only these needs no compiler. */
const NO_CODE =
  /\.(mdx?|markdown|txt|rst|png|jpe?g|gif|webp|svg|ico|woff2?|ttf|s?css|less|html|lock|snap)$|(^|\/)(\.github\/|LICENSE$)/i;

export async function baseAt(config: Config, commit: string): Promise<Base> {
  const top = gitTop(config.root) ?? config.root;
  const git = new Git(top);
  // A file that a partial clone lacks is absent on both sides, so it has not changed.
  const isAbsent = (file: string, blob: string | null): boolean =>
    blob !== null && !fs.existsSync(path.join(top, file)) && git.recorded(file) === blob && !git.has(commit, file);
  const changed = [...git.blobsChangedSince(commit)].filter(
    ([file, blob]) => !NO_CODE.test(file) && !isAbsent(file, blob),
  );
  const today = relativePath(top, config.root);
  const isGone = (file: string): boolean => !fs.existsSync(path.join(top, file));
  const isNew = today !== "" && changed.length > 0 && !git.has(commit, today);
  const folder = isNew
    ? formerFolder(
        today,
        changed.map(([file]) => file),
        isGone,
      )
    : undefined;
  const moved = changed.flatMap(([file, blob]): [string, string | null][] =>
    folder !== undefined && file.startsWith(folder) && isGone(file)
      ? [
          [file, null],
          [path.posix.join(today, file.slice(folder.length)), blob],
        ]
      : [],
  );
  const blobs = Object.fromEntries(
    [...changed, ...moved].map(([file, blob]) => [relativePath(config.root, path.join(top, file)), blob]),
  );
  return {
    commit,
    blobs,
    folder,
    sources: folder === undefined ? await sourcesAt(config, commit, blobs) : config.sources,
  };
}

/**
 * The folder that the project moved from: the one that lost most of the files that the new one has. It is empty or ends
 * in `/`.
 */
function formerFolder(today: string, changed: string[], isGone: (file: string) => boolean): string | undefined {
  const own = new Set(changed.flatMap((file) => (file.startsWith(`${today}/`) ? file.slice(today.length + 1) : [])));
  const folders = changed
    .filter(isGone)
    .flatMap((file) =>
      [...file.matchAll(/^|(?<=\/)/g)].flatMap(({ index }) => (own.has(file.slice(index)) ? file.slice(0, index) : [])),
    );
  return [...groupBy(folders, (folder) => folder)].find(([, { length }]) => length > own.size / 2)?.[0];
}

/**
 * The `sources` for the merge base. Today's are used, so that a change to the config does not look like one to the
 * code. If they did not exist then, the base's own are used.
 */
async function sourcesAt({ root, sources }: Config, commit: string, blobs: Base["blobs"]): Promise<Base["sources"]> {
  const git = new Git(root);
  const isNew = (place: string): boolean => {
    const name = relativePath(root, path.resolve(root, place));
    const holdsNew = Object.keys(blobs).some((file) => `${file}/`.startsWith(`${name}/`));
    return holdsNew && !git.has(commit, `./${name}`);
  };
  if (!sources?.some(({ root: folder = ".", tsconfig = "." }) => isNew(path.join(folder, tsconfig)))) return sources;
  const { parseSettings } = await import("../config/load.js");
  try {
    const own = parseSettings(git.show(commit, `./${CONFIG_FILE}`) ?? "").sources;
    return own?.filter(({ root: folder = ".", tsconfig = "." }) => !isNew(path.join(folder, tsconfig)));
  } catch (error) {
    if (error instanceof SeqdocError) return undefined;
    throw error;
  }
}
