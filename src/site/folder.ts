// The site's folder on disk. Its manifest marks it as seqdoc's own, and lists what may be removed.
import fs from "node:fs";
import path from "node:path";
import { compareText } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { hashOf, isInside } from "../base/files.js";
import type { Config } from "../config/load.js";
import type { SiteFiles } from "./names.js";

const MANIFEST = ".seqdoc-site.json";
const PLACEHOLDERS = new Set([".nojekyll", ".gitkeep", ".gitignore"]);

/** A name, and the hash of what seqdoc wrote there. */
type Entry = [string, string];

/** Refuses a folder that holds somebody else's files. It writes nothing. */
export function claimSiteFolder({ root, site }: Config): void {
  const folder = path.resolve(root, site || "");
  if (!fs.lstatSync(folder, { throwIfNoEntry: false })) return;
  const names = fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(folder) : undefined;
  // A build that was killed may have left only the manifest's temporary file.
  if (names?.some((name) => name.startsWith(MANIFEST)) || names?.every((name) => PLACEHOLDERS.has(name))) return;
  throw new SeqdocError(
    `\`${site}\` ${names ? "holds files that seqdoc did not write" : "is not a folder"}. Set \`site\` in seqdoc.yaml to another folder, or run \`seqdoc build --no-site\`.`,
  );
}

/** Makes the folder hold `files`. What is already right is not touched. */
export async function syncFolder(named: string, files: SiteFiles): Promise<void> {
  fs.mkdirSync(named, { recursive: true });
  const folder = fs.realpathSync(named);
  const wanted = [...files].map(([name, content]): Entry => [name, hashOf(content)]);
  const stale = readManifest(folder).filter(([name]) => !files.has(name));
  // The manifest goes first, so that a build which stops at any point leaves a folder that the next one knows.
  await writeManifest(folder, [...wanted, ...stale]);
  for (const entry of stale) removeIfOurs(folder, entry);
  for (const [name, hash] of wanted) {
    const file = path.join(folder, name);
    if (hashOnDisk(file) === hash) continue;
    if (!isReachedDirectly(file))
      throw new SeqdocError(`A link in the site's folder is in the way of ${name}. Remove the link.`);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    // Writing in place would follow a link.
    fs.rmSync(file, { force: true });
    fs.writeFileSync(file, files.get(name)!);
  }
  if (!fs.lstatSync(path.join(folder, ".nojekyll"), { throwIfNoEntry: false }))
    fs.writeFileSync(path.join(folder, ".nojekyll"), "");
  await writeManifest(folder, wanted);
}

function removeIfOurs(folder: string, [name, hash]: Entry): void {
  const file = path.resolve(folder, name);
  if (!isInside(folder, file) || !isReachedDirectly(file) || hashOnDisk(file) !== hash) return;
  fs.rmSync(file, { force: true });
  try {
    for (let parent = path.dirname(file); parent !== folder; parent = path.dirname(parent)) fs.rmdirSync(parent);
  } catch {
    // The first folder that is not empty ends it.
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

async function writeManifest(folder: string, entries: Entry[]): Promise<void> {
  const file = path.join(folder, MANIFEST);
  const sorted = entries.toSorted(([a], [b]) => compareText(a, b));
  const json = `${JSON.stringify(Object.fromEntries(sorted), undefined, 2)}\n`;
  if (hashOnDisk(file) === hashOf(json)) return;
  if (fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) fs.rmSync(file);
  const { default: writeAtomically } = await import("write-file-atomic");
  writeAtomically.sync(file, json, { fsync: false });
}
