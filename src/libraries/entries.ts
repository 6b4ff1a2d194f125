// The functions that a library calls of its own accord, and what it runs around them.
import type { Suggestion } from "../flow/suggestion.js";
import type { Condition } from "../flow/conditions.js";
import type { Decorated, Expression, LibraryCall, Search } from "./code.js";
import type { Fact } from "./facts.js";

/** What a row says of a call or a decorator that registers an entry. */
export interface Registers {
  kind: Exclude<Suggestion["kind"], "function">;
  /** Who starts it. */
  actor?: string;
  /** What the actor says. Default: the entry's name. */
  label?(call: LibraryCall): string | undefined;
  /** Default: the decorated method, or the last function that the call is given. */
  handler?(call: LibraryCall): Expression | undefined;
  /** For the decorator of a class, the method that is called. */
  method?: string;
  /** It is a decorator, though its name starts with a small letter. */
  isDecorator?: true;
  signature?: Signature;
  /** It is a route that no request of HTTP names. */
  isProcedure?: true;
  /** Its symbol is its label, such as `tool search`, and not the constant that holds it. */
  isNamedByLabel?: true;
  /** In place of `label`: the ways to start it, the usual one first. */
  starts?(call: LibraryCall, search: Search, decorated?: Decorated): Start[];
}

export interface Declares extends Pick<Registers, "kind" | "actor" | "isProcedure"> {
  /** Of those with one handler as it is written, the first counts. */
  find(search: Search): DeclaredEntry[];
}

export interface DeclaredEntry extends Pick<Registers, "signature"> {
  starts(): Start[];
  /** It must be written out, as an argument and the value of a `Member` are. */
  handler: Expression;
}

export interface Request {
  method: string;
  /** It is whole, with `…` for a part that is not known. A procedure's is like `loans.renew`. */
  path: string;
}

export interface Start {
  label?: string;
  request?: Request;
  /** A sentence about what is not known of the way in. Its diagram and `list` show it. */
  note?: string;
  /** The outermost first. */
  layers?(): Layer[];
  /** What answers all its requests before it, if anything does. */
  shadow?(): Shadow | undefined;
  /** For a handler that several methods share, what is fixed of each parameter for this one. */
  facts?: Hook["facts"];
  /** For a method that several classes inherit, the object that it runs on. */
  self?: Expression;
}

export interface Shadow {
  /** Absent for middleware. */
  label?: string;
  call: LibraryCall;
}

/** What a library gives to a function. */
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
  /** The arguments to `next` that are no errors, and leave the rest of the route out. */
  skips?: string[];
}

/** A function of the project, or a package's own middleware. */
export interface Hook {
  handler: Expression;
  /** Default: that of the factory or the constant that gives it, or else the function's own. */
  name?: string;
  /** The constant that holds what it is added to, which names it if none of these does. */
  heldAs?: string;
  /** Its name where it has none at all, and is no guard. */
  unnamed?: string;
  signature?: Signature;
  /** Set where it is there to convert what comes in or goes out. It may throw, but does not say who may pass. */
  converts?: true;
  /** Set where it does not always run. */
  when?: Condition;
  /** Set where the next hook is tried if this one throws. */
  isTried?: true;
  /** Set where a package has made one middleware of it and others. It may then be a plain test, which takes no `next`. */
  isCombined?: true;
  /** What its arrow shows after its name. Default: the constants that it is made with. */
  subject?: string;
  /** Set where the library takes its failure for a refusal, however that comes about. */
  isAlwaysGuard?: true;
  /** The errors of it that say that the server is set up wrongly. They make it no guard. */
  faults?: RegExp;
  /** The calls that stand for its `next`, where it is given none and calls an application instead. */
  nextCalls?: LibraryCall[];
  /** For each parameter, what is fixed of it on this route. */
  facts?: (Fact | undefined)[];
  /** For the heir of a package's guard, the method that decides who is refused. The project may override it. */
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
      /** Whether what those throw comes out of `next`. Else the error is handled first, and `next` returns. */
      seesErrors?: true;
      /** Whether the request also goes on where it gives nothing and has not called `next`. */
      isNextOptional?: true;
      /** For a dispatcher of the project, the calls down to the one that runs the entry. That one stands for `next`. */
      dispatches?: Expression[];
    })
  | (Hook & {
      kind: "before";
      /** How it refuses a request other than by throwing: by sending the response, by that or by giving any value, or by a result for which the library throws. */
      refuses?: "sending" | "returning" | Refusal;
      /** Whether the inner layers start without waiting for it. */
      isBeside?: true;
    })
  | (Hook & {
      kind: "after";
      /** Set where the call that sends the response starts it, at once or when the response is out. */
      starts?: "sending" | "sent";
    })
  | {
      kind: "catch";
      /** Which run: each until one does not call `next`, all, or the first whose `when` holds. */
      runs: "until handled" | "all" | "first";
      hooks: Hook[];
    };

export function aroundIsUnknown(starter: string): string {
  return `${starter} starts this, and what it runs around it is not shown`;
}
