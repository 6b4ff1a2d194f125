import type { SourceLocation } from "../base/error.js";

export type Rule =
  | "diagram"
  | "catalogue"
  | "link"
  | "symbol"
  | "shadowed"
  | "option"
  | "order"
  | "term"
  | "flow"
  | "permalink"
  | "conflict"
  | "sketch"
  | "marker"
  | "staged";

export interface Finding {
  rule: Rule;
  /** The page, or for an annotation, its source file. */
  file: string;
  line: number;
  /** What is wrong, and what to do. */
  message: string;
  /** The line of code behind it. */
  source?: SourceLocation;
  /** Whether `seqdoc build` mends it. */
  mendable: boolean;
}

/** A finding that `build` mends. */
export function stale(rule: Rule, where: SourceLocation, what: string, source?: SourceLocation): Finding {
  const behind = source ? ` (${source.file}:${source.line})` : "";
  return {
    rule,
    ...where,
    message: `${what}${behind}. Run \`seqdoc build\`.`,
    ...(source && { source }),
    mendable: true,
  };
}

/** A finding that only the author can mend. */
export function broken(rule: Rule, where: SourceLocation, message: string, source?: SourceLocation): Finding {
  return { rule, ...where, message, ...(source && { source }), mendable: false };
}
