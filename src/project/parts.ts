// A file as its functions' bodies and all else, so that an edit to a body that no answer rests on undoes none. It needs
// no compiler.
import { uniqueBy } from "../base/collections.js";
import { matcherFor, type Lookup } from "./scan.js";

export interface Parts {
  /** The digest of the text that these are of. */
  content: string;
  /** A digest of its imports, and of all else but the bodies and the comments between declarations. */
  skeleton: string;
  bodies: [digest: string, start: number, end: number][];
  /** The places in `bodies` of those that were looked into, or that a look-up found something in. */
  used: number[];
  /** What was looked up in the file. */
  sought: Lookup[];
}

/** Adds what earlier answers used of a file, if its bodies are still those of the same functions. */
export function withEarlier(now: Parts, before: Parts | undefined): Parts {
  if (before?.skeleton !== now.skeleton) return now;
  return {
    ...now,
    used: [...new Set([...before.used, ...now.used])],
    sought: uniqueBy([...before.sought, ...now.sought], String),
  };
}

/** The text of the bodies that an edit has changed, unless it may have changed something that was used. */
export function unusedChanges(before: Parts | undefined, now: Parts | undefined, text: string): string | undefined {
  if (!before || before.skeleton !== now?.skeleton) return undefined;
  const isChanged = (place: number): boolean => before.bodies[place]![0] !== now.bodies[place]![0];
  const changed = now.bodies
    .flatMap(([, start, end], place) => (isChanged(place) ? [text.slice(start, end)] : []))
    .join("\n");
  // A name that is spelled with an escape matches no look-up in the text.
  const mayMatch = changed.includes("\\u") || before.sought.some((lookup) => matcherFor(lookup)(changed));
  return mayMatch || before.used.some(isChanged) ? undefined : changed;
}
