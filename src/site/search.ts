// What the search box looks through. It holds the pages' words and the diagrams' labels, and no source.
import { plural } from "../base/words.js";
import { encodePath } from "../links/hosts.js";
import type { IndexedFunction } from "./functions.js";
import type { SitePage } from "./model.js";
import { FUNCTIONS } from "./names.js";

interface Found {
  kind: "page" | "step" | "function";
  /** From the site's top. */
  href: string;
  title: string;
  where: string;
  text: string;
}

/** A script, since a page from `file://` cannot fetch. */
export function searchData(pages: SitePage[], functions: IndexedFunction[]): string {
  const found = [...pages.flatMap(onPage), ...functions.map(ofFunction)];
  return `window.seqdocSearchData = ${JSON.stringify(found).replaceAll("<", "\\u003c")};\n`;
}

function onPage({ output, title: pageTitle, prose, flows }: SitePage): Found[] {
  const address = (id: string): string => encodePath(output) + (id && `#${id}`);
  const sections = prose.sections
    .filter(({ depth, text }) => depth > 0 || text || !prose.hasTopHeading)
    .map(({ id, depth, title, text }): Found => {
      const isTop = depth <= 1;
      return { kind: "page", href: address(id), title: title || pageTitle, where: isTop ? "" : pageTitle, text };
    });
  const steps = flows.flatMap((flow) =>
    (flow?.steps ?? []).map(({ id, number, label, from, to }): Found => ({
      kind: "step",
      href: address(id),
      title: label,
      where: `${pageTitle} › ${flow!.entry}, step ${number}`,
      text: `${from} → ${to}`,
    })),
  );
  return [...sections, ...steps];
}

function ofFunction({ id, name, uses }: IndexedFunction): Found {
  return {
    kind: "function",
    href: `${FUNCTIONS}#${id}`,
    title: name,
    where: `In ${plural(uses.length, "flow")}`,
    text: "",
  };
}
