// How much each call matters to a reader: by what it does, and by how far it lies from the entry's main steps.
import { groupBy, remember } from "../../base/collections.js";
import { ACTOR_ID } from "../model.js";
import { hasWords } from "./facts.js";
import { acts, callbacksOf, leavesEarly, type Beat, type Kind, type Tree } from "./tree.js";

const WEIGHTS: Record<Kind, number> = {
  write: 10,
  send: 10,
  around: 9,
  hop: 9,
  hook: 4,
  guard: 8,
  read: 7.5,
  leads: 0,
  command: 7,
  inline: 0,
  computes: 0,
  noise: 0,
};

/** A computation of this many statements is a step of the work, and no helper. */
const LARGE_COMPUTATION = 60;

const MANY_CALLERS = 5;
const NEAREST_AROUND = 5;

export interface Weight {
  score: number;
  /** Whether it only passes a call on, so that a story may go through it without its arrow. */
  isThin: boolean;
  /** Whether it is a step of the entry, or of the one function that a thin entry calls. */
  isMain: boolean;
}

export function weigh({ top, all }: Tree): Map<Beat, Weight> {
  const known = new Map<Beat, number>();
  const own = (beat: Beat): number => remember(known, beat, () => ownWeight(beat, own));
  const callers = groupBy(all, ({ facts }) => facts.target.id);
  /** What many functions of a flow call is a tool that they share, and the step of none. */
  const isShared = ({ facts, step, hasSubject }: Beat): boolean =>
    !step.effect &&
    !hasSubject &&
    new Set(callers.get(facts.target.id)!.map(({ parent }) => parent?.name)).size >= MANY_CALLERS;
  const weights = new Map<Beat, Weight>();

  /**
   * @param attention How much of the reader's attention is left at this depth.
   * @param chance How likely the literal that holds these calls is to run, if they are in one.
   */
  function share(beats: Beat[], attention: number, chance: number, isMain: boolean): void {
    const steps = beats.flatMap(ownSteps);
    const breadth = breadthOf(beats.filter(isStep), 0) + steps.length - beats.filter(isStep).length;
    const total = steps.reduce((sum, step) => sum + massOf(step), 0);
    const nearest = nearestAround(beats);
    const times = groupBy(
      beats.filter(({ blocks }) => !blocks.some(leavesEarly)),
      ({ facts }) => facts.target.id,
    );
    for (const beat of beats) {
      const likely = Math.max(chance * likelihood(beat), isMain ? 0.65 : 0.45);
      const isFar = isQuery(beat) || (beat.kind === "around" && !nearest.includes(beat));
      const here = attention * likely * (isFar ? 0.4 : !isMain && isShared(beat) ? 0.75 : 1);
      const isThin = passesOn(beat);
      // What is called all over a function, and has no effect of its own, is a tool and no step.
      const repeats =
        beat.step.effect || beat.hasSubject || beat.facts.call.usage?.().isPromised
          ? 1
          : Math.max(1, (times.get(beat.facts.target.id)?.length ?? 0) - 1);
      const arrow = (isWrapper(beat) ? 0.35 : isThin && !isMain ? 0.75 : 1) / repeats ** (beat.hasEffect ? 0.15 : 0.5);
      weights.set(beat, { score: own(beat) * here * arrow, isThin, isMain });
      if (beat.kind === "inline" || isWrapper(beat))
        share(beat.children, attention * (steps.length > ownSteps(beat).length + 2 ? 0.9 : 1), likely, isMain);
      else
        share(
          beat.children,
          here * inside(beat, breadth, isThin, massOf(beat) / total) * (beat.blocks.some(leavesEarly) ? 0.65 : 1),
          1,
          isMain && steps.length === 1 && steps[0] === beat,
        );
    }
  }

  const masses = new Map<Beat, number>();
  /** How much happens in a call. It grows slowly, so that one vast step does not drown the others. */
  const massOf = (beat: Beat): number =>
    remember(masses, beat, () => 1 + beat.children.filter(acts).reduce((sum, child) => sum + massOf(child), 0) ** 0.8);

  share(top, 1, 1, true);
  return weights;
}

function ownWeight(beat: Beat, weightOf: (inner: Beat) => number): number {
  const { kind, facts, step } = beat;
  const { children } = beat.twin ?? beat;
  if (hasWords(facts)) return WEIGHTS.write;
  if (kind === "leads" && beat.hasSubject) return WEIGHTS.send;
  if (kind === "leads" || kind === "inline") {
    const best = children.reduce((most, child) => Math.max(most, weightOf(child)), 0);
    return kind === "inline" ? best : Math.max(best, WEIGHTS.guard);
  }
  if (kind === "around" && !step.guard) return beat.hasEffect ? 7 : 3.4;
  if (kind === "guard" && !beat.hasEffect && beat.parent) return 5;
  if (kind === "command")
    return step.unknown || facts.target.form === "method" || facts.target.routine?.isAsync ? WEIGHTS.command : 4.5;
  if (facts.target.isPresumed) return kind === "write" ? 7.5 : 6.5;
  // An event that nothing in the project hears tells the reader little.
  if (step.effect?.system === "events" && children.length === 0) return WEIGHTS.command;
  if (kind !== "computes") return WEIGHTS[kind];
  const isOfCollaborator = !facts.call.onSelf && !facts.call.isOnLocal?.();
  if (step.external)
    return facts.call.hasArguments && isOfCollaborator && !step.callee.endsWith(".constructor") ? 3 : 2;
  if (facts.target.form === "constructor") return 0;
  // A few lines around a package, such as one that signs a token, are that package's step.
  if (children.some((child) => child.step.external && child.kind !== "noise" && weightOf(child) > 2)) return 4.5;
  const size = sizeOf(beat.twin ?? beat, new Set());
  const isMethod = facts.target.form === "method";
  if (size >= (isMethod ? LARGE_COMPUTATION / 2 : LARGE_COMPUTATION)) return 5;
  return isMethod && isOfCollaborator && size > (facts.call.hasArguments ? 1 : 2)
    ? 3.6
    : !beat.parent && size >= 6
      ? 2.6
      : 1;
}

function sizeOf({ facts: { target }, children }: Beat, counted: Set<string>): number {
  if (!target.routine || counted.has(target.id)) return 0;
  counted.add(target.id);
  return children.reduce((sum, child) => sum + sizeOf(child, counted), target.routine.traits().statements);
}

/** Whether it is one of its caller's steps, as a guard around the entry and the response are not. */
function isStep(beat: Beat): boolean {
  return (
    acts(beat) &&
    beat.kind !== "around" &&
    beat.kind !== "guard" &&
    beat.step.to !== ACTOR_ID &&
    !beat.blocks.some(leavesEarly)
  );
}

/** The most different steps on one path. The branches of a choice do not vie for attention. */
function breadthOf(steps: Beat[], depth: number): number {
  const forkOf = ({ blocks }: Beat): Beat["blocks"][number] | undefined =>
    blocks.filter(({ block }) => block.kind === "choice")[depth];
  return [...groupBy(steps, (beat) => forkOf(beat)?.block)].reduce((sum, [choice, within]) => {
    if (!choice) return sum + new Set(within.map(({ name }) => name)).size;
    const branches = [...groupBy(within, (beat) => forkOf(beat)!.branch).values()];
    return sum + Math.max(...branches.map((branch) => breadthOf(branch, depth + 1)));
  }, 0);
}

/** What stands nearest the handler is the route's own. The rest is the same for the whole application. */
export function nearestAround(beats: Beat[]): Beat[] {
  const firstOwn = beats.findIndex(({ kind, step }) => kind !== "around" && !step.via);
  const before = beats.slice(0, firstOwn < 0 ? undefined : firstOwn).filter(({ kind }) => kind === "around");
  return [...before.filter(({ step }) => step.guard).slice(-NEAREST_AROUND), ...before.slice(-3)];
}

/** The steps that a call stands for: itself, or those of the literal that it is or runs. */
function ownSteps(beat: Beat): Beat[] {
  if (beat.kind === "inline" || isWrapper(beat)) return beat.children.flatMap(ownSteps);
  return isStep(beat) ? [beat] : [];
}

function passesOn(beat: Beat): boolean {
  if (beat.kind === "inline") return true;
  if ((beat.kind !== "leads" && beat.kind !== "command") || beat.hasSubject || beat.facts.standsForCases) return false;
  const inner = beat.children.filter(acts);
  // A method says better than its own private step what is done.
  if (inner.some(({ facts, step }) => facts.call.onSelf && !step.effect) && !beat.facts.call.onSelf)
    return isWrapper(beat);
  const steps = new Set(inner.map(({ name }) => name));
  return (steps.size === 1 && (beat.facts.target.routine?.traits().statements ?? Infinity) <= 8) || isWrapper(beat);
}

function isWrapper(beat: Beat): boolean {
  return callbacksOf(beat).length > 0;
}

/** A function that answers at once, and reaches a system on the way, mostly fills a cache. So does an initialiser. */
function isQuery({ kind, hasSubject, facts: { call, target } }: Beat): boolean {
  if (target.routine?.traits().runsOnce) return true;
  const isSync = target.routine !== undefined && !target.routine.isAsync && !target.returnsPromise();
  return kind === "leads" && isSync && call.usesResult && !hasSubject && !call.hasArguments;
}

/** Calls on a path that fails, or that is seldom taken, weigh less. */
function likelihood({ blocks }: Beat): number {
  const factors = blocks.map(({ block, branch }): number => {
    const { role, steps } = block.branches[branch]!;
    const last = steps.at(-1);
    if (role === "catch" || (last?.kind === "exit" && last.how === "throw")) return 0.55;
    if (leavesEarly({ block, branch })) return 0.75;
    if (role === "finally") return 0.7;
    if (block.kind === "callback") return 0.85;
    if (block.kind === "loop" || block.kind === "try") return 0.95;
    return block.kind === "choice" && block.form !== "dispatch" ? 0.92 : 1;
  });
  return factors.reduce((all, factor) => all * factor, 1);
}

/** The share of a call's attention that its inside gets. The only step of a function gets nearly all. */
function inside(beat: Beat, breadth: number, isThin: boolean, partOfAll: number): number {
  if (beat.step.via || beat.kind === "noise") return 0;
  if (beat.kind === "computes" && !hasWords(beat.facts)) return 0.5;
  if (beat.hasSubject) return 0.25;
  if (beat.facts.isImplementation) {
    const rivals = beat.parent!.children.filter(({ children }) => children.some(acts)).length;
    return rivals <= 1 ? 0.92 : rivals <= 3 ? 0.72 : 0.5;
  }
  const byBreadth = breadth <= 1 ? 0.95 : breadth === 2 ? 0.8 : breadth <= 4 ? 0.65 : 0.52;
  const share = Math.min(0.95, Math.max(byBreadth, 0.48 + Math.min(partOfAll || 0, 1) * 0.8));
  if (!beat.hasEffect && breadth > 2) return share * (partOfAll > 0.25 ? 0.95 : 0.78);
  return beat.kind === "guard" ? share * 0.8 : isThin ? Math.sqrt(share) : share;
}
