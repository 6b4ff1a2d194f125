// A route's path as a pattern. The syntax of older versions and other routers is translated, and path-to-regexp does
// the matching.
import { parse, pathToRegexp, type Token } from "path-to-regexp";
import { remember } from "../../base/collections.js";

/** Where a router differs from Express. */
export interface PathRules {
  isCaseSensitive?: boolean;
  /** Whether a bare `*` is one part in the middle of a path, and `/admin/*` also takes `/admin`. */
  hasPartWildcards?: boolean;
}

export const HONO_PATHS: PathRules = { isCaseSensitive: true, hasPartWildcards: true };

export interface PathPattern {
  /** Whether it matches a request, or `undefined` if that depends on what fills a hole. */
  takes(request: string, from?: PathPattern): boolean | undefined;
  /** Sample requests, with a hole for each parameter, and with up to `most` parts for a wildcard. */
  requests(most: number): string[];
  /** The regular expressions of its parameters, by their numbers. */
  constraints: (RegExp | undefined)[];
}

/** A hole stands for any text within one part. The holes of a pattern's parameters are numbered from this character. */
export const HOLE = "\uE000";
export const HOLES = /[\uE000-\uE0FF]/;

const PARENTHESES = String.raw`\((?:\\.|[^()\\]|\((?:\\.|[^()\\]|\([^()]*\))*\))*\)`;
/**
 * In Hono, braces after a parameter hold its regular expression. In Express they hold an optional part, which has none
 * of these characters.
 */
const BRACES = String.raw`\{(?=[^}]*(?:[[\\|+(^]|\*\}))(?:\\.|[^{}\\]|\{[^{}]*\})*\}`;
const VARIABLE = new RegExp(
  String.raw`\\.|(/?)(?:(:[\w$]+|:"[^"]*")(${PARENTHESES}|${BRACES})?([?*+])?|(${PARENTHESES})(\?)?|(\*\*?:?[\w$]*))`,
  "g",
);
const MOST_REQUESTS = 200;
const LONGEST_PATTERN = 16;

const known = new Map<string, PathPattern | undefined>();

/** Compiles a path, or gives `undefined` if it is not a valid pattern in any syntax. */
export function patternOf(path: string, isPrefix = false, rules: PathRules = {}): PathPattern | undefined {
  return remember(known, `${isPrefix} ${rules.isCaseSensitive} ${rules.hasPartWildcards} ${path}`, () => {
    try {
      return compiled(path, isPrefix, rules);
    } catch {
      return undefined;
    }
  });
}

/** The path without the long regular expressions of its parameters, which nobody would read in a label. */
export function withoutLongPatterns(path: string): string {
  return path.replace(VARIABLE, (whole, slash = "", parameter = ":part", own, repeat = "", group, optional = "") =>
    (own ?? group ?? "").length > LONGEST_PATTERN ? slash + parameter + repeat + optional : whole,
  );
}

function compiled(path: string, isPrefix: boolean, rules: PathRules): PathPattern {
  const constraints: PathPattern["constraints"] = [];
  const data = parse(translated(isPrefix && path === "/" ? "" : path, rules, constraints));
  const { regexp, keys } = pathToRegexp(data, { end: !isPrefix, sensitive: rules.isCaseSensitive });
  const fits = (index: number, text: string | undefined, from: PathPattern | undefined): boolean | undefined => {
    const constraint = constraints[numberOf(keys[index]!)];
    if (!constraint || text === undefined) return true;
    if (!HOLES.test(text)) return constraint.test(text);
    const given = text.length === 1 ? from?.constraints[text.charCodeAt(0) - HOLE.charCodeAt(0)] : undefined;
    return given?.source === constraint.source || undefined;
  };
  return {
    constraints,
    requests: (most) => requestsOf(data.tokens, most).map((request) => request.replace(/(?<=.)\/$/, "") || "/"),
    takes(request, from) {
      const [whole, ...texts] = regexp.exec(request) ?? [];
      const answers = texts.map((text, index) => fits(index, text, from));
      return whole !== undefined && !answers.includes(false) && (answers.every(Boolean) || undefined);
    },
  };
}

function numberOf({ name }: { name: string }): number {
  return Number(name.slice(1));
}

/** Gives each parameter and wildcard a number for its name, and puts its regular expression into `constraints`. */
function translated(path: string, rules: PathRules, constraints: PathPattern["constraints"]): string {
  // A wildcard before an optional last parameter counts as last, and a second wildcard needs at least one part.
  const written = rules.hasPartWildcards
    ? path.replace(/(?<=\/\*)\/:\w+\?$/, "").replace(/\/\*\/\*$/, "/*/*rest")
    : path;
  return written.replace(VARIABLE, (whole: string, slash = "", ...groups) => {
    const [parameter, own, repeat, group, optional, star] = groups as (string | undefined)[];
    if (!parameter && !group && !star) return whole;
    const source = (own ?? group)?.slice(1, -1);
    const constraint =
      source === undefined ? undefined : new RegExp(`^(?:${source})$`, rules.isCaseSensitive ? "" : "i");
    const name = `"_${constraints.push(/^(\.[*+]|\[\^\\?\/\][*+])\??$/.test(source ?? "") ? undefined : constraint) - 1}"`;
    const isLast = groups.at(-2) + whole.length === written.length;
    if (star === "*" && rules.hasPartWildcards && !isLast) return `${slash}:${name}`;
    if (star === "**" || (star === "*" && rules.hasPartWildcards)) return `{${slash}*${name}}`;
    if (star) return star === "*" && isLast ? `${slash}{*${name}}` : `${slash}*${name}`;
    const spansParts =
      repeat === "*" || repeat === "+" || /[./]/.test(source?.replace(/\[\^.*?\]|\[[^\]/]*\]|\\\./g, "") ?? "");
    const variable = `${spansParts ? "*" : ":"}${name}`;
    if (optional || repeat === "?" || repeat === "*") return `{${slash}${variable}}`;
    return constraint?.test("") ? `${slash}{${variable}}` : slash + variable;
  });
}

function requestsOf(tokens: Token[], most: number): string[] {
  const choices = (token: Token): string[] => {
    if (token.type === "text") return [token.value];
    if (token.type === "group") return ["", ...requestsOf(token.tokens, most)];
    if (token.type === "param") return [String.fromCharCode(HOLE.charCodeAt(0) + numberOf(token))];
    return Array.from({ length: most }, (_, more) => "\uE0FF" + "/\uE0FF".repeat(more));
  };
  return tokens.reduce(
    (starts, token) => starts.flatMap((start) => choices(token).map((each) => start + each)).slice(0, MOST_REQUESTS),
    [""],
  );
}
