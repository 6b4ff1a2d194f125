import { remember } from "../base/collections.js";
import { stopText, wholeText } from "./captions.js";
import type { Item } from "./drawing.js";
import { ownStops } from "./stops.js";

/** Gives equal keys to lists of items that would be drawn alike. */
export type ShapeOf = (items: Item[]) => string;

export function shapes(): ShapeOf {
  const known = new Map<Item, number>();
  const numbers = new Map<string, number>();
  const drawnAs: ShapeOf = (items) => items.map(numberOf).join();

  function numberOf(item: Item): number {
    return remember(known, item, () => remember(numbers, JSON.stringify(partsOf(item)), () => numbers.size));
  }

  function partsOf(item: Item): unknown {
    if (item.kind === "note") return item;
    if (item.kind === "stop") return stopText(item);
    if (item.kind === "box")
      return [item.type, item.sections.map((each) => [wholeText(each.title), drawnAs(each.items)])];
    return [item.callee, item.from, item.to, item.arrow, item.label, drawnAs(item.inside)];
  }

  // Two stops that read alike may leave different blocks. Inside a call, the same body has the same blocks.
  return (items) => [drawnAs(items), ...ownStops(items).map(({ target }) => target)].join();
}
