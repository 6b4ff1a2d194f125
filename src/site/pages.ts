// Converts the surveyed pages into what the site needs.
import fs from "node:fs";
import path from "node:path";
import { SeqdocError, type SourceLocation } from "../base/error.js";
import type { Drawn } from "../check/draw-region.js";
import type { SurveyedSketch } from "../check/sketches.js";
import type { Survey, SurveyedPage } from "../check/survey.js";
import type { View } from "../config/view.js";
import { wordsOf } from "../diagram/captions.js";
import { messagesOf, type Message } from "../diagram/drawing.js";
import type { Cache } from "../engine/cache.js";
import { splitSymbol } from "../flow/options.js";
import { printNames } from "../pages/names.js";
import type { Page } from "../pages/page.js";
import { numbered, stepsOf } from "./figure.js";
import { ignoredAmong } from "./ignored.js";
import type { PageFlow, SitePage } from "./model.js";
import { outputNames, symbolNamer } from "./names.js";
import { fileInProject } from "./project-files.js";
import type { Prose } from "./prose/model.js";
import { lineInPage, proseSource } from "./prose/source.js";

/** `withheld` names the pages that are private or drafts. */
export async function sitePages(
  survey: Survey,
  cache: Cache,
  warnings: string[],
): Promise<{ published: SitePage[]; withheld: Set<string> }> {
  const { config, pages } = survey;
  const withheld = ignoredAmong(
    survey,
    pages.map(({ page }) => page.file),
  );
  const kept: [SurveyedPage, Prose][] = [];
  for (const surveyed of pages.filter(({ page }) => page.isPublished && !withheld.has(page.file))) {
    const { file } = surveyed.page;
    // A page that this build creates is not on disk yet.
    const isNew = !fs.existsSync(path.join(config.root, file)) && !file.startsWith("../");
    const prose = isNew || fileInProject(config.root, file) ? await proseOf(surveyed.page, cache) : undefined;
    if (!prose) warnings.push(`${file}: This page is outside the project, so it is not in the site.`);
    else if (prose.isDraft) withheld.add(file);
    else kept.push([surveyed, prose]);
  }
  const outputs = outputNames(kept.map(([{ page }]) => page.file));
  const published = kept.map(([each, prose]) => sitePage(each, prose, outputs.get(each.page.file)!, warnings));
  return { published, withheld };
}

function proseOf(page: Page, cache: Cache): Promise<Prose> {
  const { file, isMdx } = page;
  const markdown = proseSource(page);
  return cache.derived(`site prose ${file}`, markdown, async () => {
    const { renderProse } = await import("./prose/render.js");
    return renderProse(markdown, isMdx).catch((error) => {
      throw error instanceof RangeError ? new SeqdocError("This page nests too deeply to be shown.", { file }) : error;
    });
  });
}

function sitePage(surveyed: SurveyedPage, prose: Prose, output: string, warnings: string[]): SitePage {
  const { page } = surveyed;
  const warn = (line: number, message: string): void =>
    void warnings.push(`${page.file}:${lineInPage(page, line)}: ${message}`);
  for (const { line, message } of prose.problems) warn(line, message);
  const [nameOf, sketchNameOf] = [symbolNamer(), symbolNamer()];
  const flows = surveyed.diagrams.map((diagram) =>
    "problem" in diagram ? undefined : pageFlow(diagram, diagram.region, `flow-${nameOf(diagram.region.symbol)}`),
  );
  const sketchFlows = new Map(
    surveyed.sketches.flatMap(({ entry, ...sketch }) =>
      entry ? [[sketch.fence.line, sketchFlow(sketch, entry, `sketch-${sketchNameOf(entry.symbol)}`)]] : [],
    ),
  );
  const title = prose.title || titleFromName(path.posix.parse(page.file).name);
  return { ...surveyed, output, title, prose, flows, sketchFlows, warn };
}

export function pageFlow(
  { flow, drawing, mermaid, view, names = [] }: Pick<Drawn, "flow" | "drawing" | "mermaid" | "view"> & Partial<Drawn>,
  marker: { symbol: string; view: View },
  id: string,
): PageFlow {
  const namesOn = (step: Message | undefined): string => printNames(names.filter(({ message }) => message === step));
  const messages = messagesOf(drawing);
  const steps = stepsOf(drawing, id).map((step, index) => ({ ...step, names: namesOn(messages[index]) }));
  return {
    id,
    entry: flow.entry,
    site: flow.site,
    mermaid,
    steps,
    notDrawn: namesOn(undefined),
    remarks: wordsOf(drawing).map(({ text, message }) => ({ text, step: steps[message] })),
    symbol: symbolIn(flow.site, marker.symbol),
    view: marker.view,
    list: view.steps ?? "folded",
  };
}

/**
 * A sketch as a flow. Every arrow is a step, so that a walk covers the whole sketch, but only a tied one links to code.
 */
function sketchFlow(
  { fence, arrows }: SurveyedSketch,
  { symbol, site }: NonNullable<SurveyedSketch["entry"]>,
  id: string,
): PageFlow {
  const { mermaid } = fence;
  const steps = numbered(arrows, id);
  const entry = splitSymbol(symbol).name;
  return { id, entry, site, mermaid, steps, remarks: [], symbol: symbolIn(site, symbol), view: {}, list: "folded" };
}

/**
 * Qualifies a symbol with its file. On a page, links may tell which function an ambiguous symbol means, but elsewhere
 * they cannot.
 */
function symbolIn({ file }: SourceLocation, symbol: string): string {
  return `${file}#${splitSymbol(symbol).name}`;
}

export function titleFromName(name: string): string {
  return name.replace(/[-_]+/g, " ").replace(/^./, (first) => first.toUpperCase());
}
