// A map or a list, for another doc site.
import type { Section } from "../catalogue/sections.js";
import { flowchartSvg } from "../formats/flowchart-svg.js";
import type { ListingContent } from "../pages/page.js";
import { mapFigure } from "../site/catalogue/map-figure.js";
import { isWebAddress } from "../site/names.js";
import type { Templates } from "../site/templates.js";

/**
 * The HTML that replaces a listing. A list is replaced only if it has a relative link, which would be dead in the site
 * or would publish the source file.
 */
export function listingHtml(
  templates: Templates,
  id: string,
  { mermaid, sections }: ListingContent,
): string | undefined {
  if (mermaid !== undefined) return mapFigure(templates, id, flowchartSvg(mermaid, `${id}-picture`), sections);
  const isRelative = (url: string | undefined): boolean => url !== undefined && !isWebAddress(url);
  if (!sections.some(({ rows }) => rows.some(({ url }) => isRelative(url)))) return undefined;
  const unlinked = sections.map((section): Section => ({
    ...section,
    rows: section.rows.map((row) => (isRelative(row.url) ? { ...row, url: undefined } : row)),
  }));
  return templates.fill("catalogue-words", { sections: unlinked });
}
