import type { Site } from "../base/error.js";

/** What a function does, after a view is applied. The model is exact; a diagram is its readable form. */
export interface Flow {
  entry: string;
  /** The words of the actor's message. */
  label: string;
  reply?: string;
  /** The entry's declaration. */
  site: Site;
  /** The id of the participant that runs the entry. */
  owner: string;
  actor?: string;
  participants: Participant[];
  steps: Step[];
}

export interface Participant {
  id: string;
  label: string;
}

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
  site: Site;
  /** Where the callee is declared, if in the project. */
  declaration?: Site;
  async?: true;
  external?: true;
  recursive?: true;
  unknown?: true;
  folded?: true;
  /** Why the call goes to this target. Only given when asked for. */
  why?: string;
  steps: Step[];
}

export interface Block<Inner = Step> {
  kind: "choice" | "loop" | "parallel" | "try" | "callback" | "scope";
  id?: string;
  /** What a choice stands for, where that is not an `if`: `test` is the test of the loop around it. */
  form?: "switch" | "dispatch" | "select" | "test";
  branches: Branch<Inner>[];
}

export interface Branch<Inner = Step> {
  label: string;
  steps: Inner[];
}

export interface Exit {
  kind: "exit";
  how: "return" | "throw" | "break" | "continue";
  target?: string;
  /** The keyword in the source, where `how` differs from it. */
  written?: string;
}

export interface Note {
  kind: "note";
  text: string;
  over: string[];
}

/** The label of the branch that runs when no other does. */
export const OTHERWISE = "else";

export const ACTOR_ID = "actor";

export function block<Inner>(kind: Block["kind"], label: string, steps: Inner[], id?: string): Block<Inner> {
  return { kind, ...(id && { id }), branches: [{ label, steps }] };
}

export function choice<Inner>(label: string, steps: Inner[], otherwise: Inner[] = []): Block<Inner> {
  const branches = [
    { label, steps },
    { label: OTHERWISE, steps: otherwise },
  ];
  return { kind: "choice", branches };
}

export function attempt<Inner>(parts: { try: Inner[]; catch?: Inner[]; finally?: Inner[] }): Block<Inner> {
  const given = Object.entries(parts).filter(([, steps]) => steps);
  return { kind: "try", branches: given.map(([label, steps]) => ({ label, steps })) };
}

export function mapBranches<From, To>(source: Block<From>, change: (steps: From[]) => To[]): Block<To> {
  return { ...source, branches: source.branches.map((branch) => ({ ...branch, steps: change(branch.steps) })) };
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

export function allCalls(steps: Step[]): Call[] {
  return allSteps(steps).filter((step) => step.kind === "call");
}

/** The condition that all of these hold. */
export function allOf(conditions: string[]): string {
  const isLoose = (condition: string): boolean => conditions.length > 1 && / (\|\||\?\??|or) /.test(condition);
  return conditions.map((each) => (isLoose(each) ? `(${each})` : each)).join(" && ");
}
