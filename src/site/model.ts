import type { SourceLocation } from "../base/error.js";
import type { SurveyedPage } from "../check/survey.js";
import type { Prose } from "./prose/model.js";

export interface SitePage extends SurveyedPage {
  /** Its file within the site. */
  output: string;
  title: string;
  prose: Prose;
  /** One for each of its regions that can be drawn, at the region's index. */
  flows: (PageFlow | undefined)[];
  warn(line: number, message: string): void;
}

export interface PageFlow {
  id: string;
  entry: string;
  site: SourceLocation;
  steps: PageStep[];
}

export interface PageStep {
  id: string;
  number: number;
  label: string;
  /** The labels of its lifelines. */
  from: string;
  to: string;
  mark?: string;
  callee?: string;
  site?: SourceLocation;
  declaration?: SourceLocation;
}

/** The lines that the page's arrows and code links lead to. */
export function linkedSites({ flows, targets }: SitePage): SourceLocation[] {
  const steps = flows.flatMap((flow) => flow?.steps ?? []);
  return [...steps, ...targets].flatMap((each) => ("site" in each && each.site) || []);
}
