// A small sequence diagram of one change: the calls that lead to it, and the change on green or red.
import { remember } from "../base/collections.js";
import { box, MORE_CALLS, type Drawing, type Item, type Message } from "../diagram/drawing.js";
import { words } from "../flow/conditions.js";
import { fitForMermaid } from "../formats/mermaid.js";
import type { TrailCall } from "../graph/profile.js";
import { nameOf } from "./entries.js";
import type { Arrow, Cause } from "./model.js";

/** If a path has more calls than this, only its first and last are drawn. */
const MOST_CALLS = 3;

export function pictureOf(entry: Cause["entries"][number], arrows: Arrow[]): string {
  const lifelines = new Set([entry.owner]);
  const items: Item[] = [{ kind: "note", over: [entry.owner], lines: [nameOf(entry), MORE_CALLS] }];
  const message = (from: string, to: string, label: string): Message => {
    lifelines.add(to);
    return { kind: "message", from, to, arrow: "call", label, inside: [] };
  };
  const drawn = new Map<string, Message>();
  for (const { label, trail, shade, isConditional } of arrows.toSorted(byPlace)) {
    const way = shortened(trail);
    let [from, siblings, key] = [entry.owner, items, ""];
    for (const { name, to, place, when } of way.slice(0, -1)) {
      key += `${place} ${name} ${to} `;
      const call = remember(drawn, key, () => {
        const made = message(from, to, name);
        siblings.push(onlyIf(when, made));
        return made;
      });
      [from, siblings] = [to, call.inside];
    }
    const own = message(from, way.at(-1)?.to ?? from, shade ? `${shade} · ${label}` : label);
    if (shade === "removed") own.arrow = "gone";
    const isUnexplained = isConditional && !way.some(({ when }) => when);
    const item = onlyIf(isUnexplained ? "on some paths" : way.at(-1)?.when, own);
    siblings.push(shade ? box(shade, words(""), [item]) : item);
  }
  const drawing: Drawing = { participants: [...lifelines].map((label) => ({ id: label, label })), record: [], items };
  return fitForMermaid(drawing).mermaid;
}

function onlyIf(when: string | undefined, item: Item): Item {
  return when ? box("optional", words(when), [item]) : item;
}

/** The calls that are drawn. One that is left out passes its condition on to the next. */
function shortened(trail: TrailCall[]): TrailCall[] {
  const named = trail.slice(0, -1).filter(({ isAnonymous }) => !isAnonymous);
  const isCut = named.length > MOST_CALLS;
  const kept = [...(isCut ? [named[0]!, named.at(-1)!] : named), ...trail.slice(-1)];
  return kept.map((call, index) => {
    const since = trail.slice(trail.indexOf(kept[index - 1]!) + 1, trail.indexOf(call) + 1);
    const name = isCut && index === 1 ? `… ${call.name}` : call.name;
    return { ...call, name, when: since.findLast(({ when }) => when)?.when };
  });
}

/** Sorts arrows in the order in which they run, with removed ones first. */
function byPlace(a: Arrow, b: Arrow): number {
  const isGone = ({ shade }: Arrow): number => Number(shade === "removed");
  const differences = a.trail.map(({ place }, depth) => place - (b.trail[depth]?.place ?? -1));
  return isGone(b) - isGone(a) || (differences.find(Boolean) ?? 0);
}
