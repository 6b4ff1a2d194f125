// Finds the files that are pages.
import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { strayedIntoCheckout } from "../base/checkouts.js";
import { uniqueBy } from "../base/collections.js";
import { isInside, readFolder, toPosix } from "../base/files.js";
import { CONFIG_FILE } from "../base/package.js";
import type { Config } from "../config/config.js";
import { diskFor } from "../project/disk.js";
import { createIgnoreTest } from "../project/ignored.js";

export const MARKDOWN = /\.(md|mdx|markdown)$/i;

/** Folders to skip. `versioned_docs` holds Docusaurus's pages of past releases, which today's code cannot check. */
const NEVER = /^(node_modules|\.git|versioned_docs|__(tests|mocks|fixtures|snapshots)__|fixtures|testdata)$/;
/** Matches only at a package's root, since a deeper folder such as `docs/tests` is a topic. */
const TEST_FOLDER = /^(tests?|spec|e2e|cypress)$/;

/** The files that `pages` names, and those of `more` that exist. */
export function findPages({ root, pages }: Config, more: string[] = []): string[] {
  const found = globSync(pages, { cwd: root, ignore: "**/node_modules", caseSensitiveMatch: false }).filter(
    (file) => !strayedIntoCheckout(root, pages, file),
  );
  const files = [...found, ...more.filter((file) => fs.existsSync(path.join(root, file)))].filter((file) =>
    MARKDOWN.test(file),
  );
  // Of several paths to one page, prefer the one with no symbolic link, since its relative links work from there.
  const real = new Map(files.map((file) => [file, fs.realpathSync(path.join(root, file))]));
  const isDirect = (file: string): boolean => real.get(file) === path.join(root, file);
  const ordered = files.toSorted().toSorted((a, b) => Number(isDirect(b)) - Number(isDirect(a)));
  return uniqueBy(ordered, (file) => real.get(file)).toSorted();
}

/** Every Markdown file of the project, except those that are ignored, in tests, or in a nested project. */
export function findMarkdown(config: Config): string[] {
  const root = toPosix(config.root);
  const isIgnored = createIgnoreTest(diskFor(config), config);
  function* walk(folder: string, isPackageTop: boolean): Generator<string> {
    const entries = readFolder(path.join(root, folder));
    const has = (name: string): boolean => entries.some((entry) => entry.name === name);
    if (folder && (has(CONFIG_FILE) || has(".git"))) return;
    const isTop = isPackageTop || has("package.json");
    for (const entry of entries) {
      const file = folder + entry.name;
      if (entry.isFile() && MARKDOWN.test(file) && !isIgnored(`${root}/${file}`)) yield file;
      if (!entry.isDirectory() || NEVER.test(entry.name) || (isTop && TEST_FOLDER.test(entry.name))) continue;
      if (!isIgnored(`${root}/${file}/`)) yield* walk(`${file}/`, isTop && entry.name === "src");
    }
  }
  return [...walk("", true)];
}

/** Why a path through a symbolic link cannot be a page, or undefined if it can. The file need not exist. */
export function strayLink(root: string, file: string): string | undefined {
  const native = path.resolve(root, file);
  const real = realPath(native);
  if (real === native) return undefined;
  if (!isInside(root, real)) return "It is a link that leads out of the project";
  const isMarkdown = MARKDOWN.test(real) && !/(^|[\\/])(\.git|node_modules)[\\/]/.test(path.relative(root, real));
  return isMarkdown ? undefined : "It is a link to something that is not a Markdown file of the project";
}

export function realPath(native: string): string {
  if (fs.existsSync(native)) return fs.realpathSync(native);
  return path.join(realPath(path.dirname(native)), path.basename(native));
}
