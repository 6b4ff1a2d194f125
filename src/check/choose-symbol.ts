import type { Found } from "../flow/analysis.js";
import { linksFile } from "../links/linker.js";
import type { Page } from "../pages/page.js";

export interface Problem {
  problem: string;
}

/**
 * Picks the match whose file the page already links. The `nearest` addresses are tried first, and then the whole page.
 */
export function choose(
  found: Found,
  page: Page,
  nearest: (string | undefined)[],
): Found["matches"][number] | undefined {
  if (found.matches.length < 2) return found.matches[0];
  const linked = (urls: (string | undefined)[]): Found["matches"] => {
    const matches = found.matches.filter(({ site }) => urls.some((url) => url && linksFile(url, site.file, page.file)));
    // Prefer the longer path, since a link to `b/a.ts` also ends in `a.ts`.
    return matches.filter(({ site }) => !matches.some((other) => other.site.file.endsWith(`/${site.file}`)));
  };
  const everywhere = [...page.links, ...page.regions.flatMap(({ content }) => content?.steps ?? [])].map(
    ({ url }) => url,
  );
  const [match, rival] =
    [...nearest.map((url) => linked([url])), linked(everywhere)].find((matches) => matches.length > 0) ?? [];
  return rival ? undefined : match;
}
