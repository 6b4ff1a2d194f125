// Reads pages.
import fs from "node:fs";
import path from "node:path";
import { compareText } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { decodeSource, readText, withoutBom } from "../base/files.js";
import { LIMITS } from "../base/limits.js";
import type { Config } from "../config/config.js";
import type { Cache } from "../engine/cache.js";
import { findMarkdown, findPages, MARKDOWN, realPath, strayLink } from "./find.js";
import { holdsClaims, isMdx, nothingFound, type Page } from "./page.js";

/** Matches any text with a marker, a code link, a near miss or a sequence diagram. Other texts skip the slow parser. */
const MAY_HOLD_CLAIMS = /[-–—*_%/("'][\s\u200B>]*seqdoc|[("'“”„‘’«#]\s*code\s?:|sequenceDiagram/i;

export interface ReadOptions {
  /** Further files that are pages if they exist. */
  more?: string[];
  /** Whether the ordinary links of pages with no marker are needed too. */
  isThorough?: boolean;
}

/** The pages, and a warning for each file that was left out. One that holds a marker is never left out. */
export async function readPages(
  config: Config,
  cache: Cache,
  { more, isThorough }: ReadOptions = {},
): Promise<{ pages: Page[]; warnings: string[] }> {
  const { root } = config;
  const listed = new Set(findPages(config, more));
  const real = new Set([...listed].map((file) => realPath(path.join(root, file))));
  const others = config.searchesPages ? findMarkdown(config).filter((file) => !real.has(path.join(root, file))) : [];
  const hasTerms = Object.keys(config.terms).length > 0;
  const pages: Page[] = [];
  const warnings: string[] = [];
  for (const file of [...listed, ...others].toSorted(compareText)) {
    const isPublished = listed.has(file);
    try {
      const stray = isPublished && strayLink(root, file);
      if (stray) throw new SeqdocError(`${stray}, so it cannot be a page.`, { file });
      const source = pageSource(root, file);
      const needsParsing = (isPublished && (isThorough || hasTerms)) || MAY_HOLD_CLAIMS.test(source);
      const page = needsParsing
        ? await readPage(cache, file, source)
        : { file, text: withoutBom(source), ...nothingFound(isMdx(file)) };
      if (isPublished || holdsClaims(page)) pages.push({ ...page, isPublished });
    } catch (error) {
      if (!(error instanceof SeqdocError) || holdsMarker(root, file)) throw error;
      if (isPublished) warnings.push(`${error.message} It has no marker, and is left out.`);
    }
  }
  return { pages, warnings };
}

/** Whether a file that cannot be read as a page has a marker, a sketch or a code link. */
export function holdsMarker(root: string, file: string): boolean {
  const native = realPath(path.resolve(root, file));
  if (!MARKDOWN.test(native) || fs.statSync(native).size > LIMITS.searchedBytes) return MARKDOWN.test(native);
  return /(<!--|\/\*|%%)[-*\s\u200B>/]*seqdoc\b|\s["'(]code:/i.test(decodeSource(fs.readFileSync(native)));
}

/** Parses a page through the cache. The result's `text` has no byte-order mark, and saving puts it back. */
export async function readPage(cache: Cache, file: string, source: string): Promise<Page> {
  const parsed = await cache.derived(`page ${file}`, source, async () =>
    (await import("./parse.js")).parsePage(file, source),
  );
  return { file, text: withoutBom(source), isPublished: true, ...parsed };
}

export function pageSource(root: string, file: string): string {
  return readText(root, file, LIMITS.pageBytes);
}
