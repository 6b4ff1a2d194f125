// What the code says today about everything that the pages show. `build`, `check`, `diff` and the site all start here.
import path from "node:path";
import { SeqdocError, type Site } from "../base/error.js";
import type { Cache } from "../cache/cache.js";
import type { Config } from "../config/load.js";
import type { View } from "../config/schema.js";
import { isSameDiagram, diagramOf, type Diagram } from "../diagram/mermaid.js";
import { describeProblem, type Annotations, type Found, type Traced, type WrittenCall } from "../flow/analysis.js";
import { mergeViews } from "../flow/options.js";
import { Linker, linksFile } from "../links/linker.js";
import type { CodeLink, Page, Region } from "../pages/page.js";
import { findPages, pageSource, readPage } from "../pages/store.js";
import { findCall } from "./calls.js";

export interface Survey {
  config: Config;
  linker: Linker;
  pages: SurveyedPage[];
  annotations: Annotations;
}

export interface SurveyedPage {
  page: Page;
  /** One for each of the page's regions, in order. */
  diagrams: ({ region: Region } & (Drawn | Problem))[];
  /** One for each of the page's code links, in order. */
  targets: ({ link: CodeLink } & (LinkTarget | Problem))[];
}

export interface Problem {
  problem: string;
}

export interface Drawn extends Traced, Diagram {
  /** The region's options on top of the defaults. */
  view: View;
  flowId?: string;
}

export interface LinkTarget {
  site: Site;
  /** A symbol that names only the declaration, or the function that makes the call. */
  symbol: string;
  call?: WrittenCall & { index: number };
}

export function pageForFlow({ newPages }: Config, id: string): string {
  return path.posix.join(newPages, `${id}.md`);
}

export async function survey(config: Config, cache: Cache, onProgress?: (doing: string) => void): Promise<Survey> {
  const linker = new Linker(config);
  const read = (files: string[]): Promise<Page[]> =>
    Promise.all(files.map((file) => readPage(cache, file, pageSource(config.root, file))));
  const [annotations] = await Promise.all([cache.ask("annotations"), read(findPages(config))]);
  const files = findPages(
    config,
    annotations.flows.map(({ id }) => pageForFlow(config, id)),
  );
  if (files.length === 0 && annotations.flows.length === 0) {
    throw new SeqdocError(
      `There are no pages: nothing matches ${config.pages.join(" or ")}. Run \`seqdoc init\` to write a first one.`,
    );
  }
  const pages: SurveyedPage[] = [];
  for (const page of await read(files)) {
    onProgress?.(`page ${pages.length + 1} of ${files.length}: ${page.file}`);
    pages.push(await surveyPage(config, cache, page));
  }
  return { config, linker, pages, annotations };
}

/** Surveys a page that has this text, whatever is on disk. */
export async function surveyText(config: Config, cache: Cache, file: string, text: string): Promise<SurveyedPage> {
  return surveyPage(config, cache, await readPage(cache, file, text));
}

async function surveyPage(config: Config, cache: Cache, page: Page): Promise<SurveyedPage> {
  const surveyed: SurveyedPage = { page, diagrams: [], targets: [] };
  for (const region of page.regions)
    surveyed.diagrams.push({ region, ...(await drawRegion(config, cache, page, region)) });
  for (const link of page.links) surveyed.targets.push({ link, ...(await locate(cache, page, link)) });
  return surveyed;
}

/** Of several matches, the one whose file the page already links: by the nearest address that tells them apart. */
function choose(found: Found, page: Page, nearest: (string | undefined)[]): Found["matches"][number] | undefined {
  if (found.matches.length < 2) return found.matches[0];
  const linked = (urls: (string | undefined)[]): Found["matches"] => {
    const matches = found.matches.filter(({ site }) => urls.some((url) => url && linksFile(url, site.file, page.file)));
    // `b/a.ts` also ends in `a.ts`.
    return matches.filter(({ site }) => !matches.some((other) => other.site.file.endsWith(`/${site.file}`)));
  };
  const everywhere = [...page.links, ...page.regions.flatMap(({ content }) => content?.steps ?? [])].map(
    ({ url }) => url,
  );
  const [match, rival] =
    [...nearest.map((url) => linked([url])), linked(everywhere)].find((matches) => matches.length > 0) ?? [];
  return rival ? undefined : match;
}

async function drawRegion(config: Config, cache: Cache, page: Page, region: Region): Promise<Drawn | Problem> {
  const found = await cache.ask("find", region.symbol, "entry");
  const view = mergeViews(config.view, region.view);
  let match = choose(found, page, region.content?.steps.map(({ url }) => url) ?? []);
  // With no link to go by, the diagram itself tells which was meant.
  for (const each of match || !region.content?.mermaid ? [] : found.matches) {
    const { flow } = await cache.ask("flow", each.symbol, view, false);
    if (isSameDiagram(region.content!.mermaid!, diagramOf(flow).mermaid)) match ??= each;
  }
  if (!match) return { problem: describeProblem(region.symbol, found) };
  const traced = await cache.ask("flow", match.symbol, view, false);
  const [missing] = traced.unresolvedImports;
  if (missing) {
    const reason = `The import of "${missing.specifier}" does not resolve, and the diagram at ${page.file}:${region.line} needs it. Install the dependencies, or generate the file.`;
    throw new SeqdocError(reason, missing.site);
  }
  return { ...traced, ...diagramOf(traced.flow), view, flowId: match.flowId };
}

async function locate(cache: Cache, page: Page, link: CodeLink): Promise<LinkTarget | Problem> {
  const [symbol = "", callName] = link.reference.split(/ ?> ?(?![^(]*\))/);
  const found = await cache.ask("find", symbol, "declaration");
  const match = choose(found, page, [link.url]);
  if (!match) return { problem: describeProblem(symbol, found) };
  if (callName === undefined) return { site: match.site, symbol: match.symbol };
  const call = findCall(await cache.ask("calls", match.symbol), symbol, callName);
  return "problem" in call ? call : { site: call.site, symbol: match.symbol, call };
}
