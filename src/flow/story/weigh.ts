// How likely a reader is to draw each call: by what it does, and by the calls that it lies within. No cue is a name.
import { groupBy } from "../../base/collections.js";
import { ACTOR_ID } from "../model.js";
import { hasWords, isOnCollaborator } from "./facts.js";
import { aroundBefore, isSeeThrough, massOf, passesOn, bodyOf, sizeOf, writesWithin, type Body } from "./shape.js";
import {
  acts,
  ancestorsOf,
  callbackOf,
  hasEffects,
  insideOf,
  isFailure,
  leavesEarly,
  type StoryNode,
  type Tree,
} from "./tree.js";
import { INSIDE, KINDS, OWN } from "./weights.js";

const { log2, max, min } = Math;

/** Past this many statements, a computation is simply large. */
const LARGEST_COMPUTATION = 200;
/** A step has at least this share of its function, however vast the others are. */
const LEAST_SHARE = 1 / 32;
/** Where nothing has an effect, the entry's own messages are the story, and each has at least this chance. */
const MAIN_MESSAGE = 0.4;
/** In log-odds. What a wrapper does beside running the handler is the same for every entry that has it. */
const OF_WRAPPER = -2;

type Cues<Weights> = { [Cue in keyof Weights]?: number | boolean };

/** What a call's cues need to know of the whole flow. */
interface Survey {
  /** How many functions call each function. */
  callers: Map<string, number>;
  acting: number;
  aroundBefore: StoryNode[];
}

/** A chance from 0 to 1 for each call that may have an arrow for its own sake. A wrapper only has one for its callback's. */
export function weigh(tree: Tree): Map<StoryNode, number> {
  const { top, all } = tree;
  const calls = [...groupBy(all, ({ facts }) => facts.target.id)];
  const survey: Survey = {
    callers: new Map(calls.map(([id, same]) => [id, new Set(same.map(({ parent }) => parent?.name)).size])),
    acting: all.filter(acts).length,
    aroundBefore: aroundBefore(top),
  };
  const main = bodyOf(top);
  const sure = new Set(hasEffects(tree) ? [] : [...main.steps, ...top.filter(consults)]);
  const chances = new Map<StoryNode, number>();
  const toHandler = new Set(
    all.filter((node) => node.facts.isWrapped && acts(node)).flatMap((node) => [...ancestorsOf(node), node]),
  );

  /** @param around What the calls around these add to their log-odds. */
  function visit(nodes: StoryNode[], body: Body, around: number): void {
    const isInWrapper = nodes.some((node) => toHandler.has(node));
    const namesakes = groupBy(nodes, ({ name }) => name);
    const handedOver = groupBy(nodes, handoverOf);
    for (const node of nodes) {
      // Of many functions that one call is given, few run.
      const rivals =
        handoverOf(node) === undefined ? 0 : log2(new Set(handedOver.get(handoverOf(node))!.map(callbackOf)).size);
      const { kind, step, facts, children } = node;
      if (kind === "noise") continue;
      const above = around + (isInWrapper && !toHandler.has(node) && !step.via ? OF_WRAPPER : 0);
      if (kind !== "inline" && hasWords(facts)) chances.set(node, 1);
      else if (kind !== "inline" && isLevel(node)) {
        const odds =
          above +
          rivals * OWN.rivals +
          KINDS[kind] +
          sumOf(ownCues(node, namesakes.get(node.name)!.length, survey), OWN);
        chances.set(node, max(1 / (1 + Math.exp(-odds)), sure.has(node) ? MAIN_MESSAGE : 0));
      }
      if (step.via || children.length === 0) continue;
      visit(
        children,
        isSeeThrough(node) ? body : bodyOf(children),
        above + rivals * OWN.rivals + sumOf(insideCues(node, body), INSIDE),
      );
    }
  }

  visit(top, main, 0);
  return chances;
}

function handoverOf(node: StoryNode): string | undefined {
  return callbackOf(node)?.branches[0]!.label;
}

function sumOf<Weights extends Record<string, number>>(cues: Cues<Weights>, weights: Weights): number {
  return Object.entries(cues).reduce((sum, [cue, value = 0]) => sum + Number(value) * weights[cue]!, 0);
}

/** Whether a reader takes it for a call of its own, with other code inside than its caller's. */
function isLevel(node: StoryNode): boolean {
  return !isSeeThrough(node) && !node.facts.isImplementation;
}

function ownCues(node: StoryNode, repeats: number, survey: Survey): Cues<typeof OWN> {
  const { kind, step, facts } = node;
  const { call, target } = facts;
  const usage = call.usage?.();
  const { leavesEarly: isEarly, ...timing } = timingOf(node);
  const always = {
    ...timing,
    // To answer the client and leave early is how a route fails.
    fails: timing.fails || (isEarly && step.to === ACTOR_ID),
    flowSize: log2(1 + survey.acting),
    isCallback: node.blocks.some(({ block }) => block.kind === "callback"),
    isArgument: usage && usage.argumentOf.length > 0,
    passesSubject: node.hasSubject,
    isUnknown: step.unknown,
  };
  if (step.effect)
    return { ...always, isAbout: step.effect.subject !== undefined, isPresumedEffect: target.isPresumed };
  if (step.via) return kind === "around" ? { ...always, ...aroundCues(node, survey.aroundBefore) } : always;
  const waits = target.routine?.isAsync || usage?.isPromised || target.returnsPromise();
  const traits = target.routine?.traits();
  return {
    ...always,
    waits,
    callsPackage: step.external,
    constructs: step.callee.endsWith(".constructor"),
    hasNoArguments: !call.hasArguments,
    decides: kind === "computes" && usage?.isTested,
    fillsCache: kind === "leads" && !waits,
    callers: node.hasSubject ? 0 : log2(survey.callers.get(target.id)!),
    repeats: log2(repeats),
    ...(traits && {
      writesSoon: writesWithin(node, 2),
      wrapsPackage: !node.hasEffect && insideOf(node).some(givesToPackage),
      runsOnce: traits.runsOnce,
      isOnCollaborator: isOnCollaborator(facts),
      commandsField: traits.commandsField,
      mass: log2(massOf(node)),
      statements: log2(1 + traits.statements),
      computation: kind === "computes" ? log2(1 + min(LARGEST_COMPUTATION, sizeOf(node))) : 0,
      callsNothing: !step.folded && insideOf(node).every((child) => child.kind === "noise"),
    }),
  };
}

/** Whether its caller asks another object how to go on. */
function consults(node: StoryNode): boolean {
  const { call, target } = node.facts;
  return isOnCollaborator(node.facts) && !target.routine?.isExpression && call.usage?.().isTested === true;
}

/** What stands nearest the handler is the route's own. The rest is the same for the whole application. */
function aroundCues(node: StoryNode, before: StoryNode[]): Cues<typeof OWN> {
  const at = before.indexOf(node);
  return {
    guardsEntry: node.step.guard && !node.facts.call.converts,
    hasEffectAround: node.hasEffect,
    followsEntry: at < 0,
    layersFromEntry: at < 0 ? 0 : log2(before.length - at),
  };
}

/** @param body The steps of the function that makes the call. */
function insideCues(node: StoryNode, body: Body): Cues<typeof INSIDE> {
  const { kind, step, facts } = node;
  const { call, target } = facts;
  if (kind === "inline") return timingOf(node);
  const traits = target.routine?.traits();
  return {
    ...timingOf(node),
    computes: kind === "computes",
    passesSubject: node.hasSubject,
    runsOnce: traits?.runsOnce,
    statements: log2(1 + (traits?.statements ?? 0)),
    isStatement: !step.effect && !call.usesResult,
    onlyAsks: !step.effect && call.usesResult && !call.hasArguments,
    ...(isLevel(node) && {
      share: body.steps.has(node) ? log2(max(LEAST_SHARE, massOf(node) / body.mass)) : 0,
      breadth: log2(body.breadth),
      isSameParty: traits && step.to === step.from,
      isLocal: target.writer !== undefined,
      passesOn: passesOn(node),
    }),
  };
}

function timingOf({ blocks }: StoryNode): { conditions: number; rivals: number; fails: boolean; leavesEarly: boolean } {
  const fails = blocks.some(isFailure);
  const choices = blocks.map(({ block }) => block).filter(({ kind }) => kind === "choice");
  const dispatches = choices.filter(({ form }) => form === "dispatch");
  return {
    conditions: choices.length - dispatches.length,
    rivals: log2(max(1, ...dispatches.map(({ branches }) => branches.length))),
    fails,
    leavesEarly: !fails && blocks.some(leavesEarly),
  };
}

/** A few lines around a package, such as those that sign a token, are that package's step. */
function givesToPackage({ step, kind, facts }: StoryNode): boolean {
  return Boolean(step.external && kind !== "noise" && facts.call.hasArguments && !step.callee.endsWith(".constructor"));
}
