// Matches entries' names against the patterns of `seqdoc list` and of a region's `match`.
import picomatch from "picomatch";
import type { Suggestion } from "../flow/suggestion.js";
import { labelOf } from "./entries.js";

export function isExclusion(pattern: string): boolean {
  return /^!./.test(pattern);
}

/** A pattern matches as a substring or as a glob, ignoring case. */
export function patternTest(pattern: string): (name: string) => boolean {
  const isMatch = picomatch(pattern, { nocase: true, dot: true, bash: true });
  return (name) => name.toLowerCase().includes(pattern.toLowerCase()) || isMatch(name);
}

/**
 * An entry passes if any pattern matches it, or if there are no patterns. A pattern that starts with `!` excludes its
 * matches. The HTTP method is optional, as in `/admin/*`.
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
