import type { SourceLocation } from "../base/error.js";
import type { SurveyedPage } from "../check/survey.js";
import type { View } from "../config/view.js";
import type { Step } from "./figure.js";
import type { Prose } from "./prose/model.js";

export interface SitePage extends SurveyedPage {
  /** Its file within the site. */
  output: string;
  title: string;
  prose: Prose;
  /** One for each of its regions that can be drawn, at the region's index. */
  flows: (PageFlow | undefined)[];
  /** One for each of its sketches that names a function, by the line of its fence. */
  sketchFlows: Map<number, PageFlow>;
  warn(line: number, message: string): void;
}

export interface PageFlow {
  id: string;
  entry: string;
  site: SourceLocation;
  mermaid: string;
  steps: Step[];
  notDrawn?: string;
  /** Its notes and unshortened conditions, each with its step. */
  remarks: { text: string; step: Step | undefined }[];
  /**
   * A symbol that names only its entry. With `view`, the options in its marker, it is enough to draw the flow again.
   */
  symbol: string;
  view: View;
  list: NonNullable<View["steps"]>;
}

export function flowsOf({ flows, sketchFlows }: SitePage): PageFlow[] {
  return [...flows.filter((flow) => flow !== undefined), ...sketchFlows.values()];
}

/** The lines that the flow's arrows lead to: each call, and its callee. */
export function sitesOf({ steps }: PageFlow): SourceLocation[] {
  return steps.flatMap(({ site, declaration }) => [site ?? [], declaration ?? []].flat());
}

/** The lines that the page's arrows and code links lead to. */
export function linkedSites(page: SitePage): SourceLocation[] {
  return [...flowsOf(page).flatMap(sitesOf), ...page.targets.flatMap((each) => ("site" in each ? each.site : []))];
}
