// What a flow needs to know of the code. `src/dispatch` provides it, one function at a time and only when asked.
import type { SourceLocation } from "../base/error.js";
import {
  type Background,
  leavesOf,
  mapBranches,
  type Block,
  type Branch,
  type Call,
  type Effect,
  type Exit,
} from "./model.js";
import type { StopTest } from "./stop-tests.js";

export interface Lifeline {
  id: string;
  label: string;
  /** A longer label, for when two lifelines of one diagram share theirs. */
  longLabel?: string;
  kind: "object" | "module" | "package" | "named";
}

/** What annotations say about a function or a statement. */
export interface Tags {
  label?: string;
  reply?: string;
  actor?: string;
  hide?: boolean;
  leaf?: boolean;
}

/** An import of the project's own code that leads to no file. */
export interface UnresolvedImport {
  specifier: string;
  site: SourceLocation;
  /** What to do about it, as a sentence. */
  advice: string;
}

/** Where a call may go. */
export interface Target {
  /** The same for every call of one function. */
  id: string;
  callee: string;
  /** The callee without its owner. */
  name: string;
  /** Words for it that say more than its name. */
  label?: string;
  /** Its class, object or package, and the types that it implements. */
  owners: string[];
  form: "function" | "method" | "constructor" | "accessor" | "external" | "unknown";
  lifeline: Lifeline;
  tags: Tags;
  declaration?: SourceLocation;
  effect?: Effect;
  /** All names of the table that its effect is about, in the code and in the database. */
  subjectNames?(): string[];
  /** For a redirect, where it sends the client, if that is known. */
  destination?(): string | undefined;
  /** Whether it stands for more known targets than a diagram has room for. */
  isSeveral?: boolean;
  /** Whether a model says that nobody would draw it. */
  isNoise?: true;
  /** Whether it is named as a logger is. */
  isLogging?: true;
  /** A package's function that throws unless its argument holds. */
  isAssertion?: true;
  /** A package's function that a model names as a guard. It is an assertion too. */
  isGuard?: true;
  /** Whether it is drawn only where a view names it, like a link of a chain, whose last call stands for all. */
  isLink?: true;
  /** Whether it is an effect only because it is awaited: its package has no model. */
  isPresumed?: true;
  /** Whether it only builds a query, which is sent when it is waited for. */
  isLazy?: true;
  /** Whether it is a function literal that nothing names. */
  isAnonymous?: boolean;
  /** For such a literal, what tells it from the others of its file: `on(paid)`, or `on(paid)@2` among several. */
  anonymousName?(): string | undefined;
  /** Set on a generator whose `yield`s run the body of the loop over it. */
  isConsumed?: true;
  /** For a function that was made to wrap others: what made it, and those. */
  wraps?(): { maker: Target; targets(): Target[] } | undefined;
  /** Whether it is a middleware's `next`, which runs the rest of the request. */
  isNext?: true;
  returnsPromise(): boolean;
  why(): string;
  /** For a function literal, the id of the function that wrote it. */
  writer?: string;
  /** The import that would say what this is, if it resolved. */
  unresolvedImport?: UnresolvedImport;
  routine?: Routine;
  /** What a library runs within this call, or reaches by it. */
  inside?(): Op[];
}

/** A function's body, in the context of one call. */
export interface Routine {
  /** The one routine that stands for all whose context gives them the same calls. It knows no caller. */
  shared(): Routine;
  /** The same, as if no more were known of its arguments than their types, or else the code that they are. */
  withoutData(): Routine;
  /**
   * The same, as if nothing were known of its arguments. Its object is any that may run it.
   * @param keepsMaker Whether a closure that was made at start-up, such as a wrapper, still knows what made it.
   */
  merged(keepsMaker: boolean): Routine;
  /** The default arguments that run before it. */
  defaults(): Op[];
  body(): Op[];
  /** The calls of `body`, worked out one by one. */
  calls(): Iterable<CallOp>;
  /** Whether this is `outer` again, with nothing new to run. */
  repeats(outer: Routine): boolean;
  traits(): Traits;
  conduct(): Conduct;
  /** The tests in its own text by which it refuses, or answers. */
  tests(): StopTest[];
  span(): SourceLocation & { lastLine: number };
  isGenerator: boolean;
  isAsync: boolean;
  /** Whether it only works out one expression and returns it. */
  isExpression: boolean;
}

/** What the caller does with the result. */
export interface Usage {
  id: number;
  /** The calls in whose arguments it stands. */
  argumentOf: number[];
  /** Whether one of those is a method of `console`. */
  isPrinted: boolean;
  isThrown: boolean;
  /** Whether it has arguments, and each is a literal. */
  hasOnlyLiterals: boolean;
  isPromised: boolean;
  /** Whether a branch turns on it, at once or by the variable that holds it. */
  isTested: boolean;
  /** What the source calls the variable or the field whose method it is. */
  receiver?: string;
}

/** What a function's own text shows of its kind. */
export interface Traits {
  statements: number;
  awaits: number;
  /** Whether it assigns to a field of its object. */
  changesState: boolean;
  /** Whether all that it returns is what it had already: nothing, a variable or a property. */
  returnsNothingNew: boolean;
  /** Whether it always returns `true`, or always `false`. */
  givesConstant: boolean;
  /** Whether it is declared to return an error or nothing: it acts, and says whether that failed. */
  reportsFailure: boolean;
  /** Whether it tells one of its object's fields to act. */
  commandsField: boolean;
  /** Whether it writes to the console. */
  prints: boolean;
  /** Whether a parameter is declared to be a string, or to take all arguments. */
  isGivenText: boolean;
}

/** What a function's own text shows of its purpose. */
export interface Conduct {
  /** Whether it may refuse with 401, 403 or a redirect. */
  mayDeny: boolean;
  /** Whether it may refuse in any way under a test of who is calling, as with a 404 for a stranger. */
  mayRefuseCaller: boolean;
  /** Whether it changes an object that it did not make. A counter does not count. */
  changesState: boolean;
}

/** How a function stops on the result of a call. */
export interface Stop {
  /** With 401, 403 or a redirect; with another error; or by a bare `return`. */
  how: "denial" | "error" | "return";
  throws: boolean;
  /** Whether it has no other use for the result. */
  isOnlyUse: boolean;
}

export type Op = CallOp | RunOp | HopOp | NoteOp | YieldOp | RejectionOp | RuledOutOp | Exit | Block<Op>;

/** Where a generator hands a value to the loop that iterates over it. */
export interface YieldOp {
  kind: "yield";
}

/** Where waiting for a promise may throw, and no call in that place shows it. */
export interface RejectionOp {
  kind: "rejection";
  /** When it does, in words. */
  label: string;
  thrown?: string;
  /** That of the call that started the promise. With one, it is drawn only if that call is seen to throw. */
  promise?: number;
}

/** Code that constants keep from running here. It is not drawn, but a view's keys may name it. */
export interface RuledOutOp {
  kind: "ruledOut";
  /** Set where the code does run, and `@seq hide` keeps it out of diagrams. */
  isHidden?: true;
  /** Set beside `isHidden` where `detail: all` still draws it. */
  isMinor?: true;
  ops(): Op[];
}

export interface CallOp {
  kind: "call";
  /** The callee's name as written. */
  name: string;
  site: SourceLocation;
  targets: Target[];
  /** The call as its declared type has it, marked unknown. */
  declared(): Target;
  via?: Call["via"];
  guard?: true;
  /** Whether a library runs it around the entry only to convert what comes in or goes out. */
  converts?: true;
  /** Whether a library runs it once the entry is over, or has failed. */
  isAfterEntry?: true;
  /** Who makes the call, where that is not the function in which it stands. */
  from?: Lifeline;
  /** Whether it is made on `this` or `super`. */
  onSelf: boolean;
  /** Whether it is made on an object that the caller made or was given back, not on a collaborator. */
  isOnLocal?(): boolean;
  isOnSuper?: boolean;
  hasArguments?: boolean;
  /** Whether what the callee throws goes into a promise, as in an executor. */
  rejects?: boolean;
  /** Whether the caller waits for it at once, or returns it. What it throws then goes to the `try` around it, or on. */
  awaited: boolean;
  /** Set where it is waited for later. What it throws is thrown at the `RejectionOp` that has the same number. */
  promise?: number;
  /** Whether it is returned from a `try`. If it gives a promise, that `catch` starts by passing the rejection on. */
  skipsCatch?: true;
  /** Whether its function goes on while it runs. Asked only of a callback, or of a call that is not awaited. */
  background?(): Background | undefined;
  usesResult: boolean;
  /** Whether the next loop iterates over what it gives. */
  isIterated?: true;
  /** Whether it runs a function literal that is written in its place. */
  isLiteral?: true;
  /** Whether the source names the function itself, not something that holds it. */
  isByName?(): boolean;
  usage?(): Usage;
  stopOnResult?(): Stop | undefined;
  /** Whether it stands in a branch that turns the request down. */
  isInRefusal?(): boolean;
  /** The status with which that branch does so. */
  status?(): string | undefined;
  /** The constant that `target` is given and passes on to say what an effect is about. */
  subject?(target: Target): string | undefined;
  /** The constants that it is given, for when it is a guard. One that runs around the entry has them in its label. */
  guardSubject?(): string | undefined;
  tags: Tags;
  /** Shared by the calls of one chain, `a().b().c()`. */
  chain?: string;
  firstArgument(): string;
  /** The functions that `target` is given and does not ignore. */
  handovers(target: Target): RunOp[];
}

/** A function that runs without a call in the source: a callback. */
export interface RunOp {
  kind: "run";
  how: "inline" | "loop" | "callback";
  label: string;
  call: CallOp;
  /** Set where it runs only under a condition. */
  when?: Pick<Branch, "label" | "condition">;
  /** Set where an async function is started, and its caller goes on without waiting for it. */
  isDropped?: true;
  /** Set where it is waited for, but its failure is not passed on, as in `Promise.allSettled`. */
  isCaught?: true;
  /** What its receiver does with it. One that is only kept may be seen to run later in the flow. */
  fate: { called: boolean; kept: boolean };
}

/** A hop that an annotation declares. */
export interface HopOp {
  kind: "hop";
  symbol: string;
  site: SourceLocation;
}

export interface NoteOp {
  kind: "note";
  text: string;
  over: string[];
  site: SourceLocation;
}

export interface Entry {
  symbol: string;
  /** Its short name, for an actor's message. */
  label: string;
  site: SourceLocation;
  target: Target;
  /** The ids of the functions that a wrapped entry wraps. They count as the entry's own code. */
  wrapped: string[];
  /** Who starts it, as a model says. Effects on a system of this name go to the actor. */
  actor?: string;
  /** What is not known of the way into it. */
  note?: string;
  /** Where a library is given it, which may be far from its function. */
  route?: SourceLocation;
  /** Set for a route that never runs: what answers its requests first. */
  shadow?: { by: string; site: SourceLocation };
}

export interface Code {
  /** The keys of the view's `given` that have matched an expression so far. */
  usedGiven?: ReadonlySet<string>;
  /** The one function that `symbol` names, or else why there is none. */
  entry(symbol: string): Entry | { problem: string };
}

export function withoutCalls(ops: Op[], isDropped: (call: CallOp) => boolean): Op[] {
  return ops.flatMap((op): Op[] => {
    if ("branches" in op) return [mapBranches(op, (inner) => withoutCalls(inner, isDropped))];
    return op.kind === "call" && isDropped(op) ? [] : [op];
  });
}

export function callsAmong(ops: Op[]): CallOp[] {
  return leavesOf(ops).flatMap((op) => (op.kind === "call" ? [op] : op.kind === "run" ? [op.call] : []));
}
