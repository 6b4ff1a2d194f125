// Builds the whole site in memory. Prose, diagrams and excerpts are cached. The rest is cheap and is always redone, so
// every run uses the current templates, images and addresses.
import type { Survey } from "../check/survey.js";
import type { Config } from "../config/config.js";
import type { Cache } from "../engine/cache.js";
import { codeAddresses } from "./addresses.js";
import { renderBody, type RenderContext } from "./body.js";
import { linkedBy, storyOf } from "./catalogue/entry-page.js";
import { catalogueLinks, cataloguePages, catalogueSearch } from "./catalogue/pages.js";
import { publishedBy } from "./catalogue/published.js";
import { excerptReader, type ExcerptsAt } from "./excerpts.js";
import { indexFunctions, type IndexedFunction } from "./functions.js";
import { ignoredAmong } from "./ignored.js";
import { flowsOf, linkedSites, type SitePage } from "./model.js";
import { CONTENTS, FUNCTIONS, HOME, hrefBetween, type SiteFiles } from "./names.js";
import { linksFrom, sidebarAround, tableOfContents } from "./navigation.js";
import { diagramOffers, withStories, type OffersOf } from "./offers.js";
import { sitePages } from "./pages.js";
import { referencedFiles, References } from "./references.js";
import { SEARCH_DATA, searchData } from "./search.js";
import { loadTemplates } from "./templates.js";

export interface Site {
  files: SiteFiles;
  warnings: string[];
  /** `serve` uses this and the fields below to make more pages. */
  config: Config;
  context: RenderContext;
  pages: SitePage[];
  functions: IndexedFunction[];
  diagramOffers: OffersOf;
  excerptsAt: ExcerptsAt;
  /** A whole page. Its `position` in the table of contents chooses the part that the sidebar shows. */
  layout(output: string, data: object, position?: number): string;
}

export async function renderSite(survey: Survey, cache: Cache, { isServed = false } = {}): Promise<Site> {
  const { config, linker } = survey;
  const warnings: string[] = [];
  const templates = loadTemplates(config);
  const { published, withheld } = await sitePages(survey, cache, warnings);
  const entries = tableOfContents(published);
  const pages = entries.flatMap(({ page }) => page ?? []);
  const functions = indexFunctions(pages, survey.annotations);
  const catalogue = publishedBy(pages, isServed);
  // `serve` makes the catalogue's pages only when they are asked for.
  const built = isServed ? undefined : catalogue;
  const stories = await cache.inTurn([...(built?.entries.keys() ?? [])], (entry) => storyOf(config, cache, entry));
  const linked = [...pages.flatMap(linkedSites), ...[...stories].flatMap(([entry, story]) => linkedBy(entry, story))];
  const declared = pages.flatMap(flowsOf).map(({ site }) => site);
  const addressOf = await codeAddresses(survey, [...linked, ...declared], cache);
  const sources = config.excerpts && !isServed ? linked.map(({ file }) => file) : [];
  const hidden = new Set([...withheld, ...ignoredAmong(survey, [...pages.flatMap(referencedFiles), ...sources])]);
  const references = new References(config.root, pages, addressOf, hidden);
  const excerptsAt = excerptReader(config.root, cache, hidden);
  const offers = diagramOffers(pages);
  const offersOf = isServed ? withStories(offers) : offers;
  const context = { cache, templates, references, addressOf, offersOf, catalogue, isServed };
  const files: SiteFiles = new Map(templates.assets);

  function layout(output: string, data: object, position = 0): string {
    const sidebar = [
      ...linksFrom(output, sidebarAround(entries, position)),
      ...catalogueLinks(output, catalogue, isServed),
    ];
    const site = { title: config.title, repository: linker.host?.web, hasFunctions: functions.length > 0, isServed };
    const href = (to: string): string => hrefBetween(output, to);
    return templates.fill("layout", { site, output, href, sidebar, headings: [], excerpts: [], ...data });
  }

  let count = 0;
  for (const [position, { page }] of entries.entries()) {
    if (!page) continue;
    const { title, prose, output } = page;
    const data = {
      title,
      description: prose.description,
      needsHeading: !prose.hasTopHeading,
      body: await renderBody(page, context),
      headings: prose.sections.filter(({ depth }) => depth === 2 || depth === 3),
      excerpts: config.excerpts ? await excerptsAt(output, linkedSites(page)) : [],
      previous: pages[count - 1],
      next: pages[++count],
    };
    files.set(output, layout(output, data, position));
  }
  for (const output of files.has(HOME) ? [CONTENTS] : [CONTENTS, HOME]) {
    const body = templates.fill("contents", { entries: linksFrom(output, entries) });
    files.set(
      output,
      layout(output, { title: output === HOME ? config.title : "All pages", needsHeading: true, body }),
    );
  }
  const body = templates.fill("functions", { functions, href: (to: string) => hrefBetween(FUNCTIONS, to), addressOf });
  files.set(FUNCTIONS, layout(FUNCTIONS, { title: "Functions", needsHeading: true, body }));
  files.set(SEARCH_DATA, searchData(pages, functions, built ? catalogueSearch(built) : []));
  const site: Site = {
    files: new Map([...references.images, ...files]),
    warnings,
    config,
    context,
    pages,
    functions,
    diagramOffers: offers,
    excerptsAt,
    layout,
  };
  for (const [output, make] of built ? cataloguePages(site, built, (entry) => stories.get(entry)!) : [])
    site.files.set(output, await make());
  return site;
}
