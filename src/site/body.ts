// Fills the slots of a page's prose: diagrams, links and images.
import { htmlEscape } from "escape-goat";
import type { SourceLocation } from "../base/error.js";
import { oneLine } from "../base/words.js";
import type { Cache } from "../engine/cache.js";
import type { AddressOf } from "./addresses.js";
import type { PageStep, SitePage } from "./model.js";
import { fillSlots, type Slot } from "./prose/model.js";
import type { References } from "./references.js";
import type { Templates } from "./templates.js";

export interface RenderContext {
  cache: Cache;
  templates: Templates;
  references: References;
  addressOf: AddressOf;
}

export async function renderBody(
  page: SitePage,
  { cache, templates, references, addressOf }: RenderContext,
): Promise<string> {
  /** The attributes of a link to code. The script finds the excerpt by them. */
  const codeLink = (site: SourceLocation): string =>
    htmlEscape` href="${addressOf(site, page.output)}" data-file="${site.file}" data-line="${site.line}"`;

  function draw(mermaid: string, id: string): Promise<{ svg: string } | { problem: string }> {
    return cache.derived(`site diagram ${page.page.file} ${id}`, mermaid, async () => {
      const { renderInlineSvg } = await import("../formats/svg.js");
      return renderInlineSvg(mermaid, `${id}-picture`).then(
        (svg) => ({ svg }),
        (error: Error) => ({ problem: oneLine(error.message) }),
      );
    });
  }

  async function flowFigure(index: number): Promise<string> {
    const diagram = page.diagrams[index];
    if (!diagram) return "";
    if ("problem" in diagram) return templates.fill("problem", diagram);
    const { id, entry, site, steps } = page.flows[index]!;
    const drawn = await draw(diagram.mermaid, id);
    if ("problem" in drawn) return undrawable(diagram.mermaid, drawn.problem, 1);
    const linked = steps.map((step) => ({ ...step, link: step.site ? codeLink(step.site) : ` href="#${step.id}"` }));
    return templates.fill("figure", {
      id,
      width: widthOf(drawn.svg),
      svg: withLinks(drawn.svg, entry, linked),
      flow: { entry, link: codeLink(site), steps: linked, list: diagram.view.steps ?? "folded" },
    });
  }

  async function sketchFigure(mermaid: string, line: number, id: string): Promise<string> {
    const drawn = await draw(mermaid, id);
    if ("problem" in drawn) return undrawable(mermaid, drawn.problem, line);
    const svg = drawn.svg.replace("<svg ", '<svg aria-label="Sequence diagram" ');
    return templates.fill("figure", { id, width: widthOf(svg), svg });
  }

  function undrawable(source: string, reason: string, line: number): string {
    page.warn(line, `This diagram cannot be drawn: ${reason}`);
    return templates.fill("problem", { problem: reason, source });
  }

  function fill(slot: Slot, index: number): Promise<string> | string {
    switch (slot.kind) {
      case "flow":
        return flowFigure(slot.index);
      case "sketch":
        return sketchFigure(slot.mermaid, slot.line, `sketch-${index}`);
      case "link":
        return references.link(page, slot);
      case "image":
        return references.image(page, slot);
      case "code link": {
        const target = page.targets[slot.index];
        if (!target || "problem" in target) return htmlEscape` class="dead" title="${target?.problem ?? ""}"`;
        return htmlEscape` class="code-link" title="${target.link.reference}"` + codeLink(target.site);
      }
    }
  }

  const fillings: string[] = [];
  for (const [index, slot] of page.prose.slots.entries()) fillings.push(await fill(slot, index));
  return fillSlots(page.prose.html, fillings);
}

function widthOf(svg: string): number {
  return Math.ceil(Number(/viewBox="\S+ \S+ (\S+)/.exec(svg)![1]));
}

/** Makes each arrow a link. Mermaid writes the messages in order, each as one group with no other inside. */
function withLinks(svg: string, entry: string, steps: (PageStep & { link: string })[]): string {
  let next = 0;
  return svg
    .replace('role="img"', () => htmlEscape`role="group" aria-label="Sequence diagram of ${entry}"`)
    .replace(/ data-(id|ast)="[^"]*"(?=[^<>]*>)/g, "")
    .replace(/<g class="message".*?<\/g>/gs, (group) => {
      const { id, number, label, from, to, link } = steps[next++]!;
      const opening = htmlEscape`<a class="step" id="${id}" aria-label="${number}. ${label}, from ${from} to ${to}"`;
      return `${opening}${link}>${group}</a>`;
    });
}
