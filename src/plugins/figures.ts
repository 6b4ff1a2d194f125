// Draws a page's diagrams for another doc site. It needs only the page: no config, no compiler and no browser.
import { htmlEscape } from "escape-goat";
import { groupBy, once } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { oneLine } from "../base/words.js";
import { messagesOf } from "../diagram/drawing.js";
import { parseMermaid } from "../formats/mermaid.js";
import { arrowsIn, readSketch } from "../formats/read-sketch.js";
import { inlineSvg } from "../formats/svg.js";
import { namesInComments, printNames } from "../pages/names.js";
import type { Fence, Marked, Region, Span } from "../pages/page.js";
import { parsePage } from "../pages/parse.js";
import { figureHtml, numbered, stepsOf, type FigureFlow, type Step } from "../site/figure.js";
import { isWebAddress, symbolNamer } from "../site/names.js";
import { loadTemplates } from "../site/templates.js";
import { listingHtml } from "./listings.js";

/** A figure's HTML, with the span of the page that it replaces. */
export interface Figure extends Span {
  html: string;
}

/** The first class scopes the styles. The others keep Starlight's styles and VitePress's router out. */
export const WRAPPER_CLASSES = "seqdoc not-content vp-raw";

const templates = once(() => loadTemplates({ root: "." }));

export const styles = once(() => {
  const { read } = templates();
  return `.seqdoc {\n${read("flow.css")}${read("map.css")}}\n${read("host.css")}`;
});

/** The figures' script. Each page with a figure includes it, but it runs only once, and only in a browser. */
export const script = once(() => {
  const scripts = ["view.js", "host.js", "figure.js", "walk.js"].map(templates().read);
  return `if (typeof document !== "undefined" && !window.seqdocView) {\n${scripts.join("")}}`;
});

export function assetsHtml(): string {
  return `<style>${styles()}</style><script type="module">${script()}</script>`;
}

/** A figure for each region that `build` has filled, and for each sketch, in the page's order. */
export function figuresIn(file: string, text: string): Figure[] {
  if (!/seqdoc/i.test(text)) return [];
  const { regions, listings, fences } = parsePage(file, text);
  const [nameOf, sketchNameOf] = [symbolNamer(), symbolNamer()];
  const figure = ({ start, end, line }: Marked | Fence, make: () => string | undefined): Figure[] => {
    try {
      const html = make();
      return html === undefined ? [] : [{ start, end, html }];
    } catch (error) {
      throw new SeqdocError(`This diagram cannot be drawn: ${oneLine((error as Error).message)}`, { file, line });
    }
  };
  const draw = (place: Marked | Fence, id: string, mermaid: string, flow: FigureFlow): Figure[] =>
    figure(place, () => figureHtml(templates(), id, inlineSvg(mermaid, `${id}-picture`), flow));
  const maps = listings.flatMap(({ content, ...place }, index) =>
    figure(place, () => content && listingHtml(templates(), `seqdoc-${place.kind}-${index + 1}`, content)),
  );
  const flows = regions.flatMap((region) => {
    const id = `flow-${nameOf(region.symbol)}`;
    const mermaid = region.content?.mermaid;
    return mermaid === undefined ? [] : draw(region, id, mermaid, flowOf(region, mermaid, id));
  });
  const sketches = fences.flatMap((fence) => {
    if (!fence.isSketch) return [];
    const { heading, parts } = readSketch(fence.mermaid);
    const entry = heading?.text.replace(/\s+(\{|\w+:\s).*/, "") || "Sketch";
    const id = `sketch-${sketchNameOf(entry)}`;
    const steps = numbered(arrowsIn(parts), id).map((step) => linked(step));
    return draw(fence, id, fence.mermaid, { entry, steps, list: "folded" });
  });
  return [...flows, ...maps, ...sketches].toSorted((a, b) => a.start - b.start);
}

function flowOf({ symbol, content }: Region, mermaid: string, id: string): FigureFlow {
  const { steps: listed, isFolded, names } = content!;
  const drawing = parseMermaid(mermaid);
  // Use each message's index in the step list as its site, so that a reply gets the link of the call that it answers.
  for (const [index, message] of messagesOf(drawing).entries()) message.site = { file: "", line: index };
  // With no list, the diagram's comments hold the names, by the label of their step.
  const commented = groupBy(namesInComments(drawing.record), ({ step }) => step);
  const steps = stepsOf(drawing, id).map((step, index) => ({
    ...linked(step, step.site && listed[step.site.line]?.url),
    names: printNames(listed[index]?.names ?? commented.get(oneLine(step.label)) ?? []),
  }));
  const notDrawn = printNames(commented.get(undefined) ?? names.filter(({ step }) => step === undefined));
  return { entry: symbol, steps, notDrawn, list: listed.length === 0 ? "none" : isFolded ? "folded" : "open" };
}

function linked(step: Step, url = ""): FigureFlow["steps"][number] {
  return { ...step, link: htmlEscape` href="${isWebAddress(url) ? url : `#${step.id}`}"` };
}

/**
 * How a doc site shows a code link, or `undefined` for any other link. The title becomes just the symbol. A relative
 * address is dropped, since it would be dead there or would make the site publish the source file.
 */
export function shownCodeLink(
  url: string,
  title: string | null | undefined,
): { url?: string; title: string } | undefined {
  const reference = /^code:\s*(.*?)(?: ~[\da-z.]+)?$/s.exec(title ?? "")?.[1];
  return reference === undefined ? undefined : { url: isWebAddress(url) ? url : undefined, title: reference };
}
