// From what the survey found on a page to what the site needs of it.
import path from "node:path";
import { SeqdocError } from "../base/error.js";
import type { Cache } from "../engine/cache.js";
import type { Drawn } from "../check/draw-region.js";
import type { SurveyedPage } from "../check/survey.js";
import { withReplySites } from "../diagram/drawing.js";
import { isMdx } from "../pages/page.js";
import type { PageFlow, SitePage } from "./model.js";
import { symbolNamer } from "./names.js";
import { proseSource } from "./prose/source.js";

export async function sitePage(
  surveyed: SurveyedPage,
  output: string,
  cache: Cache,
  warnings: string[],
): Promise<SitePage> {
  const { file } = surveyed.page;
  const { markdown, lineInPage } = proseSource(surveyed.page);
  const prose = await cache.derived(`site prose ${file}`, markdown, async () => {
    const { renderProse } = await import("./prose/render.js");
    return renderProse(markdown, isMdx(file)).catch((error) => {
      throw error instanceof RangeError ? new SeqdocError("This page nests too deeply to be shown.", { file }) : error;
    });
  });
  const warn = (line: number, message: string): void => void warnings.push(`${file}:${lineInPage(line)}: ${message}`);
  for (const { line, message } of prose.problems) warn(line, message);
  const nameOf = symbolNamer();
  const flows = surveyed.diagrams.map((diagram) =>
    "problem" in diagram ? undefined : pageFlow(diagram, `flow-${nameOf(diagram.region.symbol)}`),
  );
  return { ...surveyed, output, title: prose.title || titleFromName(path.posix.parse(file).name), prose, flows, warn };
}

function pageFlow({ flow, drawing }: Drawn, id: string): PageFlow {
  const lifelines = new Map(drawing.participants.map((participant) => [participant.id, participant.label]));
  const steps = withReplySites(drawing).map(({ label, from, to, mark, callee, site, declaration }, index) => ({
    // A second flow of one symbol ends in `-1`, so the word keeps it apart from a step.
    id: `${id}-step-${index + 1}`,
    number: index + 1,
    label,
    from: lifelines.get(from) ?? from,
    to: lifelines.get(to) ?? to,
    mark,
    callee,
    site,
    declaration,
  }));
  return { id, entry: flow.entry, site: flow.site, steps };
}

export function titleFromName(name: string): string {
  return name.replace(/[-_]+/g, " ").replace(/^./, (first) => first.toUpperCase());
}
