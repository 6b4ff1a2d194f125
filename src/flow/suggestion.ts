// An entry, as `list` offers it.
import type { SourceLocation } from "../base/error.js";

/** In the order in which they are listed. `function` is one that no library is known to call. */
export const ENTRY_KINDS = ["route", "job", "listener", "command", "function"] as const;

export interface Suggestion {
  symbol: string;
  kind: (typeof ENTRY_KINDS)[number];
  /** What starts it, such as `POST /api/orders`. */
  label?: string;
  site: SourceLocation;
  /** How many of the project's own functions it calls. */
  calls: number;
}
