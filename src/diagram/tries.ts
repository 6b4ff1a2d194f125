// Gives a `try` a box only where the box tells something: a handler's calls, or that a throw is caught.
import { words } from "../flow/conditions.js";
import { optional, titleOf, type Arm } from "./choices.js";
import type { Item, Section } from "./drawing.js";
import { areStops, escaping, throwsFrom, under } from "./stops.js";

export function drawTry([tried, ...handlers]: Arm[]): Item[] {
  const { items } = tried!;
  const caught = handlers.find(({ role, items: inside }) => role === "catch" && !isRethrow(inside[0]));
  const last = handlers.find(({ role, items: inside }) => role === "finally" && inside.length > 0);

  // With nothing drawn that could fail, an error that is passed on is not worth a word.
  if (items.length === 0) {
    const handled = caught?.items ?? [];
    const shown = areStops(handled) ? escaping(handled, ({ verb, what }) => verb === "throws" && !what) : handled;
    return [...optional(caught?.condition ?? words("an error is caught"), shown), ...(last?.items ?? [])];
  }
  const plain = last ? undefined : withoutBox(items, caught);
  if (plain) return plain;

  const sectionOf = (arm: Arm): Section => ({
    title: titleOf(arm),
    items: arm.items,
    ...(arm === caught && { role: "catch" }),
  });
  const sections: Section[] =
    caught?.items.length === 0 && !caught.condition
      ? [{ title: words("try, and catch errors"), role: "catch", items }]
      : [tried!, ...(caught ? [caught] : [])].map(sectionOf);
  return [{ kind: "box", type: "try", sections: last ? [...sections, sectionOf(last)] : sections }];
}

function isRethrow(item: Item | undefined): boolean {
  return item?.kind === "stop" && item.verb === "throws" && !item.what && !item.when;
}

function withoutBox(items: Item[], caught: Arm | undefined): Item[] | undefined {
  if (!caught) return items;
  if (caught.items.length === 0) {
    if (throwsFrom(items).length === 0) return items;
    return areStops(items) ? escaping(items, ({ verb }) => verb === "throws") : undefined;
  }
  const [call, other] = items;
  if (call?.kind !== "message" || other || call.inside.length > 0 || !areStops(caught.items)) return undefined;
  const failed = caught.condition ?? words(`${call.label} fails`);
  return [call, ...caught.items.map((stop) => under([failed], stop))];
}
