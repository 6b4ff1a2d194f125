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
  read: 7,
  leads: 0,
  command: 6,
  inline: 0,
  computes: 0,
  noise: 0,
};

/** A computation of this many statements is a step of the work, and no helper. */
const LARGE_COMPUTATION = 60;

/** With more attention than this, a call is one of the main steps. */
const MAIN = 0.7;
const NEAREST_AROUND = 5;

export interface Weight {
  score: number;
  /** Whether it only passes a call on, so that a story may go through it without its arrow. */
  isThin: boolean;
}

export function weigh({ top, all }: Tree): Map<Beat, Weight> {
  const known = new Map<Beat, number>();
  const own = (beat: Beat): number => remember(known, beat, () => ownWeight(beat, own));
  const weights = new Map<Beat, Weight>();

  /** @param attention How much of the reader's attention is left at this depth. */
  function share(beats: Beat[], attention: number, isTop: boolean): void {
    const breadth = breadthOf(beats.filter(isStep), 0);
    const nearest = nearestAround(beats);
    const times = groupBy(
      beats.filter(({ blocks }) => !blocks.some(leavesEarly)),
      ({ name }) => name,
    );
    for (const beat of beats) {
      const here =
        attention *
        Math.max(likelihood(beat), attention > MAIN ? 0.62 : 0.45) *
        (beat.kind === "around" && !nearest.includes(beat) ? 0.4 : 1) *
        (isQuery(beat) ? 0.4 : 1);
      const isThin = passesOn(beat);
      // What is called all over a function, and has no effect of its own, is a tool and no step.
      const repeats = beat.step.effect || beat.hasSubject ? 1 : Math.max(1, (times.get(beat.name)?.length ?? 0) - 1);
      const arrow = (isWrapper(beat) ? 0.35 : isThin && !isTop ? 0.7 : 1) / repeats ** (beat.hasEffect ? 0.15 : 0.5);
      weights.set(beat, { score: own(beat) * here * arrow, isThin });
      share(
        beat.children,
        here * inside(beat, breadth, isThin) * (beat.blocks.some(leavesEarly) ? 0.6 : 1),
        isTop && beat.kind === "inline",
      );
    }
  }

  share(top, 1, true);
  return weights;
}

function ownWeight(beat: Beat, weightOf: (inner: Beat) => number): number {
  const { kind, facts, step } = beat;
  const { children } = beat.twin ?? beat;
  if (hasWords(facts)) return WEIGHTS.write;
  if (kind === "leads" && beat.hasSubject) return WEIGHTS.send;
  if (kind === "leads" || kind === "inline") {
    const best = children.reduce((most, child) => Math.max(most, weightOf(child)), 0);
    return kind === "inline" ? best : Math.max(best, WEIGHTS.read);
  }
  if (kind === "around" && !step.guard) return beat.hasEffect ? 7 : 4;
  if (kind === "guard" && !beat.hasEffect && beat.parent) return 5;
  if (kind === "command")
    return step.unknown || facts.target.form === "method" || facts.target.routine?.isAsync ? WEIGHTS.command : 4.5;
  if (facts.target.isPresumed) return kind === "write" ? 7.5 : 6.5;
  if (kind !== "computes") return WEIGHTS[kind];
  const isOfCollaborator = !facts.call.onSelf && !facts.call.isOnLocal?.();
  if (step.external)
    return facts.call.hasArguments && isOfCollaborator && !step.callee.endsWith(".constructor") ? 3 : 2;
  if (facts.target.form === "constructor") return 0;
  const size = sizeOf(beat.twin ?? beat, new Set());
  const isMethod = facts.target.form === "method";
  if (size >= (isMethod ? LARGE_COMPUTATION / 2 : LARGE_COMPUTATION)) return 5;
  return isMethod && isOfCollaborator && size > 1 ? 3.6 : 1;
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
  return beats
    .slice(0, firstOwn < 0 ? undefined : firstOwn)
    .filter(({ kind }) => kind === "around")
    .slice(-NEAREST_AROUND);
}

function passesOn(beat: Beat): boolean {
  if (beat.kind === "inline") return true;
  if ((beat.kind !== "leads" && beat.kind !== "command") || beat.hasSubject || beat.facts.standsForCases) return false;
  const steps = new Set(beat.children.filter(acts).map(({ name }) => name));
  return (steps.size === 1 && (beat.facts.target.routine?.traits().statements ?? Infinity) <= 8) || isWrapper(beat);
}

function isWrapper(beat: Beat): boolean {
  return callbacksOf(beat).length > 0;
}

/** A function that answers at once, and reaches a system on the way, mostly fills a cache. */
function isQuery({ kind, hasSubject, facts: { call, target } }: Beat): boolean {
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
    if (block.kind === "callback") return 0.85;
    return block.kind === "choice" && block.form !== "dispatch" ? 0.92 : 1;
  });
  return factors.reduce((all, factor) => all * factor, 1);
}

/** The share of a call's attention that its inside gets. The only step of a function gets nearly all. */
function inside(beat: Beat, breadth: number, isThin: boolean): number {
  if (beat.kind === "inline") return 1;
  if (beat.step.via || beat.kind === "noise") return 0;
  if (beat.kind === "computes" && !hasWords(beat.facts)) return 0.5;
  if (isWrapper(beat)) return 1;
  if (beat.hasSubject) return 0.25;
  if (beat.facts.isImplementation)
    return beat.facts.target.form === "method" && beat.parent!.children.length <= 3 ? 0.85 : 0.5;
  const share = breadth <= 1 ? 0.95 : breadth === 2 ? 0.85 : breadth <= 4 ? 0.7 : 0.55;
  return beat.kind === "guard" ? share * 0.8 : isThin ? Math.sqrt(share) : share;
}
