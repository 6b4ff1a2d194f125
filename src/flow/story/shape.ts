// Measures and classifies what is inside a call.
import { remember } from "../../base/collections.js";
import { isNamedAsChange, isNamedAsGuard } from "../helpers.js";
import { ACTOR_ID, isThrow, leavesOf, type Block, type Call } from "../model.js";
import {
  acts,
  ancestorsOf,
  callbackOf,
  callbacksOf,
  conditionsOf,
  insideOf,
  leavesEarly,
  type StoryNode,
} from "./tree.js";

/** A function with more statements than this does more than pass a call on. */
const THIN = 8;

const FEW_CALLBACKS = 2;

const FEW_NESTED = 2;

const GIVES_CLIENT = /^(db|database)$|^(get|create|make|use)\w*(Client|Connection|Pool|Instance|Db|DB|Database)$/;
const LOOKS_UP = /^(get|find|load|list|ensure)(?![a-z])(?!.*And[A-Z])/;

const masses = new WeakMap<StoryNode, number>();

/** The step that does more than the other steps of its function together. */
export function largestStep(nodes: StoryNode[]): StoryNode | undefined {
  const steps = nodes.flatMap(stepsOf);
  const [largest] = steps.toSorted((a, b) => massOf(b) - massOf(a));
  const others = steps.filter(({ key }) => key !== largest!.key);
  const isSure = others.length === 0 || conditionsOf(largest!) === 0;
  return largest && isSure && massOf(largest) > totalMass(others) ? largest : undefined;
}

/**
 * The steps that a call stands for: itself, or those of the literal that it is or runs. Guards and the response do not
 * count.
 */
function stepsOf(node: StoryNode): StoryNode[] {
  if (isSeeThrough(node)) return node.children.flatMap(stepsOf);
  const isAside = node.kind === "around" || isCheck(node) || node.step.to === ACTOR_ID;
  return acts(node) && !isAside && !node.blocks.some(leavesEarly) ? [node] : [];
}

/**
 * Whether it is a literal, a wrapper that runs one, or one implementation under a merged arrow. These get no arrow of
 * their own.
 */
export function isSeeThrough(node: StoryNode): boolean {
  return (
    node.kind === "inline" || node.facts.isImplementation === true || callbacksOf(node).length > 0 || handsOn(node)
  );
}

/** Whether it only passes its caller's literal to a package, so that the literal's steps are its direct children. */
function handsOn({ children, facts }: StoryNode): boolean {
  const steps = children.filter(acts);
  const isCallers = ({ facts: own }: StoryNode): boolean =>
    !own.isImplementation && own.frame.outer!.level < facts.frame.level;
  return steps.length > 0 && steps.every(isCallers);
}

/** How much happens in a call. It grows sublinearly, so that one huge step does not outweigh all the others. */
export function massOf(node: StoryNode): number {
  return remember(masses, node, () => 1 + totalMass(insideOf(node).filter(acts)) ** 0.8);
}

function totalMass(nodes: StoryNode[]): number {
  return nodes.reduce((sum, node) => sum + massOf(node), 0);
}

/** The statements of a function and of those that it calls. */
export function statementsOf(node: StoryNode, counted = new Set<string>()): number {
  const { id, routine } = node.facts.target;
  if (!routine || counted.has(id)) return 0;
  counted.add(id);
  return insideOf(node).reduce((sum, child) => sum + statementsOf(child, counted), routine.traits().statements);
}

/** Whether it is a function such as `enqueue("receipt")`, whose arrow says all that its effect would. */
export function standsForEffect({ hasSubject, hasEffect, facts }: StoryNode): boolean {
  return hasSubject && (hasEffect || facts.target.returnsPromise());
}

/** Whether it writes or sends, itself or further in, on a path that does not leave early. */
export function changes(node: StoryNode): boolean {
  if (node.step.effect) return node.kind !== "read" && node.step.to !== ACTOR_ID;
  return (
    standsForEffect(node) ||
    (node.hasEffect && insideOf(node).some((child) => !child.blocks.some(leavesEarly) && changes(child)))
  );
}

/**
 * Whether it only decides if its caller may continue, as a sign-in helper does. A plain look-up of one row does not
 * count.
 */
export function isCheck(node: StoryNode): boolean {
  const { call, target } = node.facts;
  if (!target.routine || isSeeThrough(node)) return false;
  if (node.kind === "guard" || isNamedAsGuard(target.name)) return true;
  if (!call.usesResult || hasOneStep(node)) return false;
  const stop = call.stopOnResult?.();
  if (isNamedAsChange(target.name) && changes(node)) return false;
  if (stop?.how === "denial") return true;
  // Where nothing has an effect, a tested result is more often a step that says whether it failed.
  if (!node.hasEffect) return false;
  if (stop?.isOnlyUse) return true;
  return (stop !== undefined || call.usage?.().isTested === true) && !changes(node);
}

/**
 * Whether it passes on several callbacks and awaits nothing, as when it registers tools. Their work is not the entry's.
 */
export function registers(node: StoryNode): boolean {
  const { routine, returnsPromise } = node.facts.target;
  const callbacksIn = ({ children }: StoryNode): Block[] =>
    children.filter(({ hasEffect }) => hasEffect).flatMap((child) => callbackOf(child) ?? callbacksIn(child));
  return (
    Boolean(routine) && new Set(callbacksIn(node)).size > FEW_CALLBACKS && !isSeeThrough(node) && !returnsPromise()
  );
}

/** Whether it is a callback of a function that `registers`. */
export function isHandedOver(node: StoryNode): boolean {
  return callbackOf(node) !== undefined && ancestorsOf(node).some(registers);
}

/** Whether it is a plain function that has no effect and waits for nothing. */
export function isHelper({ kind, facts: { target } }: StoryNode): boolean {
  return kind === "computes" || (kind === "command" && target.form === "function" && !target.returnsPromise());
}

/** Whether it has no effect, waits for nothing, and stands in a loop of its function, as a comparison for a sort does. */
function computesInLoop(node: StoryNode): boolean {
  const isInLoop = (each: StoryNode): boolean =>
    each.blocks.some(({ block }) => block.kind === "loop") || (each.parent?.kind === "inline" && isInLoop(each.parent));
  const isPlain = node.kind === "computes" || node.kind === "command";
  return (
    isPlain &&
    isInLoop(node) &&
    !node.facts.target.returnsPromise() &&
    !node.facts.call.usage?.().isPromised &&
    (node.facts.call.usesResult || isHelper(node))
  );
}

/** Whether it is one of many writes that a query makes beside its own. The query's arrow stands for them. */
function isAmongNested({ step, parent }: StoryNode): boolean {
  const isNested = (inner: Call): boolean => inner.effect !== undefined && !inner.via;
  const nested = parent?.step.effect ? parent.children.filter((child) => isNested(child.step)) : [];
  return isNested(step) && nested.length > FEW_NESTED;
}

export function givesToPackage({ step, kind, facts }: StoryNode): boolean {
  return Boolean(
    step.external &&
    !/^(get|has)$/.test(facts.target.name) &&
    kind !== "noise" &&
    facts.call.hasArguments &&
    !step.callee.endsWith(".constructor"),
  );
}

/** Whether it only gives its caller a client to work with, or is async but is seen only to compute. */
export function onlyPrepares(node: StoryNode): boolean {
  const { call, target } = node.facts;
  const isUsed = call.usesResult && !call.usage?.().isTested;
  if (target.form !== "function" || !isUsed || isCheck(node) || isSeeThrough(node)) return false;
  const reachesSystem = insideOf(node).some((child) => child.hasEffect && !callbackOf(child));
  if (GIVES_CLIENT.test(target.name) && !reachesSystem && !(node.step.folded && target.returnsPromise())) return true;
  return node.kind === "command" && target.returnsPromise() && isIdle(node);
}

function isIdle(node: StoryNode): boolean {
  const { step, kind, facts } = node;
  if (kind === "noise") return true;
  if (!facts.target.routine) return kind === "computes" && !step.unknown && !givesToPackage(node);
  return !step.folded && !leavesOf(step.steps).some(isThrow) && node.children.every(isIdle);
}

/** Whether all its calls that act are calls of the same function. */
export function hasOneStep({ children }: StoryNode): boolean {
  return new Set(children.filter(acts).map(({ name }) => name)).size === 1;
}

/** Whether it only passes a call on, so that a story may go through it without its arrow. */
export function passesOn(node: StoryNode): boolean {
  if (isSeeThrough(node)) return true;
  if ((node.kind !== "leads" && node.kind !== "command") || node.hasSubject || node.facts.standsForCases) return false;
  const inner = node.children.filter(acts);
  // Keep a method's arrow, since its name says more than that of its private step.
  if (inner.some(({ facts, step }) => facts.call.onSelf && !step.effect) && !node.facts.call.onSelf) return false;
  return hasOneStep(node) && (node.facts.target.routine?.traits().statements ?? Infinity) <= THIN;
}

/** Whether it is named for what it finds. If it also writes, that is to a cache, or a default that was missing. */
export function isLookUp(node: StoryNode): boolean {
  const { target } = node.facts;
  return target.routine !== undefined && LOOKS_UP.test(target.name) && !isSeeThrough(node);
}

/** Whether a call is a detail that a story with effects can leave out. */
export function isDetail(node: StoryNode): boolean {
  return computesInLoop(node) || isAmongNested(node) || onlyPrepares(node);
}
