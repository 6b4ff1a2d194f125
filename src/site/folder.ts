// The site's folder on disk. Its manifest marks it as seqdoc's own, and lists what may be removed.
import fs from "node:fs";
import path from "node:path";
import { compareText } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { removeAbandoned, hashOf, isInside } from "../base/files.js";
import type { Config } from "../config/config.js";
import { SITE_MANIFEST as MANIFEST } from "../project/disk.js";
import type { SiteFiles } from "./names.js";

const STAGING = /^\.seqdoc-site\.json\.(\d+)\./;
const PLACEHOLDERS = new Set([".nojekyll", ".gitkeep", ".gitignore"]);

/** A name, and the hash of what seqdoc wrote there. */
type Entry = [string, string];

/** Throws if the folder holds files that seqdoc did not write. It writes nothing. */
export function claimSiteFolder({ root, site }: Config): void {
  const folder = path.resolve(root, site || "");
  if (!fs.lstatSync(folder, { throwIfNoEntry: false })) return;
  const names = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(folder) : undefined;
  // A build that was killed may have left only its staging folder.
  if (names?.some((name) => name.startsWith(MANIFEST)) || names?.every((name) => PLACEHOLDERS.has(name))) return;
  throw new SeqdocError(
    `\`${site}\` ${names ? "holds files that seqdoc did not write" : "is not a folder"}. Set \`site\` in seqdoc.yaml to another folder, or run \`seqdoc build --no-site\`.`,
  );
}

/**
 * Makes the folder hold `files`, and leaves unchanged files alone. `beforeChanging` runs once all new files are staged
 * on the disk, while the old site is still whole.
 */
export async function syncFolder(named: string, files: SiteFiles, beforeChanging?: () => Promise<void>): Promise<void> {
  fs.mkdirSync(named, { recursive: true });
  const folder = fs.realpathSync(named);
  removeAbandoned(folder, STAGING);
  const hashes = [...files].map(([name, content]): Entry => [name, hashOf(content)]);
  const changed = [[MANIFEST, manifestOf(hashes)] as const, ...files].filter(
    ([name, content]) => hashOnDisk(path.join(folder, name)) !== hashOf(content),
  );
  if (!fs.lstatSync(path.join(folder, ".nojekyll"), { throwIfNoEntry: false })) changed.push([".nojekyll", ""]);
  if (changed.length === 0) return beforeChanging?.();

  const blocked = changed.find(([name]) => !isReachedDirectly(path.join(folder, name)));
  if (blocked) throw new SeqdocError(`A link in the site's folder is in the way of ${blocked[0]}. Remove the link.`);
  const staging = fs.mkdtempSync(path.join(folder, `${MANIFEST}.${process.pid}.`));
  try {
    for (const [name, content] of changed) fs.writeFileSync(withFolders(staging, name), content);
    await beforeChanging?.();
    // Remove the old files, then move in the manifest, then the new files. If a build is killed at any point, the
    // manifest has the hash of each file that is there, so the next build can remove it.
    for (const entry of readManifest(folder)) if (!files.has(entry[0])) removeIfOurs(folder, entry);
    for (const [name] of changed) if (name !== MANIFEST) fs.rmSync(path.join(folder, name), { force: true });
    for (const [name] of changed) fs.renameSync(path.join(staging, name), withFolders(folder, name));
  } finally {
    fs.rmSync(staging, { recursive: true, force: true });
  }
}

/** The path of `name` in `top`. It creates the folders above it. */
function withFolders(top: string, name: string): string {
  const file = path.join(top, name);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  return file;
}

function removeIfOurs(folder: string, [name, hash]: Entry): void {
  const file = path.resolve(folder, name);
  if (!isInside(folder, file) || !isReachedDirectly(file) || hashOnDisk(file) !== hash) return;
  fs.rmSync(file, { force: true });
  try {
    for (let parent = path.dirname(file); parent !== folder; parent = path.dirname(parent)) fs.rmdirSync(parent);
  } catch {
    // Stop at the first folder that is not empty.
  }
}

/** Whether none of the folders above `file` is a link. */
function isReachedDirectly(file: string): boolean {
  const parent = path.dirname(file);
  return fs.existsSync(parent) ? fs.realpathSync(parent) === parent : isReachedDirectly(parent);
}

function hashOnDisk(file: string): string | undefined {
  try {
    return fs.lstatSync(file).isFile() ? hashOf(fs.readFileSync(file)) : undefined;
  } catch {
    return undefined;
  }
}

function readManifest(folder: string): Entry[] {
  try {
    const entries = Object.entries(JSON.parse(fs.readFileSync(path.join(folder, MANIFEST), "utf8")));
    return entries.map(([name, hash]) => [name, String(hash)]);
  } catch {
    return [];
  }
}

function manifestOf(entries: Entry[]): string {
  const sorted = entries.toSorted(([a], [b]) => compareText(a, b));
  return `${JSON.stringify(Object.fromEntries(sorted), undefined, 2)}\n`;
}
