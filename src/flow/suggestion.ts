// An entry as `list` shows it.
import type { SourceLocation } from "../base/error.js";

/**
 * The kinds of entry, in the order of listing. A `handler` is started by a package with no model, and a `function` is
 * one that no library is known to call.
 */
export const ENTRY_KINDS = ["route", "job", "listener", "command", "handler", "function"] as const;

export interface Suggestion {
  symbol: string;
  kind: (typeof ENTRY_KINDS)[number];
  /** What starts it, such as `POST /api/orders`. */
  label?: string;
  /** A note on what is unknown about how it is reached, such as the guards that a package with no model may run. */
  note?: string;
  site: SourceLocation;
  /** How many of the project's own functions it calls. */
  calls: number;
}
