// The calls of an explored flow as a tree, each with its kind.
import { isLogging, isGuardCall } from "../helpers.js";
import { ACTOR_ID, endsInThrow, type Block, type Call, type Step } from "../model.js";
import { hasWords, isOnCollaborator, type Facts } from "./facts.js";

export type Kind =
  | "write"
  | "send"
  | "read"
  | "guard"
  /** A library runs it, around the entry, past a hop, or before or after a query. */
  | "around"
  | "hop"
  | "hook"
  /** It has an effect somewhere inside. */
  | "leads"
  /** It tells a collaborator to act, or is waited for. */
  | "command"
  /** A function literal of a caller, which is that caller's own code. */
  | "inline"
  | "computes"
  | "noise";

export interface Beat {
  step: Call;
  facts: Facts;
  kind: Kind;
  /** What the record calls it. */
  name: string;
  /** Equal for all calls of one thing from one function. A story treats those alike. */
  key: string;
  parent?: Beat;
  children: Beat[];
  /** The call whose inside tells of this one's, which was not looked into. */
  twin?: Beat;
  /** The blocks between it and its parent, with the branch that it is in. */
  blocks: { block: Block; branch: number }[];
  hasEffect: boolean;
  /** Whether it is a function of the project that says what an effect is about, and so stands for that effect. */
  hasSubject: boolean;
}

export interface Tree {
  /** The entry's own calls. */
  top: Beat[];
  /** Each call before those inside it. */
  all: Beat[];
  beats: Map<Call, Beat>;
}

export function treeOf(steps: Step[], facts: Map<Call, Facts>): Tree {
  const all: Beat[] = [];
  const byFunction = new Map<string, Beat>();

  function collect(inner: Step[], parent: Beat | undefined, blocks: Beat["blocks"]): Beat[] {
    return inner.flatMap((step): Beat[] => {
      if ("branches" in step)
        return step.branches.flatMap((each, branch) =>
          collect(each.steps, parent, [...blocks, { block: step, branch }]),
        );
      if (step.kind !== "call") return [];
      const own = facts.get(step)!;
      const beat: Beat = {
        step,
        facts: own,
        kind: "computes",
        name: nameOf(step.callee, own),
        key: "",
        parent,
        children: [],
        blocks,
        hasEffect: false,
        hasSubject: own.call.subject?.(own.target) !== undefined,
      };
      all.push(beat);
      beat.children = children(step.steps, beat);
      beat.twin = own.twin && byFunction.get(own.target.id);
      if (beat.children.length > 0) byFunction.set(own.target.id, beat);
      beat.hasEffect =
        step.effect !== undefined ||
        beat.twin?.hasEffect ||
        (beat.children.some(({ hasEffect }) => hasEffect) && !isFactory(beat));
      beat.kind = kindOf(beat);
      return [beat];
    });
  }

  function children(inner: Step[], parent: Beat | undefined): Beat[] {
    const beats = collect(inner, parent, []);
    const noise = new Set(
      beats
        .filter(({ facts: { target } }) => isLogging(target) || target.isNoise)
        .filter(({ facts: { call } }) => !call.usesResult)
        .map((beat) => beat.facts.call.usage?.().id),
    );
    // What only words a line of the log is as little to a reader as that line.
    for (const beat of beats) {
      const usage = beat.hasEffect || !beat.facts.call.usesResult ? undefined : beat.facts.call.usage?.();
      // A program may print the result of all its work, so only a small helper goes with a line for the console.
      const isSmall = beat.kind === "computes" && beat.children.length <= 2;
      if ((usage?.isPrinted && isSmall) || usage?.argumentOf.some((id) => noise.has(id))) beat.kind = "noise";
    }
    return beats;
  }

  const top = children(steps, undefined);
  for (const beat of all) {
    // One wrapper may run many callbacks, each a different step of the story.
    const [callback] = beat.kind === "inline" ? [beat] : callbacksOf(beat);
    const first = callback?.children.find(acts);
    if (beat.kind === "noise") beat.name += " (noise)";
    else if (first) beat.name += `(${first.name})`;
    beat.key = keyOf(beat.parent?.name ?? "", beat.name) + (beat.blocks.some(leavesEarly) ? EARLY : "");
  }
  // A write that both paths make would look optional on one alone.
  const keys = new Set(all.map(({ key }) => key));
  for (const beat of all.filter(({ key }) => key.endsWith(EARLY) && keys.has(key.slice(0, -EARLY.length)))) {
    if (onlyWrites(beat) && !beat.blocks.some(isFailure)) beat.key = beat.key.slice(0, -EARLY.length);
  }
  return { top, all, beats: new Map(all.map((beat) => [beat.step, beat])) };
}

/** A callback that does more is too long to tell twice. */
function onlyWrites({ kind, children }: Beat): boolean {
  const [only, more] = children.filter(acts);
  return kind === "write" || (kind === "inline" && only !== undefined && !more && onlyWrites(only));
}

/** The outermost callback block between a call and its parent. */
export function callbackOf({ blocks }: Beat): Block | undefined {
  return blocks.find(({ block }) => block.kind === "callback")?.block;
}

/** Whether it only hands several functions over and returns what is made of them. Their effects are not its own. */
function isFactory({ children, facts: { call, target } }: Beat): boolean {
  const callbacks = new Set(children.filter(({ hasEffect }) => hasEffect).map(callbackOf));
  return (
    call.usesResult &&
    callbacks.size > 1 &&
    !callbacks.has(undefined) &&
    !call.usage?.().isPromised &&
    !target.returnsPromise()
  );
}

/** Ends the key of a call on a path that leaves early, which a story may leave out and still show the others. */
export const EARLY = " (early)";

export function leavesEarly({ block, branch }: Beat["blocks"][number]): boolean {
  const { role, steps } = block.branches[branch]!;
  const last = steps.at(-1);
  if (role === "catch") return true;
  return block.kind === "choice" && !block.form && last?.kind === "exit" && last.how !== "break";
}

export function isFailure({ block, branch }: Beat["blocks"][number]): boolean {
  const { role, steps } = block.branches[branch]!;
  return role === "catch" || endsInThrow(steps);
}

export function keyOf(caller: string, name: string): string {
  return caller ? `${caller} > ${name}` : name;
}

/** It holds no words of the view's, so that rewording a call changes no choice. */
function nameOf(callee: string, { call, target, receiver }: Facts): string {
  if (target.effect) return target.label ?? target.name;
  const subject = call.subject?.(target) ?? receiver;
  const name = target.isAnonymous ? (target.label ?? call.name) : callee;
  return subject ? `${name} ${subject}` : name;
}

function kindOf(beat: Beat): Kind {
  const { step, facts, hasEffect } = beat;
  const children = insideOf(beat);
  const { call, target } = facts;
  if (step.via === "hop") return "hop";
  if (hasWords(facts) && !step.effect && !step.via) return hasEffect ? "leads" : "command";
  if (step.via === "hook") return hasEffect ? "hook" : "noise";
  if (target.isAssertion && !beat.parent) return "guard";
  if (target.isNoise && !hasEffect) return "noise";
  if (step.via === "around") return onlyReportsError(beat) ? "noise" : "around";
  // An unknown action may be a write. It weighs as one where a model says that the system is a store or a server.
  if (step.effect?.action === "unknown") return target.isPresumed ? "send" : "write";
  if (step.effect) return step.effect.action;
  if (isLogging(target)) return "noise";
  if (target.routine && isInline(facts)) return "inline";
  // A lock around a computation is a computation.
  const callbacks = hasEffect ? [] : callbacksOf(beat);
  if (callbacks.length > 0 && !callbacks.some(acts)) return "computes";
  if (!children.some(changesSomething) && isGuardCall(call, target)) return "guard";
  if (hasEffect) return "leads";
  if (!call.usesResult && onlyLogs(facts, children)) return "noise";
  if (target.form === "accessor" || target.name.startsWith("[Symbol.") || call.usage?.().isThrown) return "noise";
  if (target.form === "constructor") return /(Error|Exception)$/.test(step.label) ? "noise" : "computes";
  if (target.form === "external") return call.usesResult && !call.usage?.().isPromised ? "computes" : "command";
  return isCommand(facts, children) ? "command" : "computes";
}

/** A literal keeps the level of the function that wrote it. One that its writer calls by name is a call like any other. */
function isInline({ target, frame }: Facts): boolean {
  const outer = frame.outer!;
  if (frame.level > outer.level) return false;
  return (
    target.isAnonymous ||
    target.writer === undefined ||
    (frame.level < outer.level && outer.target.routine !== undefined)
  );
}

/** The literals of a caller above it that a wrapper runs. */
export function callbacksOf({ children, facts, kind }: Beat): Beat[] {
  const within = (beats: Beat[], levels: number): Beat[] =>
    beats.flatMap((beat) => {
      if (beat.kind === "inline" && beat.facts.frame.level < facts.frame.level)
        return facts.target.routine!.isAsync && isOnlyTold(beat) ? [] : [beat];
      return levels > 0 ? within(beat.children, levels - 1) : [];
    });
  const literals = kind === "inline" || !facts.target.routine ? [] : within(children, 2);
  // One that it finds elsewhere, such as in a store that the caller filled earlier, does not make it a wrapper.
  const given = literals.length > 0 ? facts.call.handovers(facts.target).flatMap(({ call }) => call.targets) : [];
  return literals.filter((literal) => given.some(({ id }) => id === literal.facts.target.id));
}

/** Whether nothing waits for a callback or takes a result from it, as with one that is told of progress. */
function isOnlyTold({ facts: { call, target } }: Beat): boolean {
  if (call.usage) return !call.usesResult && !call.usage().isPromised;
  return !target.routine!.isAsync && target.routine!.traits().returnsNothingNew;
}

/** A handler of errors that only answers the client is the same for every route. */
function onlyReportsError(beat: Beat): boolean {
  const reachesSystem = ({ step, children }: Beat): boolean =>
    (step.effect !== undefined && step.to !== ACTOR_ID) || children.some(reachesSystem);
  return beat.blocks.some(({ block, branch }) => block.branches[branch]!.role === "catch") && !reachesSystem(beat);
}

/** A few lines around a logger are a logger. */
function onlyLogs({ target }: Facts, children: Beat[]): boolean {
  const traits = target.routine?.traits();
  if (!traits || traits.statements > 6 || traits.changesState || target.routine!.isAsync) return false;
  // What it only hands to the logger, such as a function that colours the text, is no call of its own.
  const written = children.filter(({ facts }) => facts.call.usage);
  const logs = ({ kind, facts }: Beat): boolean =>
    isLogging(facts.target) || (kind === "noise" && !facts.call.usesResult);
  return (
    traits.isGivenText &&
    !children.some((child) => child.hasEffect) &&
    !written.some(acts) &&
    (traits.prints || written.some(logs))
  );
}

function changesSomething(beat: Beat): boolean {
  const { kind, facts } = beat;
  return (
    kind === "write" ||
    kind === "send" ||
    (kind === "command" && !facts.call.usesResult) ||
    insideOf(beat).some(changesSomething)
  );
}

function isCommand(own: Facts, children: Beat[]): boolean {
  const { call, target } = own;
  if (target.routine?.isAsync || (target.form === "unknown" ? call.usage?.().isPromised : target.returnsPromise()))
    return true;
  if (call.isOnLocal?.()) return false;
  const traits = target.routine?.traits();
  // As in `if (!this.tryLock())`, it acts and says whether that went well.
  if (!call.usesResult || (traits?.changesState && call.usage?.().isTested)) return true;
  if (!call.hasArguments) return false;
  if (isOnCollaborator(own) && (traits?.changesState || traits?.commandsField || traits?.reportsFailure)) return true;
  return children.some(
    ({ kind, facts }) => kind === "command" && (facts.target.form === "method" || facts.target.routine?.isAsync),
  );
}

/** Whether it does more than compute. */
export function acts(beat: Beat): boolean {
  if (beat.kind === "inline") return beat.children.some(acts);
  return beat.kind !== "computes" && beat.kind !== "noise";
}

export function hasEffects({ top }: Tree): boolean {
  return top.some(({ hasEffect }) => hasEffect);
}

export function insideOf(beat: Beat): Beat[] {
  return (beat.twin ?? beat).children;
}

export function ancestorsOf(beat: Beat): Beat[] {
  return beat.parent ? [...ancestorsOf(beat.parent), beat.parent] : [];
}
