// The submodules of a repository, read from `.gitmodules` so that no git is needed.
import fs from "node:fs";
import path from "node:path";
import { remember } from "../base/collections.js";
import { foldersUp, isInside } from "../base/files.js";

export interface Submodule {
  /** Absolute. */
  folder: string;
  /** The top of the repository that holds it. */
  parent: string;
  /** It may be relative to that repository's own. */
  url: string;
}

/** Gives a function that finds the innermost submodule that a file is in. */
export function submoduleFinder(top: string): (file: string) => Submodule | undefined {
  const known = new Map<string, Submodule[]>();
  return (file) =>
    [...foldersUp(path.dirname(file))]
      .filter((folder) => isInside(top, folder))
      .flatMap((folder) => remember(known, folder, () => submodulesOf(folder)))
      .find(({ folder }) => isInside(folder, file));
}

function submodulesOf(parent: string): Submodule[] {
  const file = path.join(parent, ".gitmodules");
  const sections = fs.existsSync(file) ? fs.readFileSync(file, "utf8").split(/^\s*\[/m) : [];
  return sections.flatMap((section) => {
    const [folder, url] = ["path", "url"].map(
      (key) => new RegExp(String.raw`^\s*${key}\s*=\s*"?(.*?)"?\s*$`, "im").exec(section)?.[1],
    );
    return folder && url ? [{ folder: path.resolve(parent, folder), parent, url }] : [];
  });
}
