// Types for the entries that a library calls, and for what it runs around them.
import type { Suggestion } from "../flow/suggestion.js";
import type { Condition } from "../flow/conditions.js";
import type { Decorated, Expression, LibraryCall, Search } from "./code.js";
import type { Fact } from "./facts.js";

/** What a row says of a call or a decorator that registers an entry. */
export interface Registers {
  kind: Exclude<Suggestion["kind"], "function">;
  /** Who starts it. */
  actor?: string;
  /** The label of the actor's message. Default: the entry's name. */
  label?(call: LibraryCall): string | undefined;
  /** Default: the decorated method, or the last function that the call is given. */
  handler?(call: LibraryCall): Expression | undefined;
  /** For the decorator of a class, the method that is called. */
  method?: string;
  /** It is a decorator, though its name starts with a small letter. */
  isDecorator?: true;
  signature?: Signature;
  /** It is a route with no HTTP method and path, such as an RPC procedure. */
  isProcedure?: true;
  /** Its symbol is its label, such as `tool search`, and not the constant that holds it. */
  isNamedByLabel?: true;
  /** In place of `label`: the ways to start it, the usual one first. */
  starts?(call: LibraryCall, search: Search, decorated?: Decorated): Start[];
}

export interface Declares extends Pick<Registers, "kind" | "actor" | "isProcedure"> {
  /** If several entries have the same handler in the source, the first is used. */
  find(search: Search): DeclaredEntry[];
}

export interface DeclaredEntry extends Pick<Registers, "signature"> {
  starts(): Start[];
  /** It must be written out, as an argument and the value of a `Member` are. */
  handler: Expression;
}

export interface Request {
  method: string;
  /** The full path, with `…` for a part that is not known. A procedure's is like `loans.renew`. */
  path: string;
}

export interface Start {
  label?: string;
  request?: Request;
  /** A note on what is unknown about how it is reached. Its diagram and `list` show it. */
  note?: string;
  /** The outermost first. */
  layers?(): Layer[];
  /** What answers all its requests before it, if anything does. */
  shadow?(): Shadow | undefined;
  /** Set where its router is not seen to be added to an application, as when a loader finds it by its folder. */
  isUnmounted?: boolean;
  /** For a handler that several methods share, what is known about each parameter for this method. */
  facts?: Hook["facts"];
  /** For a method that several classes inherit, the object that it runs on. */
  self?: Expression;
}

export interface Shadow {
  /** Absent for middleware. */
  label?: string;
  call: LibraryCall;
}

/** The parameters that a library passes to a function. */
export interface Signature {
  package: string;
  /** The package's type for each parameter. The rest are not known. */
  parameters: (string | undefined)[];
  /** The parameter that is `next`, or holds it. */
  next?: number;
  /** The name under which that parameter holds it. Default: `next`. */
  nextName?: string;
  /** Whether an argument to `next` is an error. */
  nextTakesError?: true;
  /** The arguments to `next` that skip the rest of the route, and are not errors. */
  skips?: string[];
}

/** A function of the project, or a package's own middleware. */
export interface Hook {
  handler: Expression;
  /** Default: that of the factory or the constant that gives it, or else the function's own. */
  name?: string;
  /** The constant that holds what it is added to. It is the fallback for `name`. */
  heldAs?: string;
  /** Other names by which a question may ask for it, such as those of its base classes. */
  aliases?(): (string | undefined)[];
  /** Its name if it has no other and is not a guard. */
  unnamed?: string;
  signature?: Signature;
  /** Set if its purpose is to convert the input or the output. It may throw, but does not decide access. */
  converts?: true;
  /** Set where it does not always run. */
  when?: Condition;
  /** Set where the next hook is tried if this one throws. */
  isTried?: true;
  /**
   * Set if a package has combined it with others into one middleware. It may then be a plain test, which takes no
   * `next`.
   */
  isCombined?: true;
  /** What its arrow shows after its name. Default: the constants that it is made with. */
  subject?: string;
  /** Set if the library treats any failure of it as a refusal. */
  isAlwaysGuard?: true;
  /** Its errors that only report a misconfigured server. They do not make it a guard. */
  faults?: RegExp;
  /** The calls that act as its `next`, if it is given none and calls an application instead. */
  nextCalls?: LibraryCall[];
  /** What is known about each parameter on this route. */
  facts?: (Fact | undefined)[];
  /** For a subclass of a package's guard, the method that decides who is refused. The project may override it. */
  decider?: Hook;
}

export interface Refusal {
  thrown: string;
  /** Set where a result that is not false may refuse too, such as an error. */
  isByAnyResult?: true;
}

export type Layer =
  | (Hook & {
      /** It runs the inner layers by calling `next`. */
      kind: "middleware";
      /**
       * Whether `next` throws what the inner layers throw. Otherwise the error is handled first, and `next` returns.
       */
      seesErrors?: true;
      /** Whether the request also continues if it returns nothing without calling `next`. */
      isNextOptional?: true;
      /** For a dispatcher in the project, the calls down to the one that runs the entry, which acts as `next`. */
      dispatches?: Expression[];
    })
  | (Hook & {
      kind: "before";
      /**
       * How it refuses a request other than by throwing. `sending` is by sending the response, `returning` is by that
       * or by returning any value, and a `Refusal` is by a result for which the library throws.
       */
      refuses?: "sending" | "returning" | Refusal;
      /** Whether the inner layers start without waiting for it. */
      isBeside?: true;
    })
  | (Hook & {
      kind: "after";
      /** Set if the call that sends the response starts it, either at once or after the response is sent. */
      starts?: "sending" | "sent";
    })
  | {
      kind: "catch";
      /** Which hooks run: each until one does not call `next`, all of them, or the first whose `when` holds. */
      runs: "until handled" | "all" | "first";
      hooks: Hook[];
    };

export function aroundIsUnknown(starter: string): string {
  return `${starter} starts this, and what it runs around it is not shown`;
}
