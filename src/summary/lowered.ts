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
  /** For a choice, the test of each branch. It applies only if no earlier branch was taken. */
  tests?: Test[];
  /** Set on a loop that visits each element or each index of a list in order. */
  each?: { statement: ts.IterationStatement; variable: ts.VariableDeclaration; list: ts.Expression; isIndex: boolean };
}

export type Test =
  | { kind: "truthy" | "nullish"; node: ts.Expression }
  | { kind: "equal"; left: ts.Expression; right: ts.Expression }
  /** Whether a parameter or a pattern's element is given no value, so that its default runs. */
  | { kind: "missing"; node: ts.BindingElement | ts.ParameterDeclaration }
  | { kind: "not"; of: Test }
  | { kind: "all" | "any"; of: Test[] };

/** Marks the position of a statement that may write or return a value. */
export interface Mark {
  kind: "mark";
  node: ts.ExpressionStatement | ts.ReturnStatement;
}

/** Steps that cannot run in a given frame. Only pruning creates these. */
export interface RuledOut {
  kind: "ruledOut";
  steps: Lowered[];
}

/** Something that may run a function. */
export type CallSite = Invoke | Implicit | Accessor | Handover | Inherit;

export interface Invoke {
  kind: "invoke";
  node: Invocation;
  /** Whether the next loop iterates over the call's result. */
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

/** A function value that is run, passed or stored here. */
export interface Handover {
  kind: "handover";
  node: ts.Expression;
  how: RunOp["how"];
  label: string;
  /** The call that supplies the function's arguments. */
  call?: Invocation;
  isStored?: boolean;
}

/** A promise and the calls of `.then`, `.catch` and `.finally` that are chained on it. */
export interface Chain {
  kind: "chain";
  /** The last link. */
  node: ts.CallExpression;
  /** The steps that make the promise or wait for it. */
  steps: Lowered[];
  links: Link[];
  /**
   * A chain that is stored under a name appears twice: where it starts, and where its callbacks can first run. This is
   * true for the first.
   */
  isStart: boolean;
  /** How its callbacks are placed here if the promise is not waited for at once. */
  ifNotWaited: "in line" | "callbacks" | "elsewhere";
}

export interface Link {
  call: ts.CallExpression;
  settles: "then" | "catch" | "finally";
  callbacks: Handover[];
  /** The id of the block that `.then(a, b)` needs. */
  id: string;
}

/** Marks where a promise that was started earlier is waited for. */
export interface Waited {
  kind: "wait";
  start: Invoke | Handover;
}

/** The call of the base class's constructor. */
export interface Inherit {
  kind: "inherit";
  at: ts.Node;
}

export interface Tagged {
  kind: "tagged";
  tags: Tags & { when?: string };
  steps: Lowered[];
}

/** The steps that `?.` skips when `test` is nullish. */
export interface Optional {
  kind: "optional";
  test: ts.Expression;
  steps: Lowered[];
  /** Set by pruning when `test` cannot be nullish. */
  isSure?: boolean;
}

/** The part of `Project` that lowering uses. It needs one file's syntax and annotations, and no types. */
export type Annotated = Pick<Project, "annotationsOn" | "hasAnnotations" | "siteOf" | "ofText" | "requireValidSyntax">;

/** The state of lowering one function. The lowering modules call each other through its methods. */
export interface Lowering {
  project: Annotated;
  nesting: number;
  /** The id of the block that each statement's `break` leaves, and of the scope that its `continue` leaves. */
  exits: Map<ts.Node, { break: string; continue?: string }>;
  /** The steps of earlier promises that are inserted at an `await`, or at a use of a name that holds a promise. */
  deferred: Map<ts.Node, Lowered[]>;
  newId(): string;
  expression(node: ts.Expression | undefined): Lowered[];
  statement(node: ts.Statement | undefined): Lowered[];
  statements(nodes: readonly ts.Statement[]): Lowered[];
}

export function deferredTo(state: Lowering, place: ts.Node): Lowered[] {
  return state.deferred.get(place) ?? [];
}

/** Throws if the current nesting depth plus `more` is over the limit. */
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

/** A branch's condition, as a label for readers and as a test for the tracer. */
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

/** Lists these steps and their descendants. It descends only into the steps that `enters` accepts. */
export function allLowered(steps: Lowered[], enters = (_step: Lowered) => true, found: Lowered[] = []): Lowered[] {
  for (const step of steps) {
    found.push(step);
    if (!enters(step)) continue;
    if ("steps" in step) allLowered(step.steps, enters, found);
    else if ("branches" in step) for (const branch of step.branches) allLowered(branch.steps, enters, found);
  }
  return found;
}
