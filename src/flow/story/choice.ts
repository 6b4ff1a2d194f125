// What a story shows of each call.
import type { StoryNode } from "./tree.js";

const FEW_RECEIVERS = 2;

/** In place of a folder, for a module whose functions are drawn on the lifelines of their callers. */
export const CALLER = "its caller";

export type Showing =
  /** Its arrow alone. */
  | "folded"
  /** Its arrow and what is shown of its inside. */
  | "open"
  /** What is shown of its inside, as if its caller made those calls. */
  | "through"
  /** A guard around the entry, on the arrow of one beside it. */
  | "shared";

export interface Choice {
  /** By the key of a call. One that is absent is left out. */
  calls: Map<string, Showing>;
  /** The folder that each merged lifeline joins, or `CALLER`. */
  merged: Map<string, string>;
  mergesGuards: boolean;
}

export interface Size {
  messages: number;
  lifelines: number;
  /** Boxes and notes together. */
  boxes: number;
  /** The boxes for a `try`, which are the hardest to read. They only keep a story from opening more functions. */
  tries: number;
  /** Roughly, in pixels. It only keeps a story that is cut from filling up. */
  height: number;
}

export function isWithin(size: Size, budget: Size): boolean {
  return size.messages <= budget.messages && size.lifelines <= budget.lifelines && size.boxes <= budget.boxes;
}

export function isOpen({ calls }: Choice, { key }: StoryNode): boolean {
  return calls.get(key) === "open" || calls.get(key) === "through";
}

/** The calls of the entry and of each function that is open. */
export function inView(choice: Choice, nodes: StoryNode[]): StoryNode[] {
  return nodes.flatMap((node) => [node, ...(isOpen(choice, node) ? inView(choice, node.children) : [])]);
}

/** Shows a call, and opens the way to it. @param goesThrough Whether a call on that way may do without its arrow. */
export function show({ calls }: Choice, node: StoryNode, goesThrough: (outer: StoryNode) => boolean): void {
  calls.set(node.key, calls.has(node.key) && calls.get(node.key) !== "folded" ? "open" : "folded");
  // A send is half a story without who gets it.
  const receivers = node.children.filter(({ kind }) => kind === "hop");
  for (const { key } of receivers.length <= FEW_RECEIVERS ? receivers : []) {
    calls.set(node.key, "open");
    if (!calls.has(key)) calls.set(key, "folded");
  }
  for (let outer = node.parent; outer; outer = outer.parent) {
    const before = calls.get(outer.key);
    calls.set(outer.key, before === "through" || (!before && goesThrough(outer)) ? "through" : "open");
  }
}
