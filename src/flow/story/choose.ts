// Chooses a story's calls: those that give most for their room first, for as long as the diagram keeps to its budget.
import { remember } from "../../base/collections.js";
import { inView, isWithin, show, type Choice, type Size } from "./choice.js";
import { canGoThrough } from "./prune.js";
import { aroundBefore, passesOn } from "./shape.js";
import { ancestorsOf, hasEffects, type StoryNode, type Tree } from "./tree.js";
import { weigh } from "./weigh.js";

/**
 * In each round, a call gets in if it is worth this price for each arrow's room that it takes. The prices are shares
 * of the weightiest call. The budget is a cap and no aim, so what is not worth the last stays out.
 */
const PRICES = [0.6, 0.36, 0.22, 0.13, 0.08, 0.05, 0.03, 0.017];
/** With no effects to lead the way, what lies deep is more often plumbing. */
const LEAST_WITHOUT_EFFECTS = 0.05;
/** The room that a box or a note takes, in arrows. */
const BOX = 0.25;
/** What it costs, in arrows, that a class loses its lifeline, and that a party which makes calls does. */
const MERGED_CLASS = 1;
const MERGED_CALLER = 8;
/** An arrow like one that is drawn already tells this much. */
const AGAIN = 0.1;
const MOST_CANDIDATES = 120;
const NEAREST_GUARDS = 5;

export interface Fitting {
  budget: Size;
  /** The size of the diagram that a choice gives. It merges lifelines in the choice as far as the budget needs. */
  measure(choice: Choice): Size;
}

export interface Fitted {
  choice: Choice;
  /** The calls that weigh enough, and have no room. */
  tooLarge: Set<string>;
}

interface State extends Fitted {
  size: Size;
  /** Whether shorter notes would make room. */
  lacksBoxes: boolean;
  drawn: Set<string>;
}

export function chooseByWeight(tree: Tree, { budget, measure }: Fitting): Fitted {
  const chances = weigh(tree);
  const chanceOf = (node: StoryNode): number => chances.get(node) ?? 0;
  const candidates = [...chances].toSorted(([, a], [, b]) => b - a).slice(0, MOST_CANDIDATES);
  const prices = hasEffects(tree) ? PRICES : PRICES.filter((price) => price >= LEAST_WITHOUT_EFFECTS);
  const thin = new Map<StoryNode, boolean>();
  const goesThrough = (node: StoryNode): boolean =>
    remember(thin, node, () => (passesOn(node) || node.facts.isImplementation === true) && canGoThrough(node));

  /** The choice with one more call, unless there is no arrow left for it. */
  function withCall({ choice, size }: State, node: StoryNode): Choice | undefined {
    const next = { ...choice, calls: new Map(choice.calls) };
    if (size.messages >= budget.messages) {
      // A layer that only passes an effect on gives up its own arrow for it, unless it says much more.
      const layer = node.step.effect && ancestorsOf(node).findLast(({ key }) => choice.calls.get(key) === "folded");
      if (!layer || !goesThrough(layer)) return undefined;
      const isItsWrite = node.parent === layer && node.kind === "write";
      if (!isItsWrite && 2 * chanceOf(node) < chanceOf(layer)) return undefined;
      next.calls.set(layer.key, "through");
    }
    show(next, node, goesThrough);
    return next;
  }

  function offer(state: State, node: StoryNode, price: number): void {
    const { choice, size, tooLarge, drawn } = state;
    if (hasArrow(choice, node)) return;
    const way = [...ancestorsOf(node), node];
    const isBlocked = way.some(({ key }) => tooLarge.has(key) && !choice.calls.has(key));
    const next = isBlocked ? undefined : withCall(state, node);
    if (!next) return void tooLarge.add(node.key);
    const added = [...way, ...node.children].filter((each) => hasArrow(next, each) && !hasArrow(choice, each));
    const worth = added.reduce((sum, each) => sum + chanceOf(each) * (drawn.has(arrowOf(each)) ? AGAIN : 1), 0);
    // Measuring is slow, and each arrow takes at least its own room.
    if (worth < price * added.length) return;
    const grown = measure(next);
    if (worth < price * (roomTaken(size, grown) + Math.max(0, blurOf(tree, next) - blurOf(tree, choice)))) return;
    // What the entry's own guards already pass is no reason to show nothing else.
    const room = {
      ...budget,
      boxes: Math.max(budget.boxes, size.boxes),
      lifelines: Math.max(budget.lifelines, size.lifelines),
    };
    const isTooTall = grown.height > Math.max(budget.height, size.height);
    if (isWithin(grown, room) && !isTooTall) {
      for (const each of added) drawn.add(arrowOf(each));
      return void Object.assign(state, { choice: next, size: grown });
    }
    state.lacksBoxes ||= grown.boxes > budget.boxes || isTooTall;
    tooLarge.add(node.key);
  }

  function fill(mergesGuards: boolean): State {
    const choice: Choice = { calls: new Map(), merged: new Map(), mergesGuards };
    for (const node of entryGuards(tree)) show(choice, node, goesThrough);
    const size = measure(choice);
    const state: State = { choice, size, tooLarge: new Set(), drawn: new Set(), lacksBoxes: size.boxes > budget.boxes };
    for (const share of prices) {
      const price = share * (candidates[0]?.[1] ?? 0);
      for (const [node, chance] of candidates) if (chance >= price) offer(state, node, price);
    }
    return state;
  }

  const roomy = fill(false);
  return roomy.lacksBoxes ? fill(true) : roomy;
}

function hasArrow({ calls }: Choice, { key }: StoryNode): boolean {
  return (calls.get(key) ?? "through") !== "through";
}

function arrowOf({ step }: StoryNode): string {
  return `${step.to} ${step.label}`;
}

/** In arrows. */
function roomTaken(before: Size, after: Size): number {
  const more = (what: keyof Size): number => Math.max(0, after[what] - before[what]);
  return more("messages") + BOX * more("boxes");
}

/** What merged lifelines cost a reader, in arrows. */
function blurOf({ top }: Tree, choice: Choice): number {
  if (choice.merged.size === 0) return 0;
  const open = inView(choice, top).filter(({ key }) => choice.calls.get(key) === "open");
  const callers = new Set(open.map(({ step }) => step.to));
  return [...choice.merged.keys()].reduce(
    (sum, id) => sum + (id.includes("#") ? MERGED_CLASS : 0) + (callers.has(id) ? MERGED_CALLER : 0),
    0,
  );
}

function entryGuards({ top, all }: Tree): StoryNode[] {
  const isInEntry = (node: StoryNode): boolean =>
    ancestorsOf(node).every(({ kind, facts, step }) => kind === "inline" || (facts.frame.level === 0 && !step.via));
  return [
    ...aroundBefore(top)
      .filter(({ step, facts }) => step.guard && !facts.call.converts)
      .slice(-NEAREST_GUARDS),
    ...all.filter((node) => node.kind === "guard" && isInEntry(node)),
  ];
}
