// What `check` and `build` do for a pre-commit hook.
import fs from "node:fs";
import path from "node:path";
import { SeqdocError } from "../base/error.js";
import { relativePath } from "../base/files.js";
import { broken, type Finding } from "../check/finding.js";
import type { Survey } from "../check/survey.js";
import { realPath } from "../pages/find.js";
import { holdsClaims, type Page } from "../pages/page.js";
import { holdsMarker } from "../pages/store.js";

/**
 * Validates the files that a hook passes, and returns warnings about them. They do not narrow the check, since any
 * source may change any page.
 */
export function acceptFiles({ config: { root }, pages }: Survey, files: string[] = []): string[] {
  const checked = new Set(files.length > 0 ? pages.map(({ page }) => realPath(path.resolve(root, page.file))) : []);
  return files.flatMap((given) => {
    const native = realPath(path.resolve(root, given));
    const stats = fs.statSync(native, { throwIfNoEntry: false });
    if (!stats) throw new SeqdocError("There is no such file.", { file: given });
    return stats.isFile() && !checked.has(native) && holdsMarker(root, native)
      ? [`${relativePath(root, native)}: This file is not among the \`pages\`, so its markers are not checked.`]
      : [];
  });
}

/** Tells whether a page is one of the files. With no files, every page is. */
export function isAmong(root: string, files: string[] = []): (page: Page) => boolean {
  const named = new Set(files.map((file) => realPath(path.resolve(root, file))));
  return ({ file }) => named.size === 0 || named.has(realPath(path.resolve(root, file)));
}

/** Reports the pages that differ from git's index, since the commit would hold a version that was not checked. */
export function unstagedPages({ pages, linker: { git } }: Survey): Finding[] {
  const problem = git.problem();
  if (problem) throw new SeqdocError(`\`--staged\` needs git, but ${problem}`);
  const files = pages.filter(({ page }) => holdsClaims(page)).map(({ page }) => page.file);
  return git
    .unstaged(files)
    .map((file) =>
      broken("staged", { file, line: 1 }, "This page has changes that are not staged. Run `git add` on it."),
    );
}
