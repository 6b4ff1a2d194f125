// What a story shows of each call.
import type { StoryNode } from "./tree.js";

const FEW_RECEIVERS = 2;

/** In place of a folder, for a module whose functions are drawn on the lifelines of their callers. */
export const CALLER = "its caller";

export type Showing =
  /** Only its arrow is drawn. */
  | "folded"
  /** Its arrow and its chosen inner calls are drawn. */
  | "open"
  /** Its chosen inner calls are drawn as if its caller made them. */
  | "through"
  /** A guard around the entry that shares an adjacent guard's arrow. */
  | "shared";

export interface Choice {
  /** How each call is shown, by its key. A call that is absent is left out. */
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
  /**
   * The number of `try` boxes, which are the hardest to read. Its limit only keeps a story from opening more functions.
   */
  tries: number;
  /** The rough height in pixels. Its limit only keeps more calls from being added to a story that is cut. */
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

/**
 * Shows a call, and opens the calls on the path to it. `goesThrough` says whether one of those may be drawn without its
 * arrow.
 */
export function show({ calls }: Choice, node: StoryNode, goesThrough: (outer: StoryNode) => boolean): void {
  calls.set(node.key, calls.has(node.key) && calls.get(node.key) !== "folded" ? "open" : "folded");
  // Show a send's receivers with it, if they are few.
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
