import type { SourceLocation } from "../base/error.js";
import { words, type Condition } from "./conditions.js";

/** What a function does, after a view is applied. The model is exact; a diagram is its readable form. */
export interface Flow {
  entry: string;
  /** The words of the actor's message. */
  label: string;
  reply?: string;
  /** The entry's declaration. */
  site: SourceLocation;
  /** The id of the participant that runs the entry. */
  owner: string;
  actor?: string;
  /** Whether all the guards of a function or a block may be merged into one note, to save room. */
  mergesGuards?: true;
  /** Set where a story leaves out some of the entry's own calls. */
  folded?: true;
  /** The story's record, as the lines that a page stores. */
  record?: string[];
  /** The calls that a story leaves out. Only given when asked for. */
  leftOut?: LeftOut[];
  participants: Participant[];
  steps: Step[];
}

export interface LeftOut {
  label: string;
  site: SourceLocation;
  why: string;
}

export interface Participant {
  id: string;
  label: string;
  /** `system` lies outside the process, and `around` holds what a framework runs around the entry. An `actor` is a person. */
  role?: "system" | "around" | "actor";
}

/** What a call does to a system outside the process. */
export interface Effect {
  system: string;
  /** `unknown` if neither a model nor the method's verb gives the action. It counts as a possible write. */
  action: "read" | "write" | "send" | "unknown";
  /** What a write does, where that is known. An upsert has none. */
  change?: "create" | "update" | "delete";
  /** The method of an HTTP request, where it is constant. */
  method?: string;
  /** What it is about, where that is a constant. */
  subject?: string;
}

/** Marks work that keeps running during the steps after it. */
export interface Background {
  /** Where it is awaited, if it is. */
  until?: SourceLocation;
}

/** The system that sent the request. A response to it does not count as an effect of the entry. */
export const CLIENT = "client";

export type Step = Call | Block | Exit | Note;

export interface Call {
  kind: "call";
  /** "fn", "object.method", "Class.method", "Class.constructor" or "(anonymous)". */
  callee: string;
  from: string;
  to: string;
  label: string;
  reply?: string;
  /** The callee's name at the call. */
  site: SourceLocation;
  /** Where the callee is declared, if in the project. */
  declaration?: SourceLocation;
  effect?: Effect;
  /** Set where a library makes the call: around the entry, on the far side of a hop, or before or after a query. */
  via?: "around" | "hop" | "hook";
  /** Whether its only purpose is to stop the flow. */
  guard?: true;
  /** The guards around the entry that share this one arrow. */
  standsFor?: Pick<Call, "callee" | "site">[];
  async?: true;
  /** Set on an `async` call whose own steps the next statement does not wait for. */
  background?: Background;
  external?: true;
  recursive?: true;
  unknown?: true;
  folded?: true;
  /** Set if the view's `leaf` folded it, so that a greater depth would not open it. */
  leaf?: true;
  /** Why the call goes to this target. Only given when asked for. */
  why?: string;
  steps: Step[];
}

export interface Block<Inner = Step> {
  kind: "choice" | "loop" | "parallel" | "try" | "callback" | "scope";
  id?: string;
  /**
   * The kind of a choice that is not an `if`. `test` is the condition of the enclosing loop. `around` marks a `try` in
   * which a framework catches every error before a middleware continues.
   */
  form?: "switch" | "dispatch" | "select" | "test" | "around";
  /** Set on a `try` where a step that is left out may fail before those that are shown. */
  folded?: true;
  /** Set on a callback that the next statement does not wait for. */
  background?: Background;
  branches: Branch<Inner>[];
}

export interface Branch<Inner = Step> {
  /** For display only. The branch's meaning is in its `role` and its `condition`. */
  label: string;
  role?: "otherwise" | "try" | "catch" | "finally";
  condition?: Condition;
  steps: Inner[];
}

export interface Exit {
  kind: "exit";
  how: "return" | "throw" | "break" | "continue";
  target?: string;
  /** The keyword in the source, where `how` differs from it. */
  written?: string;
  /** Set on a `return` that refuses the request. Only the call graph sees it. */
  refuses?: true;
  /** Set on a `throw` that only reports a misconfigured program. Flows never carry this mark. */
  assertsSetUp?: true;
  /**
   * The HTTP status with which its branch refuses the request, or the name of the helper that does, such as `notFound`.
   */
  status?: string;
  /** The status or the code of the error that it throws, or "an error" where it returns one as data. */
  code?: string;
  /** The text that a diagram shows for what it returns or throws. */
  answer?: string;
  /** The name of what is thrown. */
  thrown?: string;
}

export interface Note {
  kind: "note";
  text: string;
  over: string[];
}

export const ACTOR_ID = "actor";
/** Starts the label of the block for a function that is assigned to a property. */
export const STORED_IN = "callback in ";
export const ANONYMOUS = "(anonymous)";

export function block<Inner>(kind: Block["kind"], label: string, steps: Inner[], id?: string): Block<Inner> {
  return { kind, ...(id && { id }), branches: [{ label, steps }] };
}

/** The branch that runs when no other does. */
export function otherwise<Inner>(steps: Inner[]): Branch<Inner> {
  return { label: "else", role: "otherwise", steps };
}

export function choice<Inner>(
  when: Pick<Branch, "label" | "condition"> | string,
  steps: Inner[],
  other: Inner[] = [],
): Block<Inner> {
  return {
    kind: "choice",
    branches: [{ ...(typeof when === "string" ? { label: when } : when), steps }, otherwise(other)],
  };
}

export function attempt<Inner>(parts: { try: Inner[]; catch?: Inner[]; finally?: Inner[] }): Block<Inner> {
  const roles = (["try", "catch", "finally"] as const).filter((role) => parts[role]);
  return { kind: "try", branches: roles.map((role) => ({ label: role, role, steps: parts[role]! })) };
}

/** Replaces a branch's label and condition with an author's text, and keeps its role. */
export function reworded<Inner>(branch: Branch<Inner>, text: string | undefined): Branch<Inner> {
  return text === undefined || text === branch.label ? branch : { ...branch, label: text, condition: words(text) };
}

export function mapBranches<From, To>(source: Block<From>, change: (steps: From[]) => To[]): Block<To> {
  return { ...source, branches: source.branches.map((branch) => ({ ...branch, steps: change(branch.steps) })) };
}

/** Whether it holds only calls that a library makes around the entry. */
export function isAround(step: Step): boolean {
  if (step.kind === "call") return step.via === "around";
  const inner = "branches" in step ? step.branches.flatMap(({ steps }) => steps) : [];
  return inner.length > 0 && inner.every(isAround);
}

/** Every step, in order, with those inside blocks and calls. */
export function allSteps(steps: Step[], found: Step[] = []): Step[] {
  for (const step of steps) {
    found.push(step);
    if (step.kind === "call") allSteps(step.steps, found);
    else if ("branches" in step) for (const branch of step.branches) allSteps(branch.steps, found);
  }
  return found;
}

/** Flattens blocks to the steps in them, without entering calls. */
export function leavesOf<Inner extends object>(steps: Inner[]): Inner[] {
  return steps.flatMap((step) =>
    "branches" in step ? (step.branches as Branch<Inner>[]).flatMap((branch) => leavesOf(branch.steps)) : [step],
  );
}

export function ownCalls(steps: Step[]): Call[] {
  return leavesOf(steps).filter((step) => step.kind === "call");
}

export function isThrow(step: { kind: string } | undefined): boolean {
  return step?.kind === "exit" && (step as Exit).how === "throw";
}

export function endsInThrow(steps: Step[]): boolean {
  return isThrow(steps.at(-1));
}

export function allCalls(steps: Step[]): Call[] {
  return allSteps(steps).filter((step) => step.kind === "call");
}

/** The lifelines that calls touch, in the order of those calls, and then those that only a note spans. */
export function lifelinesUsed(steps: Step[]): Set<string> {
  const flat = allSteps(steps);
  return new Set([
    ...flat.flatMap((step) => (step.kind === "call" ? [step.from, step.to] : [])),
    ...flat.flatMap((step) => (step.kind === "note" ? step.over : [])),
  ]);
}
