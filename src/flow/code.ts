// The interface through which flows read the code. `src/dispatch` implements it lazily, one function at a time.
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
  /** A label that is more informative than its name. */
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
  /** For an answer to the client, its status or where it redirects, if that is known. */
  detail?(): string | undefined;
  /** Whether it stands for more known targets than a diagram has room for. */
  isSeveral?: boolean;
  /** Whether a model marks it as not worth drawing. */
  isNoise?: true;
  /** Whether it has a logger's name. */
  isLogging?: true;
  /** A package's function that throws unless its argument holds. */
  isAssertion?: true;
  /** A package's function that a model names as a guard. It is an assertion too. */
  isGuard?: true;
  /**
   * Whether it is drawn only if a view names it. An example is an inner call of a chain, which the last call stands
   * for.
   */
  isLink?: true;
  /** Whether it is presumed to be an effect, because it is awaited and its package has no model. */
  isPresumed?: true;
  /** Whether it only builds a query, which is sent when it is awaited. */
  isLazy?: true;
  /** Whether it is a function literal with no name. */
  isAnonymous?: boolean;
  /** An anonymous literal's unique name within its file: `on(paid)`, or `on(paid)@2` if there are several. */
  anonymousName?(): string | undefined;
  /** Set on a generator whose `yield`s run the body of the loop over it. */
  isConsumed?: true;
  /** For a wrapper, the function that made it and the functions that it wraps. */
  wraps?(): { maker: Target; targets(): Target[] } | undefined;
  /** Whether it is a middleware's `next`, which runs the rest of the request. */
  isNext?: true;
  returnsPromise(): boolean;
  why(): string;
  /** For a function literal, the id of the function that contains it. */
  writer?: string;
  /** The unresolved import that keeps this target from being known. */
  unresolvedImport?: UnresolvedImport;
  routine?: Routine;
  /** The code that a library runs within this call, such as hooks and the receivers of hops. */
  inside?(): Op[];
}

/** A function's body, in the context of one call. */
export interface Routine {
  /** The canonical routine for all contexts that give this function the same calls. It has no caller. */
  shared(): Routine;
  /** Like `shared`, but arguments that are data are known only by their types. Arguments that are code are kept. */
  withoutData(): Routine;
  /**
   * Like `shared`, but nothing is known of the arguments, and `this` is any object that may run it. `keepsMaker` says
   * whether a closure that was made at start-up, such as a wrapper, keeps the frame that made it.
   */
  merged(keepsMaker: boolean): Routine;
  /** The default arguments that run before it. */
  defaults(): Op[];
  body(): Op[];
  /** The calls of `body`, resolved lazily. */
  calls(): Iterable<CallOp>;
  /** Whether this is a recursive call of `outer` that would run nothing new. */
  repeats(outer: Routine): boolean;
  traits(): Traits;
  conduct(): Conduct;
  /** The tests in its own body that make it refuse or that decide its result. */
  tests(): StopTest[];
  span(): SourceLocation & { lastLine: number };
  isGenerator: boolean;
  isAsync: boolean;
  /** Whether its body only returns one expression. */
  isExpression: boolean;
}

/** What the caller does with the result. */
export interface Usage {
  id: number;
  /** The ids of the calls whose arguments contain it. */
  argumentOf: number[];
  /** Whether one of those is a method of `console`. */
  isPrinted: boolean;
  isThrown: boolean;
  /** Whether it has arguments, and each is a literal. */
  hasOnlyLiterals: boolean;
  isPromised: boolean;
  /** Whether a condition tests it, directly or through a variable. */
  isTested: boolean;
  /** The name of the variable or field that the method is called on. */
  receiver?: string;
}

/** Syntactic facts about a function's own body. */
export interface Traits {
  statements: number;
  awaits: number;
  /** Whether it assigns to a field of its object. */
  changesState: boolean;
  /** Whether it only returns nothing, a variable or a property. */
  returnsNothingNew: boolean;
  /** Whether it always returns `true`, or always `false`. */
  givesConstant: boolean;
  /** Whether it is declared to return an error or nothing, so that its result only reports a failure. */
  reportsFailure: boolean;
  /** Whether it calls a method on one of its object's fields as a command. */
  commandsField: boolean;
  /** Whether it writes to the console. */
  prints: boolean;
  /** Whether a parameter is declared to be a string, or to take all arguments. */
  isGivenText: boolean;
}

/** Facts about a function's own body that help to tell whether it is a guard. */
export interface Conduct {
  /** Whether it may refuse with 401, 403 or a redirect. */
  mayDeny: boolean;
  /** Whether it may refuse in any way after testing who the user is, as with a 404 for a stranger. */
  mayRefuseCaller: boolean;
  /** Whether it changes an object that it did not make. A counter does not count. */
  changesState: boolean;
}

/** How a function stops on the result of a call. */
/** A call such as `withAuth(handler)`. */
export interface Wrapper {
  name: string;
  /** The constants that it is given. */
  subject(): string | undefined;
  /** The names of its parameters, and of the options that it is given. */
  settings(): string[];
  site: SourceLocation;
  /** The id of the function that it is given. */
  inner: string;
}

export interface Stop {
  /** `denial` is 401, 403 or a redirect, `error` is any other failure, and `return` is a bare `return`. */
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

/** A place where awaiting a promise may throw, and no call there shows it. */
export interface RejectionOp {
  kind: "rejection";
  /** The condition under which it throws, in words. */
  label: string;
  thrown?: string;
  /**
   * The number of the call that started the promise. If set, the rejection is drawn only if that call is seen to throw.
   */
  promise?: number;
}

/** Code that constant propagation shows cannot run here. It is not drawn, but a view's keys may name it. */
export interface RuledOutOp {
  kind: "ruledOut";
  /** Set where the code does run, and `@seq hide` keeps it out of diagrams. */
  isHidden?: true;
  /** Set with `isHidden` if `detail: all` still draws it. */
  isMinor?: true;
  ops(): Op[];
}

export interface CallOp {
  kind: "call";
  /** The callee's name as written. */
  name: string;
  site: SourceLocation;
  targets: Target[];
  /** The target according to the callee's declared type, marked unknown. */
  declared(): Target;
  via?: Call["via"];
  guard?: true;
  /** Whether a library runs it around the entry only to convert what comes in or goes out. */
  converts?: true;
  /** For what runs around the entry, the other names by which a question may ask for it. */
  aliases?(): string[];
  /** Whether a library runs it once the entry is over, or has failed. */
  isAfterEntry?: true;
  /** The lifeline that makes the call, if that is not the enclosing function's. */
  from?: Lifeline;
  /** Whether it is made on `this` or `super`. */
  onSelf: boolean;
  /** Whether it is made on an object that the caller created or got from a call, as opposed to a collaborator. */
  isOnLocal?(): boolean;
  isOnSuper?: boolean;
  hasArguments?: boolean;
  /** Whether what the callee throws goes into a promise, as in an executor. */
  rejects?: boolean;
  /** Whether the caller awaits it at once or returns it, so that what it throws propagates from here. */
  awaited: boolean;
  /** Set if it is awaited later. What it throws is thrown at the `RejectionOp` with the same number. */
  promise?: number;
  /** Whether it is returned from a `try` without `await`. A promise's rejection then bypasses the `catch`. */
  skipsCatch?: true;
  /**
   * Set if the calling function continues while it runs. It applies only to callbacks and to calls that are not
   * awaited.
   */
  background?(): Background | undefined;
  usesResult: boolean;
  /** Whether the next loop iterates over its result. */
  isIterated?: true;
  /** Whether it runs a function literal that is written at the call. */
  isLiteral?: true;
  /** Whether the source names the function itself, not something that holds it. */
  isByName?(): boolean;
  usage?(): Usage;
  stopOnResult?(): Stop | undefined;
  /** Whether its result, or a part of it, is put in a variable that nothing reads, and the rest is not tested. */
  leavesResultUnread?(): boolean;
  /** Whether it is in a branch that refuses the request. */
  isInRefusal?(): boolean;
  /** The HTTP status with which that branch refuses. */
  status?(): string | undefined;
  /** The constant argument that `target` passes on as the subject of an effect. */
  subject?(target: Target): string | undefined;
  /** Its constant arguments, which are its subject if it is a guard. Middleware has them in its label instead. */
  guardSubject?(): string | undefined;
  tags: Tags;
  /** Shared by the calls of one chain, `a().b().c()`. */
  chain?: string;
  firstArgument(): string;
  /** The callbacks that are passed to `target`, except those that it ignores. */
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
  /** Set if it starts an async function that its caller does not await. */
  isDropped?: true;
  /** Set if it is awaited but its failure is not passed on, as in `Promise.allSettled`. */
  isCaught?: true;
  /** What the callee does with the callback. One that is only kept may be seen to run later in the flow. */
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
  /** The calls of the project's functions that its handler is written inside, the outermost first. */
  wrappers(): Wrapper[];
  /** The names of the decorators on its method and its class. */
  decorators(): string[];
  /** Set where its router is not seen to be added to an application. */
  isUnmounted?: boolean;
  /** Who starts it, as a model says. Effects on a system of this name go to the actor. */
  actor?: string;
  /** A note on what is unknown about how it is reached. */
  note?: string;
  /** Where it is registered with a library, which may be far from its function. */
  route?: SourceLocation;
  /** For a route that never runs, the route that answers its requests first. */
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
