// What lies inside a call: its steps, and how much there is to them.
import { remember } from "../../base/collections.js";
import { ACTOR_ID } from "../model.js";
import { acts, callbacksOf, insideOf, leavesEarly, type StoryNode } from "./tree.js";

/** A function with more statements than this does more than pass a call on. */
const THIN = 8;

const masses = new WeakMap<StoryNode, number>();

/** The steps of one function, with those of its literals. */
export interface Body {
  steps: Set<StoryNode>;
  /** How many of them differ. At least 1. */
  breadth: number;
  mass: number;
}

export function bodyOf(nodes: StoryNode[]): Body {
  const steps = nodes.flatMap(stepsOf);
  return {
    steps: new Set(steps),
    breadth: Math.max(1, new Set(steps.map(({ name }) => name)).size),
    mass: totalMass(steps),
  };
}

/** The steps that a call stands for: itself, or those of the literal that it is or runs. A guard and the response are none. */
function stepsOf(node: StoryNode): StoryNode[] {
  if (isSeeThrough(node)) return node.children.flatMap(stepsOf);
  const isAside = node.kind === "around" || node.kind === "guard" || node.step.to === ACTOR_ID;
  return acts(node) && !isAside && !node.blocks.some(leavesEarly) ? [node] : [];
}

/** A literal, or a wrapper that runs one. */
export function isSeeThrough(node: StoryNode): boolean {
  return node.kind === "inline" || callbacksOf(node).length > 0;
}

/** How much happens in a call. It grows slowly, so that one vast step does not drown the others. */
export function massOf(node: StoryNode): number {
  return remember(masses, node, () => 1 + totalMass(insideOf(node).filter(acts)) ** 0.8);
}

function totalMass(nodes: StoryNode[]): number {
  return nodes.reduce((sum, node) => sum + massOf(node), 0);
}

/** The statements of a function and of those that it calls. */
export function sizeOf(node: StoryNode, counted = new Set<string>()): number {
  const { id, routine } = node.facts.target;
  if (!routine || counted.has(id)) return 0;
  counted.add(id);
  return insideOf(node).reduce((sum, child) => sum + sizeOf(child, counted), routine.traits().statements);
}

/** Whether its main path writes or sends, at most so many functions further in. */
export function writesWithin(node: StoryNode, levels: number): boolean {
  return insideOf(node).some((child) => {
    if (child.blocks.some(leavesEarly) || child.step.via) return false;
    if (child.kind === "write" || child.kind === "send" || child.hasSubject) return true;
    const left = child.kind === "inline" || child.facts.isImplementation ? levels : levels - 1;
    return left >= 0 && writesWithin(child, left);
  });
}

/** Whether it only passes a call on, so that a story may go through it without its arrow. */
export function passesOn(node: StoryNode): boolean {
  if (isSeeThrough(node)) return true;
  if ((node.kind !== "leads" && node.kind !== "command") || node.hasSubject || node.facts.standsForCases) return false;
  const inner = node.children.filter(acts);
  // A method says better than its own private step what is done.
  if (inner.some(({ facts, step }) => facts.call.onSelf && !step.effect) && !node.facts.call.onSelf) return false;
  const steps = new Set(inner.map(({ name }) => name));
  return steps.size === 1 && (node.facts.target.routine?.traits().statements ?? Infinity) <= THIN;
}

/** What a framework runs before the entry's own code, the outermost first. */
export function aroundBefore(top: StoryNode[]): StoryNode[] {
  const firstOwn = top.findIndex(({ step }) => !step.via);
  return top.slice(0, firstOwn < 0 ? undefined : firstOwn).filter(({ kind }) => kind === "around");
}
