// A function's control flow, with callees that are still expressions. It is the same for every caller.
import { SeqdocError } from "../base/error.js";
import { LIMITS } from "../base/limits.js";
import type { HopOp, NoteOp, RunOp, Tags, YieldOp } from "../flow/code.js";
import type { Condition } from "../flow/conditions.js";
import { choice, type Block, type Exit } from "../flow/model.js";
import type { Project } from "../project/project.js";
import type { ts } from "../syntax/compiler.js";
import { conditionOf } from "../syntax/conditions.js";
import type { Invocation } from "../syntax/nodes.js";
import { print } from "../syntax/print.js";

export type Lowered =
  CallSite | Chain | Waited | Tagged | Optional | LoweredBlock | Mark | RuledOut | Exit | NoteOp | HopOp | YieldOp;

export interface LoweredBlock extends Block<Lowered> {
  /** For a choice: when each branch is taken, if none before it was. */
  tests?: Test[];
  /** For a loop that takes each element of a list, or each index, in turn. */
  each?: { statement: ts.IterationStatement; variable: ts.VariableDeclaration; list: ts.Expression; isIndex: boolean };
}

export type Test =
  | { kind: "truthy" | "nullish"; node: ts.Expression }
  | { kind: "equal"; left: ts.Expression; right: ts.Expression }
  /** Whether a default is needed. */
  | { kind: "missing"; node: ts.BindingElement | ts.ParameterDeclaration }
  | { kind: "not"; of: Test }
  | { kind: "all" | "any"; of: Test[] };

/** Where a statement that may write or return a value stands. */
export interface Mark {
  kind: "mark";
  node: ts.ExpressionStatement | ts.ReturnStatement;
}

/** What cannot run in one frame. Only pruning makes these. */
export interface RuledOut {
  kind: "ruledOut";
  steps: Lowered[];
}

/** Something that may run a function. */
export type CallSite = Invoke | Implicit | Accessor | Handover | Inherit;

export interface Invoke {
  kind: "invoke";
  node: Invocation;
  /** Whether the loop that comes next iterates over what it gives. */
  isIterated?: true;
}

/** A method that the language calls: to iterate, to dispose, or to await. */
export interface Implicit {
  kind: "implicit";
  receiver: ts.Expression;
  names: string[];
  isIterated?: true;
  at: ts.Node;
}

export interface Accessor {
  kind: "get" | "set";
  /** The access, or the element of a pattern. */
  node: ts.Node;
  name: string;
}

/** A function that runs, or is stored, here. */
export interface Handover {
  kind: "handover";
  node: ts.Expression;
  how: RunOp["how"];
  label: string;
  /** The call that gives it its arguments. */
  call?: Invocation;
  isStored?: boolean;
}

/** A promise with the calls of `.then`, `.catch` and `.finally` that are written on it. */
export interface Chain {
  kind: "chain";
  /** The last link. */
  node: ts.CallExpression;
  /** What makes the promise, or waits for it. */
  steps: Lowered[];
  links: Link[];
  /** A chain that is kept under a name stands twice: where it starts, and where its callbacks can first run. */
  isStart: boolean;
  /** How its callbacks stand here, unless the promise is waited for at once. */
  ifNotWaited: "in line" | "callbacks" | "elsewhere";
}

export interface Link {
  call: ts.CallExpression;
  settles: "then" | "catch" | "finally";
  callbacks: Handover[];
  /** For the block that `.then(a, b)` needs. */
  id: string;
}

/** Where a promise that was started earlier is waited for. */
export interface Waited {
  kind: "wait";
  start: Invoke | Handover;
}

/** The base class's constructor. */
export interface Inherit {
  kind: "inherit";
  at: ts.Node;
}

export interface Tagged {
  kind: "tagged";
  tags: Tags & { when?: string };
  steps: Lowered[];
}

/** What `?.` skips when `test` is absent. */
export interface Optional {
  kind: "optional";
  test: ts.Expression;
  steps: Lowered[];
  /** Set by pruning where `test` is sure to be there. */
  isSure?: boolean;
}

/** All that lowering may ask of a project: it needs one file's syntax and annotations, and no types. */
export type Annotated = Pick<Project, "annotationsOn" | "hasAnnotations" | "siteOf" | "ofText" | "requireValidSyntax">;

/** The state of lowering one function, and the steps that its parts call each other through. */
export interface Lowering {
  project: Annotated;
  nesting: number;
  /** The id of the block that each statement's `break` leaves, and of the scope that its `continue` leaves. */
  exits: Map<ts.Node, { break: string; continue?: string }>;
  /** What earlier promises do at each `await`, and at each use of a name that holds one. */
  deferred: Map<ts.Node, Lowered[]>;
  newId(): string;
  expression(node: ts.Expression | undefined): Lowered[];
  statement(node: ts.Statement | undefined): Lowered[];
  statements(nodes: readonly ts.Statement[]): Lowered[];
}

export function deferredTo(state: Lowering, place: ts.Node): Lowered[] {
  return state.deferred.get(place) ?? [];
}

/** Refuses code whose blocks, with `more` of them at `node`, nest past the limit. */
export function requireNesting({ nesting, project }: Lowering, node: ts.Node, more = 0): void {
  if (nesting + more <= LIMITS.nesting) return;
  throw new SeqdocError(
    `Blocks or conditions nest more than ${LIMITS.nesting} deep here, which is over the limit.`,
    project.siteOf(node),
  );
}

/** Whether these steps only read properties. Most such reads run no code, so they should not shape a flow. */
export function onlyReads(steps: Lowered[]): boolean {
  return allLowered(steps).every(({ kind }) => ["get", "mark", "optional", "choice"].includes(kind));
}

/** When a branch is taken, for a reader and for tracing. */
export interface When {
  label: string;
  condition?: Condition;
  test: Test;
}

export function choiceOn({ test, ...when }: When, steps: Lowered[], other: Lowered[] = []): LoweredBlock {
  return { ...choice(when, steps, other), tests: [test] };
}

export function whenTruthy(node: ts.Expression): Required<When> {
  return { label: print(node), condition: conditionOf(node), test: { kind: "truthy", node } };
}

/** These steps, and those within the ones that it `enters`. */
export function allLowered(steps: Lowered[], enters = (_step: Lowered) => true, found: Lowered[] = []): Lowered[] {
  for (const step of steps) {
    found.push(step);
    if (!enters(step)) continue;
    if ("steps" in step) allLowered(step.steps, enters, found);
    else if ("branches" in step) for (const branch of step.branches) allLowered(branch.steps, enters, found);
  }
  return found;
}
