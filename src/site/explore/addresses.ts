// The address of a story. It holds all that the page shows, so it can be kept, sent and reloaded.
import type { View } from "../../config/view.js";
import type { Offer, Step } from "../figure.js";
import type { PageFlow } from "../model.js";
import { OWN_FOLDER, symbolAt } from "../names.js";

export const ENTRIES = `${OWN_FOLDER}/explore.html`;
export const STORY = `${OWN_FOLDER}/story.html`;

export interface Story {
  symbol: string;
  /** Tells apart the functions of one line, where the symbol is a line. */
  callee?: string;
  view: View;
  /** The addresses that led here, each without its own trail. */
  trail: string[];
}

export function storyAddress({
  symbol,
  callee,
  view = {},
  trail = [],
}: Pick<Story, "symbol"> & Partial<Story>): string {
  const query = new URLSearchParams({ symbol, ...(callee && { callee }) });
  if (Object.keys(view).length > 0) query.set("view", JSON.stringify(view));
  for (const from of trail) query.append("from", from);
  return `/${STORY}?${query}`;
}

/**
 * Offers the callee as a story of its own, and `story` with this call opened or folded.
 * @param trail What leads back to the step.
 */
export function storyOffers(step: Step, flow: PageFlow, story: Story, trail: string[]): Offer[] {
  const { callee, declaration, mark, isOpen } = step;
  if (!callee || (declaration && symbolAt(declaration) === symbolAt(flow.site))) return [];
  const offers: Offer[] = [];
  // An arrow that stands for several implementations has no declaration, and opens only in place.
  if (declaration)
    offers.push({ words: "Its story", href: storyAddress({ symbol: symbolAt(declaration), callee, trail }), key: "o" });
  if (mark === "folded" || isOpen) {
    const view = isOpen ? moved(story.view, callee, "expand", "leaf") : moved(story.view, callee, "leaf", "expand");
    offers.push({ words: isOpen ? "Fold" : "Open here", href: storyAddress({ ...story, view }), key: "e" });
  }
  return offers;
}

/** Takes `key` out of the list that has it, or else adds it to the opposite list. */
function moved(view: View, key: string, from: "expand" | "leaf", to: "expand" | "leaf"): View {
  const { [from]: listed = [], ...rest } = view;
  if (!listed.includes(key)) return { ...view, [to]: [...new Set([...(view[to] ?? []), key])] };
  const others = listed.filter((each) => each !== key);
  return others.length > 0 ? { ...rest, [from]: others } : rest;
}
