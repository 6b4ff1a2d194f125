import { plural } from "../base/words.js";
import { allItems, lifelinesOf, messagesOf, type Drawing, type Item } from "./drawing.js";

/** Keeps the first `keep` items, and adds a note that says how much is gone. */
export function truncate(drawing: Drawing, keep: number): Drawing {
  let left = keep;
  const cut = (items: Item[]): Item[] =>
    items.flatMap((item): Item[] => {
      if (left-- <= 0) return [];
      if (item.kind === "message") return [{ ...item, inside: cut(item.inside) }];
      if (item.kind !== "box") return [item];
      const sections = item.sections
        .map((each) => ({ ...each, items: cut(each.items) }))
        .filter((each) => each.items.length > 0);
      return sections.length > 0 ? [{ ...item, sections }] : [];
    });
  const items = cut(drawing.items);
  const gone = messagesOf(drawing).length - messagesOf({ items }).length;
  const used = new Set(allItems(items).flatMap(lifelinesOf));
  const participants = drawing.participants.filter(({ id }, index) => index === 0 || used.has(id));
  const lines = [`${plural(gone, "more message")} folded: too many to draw`];
  return { ...drawing, participants, items: [...items, { kind: "note", over: [participants[0]!.id], lines }] };
}
