// Draws what changed, with a few arrows of context. Added steps are on green, and removed ones are crossed and on red.
import { remember } from "../base/collections.js";
import { plural } from "../base/words.js";
import { words } from "../flow/conditions.js";
import { shortText, stopText, wholeText } from "./captions.js";
import type { Comparison, Gap } from "./changes.js";
import { allItems, box, childrenOf, lifelinesOf, messagesOf, type Drawing, type Item } from "./drawing.js";
import type { Placed, Within } from "./placed.js";

/** How many steps that did not change are drawn on each side of one that did. */
const CONTEXT = 2;

/** A step that is gone, and the boxes around it that are gone with it. */
interface Gone {
  item: Placed["item"];
  around: Within[];
}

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
  /** The removed steps, by the item that they now follow, or by the list that they start. */
  const gone = new Map<Item | Item[], Gone[]>();
  for (const { kind, step } of changes) {
    const gap = step && gaps.get(step);
    if (gap) {
      const { anchor, around } = anchorOf(step, gap, after);
      const listed = remember(gone, anchor, () => []);
      if (!listed.some(({ item }) => item === step.item)) listed.push({ item: step.item, around });
    } else if (step && kind !== "removed" && kind !== "undrawn")
      verdicts.set(step.item, kind === "added" ? kind : "changed");
  }
  const rank = new Map(allItems(before.items).map((item, index) => [item, index]));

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

  function drawGone(listed: Gone[] = [], at: string): Item[] {
    return listed
      .toSorted((a, b) => rank.get(a.item)! - rank.get(b.item)!)
      .map(({ item, around }) =>
        around.reduceRight(
          (inner, { box: { type, sections }, index }) => {
            const section = { ...sections[index]!, items: [inner] };
            return { kind: "box", type: type === "choice" ? "optional" : type, sections: [section] };
          },
          shade(item, "removed", at),
        ),
      );
  }

  function markItem(item: Item, at: string): Item[] {
    if (item.kind === "box")
      return [{ ...item, sections: item.sections.map((each) => ({ ...each, items: mark(each.items, at) })) }];
    if (item.kind === "note" && item.isSummary) return [];
    if (verdicts.has(item)) return [shade(item, verdicts.get(item)!, at)];
    if (item.kind === "stop") return [{ kind: "note", over: [at], lines: [stopText(item, shortText)] }];
    return [item.kind === "message" ? { ...item, inside: mark(item.inside, item.to) } : item];
  }

  function mark(items: Item[], at: string): Item[] {
    const marked = items.flatMap((item) => [...markItem(item, at), ...drawGone(gone.get(item), at)]);
    return [...drawGone(gone.get(items), at), ...marked];
  }

  const marked = mark(after.items, owner);
  const items = shaded.size > 0 ? keepNear(marked, shaded, owner) : after.items;
  const used = new Set(allItems(items).flatMap(lifelinesOf));
  return { participants: participants.filter(({ id }) => used.has(id)), record: [], items };
}

/**
 * Places a removed step beside the neighbour that shares most of its boxes, and outside that neighbour's other boxes.
 */
function anchorOf(
  step: Placed,
  { previous, next, parent }: Gap,
  after: Drawing,
): { anchor: Item | Item[]; around: Within[] } {
  const boxesOf = ({ item, within }: Placed): Within[] =>
    item.kind === "stop" && item.when ? within.slice(0, -1) : within;
  const titleOf = (each: Within | undefined): string | undefined =>
    each && wholeText(each.box.sections[each.index]!.title);
  const own = boxesOf(step);
  const shared = (other: Placed | undefined): number => {
    const differs = other ? own.findIndex((each, at) => titleOf(each) !== titleOf(boxesOf(other)[at])) : 0;
    return differs < 0 ? own.length : differs;
  };
  const depth = Math.max(shared(previous), shared(next));
  const around = own.slice(depth);
  if (previous && shared(previous) === depth) return { anchor: boxesOf(previous)[depth]?.box ?? previous.item, around };
  const section = next && boxesOf(next)[depth - 1];
  const inside = parent?.item.kind === "message" ? parent.item.inside : after.items;
  return { anchor: section ? section.box.sections[section.index]!.items : inside, around };
}

/** Keeps the changed items, those near them, and the calls and boxes that hold any of these. */
function keepNear(all: Item[], changed: Set<Item>, owner: string): Item[] {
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
