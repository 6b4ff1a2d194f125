// An entry, as `list` offers it.
import type { SourceLocation } from "../base/error.js";

/** In the order in which they are listed. A package with no model starts a `handler`, and `function` is one that no library is known to call. */
export const ENTRY_KINDS = ["route", "job", "listener", "command", "handler", "function"] as const;

export interface Suggestion {
  symbol: string;
  kind: (typeof ENTRY_KINDS)[number];
  /** What starts it, such as `POST /api/orders`. */
  label?: string;
  /** What is not known of the way into it, such as the guards that a package with no model may run. */
  note?: string;
  site: SourceLocation;
  /** How many of the project's own functions it calls. */
  calls: number;
}
