// What a region must name beside its arrows, and whether the names on its page are still true.
import { compareText, sortedByEach, uniqueBy } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import { shownText } from "../base/secrets.js";
import { oneLine } from "../base/words.js";
import { onSystem } from "../catalogue/subjects.js";
import { messagesOf, type Drawing, type Message } from "../diagram/drawing.js";
import { guardName, mayBeRenamed } from "../diagram/guard-labels.js";
import { otherGuard, quote, type Sentence } from "../diagram/sentences.js";
import type { Item } from "../graph/account.js";
import { listable, type Name } from "../pages/names.js";
import type { Accounted } from "./accounted.js";

/** An item of the footprint, and where today's diagram has it. */
export interface Placed {
  kind: Item["kind"];
  /** A page may have any of these. The first is the one that is written. */
  labels: string[];
  isConditional: boolean;
  site: SourceLocation;
  arrows: Message[];
  /** The arrows that contain it, innermost first. */
  holders: Message[];
}

/** What today's code says of a region. */
export interface Today {
  drawing: Drawing;
  /** The entry's guards, writes and sends. */
  placed: Placed[];
  /** The guards that the page has and the entry has lost, but that the code still declares. */
  declared: string[];
  /** Where the entry is registered. */
  route?: SourceLocation;
}

export function placeItems({ items, sites }: Accounted, drawing: Drawing): Placed[] {
  const messages = messagesOf(drawing).filter(({ arrow }) => arrow !== "reply");
  const bySite = new Map(messages.map((message) => [message.site, message]));
  const drawn = (places: number[]): Message[] => places.flatMap((place) => bySite.get(sites[place]) ?? []);
  const held = new Map<Message, number>();
  for (const message of items.flatMap(({ holders }) => drawn(holders))) held.set(message, (held.get(message) ?? 0) + 1);
  const order = new Map(messages.map((message, index) => [message, index]));

  return items.flatMap(({ kind, labels, system, isConditional = false, site, receiver, ...places }): Placed[] => {
    if (receiver !== undefined && drawn([receiver]).length === 0) return [];
    const all = drawn(places.holders);
    const isOuter = ({ inside }: Message): number =>
      Number(messagesOf({ items: inside }).some((each) => all.includes(each)));
    const holders = sortedByEach(all, (message) => [isOuter(message), held.get(message)!, order.get(message)!]);
    const named = (label: string): string => listable(onSystem(label, system));
    const arrows = drawn(places.arrows);
    return [{ kind, labels: labels.map(named).toSorted(compareText), isConditional, site, arrows, holders }];
  });
}

/** Whether the page must name the item in words. A conditional guard is named even if it has an arrow. */
function needsName({ kind, arrows, isConditional }: Placed): boolean {
  return kind !== "unknown" && (arrows.length === 0 || isConditional);
}

/** The names that a region needs, each with the message whose step lists it. */
export function namesFor(placed: Placed[]): (Name & { message?: Message })[] {
  return placed
    .filter(needsName)
    .map(({ kind, labels: [label], isConditional, arrows, holders }) => {
      const [message] = [...arrows, ...holders];
      const step = message && oneLine(message.label);
      return { label: label!, isGuard: kind === "guard", isConditional, step, message };
    })
    .toSorted((a, b) => compareText(a.label, b.label));
}

const VERBS: Record<Item["kind"], string> = {
  guard: "passes",
  write: "writes with",
  send: "sends",
  effect: "may write with",
  unknown: "calls",
};

/** Quotes a label from a page. It may have been edited by hand, so it goes through `shownText` as source text does. */
export function quoteOld(label: string): string {
  return quote(
    label
      .split(" ")
      .map((word) => shownText(word))
      .join(" "),
  );
}

function inside(step: string | undefined): string {
  return step === undefined ? "" : ` inside ${quote(step)}`;
}

function isOn({ arrows, holders }: Placed, step: string | undefined): boolean {
  const steps = [...arrows, ...holders].map(({ label }) => oneLine(label));
  return step === undefined ? steps.length === 0 : steps.includes(step);
}

function isNamed({ kind, labels }: Placed, { label, isGuard }: Name): boolean {
  return kind !== "unknown" && isGuard === (kind === "guard") && labels.includes(label);
}

/**
 * How today's footprint differs from the names on a page. The sentences leave out their subject, which is the entry.
 * Arrows that are added or removed are left to the comparison of the diagrams.
 */
export function changedNames(
  names: Name[],
  before: Drawing,
  { placed, drawing: today, declared, route }: Today,
): Sentence[] {
  const [oldArrows, newArrows] = [messagesOf(before), messagesOf(today)];
  const isTrue = (name: Name, item: Placed): boolean => isNamed(item, name) && isOn(item, name.step);
  const untrue = names.filter((name) => !placed.some((item) => isTrue(name, item)));
  /** Takes a name off the list of those that no sentence has explained yet. */
  const explain = (fits: (name: Name) => boolean): Name | undefined =>
    untrue.some(fits) ? untrue.splice(untrue.findIndex(fits), 1)[0] : undefined;

  // Pair each new guard with a lost one: first the same guard with another subject, then a possible rename, then any.
  const formers = new Map<Placed, Name>();
  const isNew = (item: Placed): boolean =>
    item.kind === "guard" &&
    item.arrows.length === 0 &&
    !names.some((name) => isNamed(item, name)) &&
    !item.labels.some((label) => hasArrow(oldArrows, label));
  const isLost = (name: Name): boolean => name.isGuard && !placed.some((item) => isNamed(item, name));
  for (const isPair of [
    (old: string, now: string) => guardName(old) === guardName(now),
    (old: string, now: string) => mayBeRenamed(old, now, declared),
    () => true,
  ]) {
    for (const item of placed.filter((each) => isNew(each) && !formers.has(each))) {
      const former = explain((name) => isLost(name) && isOn(item, name.step) && isPair(name.label, item.labels[0]!));
      if (former) formers.set(item, former);
    }
  }

  function changeOf(item: Placed): string | undefined {
    const { kind, labels, isConditional, arrows, holders } = item;
    const [label, step] = [quote(labels[0]!), holders[0] && oneLine(holders[0].label)];
    const kept = names.find((name) => isTrue(name, item));
    const name = kept ?? explain((each) => isNamed(item, each));
    const wasArrow = [...labels, ...arrows.map((arrow) => arrow.label)].some((each) => hasArrow(oldArrows, each));
    const wasGuard = oldArrows.some((arrow) => arrow.role === "guard" && labels.includes(listable(arrow.label)));
    if ((name || wasGuard) && (name?.isConditional ?? false) !== isConditional)
      return isConditional ? `can write or succeed without passing ${label}` : `now always passes ${label}`;
    if (kept || arrows.length > 0) return undefined;
    if (name) {
      const hasMoved = name.step === undefined || hasArrow(newArrows, name.step);
      return hasMoved
        ? `now ${VERBS[kind]} ${label}${inside(step)}, not${inside(name.step) || " outside its steps"}`
        : undefined;
    }
    if (wasArrow && !labels.some((each) => hasArrow(newArrows, each))) return undefined;
    const former = formers.get(item);
    if (former)
      return otherGuard(quoteOld(former.label), label, inside(step), mayBeRenamed(former.label, labels[0]!, declared));
    return `${VERBS[kind]} ${label}${inside(step)}, which its page does not name`;
  }

  function lossOf({ label, isGuard, step }: Name): Sentence {
    const unknown = placed.find((item) => item.kind === "unknown" && isOn(item, step));
    const what = quoteOld(label) + inside(step);
    const words = unknown
      ? `is no longer known to ${isGuard ? "pass" : "call"} ${what}: ${quote(unknown.labels[0]!)} cannot be followed`
      : `${isGuard ? "can no longer be stopped by" : "no longer calls"} ${what}`;
    const mayBeInlined = isGuard && !unknown && !declared.includes(label);
    const holder = newArrows.find((arrow) => oneLine(arrow.label) === step);
    const site = unknown?.site ?? (holder?.via === "around" ? route : (holder?.declaration ?? route));
    return { words: words + (mayBeInlined ? ", unless its tests were inlined" : ""), steps: [], site };
  }

  const changes = placed.flatMap((item): Sentence[] => {
    const words = item.kind === "unknown" ? undefined : changeOf(item);
    return words ? [{ words, steps: [], site: item.site }] : [];
  });
  return [
    ...changedGuardArrows(oldArrows, newArrows),
    ...untrue.map(lossOf),
    ...uniqueBy(changes, ({ words }) => words),
  ];
}

/** Whether an arrow has this name. The name may have ` on <system>` after the arrow's label. */
function hasArrow(arrows: Message[], name: string): boolean {
  return arrows.some(({ label }) => `${listable(name)} on `.startsWith(`${listable(label)} on `));
}

/** Reports the arrows that are in both diagrams but are a guard in only one. */
function changedGuardArrows(before: Message[], today: Message[]): Sentence[] {
  const isGuard = (arrows: Message[], label: string): boolean =>
    arrows.some((arrow) => arrow.role === "guard" && arrow.label === label);
  const kept = today.filter(({ label }) => before.some((arrow) => arrow.label === label));
  return [...new Map(kept.map((arrow) => [arrow.label, arrow])).values()].flatMap((arrow) => {
    const { label, site } = arrow;
    if (isGuard(before, label) === isGuard(today, label)) return [];
    const words = isGuard(before, label)
      ? `can no longer be stopped by ${quote(label)}`
      : `can be stopped by ${quote(label)}, which its page does not mark as a guard`;
    return [{ words, steps: [arrow], site }];
  });
}
