// The packages with which a middleware matches the request's path against patterns.
import picomatch from "picomatch";
import { examplesOf, routeOf, startsWithText, type PathText } from "./path-texts.js";
import { covers } from "./paths.js";

/** Whether all of a route's requests match a pattern, or none. */
type Matches = (path: PathText, pattern: string) => boolean | undefined;

interface PathMatcher {
  /** Matches the package's name and the path to the function that is given the request's path. */
  callee: RegExp;
  /** Set if the patterns were given to an earlier call, which made that function. Otherwise they follow the path. */
  isMade?: true;
  matches: Matches;
}

const matchesGlob: Matches = (path, glob) => {
  if (!glob) return undefined;
  const isMatch = picomatch(glob);
  const { examples, isOnly } = examplesOf(path);
  if (examples.every((each) => isMatch(each))) return true;
  if (isOnly) return false;
  const start = /^[\w/.-]*/.exec(glob)![0].replace(/\/$/, "");
  // A whole segment must match, so `/auth/**` does not take `/authors/:id`.
  const starts = glob.startsWith(`${start}/`) ? `${start}/` : start;
  return startsWithText(path, starts) === false ? false : undefined;
};

const matchesRoute: Matches = (path, pattern) => {
  const route = routeOf(path);
  const answer = route === undefined ? undefined : covers(pattern, route, false);
  return typeof answer === "boolean" ? answer : undefined;
};

const MATCHERS: PathMatcher[] = [
  { callee: /^((micro|pico)match\.isMatch|micromatch\.any|minimatch(\.minimatch)?)$/, matches: matchesGlob },
  { callee: /^(picomatch|micromatch\.matcher)\(\)$/, isMade: true, matches: matchesGlob },
  {
    callee: /^path-to-regexp(\.match\(\)|(\.pathToRegexp)?\(\)(\.regexp)?\.(test|exec))$/,
    isMade: true,
    matches: matchesRoute,
  },
];

export function pathMatcher(callee: string): PathMatcher | undefined {
  return MATCHERS.find((each) => each.callee.test(callee));
}
