import path from "node:path";
import { SeqdocError } from "../base/error.js";
import { plural } from "../base/words.js";
import { unshownFlows } from "../check/findings.js";
import { paragraphsToReread, type Reread } from "../check/reread.js";
import { pageForFlow, survey, surveyText, type Survey, type SurveyedPage } from "../check/survey.js";
import { pageSource, savePage } from "../pages/store.js";
import { claimSiteFolder, syncFolder } from "../site/folder.js";
import { report, requirePages, type CheckResult } from "./check.js";
import { inProject, type Context, type ProjectOptions } from "./context.js";
import { refreshedText } from "./refresh.js";
import { newPage } from "./scaffold.js";

export interface BuildOptions extends ProjectOptions {
  /** Whether to write the site. Default: true, unless the config turns it off. */
  site?: boolean;
  /** Whether to move every link to the pin base. */
  repin?: boolean;
}

/** Its `findings` are those that `build` cannot mend. */
export interface BuildResult extends CheckResult {
  /** The pages that were changed or created. */
  written: string[];
  /** Paragraphs that link a step which changed. */
  reread: Reread[];
  /** The site's folder, if it was written. */
  site?: string;
}

/** How often a page that is saved during the build is read again. */
const ATTEMPTS = 5;

/** Refreshes the pages in place, then writes the site. */
export function build(options: BuildOptions = {}): Promise<BuildResult> {
  return inProject(options, async (context) => {
    const { config, cache, onProgress } = context;
    const site = options.site === false ? undefined : config.site || undefined;
    if (site) claimSiteFolder(config);
    const found = await survey(config, cache, onProgress);
    requirePages(found);
    const created = await pagesForFlows(context, found);
    const pages = [...found.pages, ...created];
    const refresh = (page: SurveyedPage): Promise<string> => refreshedText(page, found.linker, options.repin ?? false);

    // All that can fail is worked out before anything is written.
    const refreshed: Survey = { ...found, pages: [] };
    for (const each of pages) {
      const text = await refresh(each);
      refreshed.pages.push(
        text === each.page.text ? each : await surveyText(context.config, context.cache, each.page.file, text),
      );
    }
    const result = await report(refreshed);
    const reread = await paragraphsToReread(found, refreshed);
    onProgress?.("making the site");
    const rendered = site ? await (await import("../site/render.js")).renderSite(refreshed, cache) : undefined;

    const written: string[] = [];
    for (const [index, each] of pages.entries()) {
      const before = created.includes(each) ? undefined : each.page.text;
      if (await saveRefreshed(context, each.page.file, before, refreshed.pages[index]!.page.text, refresh))
        written.push(each.page.file);
    }
    if (site) await syncFolder(path.resolve(config.root, site), rendered!.files);
    return {
      ...result,
      warnings: [...result.warnings, ...pinWarnings(found, options), ...(rendered?.warnings ?? [])],
      written,
      reread,
      site,
    };
  });
}

/** A new page for each annotated flow that none shows. */
function pagesForFlows(context: Context, found: Survey): Promise<SurveyedPage[]> {
  const { config } = context;
  const isFree = ({ id }: { id: string }): boolean =>
    !found.pages.some(({ page }) => page.file === pageForFlow(config, id));
  return Promise.all(
    unshownFlows(found)
      .filter(isFree)
      .map(async ({ id, title, description }) =>
        surveyText(
          context.config,
          context.cache,
          pageForFlow(config, id),
          await newPage(config, id, title || id, description),
        ),
      ),
  );
}

/** Saves a page if it changed. If the author saved it meanwhile, their text is refreshed instead. */
async function saveRefreshed(
  context: Context,
  file: string,
  before: string | undefined,
  after: string,
  refresh: (page: SurveyedPage) => Promise<string>,
): Promise<boolean> {
  const { root } = context.config;
  for (let attempt = 0; after !== before; attempt++) {
    if (await savePage(root, file, before, after)) return true;
    if (attempt === ATTEMPTS)
      throw new SeqdocError("This page keeps changing while seqdoc writes it. Run `seqdoc build` again.", { file });
    const saved = await surveyText(context.config, context.cache, file, pageSource(root, file));
    [before, after] = [saved.page.text, await refresh(saved)];
  }
  return false;
}

function pinWarnings({ linker, config }: Survey, { repin }: BuildOptions): string[] {
  if (!linker.host || (linker.unpinned === 0 && !(repin && !linker.pinBase()))) return [];
  const subject =
    linker.unpinned > 0
      ? `${plural(linker.unpinned, "link")} can name only a file, not a line`
      : "No link can be repinned";
  if (linker.pinBase())
    return [
      `${subject}, since the line is not on the base branch yet. After it is merged, run \`seqdoc build --repin\`.`,
    ];
  const remedy = config.base
    ? `Fetch \`${config.base}\``
    : `Add and fetch a remote for ${linker.host.web}, or set \`base\` in seqdoc.yaml`;
  return [`${subject}, since there is no base branch to pin on. ${remedy}, then run \`seqdoc build --repin\`.`];
}
