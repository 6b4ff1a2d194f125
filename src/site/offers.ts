// Where a reader can go from a step.
import { groupBy } from "../base/collections.js";
import { storyOffers } from "./explore/addresses.js";
import type { Offer, Step } from "./figure.js";
import { flowsOf, type PageFlow, type SitePage } from "./model.js";
import { hrefBetween, symbolAt } from "./names.js";

/** @param output The file of the site that shows the step. */
export type OffersOf = (step: Step, flow: PageFlow, output: string) => Offer[];

/** Offers the callee's diagram, if a page has one. */
export function diagramOffers(pages: SitePage[]): OffersOf {
  const drawn = groupBy(
    pages.flatMap((page) => flowsOf(page).map((flow) => ({ flow, output: page.output }))),
    ({ flow }) => symbolAt(flow.site),
  );
  return ({ declaration }, flow, output) => {
    if (!declaration || symbolAt(declaration) === symbolAt(flow.site)) return [];
    const all = drawn.get(symbolAt(declaration)) ?? [];
    const found = all.find((each) => each.output === output) ?? all[0];
    if (!found) return [];
    const href = `${found.output === output ? "" : hrefBetween(output, found.output)}#${found.flow.id}`;
    return [{ words: "Its diagram", href, key: "d" }];
  };
}

/** Adds what only `serve` can draw. */
export function withStories(offersOf: OffersOf): OffersOf {
  return (step, flow, output) => [...offersOf(step, flow, output), ...storyOffers(step, flow)];
}
