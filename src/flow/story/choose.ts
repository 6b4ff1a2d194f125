// Chooses a story's calls: the weightiest first, for as long as the diagram keeps to its budget.
import { isWithin, show, type Choice, type Size } from "./choice.js";
import { canGoThrough } from "./prune.js";
import { acts, ancestorsOf, leavesEarly, type Beat, type Tree } from "./tree.js";
import { nearestAround, weigh, type Weight } from "./weigh.js";

/** The budget is a cap and no aim, so what weighs less than this stays out even where there is room. */
const LEAST_SCORE = 2.3;
/** The fuller a diagram is, the more a call must weigh to get in. */
const CROWDING = 2.6;
const MAIN_BAR = 5.5;
/** The main steps come first, and a call that needs many boxes waits for those that need none. */
const ROUNDS: Round[] = [
  { bar: MAIN_BAR, onlyMain: true },
  { bar: 3.2, onlyMain: true },
  { bar: 6.5 },
  { bar: 5.2 },
  { bar: 4.2 },
  { bar: 0 },
];
const MOST_CANDIDATES = 150;

interface Round {
  /** The least that a call must be worth. */
  bar: number;
  onlyMain?: boolean;
}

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
  lacksBoxes: boolean;
}

export function chooseByWeight(tree: Tree, { budget, measure }: Fitting): Fitted {
  const weights = weigh(tree);
  const weightOf = (beat: Beat): Weight => weights.get(beat)!;
  const least = leastScore(tree);
  const goesThrough = (beat: Beat): boolean =>
    (weightOf(beat).isThin || beat.facts.isImplementation === true) && canGoThrough(beat);
  const ranked = tree.all
    .filter((beat) => beat.kind !== "inline" && !beat.facts.isImplementation && weightOf(beat).score >= least)
    .toSorted((a, b) => weightOf(b).score - weightOf(a).score);
  const candidates = ranked.filter((beat, at) => at < MOST_CANDIDATES || weightOf(beat).isMain);

  /** The choice with one more call, unless there is no arrow left for it. */
  function withCall({ choice, size }: State, beat: Beat): Choice | undefined {
    const next = { ...choice, calls: new Map(choice.calls) };
    if (size.messages >= budget.messages) {
      // A layer that only passes an effect on gives up its own arrow for it.
      const layer = beat.step.effect && ancestorsOf(beat).findLast(({ key }) => choice.calls.get(key) === "folded");
      if (!layer || !goesThrough(layer)) return undefined;
      next.calls.set(layer.key, "through");
    }
    show(next, beat, goesThrough);
    return next;
  }

  function isWorthIt(beat: Beat, { bar, onlyMain }: Round, cost: number, { messages }: Size): boolean {
    if (onlyMain && bar < MAIN_BAR && acts(beat) && !beat.blocks.some(leavesEarly)) return true;
    const fullness = Math.max(0, messages / budget.messages - 0.4);
    const worth = weightOf(beat).score * (LEAST_SCORE / least) - cost * (0.4 + Math.max(fullness, bar / 10));
    return worth >= Math.max(bar, onlyMain ? 0 : LEAST_SCORE + CROWDING * fullness);
  }

  function offer(state: State, beat: Beat, round: Round): void {
    const { choice, size, tooLarge } = state;
    const keys = [...ancestorsOf(beat), beat].map(({ key }) => key);
    const refuse = (): void => void (choice.calls.has(beat.key) || tooLarge.add(beat.key));
    const next = keys.some((key) => tooLarge.has(key)) ? undefined : withCall(state, beat);
    if (!next) return refuse();
    if (keys.every((key) => next.calls.get(key) === choice.calls.get(key))) return;
    const grown = measure(next);
    const merged = [...next.merged.keys()].filter((id) => !choice.merged.has(id));
    if (!isWorthIt(beat, round, costOf(size, grown, merged), grown)) return;
    // What the entry's own guards already pass is no reason to show nothing else.
    const room = {
      ...budget,
      boxes: Math.max(budget.boxes, size.boxes),
      lifelines: Math.max(budget.lifelines, size.lifelines),
    };
    if (isWithin(grown, room)) return void Object.assign(state, { choice: next, size: grown });
    state.lacksBoxes ||= grown.boxes > budget.boxes;
    refuse();
  }

  function fill(mergesGuards: boolean): State {
    const choice: Choice = { calls: new Map(), merged: new Map(), mergesGuards };
    for (const beat of entryGuards(tree)) show(choice, beat, goesThrough);
    const size = measure(choice);
    const state = { choice, size, tooLarge: new Set<string>(), lacksBoxes: size.boxes > budget.boxes };
    for (const round of ROUNDS) {
      for (const beat of candidates) {
        const { score, isMain } = weightOf(beat);
        if (score >= round.bar && (isMain || !round.onlyMain)) offer(state, beat, round);
      }
    }
    return state;
  }

  const roomy = fill(false);
  return roomy.lacksBoxes ? fill(true) : roomy;
}

/** What a call adds to a diagram beside its own arrow. A class that loses its lifeline costs more than a module. */
function costOf(before: Size, after: Size, merged: string[]): number {
  const more = (what: keyof Size): number => Math.max(0, after[what] - before[what]);
  const drawn = 0.25 * Math.max(0, more("messages") - 1) + 0.4 * more("boxes") + 0.15 * more("lifelines");
  return Math.min(
    4,
    merged.reduce((sum, id) => sum + (id.includes("#") ? 1.4 : 0.2), drawn),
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
