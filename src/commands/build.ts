import path from "node:path";
import { SeqdocError } from "../base/error.js";
import { LIMITS } from "../base/limits.js";
import { plural } from "../base/words.js";
import { unshownFlows } from "../check/findings.js";
import { paragraphsToReread, type Reread } from "../check/reread.js";
import { pageForFlow, survey, surveyText, type Survey, type SurveyedPage } from "../check/survey.js";
import { removeLeftovers } from "../pages/save.js";
import { claimSiteFolder, syncFolder } from "../site/folder.js";
import { report, requirePages, type CheckResult } from "./check.js";
import { inProject, type Context, type ProjectOptions } from "./context.js";
import { refuseLeaks } from "./publishing.js";
import { isAmong } from "./hooks.js";
import { refreshedText } from "./refresh.js";
import { saveAll, type Change } from "./save-all.js";
import { newPage } from "./scaffold.js";

export interface BuildOptions extends ProjectOptions {
  /** Whether to write the site. Default: true, unless the config turns it off. */
  site?: boolean;
  /** Whether to move every link to the pin base. */
  repin?: boolean;
  /** Whether to choose stories afresh: those in `files`, or else all. */
  refit?: boolean;
  /** The files that a hook passes. All pages are refreshed in any case. */
  files?: string[];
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

/** Refreshes the pages in place, then writes the site. */
export function build(options: BuildOptions = {}): Promise<BuildResult> {
  return inProject(options, async (context) => {
    const { config, cache, onProgress } = context;
    const site = options.site === false ? undefined : config.site || undefined;
    if (site) claimSiteFolder(config);
    const refits = options.refit ? isAmong(config.root, options.files) : undefined;
    const found = await survey(config, cache, onProgress, { isThorough: options.repin, refits });
    requirePages(found);
    const created = await pagesForFlows(context, found);
    const refresh = (page: SurveyedPage): Promise<string> => refreshedText(page, found.linker, options.repin ?? false);

    // Do everything that can fail before writing anything.
    const refreshed: Survey = { ...found, config, pages: [] };
    const changes: Change[] = [];
    for (const each of [...found.pages, ...created]) {
      const { file, text, isPublished } = each.page;
      const change = { file, before: created.includes(each) ? undefined : text, after: await refresh(each) };
      requireRoom(each, change.after);
      if (change.after !== change.before) changes.push(change);
      const again =
        change.after === text
          ? each
          : await surveyText(config, cache, file, change.after, { isPublished, followed: found.followed });
      requireDrawn(each, again);
      refreshed.pages.push(again);
    }
    refuseLeaks(refreshed);
    const result = await report(refreshed, { files: options.files });
    const reread = [...(await paragraphsToReread(found, refreshed)), ...changedValues(found, refreshed)];
    onProgress?.("making the site");
    const rendered = site ? await (await import("../site/render.js")).renderSite(refreshed, cache) : undefined;

    removeLeftovers(
      config.root,
      refreshed.pages.map(({ page }) => page.file),
    );
    const written = await saveAll(context, changes, refresh, (savePages) =>
      site ? syncFolder(path.resolve(config.root, site), rendered!.files, savePages) : savePages(),
    );
    return {
      ...result,
      warnings: [...result.warnings, ...pinWarnings(found, options), ...(rendered?.warnings ?? [])],
      written,
      reread,
      site,
    };
  });
}

/** The paragraphs that link a constant, a type or an enum whose change this build accepts. */
function changedValues({ pages }: Survey, refreshed: Survey): Reread[] {
  return pages.flatMap(({ page: { file }, targets }, at) =>
    targets.flatMap((target, index) => {
      if ("problem" in target || target.drift !== "changed") return [];
      const { paragraphLine: line, reference } = refreshed.pages[at]!.page.links[index]!;
      return [{ file, line, message: `This paragraph links \`${reference}\`, which has changed.` }];
    }),
  );
}

/** Throws if the page would pass the size limit, since it could not be read again. */
function requireRoom({ page }: SurveyedPage, text: string): void {
  const listing = page.listings.at(-1);
  if (!listing || Buffer.byteLength(text) < LIMITS.pageBytes) return;
  const reason =
    "This page's lists would make it too large to read again. Split them over several pages, with `match` or `with`.";
  throw new SeqdocError(reason, { file: page.file, line: listing.line });
}

/** Throws if a written diagram would not be read back as one, since every build would then write it again. */
function requireDrawn({ page, diagrams, listings }: SurveyedPage, again: SurveyedPage): void {
  const lost =
    diagrams.find((diagram, index) => !("problem" in diagram) && !again.page.regions[index]?.content)?.region ??
    listings.find((listed, index) => !("problem" in listed) && !again.page.listings[index]?.content)?.listing;
  if (!lost) return;
  const reason = "This marker is indented so far that its diagram would be read as code. Indent it less.";
  throw new SeqdocError(reason, { file: page.file, line: lost.line });
}

/** Creates a page for each annotated flow that no page shows. */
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
  const problem = linker.git.problem();
  if (problem) return [`${subject}, since ${problem}`];
  const remedy = config.base
    ? `Fetch ${config.base.map((name) => `\`${name}\``).join(" or ")}`
    : `Add and fetch a remote for ${linker.host.web}, or set \`base\` in seqdoc.yaml`;
  return [`${subject}, since there is no base branch to pin on. ${remedy}, then run \`seqdoc build --repin\`.`];
}
