// Patterns over names, as `seqdoc list` and a region's `match` take them.
import picomatch from "picomatch";
import type { Suggestion } from "../flow/suggestion.js";
import { labelOf } from "./entries.js";

/** A pattern is part of a name, in any letter case, or a glob for one. */
export function patternTest(pattern: string): (name: string) => boolean {
  const isMatch = picomatch(pattern, { nocase: true, dot: true, bash: true });
  return (name) => name.toLowerCase().includes(pattern.toLowerCase()) || isMatch(name);
}

/** Any of the patterns may fit, and with none every entry does. One may leave out the method, as `/admin/*` does. */
export function labelTest(patterns: string[] = []): (entry: Suggestion) => boolean {
  const tests = patterns.map(patternTest);
  return (entry) => {
    const label = labelOf(entry);
    return tests.length === 0 || tests.some((fits) => fits(label) || fits(label.replace(/^\S+ /, "")));
  };
}
