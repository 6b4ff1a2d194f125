// The paths of routes. A parameter is `:name`, a wildcard holds `*`, and `…` is any number of parts that are not known.
import { join, words, type Condition } from "../../flow/conditions.js";
import type { Expression } from "../code.js";
import type { Layer, Request, Start } from "../entries.js";

export const UNKNOWN_PART = "…";
export const HTTP_METHODS = "get post put patch delete head options";
/** The method of a route that takes any. */
export const ANY_METHOD = "ALL";

function partsOf(path: string): string[] {
  return path.split("/").filter(Boolean);
}

export function joinPaths(...paths: string[]): string {
  return `/${paths.flatMap(partsOf).join("/")}`.replace(/(\/…)+/g, "/…");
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

/** A route's method, unless it takes any. */
export function fixedMethod(method: string): string | undefined {
  return /^[A-Z]+$/.test(method) && method !== ANY_METHOD ? method : undefined;
}

export function requestStart(method: string, path: string, layersFor: (request: Request) => Layer[]): Start {
  const request = { method: method.toUpperCase(), path };
  return { label: `${request.method} ${path}`, request, layers: () => layersFor(request) };
}

function isParameter(part: string): boolean {
  return /^\{?:/.test(part);
}

function isWildcard(part: string): boolean {
  return part.includes("*");
}

/** Whether a pattern covers the requests of a route: all of them, none, or those for which a condition holds. */
export function covers(pattern: string, route: string, isPrefix: boolean): boolean | Condition {
  const [wanted, given] = [partsOf(pattern), partsOf(route)];
  const perhaps = words(`the path ${isPrefix ? "is under" : "matches"} ${joinPaths(pattern)}`);
  let isCertain = true;
  for (const [index, part] of wanted.entries()) {
    const other = given[index];
    if (part === other) continue;
    if (isWildcard(part) && (index === wanted.length - 1 || other === undefined)) {
      const stem = isParameter(part) ? "" : part.replace(/[{(.]*\*.*/, "");
      if (stem && other === UNKNOWN_PART) return perhaps;
      return (other ?? "").startsWith(stem) && (isCertain || perhaps);
    }
    if (part === UNKNOWN_PART || other === UNKNOWN_PART) return perhaps;
    if (other === undefined) return part.endsWith("?") && (isCertain || perhaps);
    if (isParameter(part) || isWildcard(part) || part.toLowerCase() === other.toLowerCase()) continue;
    if (isWildcard(other)) return perhaps;
    if (!isParameter(other)) return false;
    isCertain = false;
  }
  return (isPrefix || wanted.length === given.length) && (isCertain || perhaps);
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

/** How closely a route fits the path of a request: the higher the closer, and below zero not at all. */
export function closeness(route: string, request: string): number {
  const from = ([part, ...parts]: string[], asked: string[]): number => {
    if (part === undefined) return asked.length === 0 ? 1 : -Infinity;
    if (part === UNKNOWN_PART) return Math.max(...[...asked, ""].map((_, at) => from(parts, asked.slice(at)))) - 0.5;
    if (isWildcard(part) && parts.length === 0) return 0.5;
    const [first, ...rest] = asked;
    if (first === undefined) return part.endsWith("?") ? from(parts, []) : -Infinity;
    if (part === first) return from(parts, rest) + (isParameter(part) ? 2.1 : 3);
    return isParameter(part) || isWildcard(part) ? from(parts, rest) + 2 : -Infinity;
  };
  return from(partsOf(route), partsOf(request));
}

/** As `closeness`, for a path that somebody typed to name a route. It may name parameters otherwise, and fill in what is not known. */
export function likeness(route: string, typed: string): number {
  const shape = (path: string): string => joinPaths(path).replace(/(?<=\/)(:[^/]+|\{\w+\}|\[\w+\])/g, ":");
  const [start = "", end, ...more] = shape(route).split(`/${UNKNOWN_PART}`);
  const wanted = shape(typed);
  if (end === undefined) return wanted === start ? wanted.length + 1 : -1;
  return end && more.length === 0 && wanted.startsWith(start) && wanted.endsWith(end) ? start.length + end.length : -1;
}
