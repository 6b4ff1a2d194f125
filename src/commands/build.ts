import { SeqdocError } from "../base/error.js";
import { plural } from "../base/words.js";

import { unshownFlows } from "../check/findings.js";
import { paragraphsToReread, type Reread } from "../check/reread.js";
import { pageForFlow, survey, surveyPage, type Survey, type SurveyedPage } from "../check/survey.js";
import { pageSource, readPage, savePage } from "../pages/store.js";
import { claimSiteFolder } from "../site/folder.js";
import { writeSite } from "../site/write.js";
import { report, type CheckResult } from "./check.js";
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
    const before = await survey(config, cache, onProgress);
    const reread = await paragraphsToReread(before);
    const { after, written } = await refreshAll(context, before, options.repin ?? false);
    const result = await report(after);
    onProgress?.("writing the site");
    const siteWarnings = site ? await writeSite(after, cache) : [];
    const findings = result.findings.filter(({ mendable }) => !mendable);
    return {
      ...result,
      findings,
      warnings: [...result.warnings, ...pinWarnings(before, options), ...siteWarnings],
      written,
      reread,
      site,
    };
  });
}

async function refreshAll(
  context: Context,
  before: Survey,
  repin: boolean,
): Promise<{ after: Survey; written: string[] }> {
  const { config, cache } = context;
  const load = async (file: string, text: string): Promise<SurveyedPage> =>
    surveyPage(config, cache, await readPage(cache, file, text));
  const created = new Set<SurveyedPage>();
  for (const { id, title, description } of unshownFlows(before)) {
    const file = pageForFlow(config, id);
    if (!before.pages.some(({ page }) => page.file === file))
      created.add(await load(file, await newPage(config, id, title || id, description)));
  }
  // Every new text is worked out before any is written, so that an error leaves all pages as they were.
  const pages = [...before.pages, ...created];
  const texts: string[] = [];
  for (const each of pages) texts.push(await refreshedText(each, before.linker, repin));

  const written: string[] = [];
  for (let [index, surveyed] of pages.entries()) {
    const { file } = surveyed.page;
    let text = texts[index]!;
    for (let attempt = 1; text !== surveyed.page.text; attempt++) {
      if (await savePage(config.root, file, created.has(surveyed) ? undefined : surveyed.page.text, text)) {
        written.push(file);
        break;
      }
      if (attempt === ATTEMPTS)
        throw new SeqdocError("This page keeps changing while seqdoc writes it. Run `seqdoc build` again.", { file });
      surveyed = await load(file, pageSource(config.root, file));
      text = await refreshedText(surveyed, before.linker, repin);
    }
    pages[index] = surveyed;
  }
  return { after: { ...before, pages }, written };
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
