// Ranks calls by their importance to a story, following the rules in docs/story.md. A lower rank is added first.
import { sortedByEach, uniqueBy } from "../../base/collections.js";
import { isNamedAsGuard } from "../helpers.js";
import { ACTOR_ID } from "../model.js";
import { hasWords, isOnCollaborator } from "./facts.js";
import { FEW_CONDITIONS, isBookkeeping, mainLineTo, wordsOf } from "./main-effect.js";
import {
  changes,
  givesToPackage,
  hasOneStep,
  isCheck,
  isDetail,
  isHandedOver,
  isHelper,
  isLookUp,
  isSeeThrough,
  largestStep,
  massOf,
  registers,
  standsForEffect,
  statementsOf,
} from "./shape.js";
import {
  acts,
  ancestorsOf,
  conditionsOf,
  conditionsOn,
  insideOf,
  isFailure,
  leavesEarly,
  wayTo,
  type StoryNode,
  type Tree,
} from "./tree.js";

/** A computation of this many statements is a step. */
const LARGE = 40;

export interface Ranked {
  node: StoryNode;
  rank: number;
  /** How many functions lie between the entry and the call. */
  depth: number;
}

/** The calls that may get an arrow of their own, in the order in which they are added. */
export function rankCalls({ top, all }: Tree, main: StoryNode | undefined, entry: string): Ranked[] {
  const ranked: Ranked[] = [];
  const named = wordsOf(entry);
  const toMain = new Set(main && conditionsOn(main) <= FEW_CONDITIONS ? mainLineTo(main) : []);
  const toHandler = new Set(all.filter((node) => node.facts.isWrapped && acts(node)).flatMap(wayTo));
  const onlyComputes = !top.some(acts);
  const isPlumbing = (node: StoryNode): boolean =>
    node.facts.target.form === "accessor" || (main !== undefined && node !== main && isDetail(node));
  // To open a function for its send alone would hide that it writes.
  const passesWrite = (node: StoryNode): boolean =>
    ancestorsOf(node).some((outer) => !toMain.has(outer) && !isSeeThrough(outer) && writes(outer));
  const firstSends = uniqueBy(
    [
      ...(main ? [main] : []),
      ...all.filter((node) => node.kind === "send" && isOtherChange(node) && !passesWrite(node)),
    ],
    ({ step }) => step.to,
  );

  /** @param above What the calls around these add to their rank. */
  function visit(nodes: StoryNode[], above: number, depth: number, largest: StoryNode | undefined): void {
    const isInWrapper = nodes.some((node) => toHandler.has(node));
    for (const node of nodes.filter(({ kind, step }) => kind !== "noise" && step.via !== "around")) {
      if (!hasWords(node.facts) && isPlumbing(node)) continue;
      const isMain = toMain.has(node) || toHandler.has(node) || node.key === largest?.key;
      const place = above + (isMain ? 0 : offPath(node) + Number(isInWrapper));
      if (isSeeThrough(node) && !hasWords(node.facts)) {
        visit(node.children, place, depth, largest);
        continue;
      }
      const own = ownRank(node, above, depth, named) ?? (onlyComputes ? 1 : undefined);
      const most =
        hasWords(node.facts) || isAnswerToError(node)
          ? 0
          : firstSends.includes(node)
            ? 1
            : isOtherChange(node)
              ? 2
              : Infinity;
      if (own !== undefined) ranked.push({ node, depth, rank: Math.min(most, place + own) });
      if (node.step.via) continue;
      visit(
        node.children,
        place + insideRank(node, isMain, main !== undefined),
        depth + 1,
        isMain && (depth === 0 || !main) ? largestStep(node.children) : undefined,
      );
    }
  }

  visit(top, 0, 0, largestStep(top));
  return sortedByEach(ranked, ({ node, rank, depth }) => [
    rank,
    depth,
    !changes(node),
    !node.step.effect && changes(node),
    // With no main effect, prefer the calls inside a large step.
    !main && node.parent ? -massOf(node.parent) : 0,
    conditionsOn(node),
  ]);
}

/** The rank for what a call does, or `undefined` for a helper that is not worth drawing. */
function ownRank(node: StoryNode, above: number, depth: number, named: string[]): number | undefined {
  const { kind, step, facts } = node;
  if (kind === "computes") return above === 0 && depth <= 1 && isNotable(node) ? 1 : undefined;
  if (kind === "hook" || kind === "hop") return 2;
  if (step.to === ACTOR_ID) return Number(node.blocks.some(leavesEarly));
  if (facts.target.name.startsWith("[Symbol.")) return undefined;
  if (isHelper(node)) return 2;
  if (isBookkeeping(node, named) || (facts.target.isPresumed && depth > 0)) return 1;
  if (depth === 0 && (node.hasEffect || facts.target.returnsPromise())) return 0;
  if (!changes(node)) return above === 0 || node.hasEffect || step.external || facts.target.returnsPromise() ? 1 : 3;
  // At greater depth, prefer the write itself to a function on the path to it.
  return above === 0 || step.effect || standsForEffect(node) ? 0 : 2;
}

/**
 * Whether it gives the response in a `catch` of the entry. Without its arrow, the `catch` would seem to swallow the error.
 */
function isAnswerToError(node: StoryNode): boolean {
  const isInCatch = node.blocks.some(({ block, branch }) => block.branches[branch]!.role === "catch");
  const answers = [node, ...insideOf(node)].some(({ step }) => step.to === ACTOR_ID);
  return answers && isInCatch && ancestorsOf(node).every(isSeeThrough);
}

/** Whether it is a write or a send on the entry's normal path, at any depth. */
function isOtherChange(node: StoryNode): boolean {
  const way = wayTo(node);
  const isAside = (each: StoryNode): boolean =>
    each.blocks.some(leavesEarly) ||
    isHandedOver(each) ||
    (node.kind === "send" && each !== node && sendsEarly(each)) ||
    isBookkeeping(each) ||
    (each !== node && (each.hasSubject || isCheck(each) || isLookUp(each)));
  const isEffect = standsForEffect(node) || (node.step.effect && !node.facts.target.isPresumed);
  return Boolean(isEffect) && changes(node) && !way.some(isAside) && conditionsOn(node) <= FEW_CONDITIONS;
}

/** Whether it has another way to send, on a path that returns early. To draw one way would hide the other. */
function sendsEarly(node: StoryNode): boolean {
  const sends = (each: StoryNode): boolean =>
    (each.kind === "send" && each.step.to !== ACTOR_ID) || each.children.some(sends);
  const isEarly = ({ blocks }: StoryNode): boolean => blocks.some(leavesEarly) && !blocks.some(isFailure);
  return !isSeeThrough(node) && node.children.some((child) => isEarly(child) && sends(child));
}

/**
 * Whether a computation is worth drawing: it is large, a branch tests its result from a collaborator, or it uses a
 * package, as signing a token does.
 */
function isNotable(node: StoryNode): boolean {
  const { call, target } = node.facts;
  if (target.form === "constructor" || call.usage?.().argumentOf.length) return false;
  if (!node.parent && isNamedAsGuard(target.name)) return true;
  const consults = isOnCollaborator(node.facts) && !target.routine?.isExpression && call.usage?.().isTested;
  const isWork = statementsOf(node) >= LARGE || [node, ...insideOf(node)].some(givesToPackage);
  return consults || (isWork && conditionsOf(node) === 0);
}

/** The penalty for being off the normal path. It also applies to everything inside the call. */
function offPath(node: StoryNode): number {
  if (node.blocks.some(isFailure)) return 2;
  return Number(node.blocks.some(leavesEarly) || conditionsOf(node) > FEW_CONDITIONS);
}

/** What a function adds to the rank of its own calls. */
function insideRank(node: StoryNode, isMain: boolean, hasMain: boolean): number {
  if (registers(node)) return 4;
  if (node.hasSubject || node.kind === "computes") return 3;
  if (!isMain && (isCheck(node) || (isLookUp(node) && changes(node)))) return 4;
  if (isMain || node.step.effect || node.step.external) return 0;
  if (!hasMain && node.facts.target.returnsPromise()) return 1;
  // A function with a single write says as much by its name as that write would.
  if (hasOneStep(node) && changes(node)) return isBookkeeping(node) ? 4 : 2;
  if (hasOneStep(node) && (node.hasEffect || node.children.some(givesToPackage))) return 1;
  return node.hasEffect || !hasMain ? 2 : 4;
}

function writes(node: StoryNode): boolean {
  return (
    !isBookkeeping(node) &&
    (node.step.effect?.system === "database" ? node.kind === "write" : node.children.some(writes))
  );
}
