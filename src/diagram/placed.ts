// Flattens a drawing into the steps of each function, with their conditions. Repeats and "as above" are expanded.
import { groupBy } from "../base/collections.js";
import { LIMITS } from "../base/limits.js";
import { stopVerb, wholeText } from "./captions.js";
import { arrowKey, type Box, type Drawing, type Item, type Message, type Note, type Stop } from "./drawing.js";
import { factsOf } from "./facts.js";
import { alwaysStops } from "./stops.js";

export interface Placed {
  item: Message | Note | Stop;
  /** The label of the lifeline that a message goes to, unless that is its sender's. */
  receiver?: string;
  /** Whether it is the actor's message that starts the flow. */
  isStart?: boolean;
  /** Its lifeline, where others receive a call of the same name. */
  owner?: string;
  /** The sections around it, within its function. A stop's own condition comes last. */
  within: Within[];
  /** What is known because no stop above it was taken. */
  passed: Passed | undefined;
  parent?: Placed;
  inside: Placed[];
}

export interface Within {
  box: Box;
  index: number;
  /** What holds there. */
  facts: string[];
  isOtherwise?: boolean;
}

interface Passed {
  facts: string[];
  above: Passed | undefined;
}

export function place({ participants, items: all }: Drawing): Placed[] {
  const labels = new Map(participants.map(({ id, label }) => [id, label]));
  const lastInside = new Map<string, Item[]>();
  const insides = new Map<Message, Item[]>();
  let room = 2 * LIMITS.steps;

  function placeItems(items: Item[], within: Within[], passed: Passed | undefined, parent?: Placed): Placed[] {
    return items.flatMap((item): Placed[] => {
      const here = { within, passed, parent, inside: [] };
      if (room-- < 0) return [];
      if (item.kind === "note") return item.isSummary ? [] : [{ ...here, item }];
      if (item.kind === "message") return placeMessage(item, here);
      const { sections } = item.kind === "box" ? item : { sections: [] };
      const test = item.kind === "stop" ? item.when : alwaysStops(sections[0]!.items) ? sections[0]!.title : undefined;
      if (test) passed = { facts: factsOf(wholeText(test), false), above: passed };
      if (item.kind === "box")
        return sections.flatMap((section, index) =>
          placeItems(section.items, [...within, withinOf(item, index)], here.passed, parent),
        );
      if (!item.when) return [{ ...here, item }];
      const title = {
        kind: "words",
        text: wholeText(item.when) + (item.loop ? ` (${wholeText(item.loop)})` : ""),
      } as const;
      const own = withinOf({ kind: "box", type: "guard", sections: [{ title, items: [] }] }, 0);
      return [{ ...here, item, within: [...within, own] }];
    });
  }

  function placeMessage(item: Message, here: Omit<Placed, "item">): Placed[] {
    const isFirstVisit = !insides.has(item);
    if (isFirstVisit)
      insides.set(item, item.mark === "as above" ? (lastInside.get(arrowKey(item)) ?? []) : item.inside);
    const receiver = item.from === item.to ? undefined : (labels.get(item.to) ?? item.to);
    const copies = Array.from({ length: Math.min(item.times ?? 1, Math.max(room, 1)) }, () => {
      const isStart = item === all[0] && participants.some(({ id, isActor }) => isActor && id === item.from);
      const placed: Placed = { ...here, item, isStart, receiver };
      room--;
      placed.inside = placeItems(insides.get(item)!, [], undefined, placed);
      return placed;
    });
    if (isFirstVisit && item.inside.length > 0) lastInside.set(arrowKey(item), item.inside);
    return copies;
  }

  const steps = placeItems(all, [], undefined);
  const lifelineOf = ({ item }: Placed): string | undefined =>
    item.kind === "message" ? labels.get(item.to) : undefined;
  for (const same of groupBy(withInside(steps), nameOf).values())
    if (new Set(same.map(lifelineOf)).size > 1) for (const step of same) step.owner = lifelineOf(step);
  return steps;
}

function withinOf(box: Box, index: number): Within {
  const { type, sections } = box;
  const title = wholeText(sections[index]!.title);
  // A `try` or a `par` adds no condition. Whether it is drawn depends on the neighbouring calls.
  if (type === "parallel" || (type === "try" && index === 0)) return { box, index, facts: [] };
  if (type === "loop" || type === "try") return { box, index, facts: [`${type} ${title}`] };
  const isOtherwise = index > 0 && title === "otherwise";
  const failed = isOtherwise ? sections.slice(0, index).flatMap((each) => factsOf(wholeText(each.title), false)) : [];
  return { box, index, isOtherwise, facts: isOtherwise ? failed : factsOf(title, true) };
}

/** A step's identity, regardless of its position and its receiver. */
export function nameOf({ item }: Placed): string {
  if (item.kind === "message") return `${item.arrow === "reply" ? "reply" : "call"} ${item.label}`;
  return item.kind === "stop" ? `stop ${stopVerb(item)}` : `note ${item.lines.join(" ")}`;
}

/** The sections around `step` that set a condition which does not hold for `other`. */
export function onlyAround(step: Placed, other: Placed): Within[] {
  const known = new Set(other.within.flatMap(({ facts }) => facts));
  const missing = (): Within[] => step.within.filter(({ facts }) => facts.some((fact) => !known.has(fact)));
  if (missing().length > 0)
    for (let each = other.passed; each; each = each.above) for (const fact of each.facts) known.add(fact);
  return missing();
}

/** Whether two steps have no order, because they are in different branches of one choice or run in parallel. */
export function haveNoOrder(a: Placed, b: Placed): boolean {
  return a.within.some(
    ({ box, index }) => box.type !== "try" && b.within.some((other) => other.box === box && other.index !== index),
  );
}

export function withInside(steps: Placed[]): Placed[] {
  return steps.flatMap((step) => [step, ...withInside(step.inside)]);
}
