// Puts the whole site together in memory. Prose, diagrams and excerpts come from the cache where they can, and the
// rest is cheap, so every run sees today's templates, images and addresses.
import fs from "node:fs";
import path from "node:path";
import type { SourceLocation } from "../base/error.js";
import type { Cache } from "../engine/cache.js";
import type { Survey } from "../check/survey.js";
import { codeAddresses } from "./addresses.js";
import { renderBody } from "./body.js";
import { excerptReader } from "./excerpts.js";
import { indexFunctions } from "./functions.js";
import type { SitePage } from "./model.js";
import { CONTENTS, FUNCTIONS, HOME, hrefBetween, outputNames, OWN_FOLDER, type SiteFiles } from "./names.js";
import { linksFrom, sidebarAround, tableOfContents } from "./navigation.js";
import { sitePage } from "./pages.js";
import { fileInProject } from "./project-files.js";
import { References } from "./references.js";
import { searchData } from "./search.js";
import { loadTemplates } from "./templates.js";

export async function renderSite(survey: Survey, cache: Cache): Promise<{ files: SiteFiles; warnings: string[] }> {
  const { config, linker } = survey;
  const warnings: string[] = [];
  const templates = loadTemplates(config);
  const entries = tableOfContents(await sitePages(survey, cache, warnings));
  const pages = entries.flatMap(({ page }) => page ?? []);
  const functions = indexFunctions(pages, survey.annotations);
  const addressOf = await codeAddresses(survey, pages, cache);
  const references = new References(config.root, pages, addressOf);
  const excerptsOf = excerptReader(config.root, cache);
  const files: SiteFiles = new Map(templates.assets);

  function addPage(output: string, position: number, data: object): void {
    const sidebar = linksFrom(output, sidebarAround(entries, position));
    const site = { title: config.title, repository: linker.host?.web, hasFunctions: functions.length > 0 };
    const href = (to: string): string => hrefBetween(output, to);
    files.set(output, templates.fill("layout", { site, output, href, sidebar, headings: [], excerpts: [], ...data }));
  }

  let count = 0;
  for (const [position, { page }] of entries.entries()) {
    if (!page) continue;
    const { title, prose } = page;
    addPage(page.output, position, {
      title,
      description: prose.description,
      needsHeading: !prose.hasTopHeading,
      body: await renderBody(page, { cache, templates, references, addressOf }),
      headings: prose.sections.filter(({ depth }) => depth === 2 || depth === 3),
      excerpts: config.excerpts ? await excerptsOf(page) : [],
      previous: pages[count - 1],
      next: pages[++count],
    });
  }
  for (const output of files.has(HOME) ? [CONTENTS] : [CONTENTS, HOME]) {
    const body = templates.fill("contents", { entries: linksFrom(output, entries) });
    addPage(output, 0, { title: output === HOME ? config.title : "All pages", needsHeading: true, body });
  }
  const body = templates.fill("functions", {
    functions,
    href: (to: string) => hrefBetween(FUNCTIONS, to),
    addressOf: (site: SourceLocation) => addressOf(site, FUNCTIONS),
  });
  addPage(FUNCTIONS, 0, { title: "Functions", needsHeading: true, body });
  files.set(`${OWN_FOLDER}/search-data.js`, searchData(pages, functions));
  return { files: new Map([...references.images, ...files]), warnings };
}

async function sitePages({ config, pages }: Survey, cache: Cache, warnings: string[]): Promise<SitePage[]> {
  const inside = pages.filter(({ page: { file } }) => {
    // A page that this build creates is not on disk yet.
    const isNew = !fs.existsSync(path.join(config.root, file)) && !file.startsWith("../");
    const isInside = isNew || fileInProject(config.root, file) !== undefined;
    if (!isInside) warnings.push(`${file}: This page is outside the project, so it is not in the site.`);
    return isInside;
  });
  const outputs = outputNames(inside.map(({ page }) => page.file));
  const made: SitePage[] = [];
  for (const surveyed of inside) made.push(await sitePage(surveyed, outputs.get(surveyed.page.file)!, cache, warnings));
  return made;
}
