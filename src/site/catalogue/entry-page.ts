// An entry's page: its story, and its footprint.
import { SeqdocError, type SourceLocation } from "../../base/error.js";
import type { NamedEntry } from "../../catalogue/entries.js";
import { USE_OF } from "../../catalogue/subjects.js";
import type { Config } from "../../config/config.js";
import type { Cache } from "../../engine/cache.js";
import { diagramOf } from "../../formats/mermaid.js";
import { codeLink, drawSvg, flowFigure } from "../body.js";
import { sitesOf, type PageFlow } from "../model.js";
import { symbolAt } from "../names.js";
import { pageFlow } from "../pages.js";
import type { Site } from "../render.js";
import { ENTRY_INDEX } from "./addresses.js";
import { guardLink } from "./lists.js";
import { entryLink, footprintSites, hrefTo, subjectAbout, subjectLink, systemLink, type Place } from "./published.js";
import { reachHtml } from "./reach.js";

const TITLES = { writes: "Writes", "may write": "May write", sends: "Sends", reads: "Reads" };

export type StoryResult = PageFlow | { problem: string };

/**
 * Traces an entry's story. A failure is returned as a problem, so that the footprint and the rest of the site are still
 * built.
 */
export async function storyOf({ view }: Config, cache: Cache, { symbol }: NamedEntry): Promise<StoryResult> {
  try {
    const traced = await cache.ask("flow", symbol, view);
    return pageFlow({ ...traced, ...diagramOf(traced.flow), view }, { symbol, view: {} }, "story");
  } catch (error) {
    if (error instanceof SeqdocError) return { problem: error.message };
    throw error;
  }
}

export function linkedBy(entry: NamedEntry, story: StoryResult): SourceLocation[] {
  return [...footprintSites(entry), ...("problem" in story ? [] : sitesOf(story))];
}

export async function entryPage(site: Site, place: Place, entry: NamedEntry, story: StoryResult): Promise<string> {
  const { context, config } = site;
  const { published, output, templates, addressOf } = place;
  const { guards, effects, unknown } = entry.footprint;
  let links = 0;
  const source = (at: SourceLocation): object => {
    const id = `code-link-${links++}`;
    return { id, attributes: codeLink(addressOf, at, id), place: symbolAt(at), name: symbolAt(at).replace(/.*\//, "") };
  };
  const effectRows = (use: string): object[] =>
    effects
      .filter(({ action }) => USE_OF[action] === use)
      .map((effect) => {
        const subject = subjectAbout(published, effect);
        const receivers = entry.sent.filter((each) => each.effect === effect && published.named.has(each.receiver));
        return {
          ...subjectLink(place, subject),
          name: effect.label,
          system: systemLink(place, subject.system),
          source: source(effect.site),
          remark: effect.path.length > 0 && `through ${effect.path.join(" › ")}`,
          receivers: receivers.map(({ receiver }) => entryLink(place, receiver)),
        };
      });
  const guardRows = guards.map(({ label, conditional, when, site: at }) => ({
    ...guardLink(place, label),
    source: source(at),
    remark: conditional && `conditional${when ? `: if ${when}` : ""}`,
  }));
  const sections = [
    { title: "Guards", rows: guardRows },
    ...Object.entries(TITLES).map(([use, title]) => ({ title, rows: effectRows(use) })),
    {
      title: "Calls that cannot be followed",
      rows: unknown.map(({ label, why, site: at }) => ({ name: label, source: source(at), remark: why })),
    },
  ]
    .filter(({ rows }) => rows.length > 0)
    .map((section) => ({ ...section, id: section.title.toLowerCase().replaceAll(" ", "-") }));

  const drawn = "problem" in story ? story : await drawSvg(context.cache, output, story.id, story.mermaid);
  if ("problem" in drawn) site.warnings.push(`The story of \`${entry.name}\` cannot be drawn: ${drawn.problem}`);
  const figure =
    "problem" in drawn || "problem" in story
      ? templates.fill("problem", drawn)
      : flowFigure(context, story, drawn.svg, (step) => context.offersOf(step, story, output));
  const body = templates.fill("catalogue-entry", {
    entry,
    index: hrefTo(place, ENTRY_INDEX),
    group: entry.router && { name: entry.router, href: hrefTo(place, ENTRY_INDEX, { filter: entry.router }) },
    source: source(entry.site),
    reach: reachHtml(place, { entry: entry.symbol, site: entry.site, self: entry }),
    figure,
    facts: sections.length > 0 && templates.fill("catalogue-facts", { sections }),
  });
  const excerpts = config.excerpts ? await site.excerptsAt(output, linkedBy(entry, story)) : [];
  return site.layout(output, { title: entry.name, body, excerpts });
}
