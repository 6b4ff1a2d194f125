// Chooses a story's calls: those that it always shows, and then the others by rank, for as long as there is room.
import { remember } from "../../base/collections.js";
import { chooseAround } from "./around.js";
import { inView, isWithin, show, type Choice, type Size } from "./choice.js";
import { mainEffect, mainLineTo } from "./main-effect.js";
import { canGoThrough } from "./prune.js";
import { rankCalls, type Ranked } from "./rank.js";
import { changes, passesOn } from "./shape.js";
import { ancestorsOf, EARLY, isFailure, wayTo, type StoryNode, type Tree } from "./tree.js";

/** For each rank, the share of the budget that a story may fill by adding such a call. Higher ranks are never added. */
const ROOM = [1, 0.72, 0.6, 0.28];
/** The share of the boxes that a call of rank 2 or 3 may fill. */
const BOX_ROOM = 0.88;
/** Measuring is slow, so only this many calls are tried. */
const MOST_TRIED = 120;

export interface Fitting {
  budget: Size;
  /** Whether the author has asked for this budget, so that every rank may fill it. */
  isAskedFor: boolean;
  /**
   * The size of the diagram that a choice gives. It also merges lifelines in the choice, as far as the budget needs.
   */
  measure(choice: Choice): Size;
}

export interface Fitted {
  choice: Choice;
  /** The calls that were tried and did not fit. */
  tooLarge: Set<string>;
}

/** @param entry The entry's label and name. */
export function chooseByRank(tree: Tree, entry: string, { budget, isAskedFor, measure }: Fitting): Fitted {
  const main = mainEffect(tree, entry);
  const copies = earlyCopies(tree);
  const isInCopy = (node: StoryNode): boolean => wayTo(node).some((each) => copies.has(each));
  const candidates = rankCalls(tree, main, entry)
    .filter(({ node, rank }) => rank < ROOM.length && !isInCopy(node))
    .slice(0, MOST_TRIED);
  const passable = new Map<StoryNode, boolean>();
  const mayPass = (node: StoryNode): boolean => remember(passable, node, () => canGoThrough(node));

  /** The ways to add a call: skipping only the layers that pass it on, or else skipping all that have no arrow yet. */
  function withCall(choice: Choice, node: StoryNode): Choice[] {
    const isThin = (outer: StoryNode): boolean => passesOn(outer) && mayPass(outer);
    const hasLayers = ancestorsOf(node).some((outer) => !choice.calls.has(outer.key) && !isThin(outer));
    return (hasLayers && node.step.effect ? [isThin, mayPass] : [isThin]).map((goesThrough) => {
      const next = { ...choice, calls: new Map(choice.calls) };
      show(next, node, goesThrough);
      return next;
    });
  }

  function fill(mergesGuards: boolean): Fitted & { lacksBoxes: boolean } {
    let choice: Choice = { calls: new Map(), merged: new Map(), mergesGuards };
    chooseAround(tree, choice);
    for (const guard of entryGuards(tree).filter((each) => !isInCopy(each)))
      [choice] = withCall(choice, guard) as [Choice];
    const ways = main ? withCall(choice, main) : [choice];
    if (main && !mainLineTo(main).includes(main)) ways.reverse();
    choice = ways.find((way) => isWithin(measure(way), budget)) ?? ways.at(-1)!;
    let size = measure(choice);
    let lacksBoxes = size.boxes > budget.boxes;
    const tooLarge = new Set<string>();

    function fits(next: Choice, { rank, depth }: Ranked): boolean {
      const share = isAskedFor ? 1 : ROOM[rank]!;
      const messages = Math.round(budget.messages * share);
      if (size.messages >= messages) return false;
      const grown = measure(next);
      // A limit that is already exceeded blocks a call only if the call makes it worse.
      const isOver = (what: keyof Size, most = budget[what]): boolean => grown[what] > Math.max(most, size[what]);
      // Merged notes are hard to read, so a lesser call is not worth them.
      lacksBoxes ||= rank <= 1 && (isOver("boxes") || isOver("height"));
      const isCrowded = rank > 1 && (isOver("boxes", budget.boxes * BOX_ROOM) || next.merged.size > choice.merged.size);
      if ((depth > 1 || rank > 1) && !isAskedFor && isOver("tries")) return false;
      if (grown.messages > messages || isCrowded || isOver("boxes") || isOver("height") || isOver("lifelines"))
        return false;
      [choice, size] = [next, grown];
      return true;
    }

    for (const candidate of candidates) {
      const { node } = candidate;
      const hasArrow = (choice.calls.get(node.key) ?? "through") !== "through";
      if (hasArrow || wayTo(node).some(({ key }) => tooLarge.has(key) && !choice.calls.has(key))) continue;
      if (!withCall(choice, node).some((next) => fits(next, candidate))) tooLarge.add(node.key);
    }
    showEarlyTwins(tree, choice, copies);
    return { choice, tooLarge, lacksBoxes };
  }

  const roomy = fill(false);
  return roomy.lacksBoxes ? fill(true) : roomy;
}

/** The runs of a callback on an early path, where the normal path runs it too. Their steps are drawn only there. */
function earlyCopies({ all }: Tree): Set<StoryNode> {
  const literals = all.filter(({ kind }) => kind === "inline");
  const early = new Set(literals.map(({ key }) => key + EARLY));
  return new Set(literals.filter(({ key, blocks }) => early.has(key) && !blocks.some(isFailure)));
}

/** Shows a write or a callback on an early path too if the normal path's is shown, since that would otherwise look optional. */
function showEarlyTwins({ top }: Tree, choice: Choice, copies: Set<StoryNode>): void {
  for (const node of inView(choice, top)) {
    const isLeftOut = node.key.endsWith(EARLY) && !choice.calls.has(node.key) && !node.blocks.some(isFailure);
    if (isLeftOut && (changes(node) || copies.has(node)) && choice.calls.has(node.key.slice(0, -EARLY.length)))
      choice.calls.set(node.key, "folded");
  }
}

function entryGuards({ all }: Tree): StoryNode[] {
  const isInEntry = (node: StoryNode): boolean =>
    ancestorsOf(node).every(({ kind, facts, step }) => kind === "inline" || (facts.frame.level === 0 && !step.via));
  return all.filter((node) => node.kind === "guard" && isInEntry(node));
}
