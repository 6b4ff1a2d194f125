// Finds the checkouts inside a repository from `.git` and `.gitmodules`, without running git.
import fs from "node:fs";
import path from "node:path";
import picomatch from "picomatch";
import { remember } from "./collections.js";
import { foldersUp, gitTop, isInside } from "./files.js";

export interface Submodule {
  /** An absolute path. */
  folder: string;
  /** The root of the repository that contains it. */
  parent: string;
  /** Its URL, which may be relative to the parent repository's. */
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

/** Whether a folder below a project's root is a separate worktree or clone, and so not part of the project. */
export function isNestedCheckout(root: string, folder: string): boolean {
  const has = (holder: string, name: string): boolean => fs.existsSync(path.join(holder, name));
  if (!has(folder, ".git") || isInside(folder, root)) return false;
  // If the root is a plain folder that only holds clones, those clones are the project.
  if (!gitTop(root) && !has(root, "package.json") && !has(root, "tsconfig.json")) return false;
  const native = path.resolve(folder);
  return ![...foldersUp(path.dirname(native))].flatMap(submodulesOf).some((each) => each.folder === native);
}

/** Whether a glob found a file in a nested checkout that no pattern names. Paths are relative to `cwd`. */
export function strayedIntoCheckout(cwd: string, patterns: string[], file: string): boolean {
  const bases = patterns
    .filter((each) => !each.startsWith("!"))
    .map((each) => path.resolve(cwd, picomatch.scan(each).base));
  return [...foldersUp(path.dirname(path.resolve(cwd, file)))].some(
    (folder) => isNestedCheckout(cwd, folder) && !bases.some((base) => isInside(folder, base)),
  );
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
