// Finds, reads and saves pages.
import fs from "node:fs";
import path from "node:path";
import { globSync } from "tinyglobby";
import { uniqueBy } from "../base/collections.js";
import { readText, withoutBom } from "../base/files.js";
import { LIMITS } from "../base/limits.js";
import type { Cache } from "../engine/cache.js";
import type { Config } from "../config/load.js";
import type { Page } from "./page.js";

export function findPages({ root, pages }: Config, more: string[] = []): string[] {
  const found = globSync(pages, { cwd: root, ignore: "**/node_modules" }).filter((file) =>
    /\.(md|mdx|markdown)$/i.test(file),
  );
  const files = [...found, ...more.filter((file) => fs.existsSync(path.join(root, file)))];
  // Of several paths to one page, the one that goes through no link is where its relative links work.
  const real = new Map(files.map((file) => [file, fs.realpathSync(path.join(root, file))]));
  const isDirect = (file: string): boolean => real.get(file) === path.join(root, file);
  const ordered = files.toSorted().toSorted((a, b) => Number(isDirect(b)) - Number(isDirect(a)));
  return uniqueBy(ordered, (file) => real.get(file)).toSorted();
}

/** `text` has no byte-order mark; `savePage` puts it back. */
export async function readPage(cache: Cache, file: string, source: string): Promise<Page> {
  const parsed = await cache.derived(`page ${file}`, source, async () =>
    (await import("./parse.js")).parsePage(file, source),
  );
  return { file, text: withoutBom(source), isPublished: true, ...parsed };
}

export function pageSource(root: string, file: string): string {
  return readText(root, file, LIMITS.pageBytes);
}

/**
 * Replaces a page atomically, unless it no longer holds `before`. With no `before`, the page must not exist.
 * @returns Whether the page now holds `after`.
 */
export async function savePage(
  root: string,
  file: string,
  before: string | undefined,
  after: string,
): Promise<boolean> {
  const { default: writeAtomically } = await import("write-file-atomic");
  const native = path.join(root, file);
  const onDisk = fs.existsSync(native) ? pageSource(root, file) : undefined;
  const text = onDisk && withoutBom(onDisk);
  if (text !== before) return text === after;
  fs.mkdirSync(path.dirname(native), { recursive: true });
  // Waiting for the disk would widen the moment in which a save by the author could be overwritten.
  writeAtomically.sync(native, (onDisk === text ? "" : "\uFEFF") + after, { fsync: false });
  return true;
}
