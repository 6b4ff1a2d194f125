// Saves pages in two steps, so that a full disk or a read-only page stops a build before any page has changed.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { SeqdocError } from "../base/error.js";
import { gitTop, removeAbandoned, isInside, readText, withoutBom } from "../base/files.js";
import { LIMITS } from "../base/limits.js";
import { realPath, strayLink } from "./find.js";

const TEMPORARY = /^\.seqdoc-(\d+)-[\da-f-]+\.tmp$/;

export interface StagedPage {
  /** Replaces the page atomically, unless it has changed meanwhile. It returns whether the page has the new text. */
  commit(): boolean;
  discard(): void;
}

/** Writes `after` to a temporary file beside a page that holds `before`. With no `before`, the page must not exist. */
export function stagePage(root: string, file: string, before: string | undefined, after: string): StagedPage {
  const stray = strayLink(root, file);
  if (stray) throw new SeqdocError(`${stray}, so seqdoc does not write it.`, { file });
  const native = realPath(path.resolve(root, file));
  // The config may name pages outside the project, but they must be in its repository.
  const top = gitTop(root) ?? root;
  if (!isInside(top, native))
    throw new SeqdocError("This page is outside the project's repository, so seqdoc does not write it.", { file });
  const stats = fs.statSync(native, { throwIfNoEntry: false });
  if (stats && !(stats.mode & 0o200))
    throw new SeqdocError("This page needs to change, but is read-only. Make it writable.", { file });
  const read = (): string | undefined => (fs.existsSync(native) ? readText(root, file, LIMITS.pageBytes) : undefined);
  const temporary = path.join(path.dirname(native), `.seqdoc-${process.pid}-${randomUUID()}.tmp`);
  const discard = (): void => fs.rmSync(temporary, { force: true });
  const text = (read()?.startsWith("\uFEFF") ? "\uFEFF" : "") + after;
  try {
    fs.mkdirSync(path.dirname(native), { recursive: true });
    fs.writeFileSync(temporary, Buffer.from(text));
    if (stats) fs.chmodSync(temporary, stats.mode);
    // Keep the owner, since root in a container would otherwise take ownership of the page.
    if (stats && process.getuid?.() === 0) fs.chownSync(temporary, stats.uid, stats.gid);
  } catch (error) {
    discard();
    throw new SeqdocError(`This page could not be written: ${(error as Error).message}`, { file });
  }
  return {
    commit() {
      const onDisk = read();
      const now = onDisk && withoutBom(onDisk);
      if (now === before) fs.renameSync(temporary, native);
      else discard();
      return now === before || now === after;
    },
    discard,
  };
}

export function savePage(root: string, file: string, before: string | undefined, after: string): boolean {
  return stagePage(root, file, before, after).commit();
}

/** Removes what a killed build left beside these pages. */
export function removeLeftovers(root: string, files: string[]): void {
  for (const folder of new Set(files.map((file) => path.dirname(realPath(path.resolve(root, file))))))
    removeAbandoned(folder, TEMPORARY);
}
