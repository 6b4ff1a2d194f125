// The state that the expanding functions share while they build one flow.
import type { CallOp, Code, Entry, NoteOp, Op, Routine, Target, UnresolvedImport } from "./code.js";
import type { Block, Call, Note, Step } from "./model.js";
import type { OptionKey, Options } from "./options.js";
import type { Participants } from "./participants.js";

/** A function whose body is being expanded. */
export interface StackFrame {
  target: Target;
  lifeline: string;
  /** How many levels of calls lie above its own calls. The entry's is 0. */
  level: number;
  /** How many functions are open above it, whether or not they count as a level. */
  height: number;
  /** Whether it lies inside the callee that the view's `to` names. */
  arrived: boolean;
  outer?: StackFrame;
}

/** A callback that was stored. Its block stays only if nothing after `since` is seen to run it. */
export interface Stored {
  block: Block;
  ids: string[];
  since: number;
  /** When the call that it was given to began. */
  handedAt: number;
}

/** What an explorer is told about a call. */
export interface Visited {
  call: CallOp;
  target: Target;
  /** Where the callee's body runs. */
  frame: StackFrame;
  /** Whether the view names it, so that it must be shown. */
  isNamed: boolean;
  isExpanded: boolean;
  /** Whether it is the handler or method that the entry wraps. */
  isWrapped: boolean;
}

/** Is told of each call during an expansion, and decides whether to expand it. */
export interface Explorer {
  /** Called before a callee's body is expanded. Calling `look` expands it. */
  visit(step: Call, visited: Visited, look: () => void, isUsed: (key: OptionKey) => boolean): void;
}

export interface Expansion {
  code: Code;
  entry: Entry;
  options: Options;
  participants: Participants;
  explain: boolean;
  /** Set while a story looks for its calls. */
  explorer?: Explorer;
  /** Past this many shown calls, the rest is folded. */
  stepLimit: number;
  shown: number;
  visited: number;
  /** The number of steps so far that may fail and that the view left out. */
  hiddenFailures: number;
  blockIds: number;
  hitLimit: boolean;
  /** For each function that ran as a value, the value of `visited` when it last did. */
  ranAt: Map<string, number>;
  stored: Stored[];
  /** The ids of blocks that turned out not to be needed. */
  dropped: Set<string>;
  /** For each context, the depths and `arrived` states at which a search of it found nothing. */
  emptyContexts: Map<Routine, Set<string>>;
  /** The calls that lead to the view's `to`. */
  leading: Set<Call>;
  spans: Map<Note, NoteOp>;
  unresolvedImports: Map<Call, UnresolvedImport>;
  /** The hops of the view's `calls` that name no function. */
  lostHops: Map<string, string>;
  /** The placeholders for a loop's body, each with the generator that yields there. */
  yields: Map<Step, Target>;
  /** The promises that are seen to fail and have not been awaited yet. */
  failing: Set<number>;
  /** Deferred tasks, each of which matches the view's keys against one piece of ruled-out code. */
  ruledOut: (() => void)[];
  /** Whether a key of the view has matched something so far. */
  isUsed(key: OptionKey): boolean;
  steps(ops: Op[], frame: StackFrame): Step[];
  call(call: CallOp, frame: StackFrame): Step[];
}
