// Patterns over names, as `seqdoc list` and a region's `match` take them.
import picomatch from "picomatch";
import type { Suggestion } from "../flow/suggestion.js";
import { labelOf } from "./entries.js";

export function isExclusion(pattern: string): boolean {
  return /^!./.test(pattern);
}

/** A pattern is part of a name, in any letter case, or a glob for one. */
export function patternTest(pattern: string): (name: string) => boolean {
  const isMatch = picomatch(pattern, { nocase: true, dot: true, bash: true });
  return (name) => name.toLowerCase().includes(pattern.toLowerCase()) || isMatch(name);
}

/**
 * Any of the patterns may fit, and with none every entry does. One that starts with `!` leaves out what it fits.
 * A pattern may leave out the method, as `/admin/*` does.
 */
export function labelTest(patterns: string[] = []): (entry: Suggestion) => boolean {
  const wanted = patterns.filter((pattern) => !isExclusion(pattern)).map(patternTest);
  const unwanted = patterns.filter(isExclusion).map((pattern) => patternTest(pattern.slice(1)));
  return (entry) => {
    const label = labelOf(entry);
    const fits = (test: (name: string) => boolean): boolean => test(label) || test(label.replace(/^\S+ /, ""));
    return (wanted.length === 0 || wanted.some(fits)) && !unwanted.some(fits);
  };
}

/** Whether a pattern keeps or leaves out any of the entries. */
export function isUsed(pattern: string, entries: Suggestion[]): boolean {
  return entries.some(labelTest([isExclusion(pattern) ? pattern.slice(1) : pattern]));
}
