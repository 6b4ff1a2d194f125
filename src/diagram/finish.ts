// The last pass over a drawing: folds what repeats, shortens titles, and gives stops their notes.
import { groupBy } from "../base/collections.js";
import { mergedLines, noteLines, sharedVerb, shortText, stopVerb, wholeText } from "./captions.js";
import {
  arrowKey,
  childrenOf,
  messagesOf,
  type Box,
  type Item,
  type Message,
  type Note,
  type Section,
  type Stop,
} from "./drawing.js";
import type { ShapeOf } from "./shapes.js";
import { alwaysStops, ownStops } from "./stops.js";
import { ownName } from "./ties.js";

/** Fewer repeats than this are easier to read written out. */
const LEAST_REPEATS = 3;

/** How many items above a condition are searched for the calls that it makes. */
const NEAR = 3;

/** @param mergesGuards Whether to save room by merging all the guards of a function or a box into one note. */
export function finish(all: Item[], owner: string, shapeOf: ShapeOf, mergesGuards: boolean): Item[] {
  /** For each arrow, the inside that it was last drawn with. That is what "as above" means. */
  const lastInside = new Map<string, string>();

  /** @param isStopShown Whether the box around the items already shows the stop that ends them. */
  function finishItems(items: Item[], at: string, isStopShown = false): Item[] {
    const finished: Item[] = [];
    const end = items.length - Number(isStopShown);
    const merged = new Set<Item>();
    for (let index = 0; index < items.length; index++) {
      const item = items[index]!;
      const drawn = (): Set<string> => namesOf(items.slice(Math.max(0, index - NEAR), index));
      if (item.kind === "message") {
        const times = repeatsAt(items, index);
        finished.push(finishMessage(item, times));
        index += (times - 1) * callAt(items, index).length;
      } else if (item.kind === "box") finished.push(finishBox(item, at, drawn()));
      else if (item.kind === "note" || index >= end || merged.has(item)) finished.push(item);
      else {
        const row = [item];
        for (let next = index + 1; next < end && items[next]!.kind === "stop"; next++) row.push(items[next] as Stop);
        const isAlike = (other: Item): other is Stop =>
          other.kind === "stop" && other.when !== undefined && sharedVerb(other) === sharedVerb(item);
        const mayMerge = mergesGuards && row.every(isAlike);
        const later: Stop[] = mayMerge ? items.slice(index + row.length).filter(isAlike) : [];
        for (const stop of later) merged.add(stop);
        let lines = noteLines(row, drawn());
        if (later.length > 0 || (mayMerge && lines.length > 2)) lines = mergedLines(row, later, drawn());
        finished.push({ kind: "note", over: [at], lines, isSummary: true }, ...row);
        index += row.length - 1;
      }
    }
    return finished.length > 0 ? finished : [nothing(at)];
  }

  function repeatsAt(items: Item[], index: number): number {
    const call = callAt(items, index);
    let times = 1;
    while (shapeOf(callAt(items, index + times * call.length)) === shapeOf(call)) times++;
    return times >= LEAST_REPEATS ? times : 1;
  }

  function finishMessage(message: Message, times: number): Message {
    const counted = times > 1 ? { ...message, times } : message;
    if (message.inside.length === 0) return counted;
    const [arrow, shape] = [arrowKey(message), shapeOf([message])];
    if (lastInside.get(arrow) === shape && messagesOf({ items: message.inside }).length >= LEAST_REPEATS)
      return { ...counted, mark: "as above", inside: [] };
    const inside = finishItems(message.inside, ownerOf(message));
    lastInside.set(arrow, shape);
    return { ...counted, inside };
  }

  function finishBox(box: Box, at: string, drawn: Set<string>): Box {
    // Sections whose titles would read alike keep all their operands.
    const alike = groupBy(box.sections, ({ title }) => shortText(title, drawn));
    const titles = new Map(
      [...alike].flatMap(([text, same]) =>
        same.map((each) => [each, same.length > 1 ? shortText(each.title, drawn, Infinity) : text]),
      ),
    );
    const sections = box.sections.map((section): Section => {
      const last = alwaysStops(section.items) && section.items.length > 1 ? (section.items.at(-1) as Stop) : undefined;
      // A guard's box always ends in a stop, so a plain return there needs no note.
      const isPlain =
        box.type === "guard" &&
        last?.verb === "returns" &&
        !last.what &&
        ownStops(section.items).every(({ target }) => target === last.target);
      const isInTitle = mergesGuards && last && !isPlain && section.items.at(-2)!.kind !== "stop";
      const isNarrowed = section.role === "otherwise" && section.title.kind !== "words" && box.sections.length > 1;
      const title = (isNarrowed ? "otherwise, if " : "") + titles.get(section)!;
      const short = isInTitle ? `${title}, then ${stopVerb(last)}` : title;
      const items = finishItems(section.items, at, isPlain || isInTitle);
      return { ...section, items, ...(short !== wholeText(section.title) && { short }) };
    });
    return { ...box, sections };
  }

  return finishItems(all, owner);
}

/** The lifeline for the stops inside a call. If the call only runs its caller's literal, that is the caller's. */
function ownerOf({ to, inside }: Message): string {
  const direct = (items: Item[]): Message[] =>
    items.flatMap((item) => (item.kind === "box" ? direct(childrenOf(item)) : item.kind === "message" ? [item] : []));
  const [only, other] = new Set(direct(inside).flatMap(({ arrow, from }) => (arrow === "reply" ? [] : [from])));
  return only !== undefined && other === undefined ? only : to;
}

/** The item at `index`, with its reply. */
function callAt(items: Item[], index: number): Item[] {
  const next = items[index + 1];
  return items.slice(index, index + (next?.kind === "message" && next.arrow === "reply" ? 2 : 1));
}

function namesOf(items: Item[]): Set<string> {
  const near = items.flatMap((item) => (item.kind === "box" ? item.sections[0]!.items.slice(-NEAR) : [item]));
  return new Set(near.flatMap((item) => (item.kind === "message" ? [item.label, ownName(item.callee ?? "")] : [])));
}

/** A placeholder note, since no format draws an empty section well. */
function nothing(at: string): Note {
  return { kind: "note", over: [at], lines: ["no calls"], isSummary: true };
}
