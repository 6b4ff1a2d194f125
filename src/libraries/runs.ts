// Describes the project's functions that a library runs within one of its calls, or across a hop.
import type { Block, Effect, Exit } from "../flow/model.js";
import type { Expression } from "./code.js";

export type Script = (Run | RouteRun | ProcedureRun | FurtherEffect | Block<Script[number]> | Exit)[];

/** An expression, a constant, or an object of one of the package's types with some fields known, such as a job's name. */
export type Given = Expression | string | { type: string; fields: Record<string, Given | undefined> };

export interface Run {
  kind: "run";
  /** One of these runs. With none, nothing is drawn. */
  functions: Expression[];
  /** What the library calls it, for a function that has no name of its own. */
  name: string;
  /** Its `this`, if the library binds that. */
  self?: Expression;
  /** Default: values that are not known. */
  arguments?: Given[];
  /** "started" runs at once, but its promise is not awaited. "later" runs in a task of its own. */
  how: "awaited" | "started" | "later";
  /** It was found by a key, and not passed to this call. */
  isHop?: true;
  /** Each of the functions is an entry, and runs with what its library puts around it. */
  asEntry?: true;
  /** It runs before or after every query of some kind. */
  isHook?: true;
  /** What it throws does not reach the caller. */
  isCaught?: boolean;
}

/** The project's own route for a request. */
export interface RouteRun {
  kind: "route";
  method: string;
  path: string;
  /** Whether the path follows a base address that is not constant. */
  hasUnknownBase: boolean;
}

/** The project's own procedure at a path of its router. */
export interface ProcedureRun {
  kind: "procedure";
  path: string[];
}

/** An effect of a call besides its main one, on the same system, as when a query writes a second table. */
export interface FurtherEffect extends Pick<Effect, "action" | "change" | "subject"> {
  kind: "effect";
  /** The word before the subject. */
  label: string;
  /** The option that causes it. If that may be absent, the effect is conditional. */
  given?: Expression;
}
