// Draws what changed, with a few arrows around it: what is new on green, and what is gone, crossed, on red.
import { remember } from "../base/collections.js";
import { plural } from "../base/words.js";
import { words } from "../flow/conditions.js";
import { shortText, stopText } from "./captions.js";
import type { Comparison } from "./changes.js";
import { allItems, box, childrenOf, lifelinesOf, messagesOf, type Drawing, type Item } from "./drawing.js";
import type { Placed } from "./placed.js";

/** How many steps that did not change are drawn on each side of one that did. */
const CONTEXT = 2;

export function drawChanges(before: Drawing, after: Drawing, { changes, gaps }: Comparison, owner: string): Drawing {
  const participants = [...after.participants];
  const renamed = new Map(changes.flatMap((each) => (each.kind === "lifeline" ? [[each.from, each.to]] : [])));
  const idFor = (oldId: string): string => {
    const old = before.participants.find(({ id }) => id === oldId) ?? { id: oldId, label: oldId };
    const label = renamed.get(old.label) ?? old.label;
    if (!participants.some((each) => each.label === label)) participants.push({ ...old, id: `gone ${oldId}` });
    return participants.find((each) => each.label === label)!.id;
  };

  const verdicts = new Map<Item, string>();
  /** What is gone, by the item that now follows it, or by the list at whose end it stood. */
  const gone = new Map<Item | Item[], Set<Placed["item"]>>();
  for (const { kind, step } of changes) {
    const gap = step && gaps.get(step);
    const holder = gap?.parent?.item.kind === "message" ? gap.parent.item.inside : after.items;
    if (gap) remember(gone, gap.next?.item ?? holder, () => new Set()).add(step.item);
    else if (step && kind !== "removed") verdicts.set(step.item, kind === "added" ? kind : "changed");
  }

  const shaded = new Set<Item>();
  function shade(item: Placed["item"], verdict: string, at: string): Item {
    const isGone = verdict === "removed";
    const text =
      item.kind === "message" ? item.label : item.kind === "note" ? item.lines.join(" ") : stopText(item, shortText);
    const label = `${verdict} · ${text}`;
    let drawn: Item = { kind: "note", over: [at], lines: [label] };
    if (item.kind === "message" && isGone)
      drawn = { kind: "message", from: idFor(item.from), to: idFor(item.to), arrow: "gone", label, inside: [] };
    else if (item.kind === "message") drawn = { ...item, label, inside: mark(item.inside, item.to) };
    shaded.add(drawn);
    return box(isGone ? "removed" : "added", words(""), [drawn]);
  }

  function mark(items: Item[], at: string): Item[] {
    const goneAt = (place: Item | Item[]): Item[] =>
      [...(gone.get(place) ?? [])].map((each) => shade(each, "removed", at));
    const marked = items.flatMap((item): Item[] => {
      if (item.kind === "box")
        return [{ ...item, sections: item.sections.map((each) => ({ ...each, items: mark(each.items, at) })) }];
      if (item.kind === "note" && item.isSummary) return [];
      const verdict = verdicts.get(item);
      if (verdict) return [...goneAt(item), shade(item, verdict, at)];
      if (item.kind === "stop")
        return [...goneAt(item), { kind: "note", over: [at], lines: [stopText(item, shortText)] }];
      return [...goneAt(item), item.kind === "message" ? { ...item, inside: mark(item.inside, item.to) } : item];
    });
    return [...marked, ...goneAt(items)];
  }

  const marked = mark(after.items, owner);
  const items = shaded.size > 0 ? around(marked, shaded, owner) : after.items;
  const used = new Set(allItems(items).flatMap(lifelinesOf));
  return { participants: participants.filter(({ id }) => used.has(id)), record: [], items };
}

/** Keeps the changed items, those near them, and the calls and boxes that hold any of these. */
function around(all: Item[], changed: Set<Item>, owner: string): Item[] {
  const steps = allItems(all).filter(({ kind }) => kind !== "box");
  const near = new Set(
    steps.flatMap((step, at) => (changed.has(step) ? steps.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1) : [])),
  );
  const isShown = (item: Item): boolean => near.has(item) || childrenOf(item).some(isShown);

  function prune(items: Item[], at: string): Item[] {
    const kept: Item[] = [];
    let skipped: Item[] = [];
    const tell = (): void => {
      const count = messagesOf({ items: skipped }).length;
      if (count > 0) kept.push({ kind: "note", over: [at], lines: [`… ${plural(count, "more call")}`] });
      skipped = [];
    };
    for (const item of items) {
      if (!isShown(item)) {
        skipped.push(item);
        continue;
      }
      tell();
      if (item.kind === "box") {
        const sections = item.sections.map((each) => ({ ...each, items: prune(each.items, at) }));
        for (const section of sections)
          if (section.items.length === 0) section.items.push({ kind: "note", over: [at], lines: ["…"] });
        kept.push({ ...item, sections });
      } else if (item.kind !== "message" || item.inside.length === 0) kept.push(item);
      else if (item.inside.some(isShown)) kept.push({ ...item, inside: prune(item.inside, item.to) });
      else kept.push({ ...item, mark: "folded", inside: [] });
    }
    tell();
    return kept;
  }

  return prune(all, owner);
}
