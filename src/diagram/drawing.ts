// A flow's readable form, as a tree that is independent of any format. A box holds its sections, and a call its inside.
import type { SourceLocation } from "../base/error.js";
import type { Condition } from "../flow/conditions.js";
import type { Call, Effect } from "../flow/model.js";
import type { Size } from "../flow/story/choice.js";

export interface Drawing {
  participants: Lifeline[];
  /** Lines that a page keeps with the diagram. They are not drawn, and not compared. */
  record: string[];
  items: Item[];
}

export interface Lifeline {
  id: string;
  label: string;
  isActor?: boolean;
}

export type Item = Message | Note | Stop | Box;

export const MARKS = ["folded", "recursive", "unknown", "as above"] as const;

export type Mark = (typeof MARKS)[number];

export interface Message {
  kind: "message";
  from: string;
  to: string;
  arrow: "call" | "async" | "reply" | "gone";
  label: string;
  mark?: Mark;
  /** How many equal calls in a row it stands for, if several. */
  times?: number;
  /** What the call is for, if it is an effect or a guard. */
  role?: Effect["action"] | "guard";
  /** What an effect is about. */
  subject?: string;
  via?: Call["via"];
  inside: Item[];
  /** This and the fields below are set when it is drawn from code, and not when it is read back from a page. */
  callee?: string;
  site?: SourceLocation;
  declaration?: SourceLocation;
}

export interface Note {
  kind: "note";
  over: string[];
  lines: string[];
  /** Whether it only describes the stops that follow it, or what is not drawn. Such a note is not compared. */
  isSummary?: boolean;
}

/** The entry has no arrow to carry a fold mark, so it gets this note. */
export const MORE_CALLS = "… not all calls are drawn";

export const VERBS = ["throws", "exits", "returns", "continues", "breaks"] as const;

/** An exit, at the place where it is taken. It is not drawn itself: a note or a box's title describes it. */
export interface Stop {
  kind: "stop";
  verb: (typeof VERBS)[number];
  /** What it throws, or which block it leaves if that is not the nearest loop. */
  what?: string;
  /** Absent if it is always taken. */
  when?: Condition;
  /** The title of the loop around it, if the loop only tests for this stop. */
  loop?: Condition;
  /** The id of the flow's block that it leaves, if it does not leave the whole function. */
  target?: string;
}

export interface Box {
  kind: "box";
  /** A `guard` is an `optional` that ends with a stop. `added` and `removed` shade a difference. */
  type: "choice" | "optional" | "guard" | "callback" | "loop" | "parallel" | "try" | "added" | "removed";
  sections: Section[];
}

export interface Section {
  title: Condition;
  /** The shortened title that is drawn, if it differs. */
  short?: string;
  role?: "otherwise" | "catch";
  items: Item[];
}

/** Average heights in pixels, as Mermaid 11 draws them. */
const HEIGHTS = { margins: 200, message: 36, selfMessage: 77, section: 51, note: 26, line: 20 };

export function box(type: Box["type"], title: Condition, items: Item[]): Box {
  return { kind: "box", type, sections: [{ title, items }] };
}

/** "As above" means the last inside that was drawn for a message with the same key. */
export function arrowKey({ to, label }: Message): string {
  return `${to} ${label}`;
}

export function childrenOf(item: Item): Item[] {
  return item.kind === "message" ? item.inside : item.kind === "box" ? item.sections.flatMap(({ items }) => items) : [];
}

/** Every item, in order, with those inside boxes and calls. */
export function allItems(items: Item[], found: Item[] = []): Item[] {
  for (const item of items) {
    found.push(item);
    allItems(childrenOf(item), found);
  }
  return found;
}

/** The messages in the order of their numbers. */
export function messagesOf({ items }: Pick<Drawing, "items">): Message[] {
  return allItems(items).filter((item) => item.kind === "message");
}

export function lifelinesOf(item: Item): string[] {
  return item.kind === "message" ? [item.from, item.to] : item.kind === "note" ? item.over : [];
}

/** The messages in order. A reply gets the site of the call that it answers. */
export function withReplySites({ items }: Drawing): (Message & { isOpen: boolean })[] {
  const walk = (siblings: Item[]): (Message & { isOpen: boolean })[] =>
    siblings.flatMap((item, index) => {
      if (item.kind !== "message") return walk(childrenOf(item));
      // The entry's own message is the first, and its steps stand between it and its reply.
      const call = [siblings[index - 1], siblings[0]].find((each) => item.arrow === "reply" && isAnswered(each, item));
      return [
        { ...item, site: ((call as Message) ?? item).site, isOpen: item.inside.length > 0 },
        ...walk(item.inside),
      ];
    });
  return walk(items);
}

function isAnswered(call: Item | undefined, reply: Message): boolean {
  return call?.kind === "message" && call.from === reply.to && call.to === reply.from;
}

/** The size that a story's budget limits. Replies are not counted, and a note counts as a box. */
export function sizeOf({ participants, items }: Drawing): Size {
  const all = allItems(items);
  return {
    messages: all.filter((item) => item.kind === "message" && item.arrow !== "reply").length,
    lifelines: participants.length,
    boxes: all.filter(({ kind }) => kind === "box" || kind === "note").length,
    tries: all.filter((item) => item.kind === "box" && item.type === "try").length,
    height: all.reduce((sum, item) => sum + heightOf(item), HEIGHTS.margins),
  };
}

function heightOf(item: Item): number {
  if (item.kind === "message") return item.from === item.to ? HEIGHTS.selfMessage : HEIGHTS.message;
  if (item.kind === "box") return item.sections.length * HEIGHTS.section;
  return item.kind === "note" ? HEIGHTS.note + item.lines.length * HEIGHTS.line : 0;
}
