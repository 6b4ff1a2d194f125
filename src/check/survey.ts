// What the code says today about everything that the pages show. `build`, `check`, `diff` and the site all start here.
import fs from "node:fs";
import path from "node:path";
import type { Cache } from "../engine/cache.js";
import { isExclusion } from "../catalogue/patterns.js";
import type { Config } from "../config/config.js";
import type { Annotations } from "../flow/analysis.js";
import type { Followed } from "../graph/catalogue.js";
import { Linker } from "../links/linker.js";
import type { CodeLink, Listing, ListingKind, Page, Region } from "../pages/page.js";
import { readPage, readPages, type ReadOptions } from "../pages/store.js";
import type { Problem } from "./choose-symbol.js";
import { locate, type LinkTarget } from "./code-links.js";
import { drawRegion, type Drawn } from "./draw-region.js";
import type { Listed } from "./listings.js";
import type { SurveyedSketch } from "./sketches.js";

export interface Survey {
  config: Config;
  linker: Linker;
  pages: SurveyedPage[];
  annotations: Annotations;
  /** The entries whose footprints the maps and lists need. */
  followed: Followed;
  /** Warnings about files that were left out. */
  warnings: string[];
}

export interface SurveyedPage {
  page: Page;
  /** One for each of the page's regions, in order. */
  diagrams: ({ region: Region } & (Drawn | Problem))[];
  /** One for each of the page's maps and lists, in order. */
  listings: ({ listing: Listing } & (Listed | Problem))[];
  sketches: SurveyedSketch[];
  /** One for each of the page's code links, in order. */
  targets: ({ link: CodeLink } & (LinkTarget | Problem))[];
}

export function pageForFlow({ newPages }: Config, id: string): string {
  return path.posix.join(newPages, `${id}.md`);
}

interface SurveyOptions extends Pick<ReadOptions, "isThorough"> {
  /** The kinds of listing to survey, for which entries must be followed. Default: all. */
  listings?: ListingKind[];
  /** Whether the stories of a page are chosen afresh. */
  refits?(page: Page): boolean;
}

export async function survey(
  config: Config,
  cache: Cache,
  onProgress?: (doing: string) => void,
  { isThorough, listings: kinds, refits }: SurveyOptions = {},
): Promise<Survey> {
  const linker = new Linker(config);
  // The pages are parsed while the compiler loads.
  const [annotations, first] = await Promise.all([cache.ask("annotations"), readPages(config, cache, { isThorough })]);
  const more = annotations.flows
    .map(({ id }) => pageForFlow(config, id))
    .filter((file) => fs.existsSync(path.join(config.root, file)));
  const isRead = (file: string): boolean => first.pages.some((page) => page.file === file && page.isPublished);
  const read = more.every(isRead) ? first : await readPages(config, cache, { more, isThorough });
  const followed = followedFor(read.pages);
  const pages: SurveyedPage[] = [];
  for (const page of read.pages) {
    onProgress?.(`page ${pages.length + 1} of ${read.pages.length}: ${page.file}`);
    const forPage = refits?.(page) ? { ...config, refit: true } : config;
    const wanted = kinds ? { ...page, listings: page.listings.filter(({ kind }) => kinds.includes(kind)) } : page;
    pages.push(await surveyPage(forPage, cache, wanted, followed));
  }
  return { config, linker, pages, annotations, followed, warnings: read.warnings };
}

/**
 * The entries to analyse. If every listing has only a `match`, the others are skipped. `with`, `without` and `!` need
 * them all.
 */
function followedFor(pages: Page[]): Followed {
  const filters = pages.flatMap(({ listings }) => listings.map(({ filter }) => filter));
  const needsAll = filters.some(
    ({ match, ...question }) => !match?.length || match.some(isExclusion) || Object.values(question).flat().length > 0,
  );
  return needsAll ? undefined : [...new Set(filters.flatMap(({ match }) => match!))].toSorted();
}

/** Surveys a page that has this text, whatever is on disk. */
export async function surveyText(
  config: Config,
  cache: Cache,
  file: string,
  text: string,
  { isPublished = true, followed }: { isPublished?: boolean; followed?: Followed } = {},
): Promise<SurveyedPage> {
  return surveyPage(config, cache, { ...(await readPage(cache, file, text)), isPublished }, followed);
}

async function surveyPage(config: Config, cache: Cache, page: Page, followed: Followed): Promise<SurveyedPage> {
  const surveyed: SurveyedPage = { page, diagrams: [], listings: [], sketches: [], targets: [] };
  for (const region of page.regions)
    surveyed.diagrams.push({ region, ...(await drawRegion(config, cache, page, region)) });
  for (const listing of page.listings)
    surveyed.listings.push({
      listing,
      ...(await (await import("./listings.js")).surveyListing(config, cache, listing, followed)),
    });
  for (const fence of page.fences.filter(({ isSketch }) => isSketch))
    surveyed.sketches.push(await (await import("./sketches.js")).surveySketch(config, cache, page, fence));
  for (const link of page.links) surveyed.targets.push({ link, ...(await locate(cache, page, link)) });
  return surveyed;
}
