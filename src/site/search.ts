// The data for the search box. It holds the pages' text and the diagrams' labels, but no source.
import { plural } from "../base/words.js";
import { encodePath } from "../links/hosts.js";
import type { Step } from "./figure.js";
import type { IndexedFunction } from "./functions.js";
import { flowsOf, type SitePage } from "./model.js";
import { FUNCTIONS, OWN_FOLDER } from "./names.js";

export const SEARCH_DATA = `${OWN_FOLDER}/search-data.js`;

export interface Found {
  kind: "page" | "step" | "function" | "story" | "entry" | "system" | "subject";
  /** Relative to the site's root. */
  href: string;
  title: string;
  where: string;
  text: string;
}

export function searchData(pages: SitePage[], functions: IndexedFunction[], more: Found[]): string {
  return searchScript([...pages.flatMap(onPage), ...functions.map(ofFunction), ...more]);
}

/** Wraps the data in a script, since a page from `file://` cannot fetch. */
export function searchScript(found: Found[]): string {
  return `window.seqdocSearchData = ${JSON.stringify(found).replaceAll("<", "\\u003c")};\n`;
}

function onPage(page: SitePage): Found[] {
  const { output, title: pageTitle, prose } = page;
  const address = (id: string): string => encodePath(output) + (id && `#${id}`);
  const sections = prose.sections
    .filter(({ depth, text }) => depth > 0 || text || !prose.hasTopHeading)
    .map(({ id, depth, title, text }): Found => {
      const isTop = depth <= 1;
      return { kind: "page", href: address(id), title: title || pageTitle, where: isTop ? "" : pageTitle, text };
    });
  const steps = flowsOf(page).flatMap((flow) => {
    const at = (step: Step | undefined, title: string, text = ""): Found => ({
      kind: "step",
      href: address((step ?? flow).id),
      title,
      where: `${pageTitle} › ${flow.entry}${step ? `, step ${step.number}` : ""}`,
      text,
    });
    return [
      ...flow.steps.map((step) => at(step, step.label, describe(step))),
      ...flow.remarks.map(({ step, text }) => at(step, text)),
    ];
  });
  return [...sections, ...steps];
}

/** A step's searchable text. It includes the function's name, in case the label differs. */
function describe({ from, to, label, callee = label }: Step): string {
  return `${from} → ${to}${callee.endsWith(label) ? "" : ` · ${callee}`}`;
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
