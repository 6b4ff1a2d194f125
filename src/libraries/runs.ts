// The project's functions that a library runs within one of its calls, or on the far side of it.
import type { Block, Exit } from "../flow/model.js";
import type { Expression } from "./code.js";

/** An expression, a constant, or an object that the library makes of such, as a job is made of its name and its data. */
export type Given = Expression | string | { fields: Record<string, Given | undefined> };

export interface Run {
  kind: "run";
  /** One of these runs. With none, nothing is drawn. */
  functions: Expression[];
  /** What the library calls it, for a function that has no name of its own. */
  name: string;
  /** Default: values that are not known. */
  arguments?: Given[];
  /** "started" runs at once, but its promise is not waited for. "later" runs in a task of its own. */
  how: "awaited" | "started" | "later";
  /** It was found by a key, and not handed to this call. */
  isHop?: true;
  /** What it throws does not come back to the caller. */
  isCaught?: true;
}

export type Script = (Run | Block<Script[number]> | Exit)[];
