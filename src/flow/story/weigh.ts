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
  type Beat,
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
  aroundBefore: Beat[];
}

/** A chance from 0 to 1 for each call that may have an arrow for its own sake. A wrapper only has one for its callback's. */
export function weigh(tree: Tree): Map<Beat, number> {
  const { top, all } = tree;
  const calls = [...groupBy(all, ({ facts }) => facts.target.id)];
  const survey: Survey = {
    callers: new Map(calls.map(([id, same]) => [id, new Set(same.map(({ parent }) => parent?.name)).size])),
    acting: all.filter(acts).length,
    aroundBefore: aroundBefore(top),
  };
  const main = bodyOf(top);
  const sure = new Set(hasEffects(tree) ? [] : [...main.steps, ...top.filter(consults)]);
  const chances = new Map<Beat, number>();
  const toHandler = new Set(
    all.filter((beat) => beat.facts.isWrapped && acts(beat)).flatMap((beat) => [...ancestorsOf(beat), beat]),
  );

  /** @param around What the calls around these add to their log-odds. */
  function visit(beats: Beat[], body: Body, around: number): void {
    const isInWrapper = beats.some((beat) => toHandler.has(beat));
    const namesakes = groupBy(beats, ({ name }) => name);
    const handedOver = groupBy(beats, handoverOf);
    for (const beat of beats) {
      // Of many functions that one call is given, few run.
      const rivals =
        handoverOf(beat) === undefined ? 0 : log2(new Set(handedOver.get(handoverOf(beat))!.map(callbackOf)).size);
      const { kind, step, facts, children } = beat;
      if (kind === "noise") continue;
      const above = around + (isInWrapper && !toHandler.has(beat) && !step.via ? OF_WRAPPER : 0);
      if (kind !== "inline" && hasWords(facts)) chances.set(beat, 1);
      else if (kind !== "inline" && isLevel(beat)) {
        const odds =
          above +
          rivals * OWN.rivals +
          KINDS[kind] +
          sumOf(ownCues(beat, namesakes.get(beat.name)!.length, survey), OWN);
        chances.set(beat, max(1 / (1 + Math.exp(-odds)), sure.has(beat) ? MAIN_MESSAGE : 0));
      }
      if (step.via || children.length === 0) continue;
      visit(
        children,
        isSeeThrough(beat) ? body : bodyOf(children),
        above + rivals * OWN.rivals + sumOf(insideCues(beat, body), INSIDE),
      );
    }
  }

  visit(top, main, 0);
  return chances;
}

function handoverOf(beat: Beat): string | undefined {
  return callbackOf(beat)?.branches[0]!.label;
}

function sumOf<Weights extends Record<string, number>>(cues: Cues<Weights>, weights: Weights): number {
  return Object.entries(cues).reduce((sum, [cue, value = 0]) => sum + Number(value) * weights[cue]!, 0);
}

/** Whether a reader takes it for a call of its own, with other code inside than its caller's. */
function isLevel(beat: Beat): boolean {
  return !isSeeThrough(beat) && !beat.facts.isImplementation;
}

function ownCues(beat: Beat, repeats: number, survey: Survey): Cues<typeof OWN> {
  const { kind, step, facts } = beat;
  const { call, target } = facts;
  const usage = call.usage?.();
  const { leavesEarly: isEarly, ...timing } = timingOf(beat);
  const always = {
    ...timing,
    // To answer the client and leave early is how a route fails.
    fails: timing.fails || (isEarly && step.to === ACTOR_ID),
    flowSize: log2(1 + survey.acting),
    isCallback: beat.blocks.some(({ block }) => block.kind === "callback"),
    isArgument: usage && usage.argumentOf.length > 0,
    passesSubject: beat.hasSubject,
    isUnknown: step.unknown,
  };
  if (step.effect)
    return { ...always, isAbout: step.effect.subject !== undefined, isPresumedEffect: target.isPresumed };
  if (step.via) return kind === "around" ? { ...always, ...aroundCues(beat, survey.aroundBefore) } : always;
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
    callers: beat.hasSubject ? 0 : log2(survey.callers.get(target.id)!),
    repeats: log2(repeats),
    ...(traits && {
      writesSoon: writesWithin(beat, 2),
      wrapsPackage: !beat.hasEffect && insideOf(beat).some(givesToPackage),
      runsOnce: traits.runsOnce,
      isOnCollaborator: isOnCollaborator(facts),
      commandsField: traits.commandsField,
      mass: log2(massOf(beat)),
      statements: log2(1 + traits.statements),
      computation: kind === "computes" ? log2(1 + min(LARGEST_COMPUTATION, sizeOf(beat))) : 0,
      callsNothing: !step.folded && insideOf(beat).every((child) => child.kind === "noise"),
    }),
  };
}

/** Whether its caller asks another object how to go on. */
function consults(beat: Beat): boolean {
  const { call, target } = beat.facts;
  return isOnCollaborator(beat.facts) && !target.routine?.isExpression && call.usage?.().isTested === true;
}

/** What stands nearest the handler is the route's own. The rest is the same for the whole application. */
function aroundCues(beat: Beat, before: Beat[]): Cues<typeof OWN> {
  const at = before.indexOf(beat);
  return {
    guardsEntry: beat.step.guard && !beat.facts.call.converts,
    hasEffectAround: beat.hasEffect,
    followsEntry: at < 0,
    layersFromEntry: at < 0 ? 0 : log2(before.length - at),
  };
}

/** @param body The steps of the function that makes the call. */
function insideCues(beat: Beat, body: Body): Cues<typeof INSIDE> {
  const { kind, step, facts } = beat;
  const { call, target } = facts;
  if (kind === "inline") return timingOf(beat);
  const traits = target.routine?.traits();
  return {
    ...timingOf(beat),
    computes: kind === "computes",
    passesSubject: beat.hasSubject,
    runsOnce: traits?.runsOnce,
    statements: log2(1 + (traits?.statements ?? 0)),
    isStatement: !step.effect && !call.usesResult,
    onlyAsks: !step.effect && call.usesResult && !call.hasArguments,
    ...(isLevel(beat) && {
      share: body.steps.has(beat) ? log2(max(LEAST_SHARE, massOf(beat) / body.mass)) : 0,
      breadth: log2(body.breadth),
      isSameParty: traits && step.to === step.from,
      isLocal: target.writer !== undefined,
      passesOn: passesOn(beat),
    }),
  };
}

function timingOf({ blocks }: Beat): { conditions: number; rivals: number; fails: boolean; leavesEarly: boolean } {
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
function givesToPackage({ step, kind, facts }: Beat): boolean {
  return Boolean(step.external && kind !== "noise" && facts.call.hasArguments && !step.callee.endsWith(".constructor"));
}
