// The merge base, as it differs from the working tree.
import fs from "node:fs";
import path from "node:path";
import { SeqdocError } from "../base/error.js";
import { gitTop, relativePath } from "../base/files.js";
import { Git } from "../base/git.js";
import { CONFIG_FILE } from "../base/package.js";
import type { Config } from "../config/config.js";
import type { Base } from "./model.js";

/** Files that neither are code nor say where code is. A change to these alone needs no compiler. */
const NO_CODE =
  /\.(mdx?|markdown|txt|rst|png|jpe?g|gif|webp|svg|ico|woff2?|ttf|s?css|less|html|lock|snap)$|(^|\/)(\.github\/|LICENSE$)/i;

export async function baseAt(config: Config, commit: string): Promise<Base> {
  const top = gitTop(config.root) ?? config.root;
  const git = new Git(top);
  // A clone that lacks a large file has it on neither side.
  const isAbsent = (file: string, blob: string | null): boolean =>
    blob !== null && !fs.existsSync(path.join(top, file)) && git.recorded(file) === blob && !git.has(commit, file);
  const changed = [...git.blobsChangedSince(commit)].filter(
    ([file, blob]) => !NO_CODE.test(file) && !isAbsent(file, blob),
  );
  const blobs = Object.fromEntries(
    changed.map(([file, blob]) => [relativePath(config.root, path.join(top, file)), blob]),
  );
  return { commit, blobs, sources: await sourcesAt(config, commit, blobs) };
}

/** Today's, so that a change to the config is none to the code. Where those were not there, the base's own. */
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
