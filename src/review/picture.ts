// A small sequence diagram of one change: the calls that lead to it, and itself on green or red.
import { box, type Drawing, type Item, type Message } from "../diagram/drawing.js";
import { words } from "../flow/conditions.js";
import { fitForMermaid } from "../formats/mermaid.js";
import { nameOf } from "./entries.js";
import type { Arrow, Cause } from "./model.js";

/** Of a longer way, the first call and the last are drawn. */
const MOST_CALLS = 3;

export function pictureOf(entry: Cause["entries"][number], arrows: Arrow[]): string {
  const lifelines = new Set([entry.owner]);
  const items: Item[] = [{ kind: "note", over: [entry.owner], lines: [nameOf(entry)] }];
  const message = (from: string, to: string, label: string): Message => {
    lifelines.add(to);
    return { kind: "message", from, to, arrow: "call", label, inside: [] };
  };
  for (const { label, trail, shade, when } of arrows.toSorted(byPlace)) {
    const way = trail.slice(0, -1).filter(({ isAnonymous }) => !isAnonymous);
    const isCut = way.length > MOST_CALLS;
    let [from, siblings] = [entry.owner, items];
    for (const [index, { name, to }] of (isCut ? [way[0]!, way.at(-1)!] : way).entries()) {
      const text = isCut && index === 1 ? `… ${name}` : name;
      const last = siblings.at(-1);
      const call = last?.kind === "message" && last.label === text && last.to === to ? last : message(from, to, text);
      if (call !== last) siblings.push(call);
      [from, siblings] = [to, call.inside];
    }
    let item: Item = {
      ...message(from, trail.at(-1)?.to ?? from, shade ? `${shade} · ${label}` : label),
      arrow: shade === "removed" ? "gone" : "call",
    };
    if (when) item = box("optional", words(when), [item]);
    siblings.push(shade ? box(shade, words(""), [item]) : item);
  }
  const drawing: Drawing = { participants: [...lifelines].map((label) => ({ id: label, label })), record: [], items };
  return fitForMermaid(drawing).mermaid;
}

/** In the order in which they run, with what is gone first. */
function byPlace(a: Arrow, b: Arrow): number {
  const isGone = ({ shade }: Arrow): number => Number(shade === "removed");
  const differences = a.trail.map(({ place }, depth) => place - (b.trail[depth]?.place ?? -1));
  return isGone(b) - isGone(a) || (differences.find(Boolean) ?? 0);
}
