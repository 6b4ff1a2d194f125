// Chooses a story's calls: the weightiest first, for as long as the diagram keeps to its budget.
import { isWithin, show, type Choice, type Size } from "./choice.js";
import { canGoThrough } from "./prune.js";
import { acts, ancestorsOf, leavesEarly, type Beat, type Tree } from "./tree.js";
import { nearestAround, weigh } from "./weigh.js";

/** The budget is a cap and no aim, so what weighs less than this stays out even where there is room. */
const LEAST_SCORE = 2.3;
/** The fuller a diagram is, the more a call must weigh to get in. */
const CROWDING = 2.6;
/** The main steps come first, and a call that needs many boxes waits for those that need none. */
const MAIN_BAR = 5.5;
const ROUNDS = [
  { bar: MAIN_BAR, onlyMain: true },
  { bar: 3.2, onlyMain: true },
  { bar: 6.5 },
  { bar: 5.2 },
  { bar: 4.2 },
  { bar: 0 },
];
const MOST_CANDIDATES = 150;

export interface Fitting {
  budget: Size;
  /** The size of the diagram that a choice gives. It merges lifelines in the choice as far as the budget needs. */
  measure(choice: Choice): Size;
}

/** Every call but noise. @param opensHelpers Whether the inside of what only computes is shown too. */
export function chooseWhole(
  { top }: Tree,
  opensHelpers: boolean,
  wasDrawn: (beat: Beat) => boolean = () => false,
): Choice {
  const choice: Choice = { calls: new Map(), merged: new Map(), mergesGuards: false };
  const add = (beat: Beat): void => {
    const isKept = wasDrawn(beat);
    if (beat.kind === "noise" && !isKept) return;
    const isShut = beat.step.via !== undefined || beat.kind === "noise";
    const opens = isShut ? isKept && beat.children.some(wasDrawn) : opensHelpers || beat.kind !== "computes";
    const isUnseen = beat.kind === "inline" && !isKept && !opensHelpers;
    if (choice.calls.get(beat.key) !== "open")
      choice.calls.set(beat.key, isUnseen ? "through" : opens ? "open" : "folded");
    if (opens) beat.children.forEach(add);
  };
  top.forEach(add);
  return choice;
}

export function chooseByWeight(tree: Tree, { budget, measure }: Fitting): { choice: Choice; tooLarge: Set<string> } {
  const weights = weigh(tree);
  const least = leastScore(tree);
  const goesThrough = (beat: Beat): boolean =>
    (weights.get(beat)!.isThin || beat.facts.isImplementation === true) && canGoThrough(beat);
  // A function that is shown at several places is weighed by the best of them.
  const candidates = tree.all
    .filter((beat) => beat.kind !== "inline" && !beat.facts.isImplementation && weights.get(beat)!.score >= least)
    .toSorted((a, b) => weights.get(b)!.score - weights.get(a)!.score)
    .slice(0, MOST_CANDIDATES);

  function fill(mergesGuards: boolean): { choice: Choice; tooLarge: Set<string>; lacksBoxes: boolean } {
    let choice: Choice = { calls: new Map(), merged: new Map(), mergesGuards };
    for (const beat of entryGuards(tree)) show(choice, beat, goesThrough);
    let size = measure(choice);
    // What the entry's own guards already pass is no reason to show nothing else.
    const room = {
      ...budget,
      boxes: Math.max(budget.boxes, size.boxes),
      lifelines: Math.max(budget.lifelines, size.lifelines),
    };
    const tooLarge = new Set<string>();
    let lacksBoxes = size.boxes > budget.boxes;
    for (const { bar, onlyMain } of ROUNDS) {
      for (const beat of candidates.filter(
        (each) => weights.get(each)!.score >= bar && (!onlyMain || weights.get(each)!.isMain),
      )) {
        const path = [...ancestorsOf(beat), beat];
        // With no room left, a layer that only passes this call on gives up its own arrow for it.
        const isFull = size.messages >= budget.messages;
        const layer =
          isFull && beat.step.effect && path.slice(0, -1).findLast(({ key }) => choice.calls.get(key) === "folded");
        if ((isFull && !(layer && goesThrough(layer))) || path.some(({ key }) => tooLarge.has(key))) {
          if (!choice.calls.has(beat.key)) tooLarge.add(beat.key);
          continue;
        }
        const next = { ...choice, calls: new Map(choice.calls) };
        if (layer) next.calls.set(layer.key, "through");
        show(next, beat, goesThrough);
        if (path.every(({ key }) => next.calls.get(key) === choice.calls.get(key))) continue;
        const grown = measure(next);
        const fullness = Math.max(0, grown.messages / budget.messages - 0.4);
        const worth =
          weights.get(beat)!.score * (LEAST_SCORE / least) -
          costOf(
            size,
            grown,
            [...next.merged.keys()].filter((id) => !choice.merged.has(id)),
          ) *
            (0.4 + Math.max(fullness, bar / 10));
        const isSeated = onlyMain && bar < MAIN_BAR && acts(beat) && !beat.blocks.some(leavesEarly);
        if (!isSeated && worth < Math.max(bar, onlyMain ? 0 : LEAST_SCORE + CROWDING * fullness)) continue;
        if (isWithin(grown, room)) [choice, size] = [next, grown];
        else {
          lacksBoxes ||= grown.boxes > budget.boxes;
          if (!choice.calls.has(beat.key)) tooLarge.add(beat.key);
        }
      }
    }
    return { choice, tooLarge, lacksBoxes };
  }

  const roomy = fill(false);
  return roomy.lacksBoxes ? fill(true) : roomy;
}

/** What a call adds to a diagram beside its own arrow. A class that loses its lifeline costs more than a module. */
function costOf(before: Size, after: Size, merged: string[]): number {
  const more = (what: keyof Size): number => Math.max(0, after[what] - before[what]);
  return Math.min(
    4,
    0.25 * Math.max(0, more("messages") - 1) +
      0.4 * more("boxes") +
      0.15 * more("lifelines") +
      merged.reduce((sum, id) => sum + (id.includes("#") ? 1.4 : 0.2), 0),
  );
}

/** Where nothing acts, the helpers are the story. */
function leastScore({ top }: Tree): number {
  return top.some(acts) ? LEAST_SCORE : 0.5;
}

function entryGuards({ top, all }: Tree): Beat[] {
  const isInEntry = (beat: Beat): boolean =>
    ancestorsOf(beat).every(({ kind, facts, step }) => kind === "inline" || (facts.frame.level === 0 && !step.via));
  return [
    ...nearestAround(top).filter(({ step }) => step.guard),
    ...all.filter((beat) => beat.kind === "guard" && isInEntry(beat)),
  ];
}

/** Adds what the view names, past the budget if need be. */
export function showNamed(tree: Tree, choice: Choice, showsEvery: boolean): Choice {
  const named: Choice = { ...choice, calls: new Map(choice.calls) };
  const isInline = (beat: Beat): boolean => beat.kind === "inline";
  const isReached = (beat: Beat): boolean => [...ancestorsOf(beat), beat].every(({ key }) => named.calls.has(key));
  const expand = (beat: Beat): void => {
    for (const child of beat.children.filter(({ kind }) => kind !== "noise")) {
      if (isInline(child) || child.facts.isImplementation) expand(child);
      if (!isInline(child)) show(named, child, isInline);
    }
  };
  const wanted = tree.all.filter(({ facts }) => facts.isNamed);
  const shallowestFirst = wanted.toSorted((a, b) => ancestorsOf(a).length - ancestorsOf(b).length);
  const reached = new Set(wanted.filter(isReached).map(({ name }) => name));
  for (const beat of shallowestFirst) {
    const isInView = !beat.parent || (isReached(beat.parent) && named.calls.get(beat.parent.key) !== "folded");
    if (!showsEvery && !isInView && reached.has(beat.name)) continue;
    reached.add(beat.name);
    show(named, beat, isInline);
    if (beat.facts.isExpanded) expand(beat);
  }
  return named;
}
