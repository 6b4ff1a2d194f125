// Splits a file into its function bodies and the rest, so that an edit to a body that no answer used invalidates
// nothing. It needs no compiler.
import { uniqueBy } from "../base/collections.js";
import { matcherFor, type Lookup } from "./scan.js";

export interface Parts {
  /** The digest of the file's whole text. */
  content: string;
  /** A digest of its imports and of everything except the bodies and the comments between declarations. */
  skeleton: string;
  bodies: [digest: string, start: number, end: number][];
  /** The indexes in `bodies` of those that were read, or in which a look-up found something. */
  used: number[];
  /** What was looked up in the file. */
  sought: Lookup[];
}

/** Adds what earlier answers used of a file, if its skeleton has not changed. */
export function withEarlier(now: Parts, before: Parts | undefined): Parts {
  if (before?.skeleton !== now.skeleton) return now;
  return {
    ...now,
    used: [...new Set([...before.used, ...now.used])],
    sought: uniqueBy([...before.sought, ...now.sought], String),
  };
}

/** The text of the bodies that an edit changed, or undefined if the edit may affect something that was used. */
export function unusedChanges(before: Parts | undefined, now: Parts | undefined, text: string): string | undefined {
  if (!before || before.skeleton !== now?.skeleton) return undefined;
  const isChanged = (place: number): boolean => before.bodies[place]![0] !== now.bodies[place]![0];
  const changed = now.bodies
    .flatMap(([, start, end], place) => (isChanged(place) ? [text.slice(start, end)] : []))
    .join("\n");
  // A name that is spelled with a Unicode escape cannot be found by searching the text, so assume a match.
  const mayMatch = changed.includes("\\u") || before.sought.some((lookup) => matcherFor(lookup)(changed));
  return mayMatch || before.used.some(isChanged) ? undefined : changed;
}
