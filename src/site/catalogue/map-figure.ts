// Renders a map as HTML, for the site and for the doc-site plugins.
import { htmlEscape } from "escape-goat";
import type { Section } from "../../catalogue/sections.js";
import { LEGEND } from "../../pages/write-listing.js";
import { widthOf } from "../figure.js";
import type { Templates } from "../templates.js";

/** @param hrefs Where each node leads, by its id. */
export function mapFigure(
  templates: Templates,
  id: string,
  svg: string,
  sections: Section[],
  hrefs = new Map<string, string | undefined>(),
): string {
  // Mermaid writes each node as one group with no other inside.
  const linked = svg
    .replace('role="img"', 'role="group" aria-label="Map of the system"')
    .replace(/<g class="node [^>]*? data-id="(\w+)".*?<\/g>/gs, (group, node: string) => {
      const href = hrefs.get(node);
      return href ? `${htmlEscape`<a href="${href}">`}${group}</a>` : group;
    });
  return templates.fill("catalogue-map", {
    id,
    width: widthOf(svg),
    svg: linked,
    legend: LEGEND,
    hasLinks: [...hrefs.values()].some(Boolean),
    words: templates.fill("catalogue-words", { sections }),
  });
}
