// A function's control flow, with callees that are still expressions. It is the same for every caller.
import { SeqdocError } from "../base/error.js";
import { LIMITS } from "../base/limits.js";
import type { HopOp, NoteOp, RunOp, Tags } from "../flow/code.js";
import type { Block, Exit } from "../flow/model.js";
import type { ts } from "../syntax/compiler.js";
import type { Project } from "../project/project.js";
import type { Invocation } from "../syntax/nodes.js";

export type Lowered = CallSite | Tagged | Optional | Block<Lowered> | Exit | NoteOp | HopOp;

/** Something that may run a function. */
export type CallSite = Invoke | Implicit | Accessor | Handover | Inherit;

export interface Invoke {
  kind: "invoke";
  node: Invocation;
}

/** A method that the language calls: to iterate, to dispose, or to await. */
export interface Implicit {
  kind: "implicit";
  receiver: ts.Expression;
  names: string[];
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
}

/** The state of lowering one function, and the steps that its parts call each other through. */
export interface Lowering {
  project: Project;
  nesting: number;
  /** The id of the block that each statement's `break` leaves, and of the scope that its `continue` leaves. */
  exits: Map<ts.Node, { break: string; continue?: string }>;
  newId(): string;
  expression(node: ts.Expression | undefined): Lowered[];
  statement(node: ts.Statement | undefined): Lowered[];
  statements(nodes: readonly ts.Statement[]): Lowered[];
}

/** Refuses code whose blocks, with `more` of them at `node`, nest past the limit. */
export function requireNesting({ nesting, project }: Lowering, node: ts.Node, more = 0): void {
  if (nesting + more <= LIMITS.nesting) return;
  throw new SeqdocError(
    `Blocks or conditions nest more than ${LIMITS.nesting} deep here, which is over the limit.`,
    project.siteOf(node),
  );
}
