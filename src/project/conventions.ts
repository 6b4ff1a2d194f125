// Finds the files that a framework runs by naming convention. A tsconfig may leave them out, as it does JavaScript and
// `.well-known`.
import { LIBRARIES } from "../libraries/index.js";
import type { Disk } from "./disk.js";
import { rangeOf, readManifest } from "./workspaces.js";

const FINDERS = LIBRARIES.flatMap(({ exported = [] }) => exported);
/** Hidden folders must be listed, because a wildcard skips them. */
const HIDDEN = [".well-known", "*/.well-known"];

/**
 * The files that the frameworks in use run in one package.
 * @param folder The root of the package.
 */
export function filesRunIn(disk: Disk, folder: string): string[] {
  const manifest = readManifest(disk, `${folder}/package.json`) ?? {};
  return FINDERS.flatMap(({ sources, text }) => {
    const isConfigured = sources?.configs?.some((name) => disk.isFile(`${folder}/${name}`));
    const isInUse =
      sources &&
      (sources.packages?.some((name) => isConfigured || rangeOf(manifest, name) !== undefined) ??
        sources.patterns.some((pattern) => disk.isFolder(`${folder}/${pattern.split("/")[0]}`)));
    if (!isInUse) return [];
    const hidden = HIDDEN.flatMap((each) => sources.patterns.map((pattern) => pattern.replace("**/", `${each}/**/`)));
    return disk
      .glob(folder, [...new Set([...sources.patterns, ...hidden])])
      .map((file) => `${folder}/${file}`)
      .filter((file) => sources.packages ?? text?.test(disk.source(file) ?? ""));
  });
}
