// What lies inside a call: its steps, and how much there is to them.
import { remember } from "../../base/collections.js";
import { ACTOR_ID } from "../model.js";
import { acts, callbacksOf, insideOf, leavesEarly, type Beat } from "./tree.js";

/** A function with more statements than this does more than pass a call on. */
const THIN = 8;

const masses = new WeakMap<Beat, number>();

/** The steps of one function, with those of its literals. */
export interface Body {
  steps: Set<Beat>;
  /** How many of them differ. At least 1. */
  breadth: number;
  mass: number;
}

export function bodyOf(beats: Beat[]): Body {
  const steps = beats.flatMap(stepsOf);
  return {
    steps: new Set(steps),
    breadth: Math.max(1, new Set(steps.map(({ name }) => name)).size),
    mass: totalMass(steps),
  };
}

/** The steps that a call stands for: itself, or those of the literal that it is or runs. A guard and the response are none. */
function stepsOf(beat: Beat): Beat[] {
  if (isSeeThrough(beat)) return beat.children.flatMap(stepsOf);
  const isAside = beat.kind === "around" || beat.kind === "guard" || beat.step.to === ACTOR_ID;
  return acts(beat) && !isAside && !beat.blocks.some(leavesEarly) ? [beat] : [];
}

/** A literal, or a wrapper that runs one. */
export function isSeeThrough(beat: Beat): boolean {
  return beat.kind === "inline" || callbacksOf(beat).length > 0;
}

/** How much happens in a call. It grows slowly, so that one vast step does not drown the others. */
export function massOf(beat: Beat): number {
  return remember(masses, beat, () => 1 + totalMass(insideOf(beat).filter(acts)) ** 0.8);
}

function totalMass(beats: Beat[]): number {
  return beats.reduce((sum, beat) => sum + massOf(beat), 0);
}

/** The statements of a function and of those that it calls. */
export function sizeOf(beat: Beat, counted = new Set<string>()): number {
  const { id, routine } = beat.facts.target;
  if (!routine || counted.has(id)) return 0;
  counted.add(id);
  return insideOf(beat).reduce((sum, child) => sum + sizeOf(child, counted), routine.traits().statements);
}

/** Whether its main path writes or sends, at most so many functions further in. */
export function writesWithin(beat: Beat, levels: number): boolean {
  return insideOf(beat).some((child) => {
    if (child.blocks.some(leavesEarly) || child.step.via) return false;
    if (child.kind === "write" || child.kind === "send" || child.hasSubject) return true;
    const left = child.kind === "inline" || child.facts.isImplementation ? levels : levels - 1;
    return left >= 0 && writesWithin(child, left);
  });
}

/** Whether it only passes a call on, so that a story may go through it without its arrow. */
export function passesOn(beat: Beat): boolean {
  if (isSeeThrough(beat)) return true;
  if ((beat.kind !== "leads" && beat.kind !== "command") || beat.hasSubject || beat.facts.standsForCases) return false;
  const inner = beat.children.filter(acts);
  // A method says better than its own private step what is done.
  if (inner.some(({ facts, step }) => facts.call.onSelf && !step.effect) && !beat.facts.call.onSelf) return false;
  const steps = new Set(inner.map(({ name }) => name));
  return steps.size === 1 && (beat.facts.target.routine?.traits().statements ?? Infinity) <= THIN;
}

/** What a framework runs before the entry's own code, the outermost first. */
export function aroundBefore(top: Beat[]): Beat[] {
  const firstOwn = top.findIndex(({ step }) => !step.via);
  return top.slice(0, firstOwn < 0 ? undefined : firstOwn).filter(({ kind }) => kind === "around");
}
