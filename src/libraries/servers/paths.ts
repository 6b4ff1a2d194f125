// The paths of routes. A parameter is `:name`, a wildcard holds `*`, and `…` is any number of parts that are not known.
import { join, words, type Condition } from "../../flow/conditions.js";
import type { Expression } from "../code.js";
import type { Layer, Request, Start } from "../entries.js";
import { HOLE, HOLES, patternOf, withoutLongPatterns, type PathPattern, type PathRules } from "./path-patterns.js";

export const UNKNOWN_PART = "…";
export const HTTP_METHODS = "get post put patch delete head options";
/** The method of a route that takes any. */
export const ANY_METHOD = "ALL";

function partsOf(path: string): string[] {
  return path.split("/").filter(Boolean);
}

export function joinPaths(...paths: string[]): string {
  // An optional part brings its own slash, as in `/files{/:name}`.
  return `/${paths.flatMap(partsOf).join("/")}`
    .replace(/(\/…)+/g, "/…")
    .replace(/^\/\{\/(?=[^{}]*\}$)/, "/{")
    .replace(/(?<=.)\/\{\//g, "{/");
}

/** The first path that an optional argument gives. It is empty if the argument is left out. */
export function firstPathIn(given: Expression | undefined): string {
  return given?.isGiven() ? pathsIn(given)[0]! : "";
}

/** Each path that an argument gives: one, or a list. */
export function pathsIn(given: Expression): string[] {
  // A path that begins with a variable begins with a prefix, not with a parameter.
  return given.elements().map((each) => each.constant() ?? each.template()?.replace(/^:[\w$]+/, "…") ?? UNKNOWN_PART);
}

/** What is left of a route's path under a prefix that covers it, if that is known. */
export function pathUnder(prefix: string, route: string): string | undefined {
  const [mount, parts] = [partsOf(prefix), partsOf(route)];
  const isSingle = (part: string): boolean => part !== UNKNOWN_PART && !isWildcard(part) && !/[?{]/.test(part);
  const isKnown = mount.length <= parts.length && [...mount, ...parts.slice(0, mount.length)].every(isSingle);
  return isKnown ? joinPaths(...parts.slice(mount.length)) : undefined;
}

/** A route's method, or `undefined` if it takes any. */
export function fixedMethod(method: string): string | undefined {
  return /^[A-Z]+$/.test(method) && method !== ANY_METHOD ? method : undefined;
}

export function requestStart(method: string, path: string, layersFor: (request: Request) => Layer[]): Start {
  const request = { method: method.toUpperCase(), path };
  return { label: `${request.method} ${withoutLongPatterns(path)}`, request, layers: () => layersFor(request) };
}

function isParameter(part: string): boolean {
  return /^\{?:/.test(part);
}

function isWildcard(part: string): boolean {
  return part.includes("*");
}

/** Whether a pattern covers the requests of a route: all of them, none, or those for which a condition holds. */
export function covers(pattern: string, route: string, isPrefix: boolean, rules?: PathRules): boolean | Condition {
  const [wanted, given] = [partsOf(pattern), partsOf(route)];
  const differsAt = wanted.findIndex((part, index) => part !== given[index]);
  if (differsAt < 0 && (isPrefix || wanted.length === given.length)) return true;
  // Both lie under the same prefix, even where that is not known.
  const shared = differsAt < 0 ? wanted.length : differsAt;
  const [outer, inner] = [wanted, given].map((parts) =>
    joinPaths(...parts.map((part, index) => (index < shared && part === UNKNOWN_PART ? "same" : part))),
  ) as [string, string];
  // Plain words tell two paths apart even where a later part is in a syntax that is not understood.
  const [own, other] = [plainStart(outer), plainStart(inner)];
  const answer =
    (own.startsWith(other) || other.startsWith(own)) &&
    takesAll(patternFor(outer, isPrefix, rules), patternFor(inner, false, rules), wanted.length + given.length);
  return answer === false || (answer && !outer.includes(UNKNOWN_PART))
    ? answer
    : words(`the path ${isPrefix ? "is under" : "matches"} ${joinPaths(pattern)}`);
}

/** The leading parts that are plain words, with a slash after each. */
function plainStart(path: string): string {
  return /^\/([\w-]+(\/|$))*/.exec(path.toLowerCase())![0].replace(/\/?$/, "/");
}

function patternFor(path: string, isPrefix: boolean, rules?: PathRules): PathPattern | undefined {
  const written = path.replace(/\/…(?=\/|$)/g, "/**").replaceAll(UNKNOWN_PART, "*unknown");
  return patternOf(written.replace(/^\/\{\//, "{/"), isPrefix, rules);
}

/**
 * Whether a pattern matches all of a route's requests, or `undefined` if only some. Wildcards are tried with up to
 * `parts` parts.
 */
function takesAll(
  pattern: PathPattern | undefined,
  route: PathPattern | undefined,
  parts: number,
): boolean | undefined {
  if (!pattern || !route) return undefined;
  const requests = route.requests(parts + 1);
  const answers = requests.map((request) => pattern.takes(request, route));
  if (answers.every(Boolean)) return true;
  const isShared = (request: string): boolean => pattern.takes(request) !== false && route.takes(request) !== false;
  const mayShare = (request: string): boolean =>
    HOLES.test(request) && pattern.requests(parts + 1).some((other) => isShared(filledIn(request, other)));
  return answers.some((answer) => answer !== false) || requests.some(mayShare) ? undefined : false;
}

/** Fills the holes of a request with what another has in their places. */
function filledIn(request: string, other: string): string {
  const others = other.split("/");
  const longer = (a = "", b = ""): string => (a.length > b.length ? a : b);
  const fill = (part: string, index: number): string => {
    const [own, given] = [part.split(HOLES), (others[index] || part).split(HOLES)];
    if (own.length === 1) return part;
    return given.length === 1 ? given[0]! : longer(own[0], given[0]) + HOLE + longer(own.at(-1), given.at(-1));
  };
  return request.split("/").map(fill).join("/");
}

/** The answer of `covers` for several patterns together. */
export function anyOf(answers: (boolean | Condition)[]): boolean | Condition {
  const conditions = answers.filter((each) => typeof each !== "boolean");
  return answers.includes(true) || (conditions.length > 0 && join("any", conditions));
}

/** The condition that all of these hold, unless they always do. */
export function whenAll(...answers: (true | Condition | undefined)[]): Condition | undefined {
  const conditions = answers.filter((each) => typeof each === "object");
  return conditions.length > 0 ? join("all", conditions) : undefined;
}

/** How closely a route matches the path of a request. Higher is closer, and a negative score is no match. */
export function closeness(route: string, request: string): number {
  const asked = partsOf(request);
  const sent = joinPaths(request).replace(/:[\w$]+/g, HOLE);
  const pattern = patternFor(route, false, { hasPartWildcards: true });
  if (!pattern || pattern.takes(sent) === false) return -Infinity;
  const worth = (part: string, index: number): number => {
    if (part === UNKNOWN_PART || isWildcard(part) || index >= asked.length + Number(route.includes(UNKNOWN_PART)))
      return -0.5;
    return isParameter(part) ? (asked.includes(part) ? 2.1 : 2) : 3;
  };
  return partsOf(route).reduce((sum, part, index) => sum + worth(part, index), 1);
}

/**
 * Like `closeness`, for a path that a user typed to name a route. It may rename parameters, and fill in unknown parts.
 */
export function likeness(route: string, typed: string): number {
  const shape = (path: string): string =>
    joinPaths(withoutLongPatterns(path)).replace(/(?<=\/)(:[^/]+|\{\w+\}|\[\w+\])/g, ":");
  const [start = "", end, ...more] = shape(route).split(`/${UNKNOWN_PART}`);
  const wanted = shape(typed);
  if (end === undefined) return wanted === start ? wanted.length + 1 : -1;
  return end && more.length === 0 && wanted.startsWith(start) && wanted.endsWith(end) ? start.length + end.length : -1;
}
