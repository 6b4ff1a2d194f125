// The address of a story. It holds the page's whole state, so it can be bookmarked, shared and reloaded.
import type { View } from "../../config/view.js";
import { ANONYMOUS } from "../../flow/model.js";
import type { Offer, Step } from "../figure.js";
import type { PageFlow } from "../model.js";
import { OWN_FOLDER, symbolAt } from "../names.js";

export const ENTRIES = `${OWN_FOLDER}/explore.html`;
export const STORY = `${OWN_FOLDER}/story.html`;

export const CHANGES = ["open", "fold", "hide"] as const;

export type Change = (typeof CHANGES)[number];

export interface Story {
  symbol: string;
  /** Tells apart the functions of one line, where the symbol is a line. */
  callee?: string;
  view: View;
  /** A change still to be applied to the view. `call` is a callee, or the line that declares an anonymous one. */
  change?: { how: Change; call: string };
}

/** Builds a story's address. The browser adds the trail to it, as `from`. */
export function storyAddress({ symbol, callee, view = {}, change }: Pick<Story, "symbol"> & Partial<Story>): string {
  const query = new URLSearchParams({ symbol, ...(callee && { callee }) });
  if (Object.keys(view).length > 0) query.set("view", JSON.stringify(view));
  if (change) query.set(change.how, change.call);
  return `/${STORY}?${query}`;
}

/** The name of a call in `Story.change`. */
export function callName({ callee, declaration }: Pick<Step, "callee" | "declaration">): string | undefined {
  return callee === ANONYMOUS ? declaration && symbolAt(declaration) : callee;
}

/** Offers the callee as a story of its own, and the same flow with this call opened, folded or hidden. */
export function storyOffers(step: Step, { site, symbol, view }: PageFlow): Offer[] {
  const { callee, declaration, mark, isOpen } = step;
  const call = callName(step);
  if (!call || (declaration && symbolAt(declaration) === symbolAt(site))) return [];
  const offer = (how: Change, words: string, key: string): Offer => ({
    words,
    key,
    href: storyAddress({ symbol, view, change: { how, call } }),
    isInPlace: true,
  });
  return [
    // An arrow that stands for several implementations has no declaration, and opens only in place.
    declaration && { words: "Its story", href: storyAddress({ symbol: symbolAt(declaration), callee }), key: "o" },
    mark === "folded" && offer("open", isOpen ? "Open the rest" : "Open here", "e"),
    isOpen && offer("fold", "Fold", "f e"),
    // A sketch's arrows have no `isOpen`. They cannot be hidden, since the author chose them.
    isOpen !== undefined && offer("hide", "Hide", "h"),
  ].filter((each) => typeof each === "object");
}
