// Fills the slots of a page's prose: diagrams, links and images.
import { htmlEscape } from "escape-goat";
import type { SourceLocation } from "../base/error.js";
import { oneLine } from "../base/words.js";
import type { Cache } from "../engine/cache.js";
import type { AddressOf } from "./addresses.js";
import type { Published } from "./catalogue/published.js";
import { reachHtml, reachLink } from "./catalogue/reach.js";
import { listingHtml } from "./catalogue/regions.js";
import { figureHtml, type Offer, type Step } from "./figure.js";
import type { PageFlow, SitePage } from "./model.js";
import type { OffersOf } from "./offers.js";
import { fillSlots, type Slot } from "./prose/model.js";
import { lineInPage } from "./prose/source.js";
import type { References } from "./references.js";
import type { Templates } from "./templates.js";

export interface RenderContext {
  cache: Cache;
  templates: Templates;
  references: References;
  addressOf: AddressOf;
  offersOf: OffersOf;
  /** Absent if no page has a map or a list. */
  catalogue?: Published;
  isServed: boolean;
}

export async function renderBody(page: SitePage, context: RenderContext): Promise<string> {
  const { cache, templates, references, addressOf, offersOf, catalogue, isServed } = context;
  const place = catalogue && { published: catalogue, output: page.output, templates, addressOf };

  async function figure(id: string, mermaid: string, line: number, flow?: PageFlow): Promise<string> {
    const drawn = await drawSvg(cache, page.output, id, mermaid);
    if ("problem" in drawn) {
      page.warn(line, `This diagram cannot be drawn: ${drawn.problem}`);
      return templates.fill("problem", { ...drawn, source: mermaid });
    }
    if (!flow) return figureHtml(templates, id, drawn.svg);
    const reach =
      isServed && !catalogue?.inventory.catalogue.isWhole
        ? reachLink(templates, flow)
        : place
          ? reachHtml(place, flow)
          : "";
    const html = flowFigure(context, flow, drawn.svg, (step) => offersOf(step, flow, page.output));
    return html + (reach && `<div data-redrawn>${reach}</div>`);
  }

  function fill(slot: Slot, index: number): Promise<string> | string {
    switch (slot.kind) {
      case "flow": {
        const listed = page.listings[slot.index - page.diagrams.length];
        if (listed)
          return "problem" in listed ? templates.fill("problem", listed) : listingHtml(place!, cache, page, listed);
        const flow = page.flows[slot.index];
        const diagram = page.diagrams[slot.index];
        if (flow) return figure(flow.id, flow.mermaid, 1, flow);
        return diagram ? templates.fill("problem", diagram) : "";
      }
      case "sketch": {
        const flow = page.sketchFlows.get(lineInPage(page.page, slot.line));
        return figure(flow?.id ?? `diagram-${index}`, slot.mermaid, slot.line, flow);
      }
      case "link":
        return references.link(page, slot);
      case "image":
        return references.image(page, slot);
      case "code link": {
        const target = page.targets[slot.index];
        if (!target || "problem" in target) return htmlEscape` class="dead" title="${target?.problem ?? ""}"`;
        const id = `code-link-${index}`;
        const attributes = htmlEscape` class="code-link" id="${id}" title="${target.link.reference}"`;
        return attributes + codeLink(addressOf, target.site, id);
      }
    }
  }

  const fillings: string[] = [];
  for (const [index, slot] of page.prose.slots.entries()) fillings.push(await fill(slot, index));
  return fillSlots(page.prose.html, fillings);
}

export function drawSvg(
  cache: Cache,
  output: string,
  id: string,
  mermaid: string,
): Promise<{ svg: string } | { problem: string }> {
  return cache.derived(`site diagram ${output} ${id}`, mermaid, async () => {
    const { inlineSvg } = await import("../formats/svg.js");
    try {
      return { svg: inlineSvg(mermaid, `${id}-picture`) };
    } catch (error) {
      return { problem: oneLine((error as Error).message) };
    }
  });
}

export function flowFigure(
  { templates, addressOf }: RenderContext,
  flow: PageFlow,
  svg: string,
  offersOf: (step: Step) => Offer[],
): string {
  const steps = flow.steps.map((step) => ({
    ...step,
    link: codeLink(addressOf, step.site, step.id),
    declarationLink: step.declaration && codeLink(addressOf, step.declaration, step.id),
    offers: offersOf(step),
  }));
  const link = addressOf(flow.site) && codeLink(addressOf, flow.site, flow.id);
  return figureHtml(templates, flow.id, svg, { ...flow, link, steps });
}

/**
 * The attributes of a link to code, by which the script finds its excerpt. Where the code has no address, the link
 * leads to `anchor`, and the panel shows the place.
 */
export function codeLink(addressOf: AddressOf, site: SourceLocation | undefined, anchor: string): string {
  const href = htmlEscape` href="${(site && addressOf(site)) ?? `#${anchor}`}"`;
  return href + (site ? htmlEscape` data-file="${site.file}" data-line="${site.line}"` : "");
}
