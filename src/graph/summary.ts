// What is true of a node and all that it calls.
import type { Edge, Node } from "./nodes.js";

/** A set of guards, one bit for each label. */
export type GuardSet = bigint;

export interface GuardPaths {
  /** The guards whose refusal stops this function. */
  guards: GuardSet;
  /** Those of `guards` whose refusal it only returns. They stop a caller only if that reads the result. */
  returned: GuardSet;
  /** Whether it may return a denial, its own or that of a function whose result it passes on. */
  returnsDenial: boolean;
  /** The guards that every successful run passes. A run succeeds if it neither throws nor refuses. */
  onSuccess: GuardSet;
  /** The guards that every run passes before any write or send. */
  beforeWrites: GuardSet;
  /** Whether its own code may throw, or call an assertion, and not catch that. */
  mayThrow: boolean;
  mayReturn: boolean;
  /** Whether one of its own calls is among `guards`. */
  callsGuard: boolean;
}

export interface Summary extends GuardPaths {
  /** Whether it may write, send or answer the client on a path that does not fail. */
  writes: boolean;
  /** Whether it may write or send on any path. */
  hasChange: boolean;
  /** Whether it, or a function that it calls, may change state outside itself. A counter does not count. */
  changesState: boolean;
}

export interface Solving {
  summaries: Map<Node, Summary>;
  calleeOf(edge: Edge): Node | undefined;
  /** The set that holds just the guard of this label. */
  guardNamed(label: string): GuardSet;
}
