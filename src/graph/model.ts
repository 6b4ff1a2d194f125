// What an entry can do, at any depth, whatever a diagram shows. It is plain data.
import type { SourceLocation } from "../base/error.js";
import type { Effect } from "../flow/model.js";

export interface Footprint {
  guards: Guard[];
  effects: FootprintEffect[];
  unknown: UnknownCall[];
}

/** A call that is there to stop the entry. */
export interface Guard {
  /** Its name, and its subject if it has one: `requirePermission task:create`. */
  label: string;
  /** Set if some run can write or succeed without passing it. */
  conditional?: true;
  /** For a conditional guard, a condition on the path to it. It is only for display. */
  when?: string;
  site: SourceLocation;
}

export interface FootprintEffect extends Effect {
  label: string;
  site: SourceLocation;
  /** The functions on one shortest path to it, without the entry. */
  path: string[];
}

/** A call that could not be followed, and that may reach a system. */
export interface UnknownCall {
  label: string;
  site: SourceLocation;
  why: string;
}

/** Equal for two calls that are one effect. */
export function effectKey({ system, action, subject, change, method }: Effect, label: string): string {
  return JSON.stringify([system, action, change, method, subject ?? [label]]);
}
