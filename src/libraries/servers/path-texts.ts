// The path of a route's requests as a string with holes, and the tests that it is sure to pass or fail. A server may
// also match the path in another letter case, or with a trailing slash. A test that only those forms pass is undecided.
import { UNKNOWN_PART } from "./paths.js";

export interface PathText {
  kind: "path";
  text: string;
  /** Whether a query may follow. A test that the plain path passes counts as passed, since any client may send that. */
  hasQuery?: boolean;
}

type Truth = boolean | undefined;

const SEGMENT = "\uE000";
const ANYTHING = "\uE001";
const ORIGIN = "\uE002";
const REST = /\/?\uE001/;
const HOLE = /[\uE000-\uE002]/;

export function pathText(route: string): PathText {
  const odd = route.search(new RegExp(`/[^/]*[*?({[+${UNKNOWN_PART}]`));
  const plain = (odd < 0 ? route : route.slice(0, odd)).replace(/:[^/]*/g, SEGMENT);
  // A wildcard may also match the slash before it, so that slash is certain only at the root.
  return { kind: "path", text: odd < 0 ? plain : (plain || "/") + ANYTHING };
}

/** The path and any query. */
export function urlText(route: string): PathText {
  return { ...pathText(route), hasQuery: true };
}

/** A whole address, from its scheme on. */
export function addressText(route: string): PathText {
  return { kind: "path", text: ORIGIN + pathText(route).text, hasQuery: true };
}

export function pathnameOf({ text }: PathText): PathText {
  return { kind: "path", text: text.replace(ORIGIN, "") };
}

/** Requests that stand for all of a path's, with a short and a long rest for a wildcard. */
export function examplesOf({ text, hasQuery }: PathText): { examples: string[]; isOnly: boolean } {
  const rests = [`/${SEGMENT}`, `/${SEGMENT}/${SEGMENT}`];
  return { examples: rests.map((rest) => text.replace(REST, rest)), isOnly: !hasQuery && !HOLE.test(text) };
}

/** The path in the syntax of a route, unless it is a whole address. */
export function routeOf({ text }: PathText): string | undefined {
  return text.includes(ORIGIN) ? undefined : text.replaceAll(SEGMENT, ":part").replace(REST, "/*");
}

/** The result of `replace` on a path, if that only removes its trailing slash or its query. */
export function withoutMatch(path: PathText, { source }: RegExp): PathText | undefined {
  if (/^\\\?\.[*+]\$?$/.test(source)) return { ...path, hasQuery: false };
  const mayBeRoot = path.text === "/" || path.text === `/${ANYTHING}`;
  return /^\\\/[*+]?\$$/.test(source) && !mayBeRoot ? path : undefined;
}

/** Whether the path may equal `other`. `each` wraps the regular expression for one character or one hole. */
function mayBe({ text, hasQuery }: PathText, other: string, each = (token: string): string => token): boolean {
  const tokens = Array.from(text, (character) => {
    if (HOLE.test(character)) return character === SEGMENT ? "[^/]+" : ".*";
    return character.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
  });
  return new RegExp(`^${tokens.map(each).join("")}/?${hasQuery ? "(\\?.*)?" : ""}$`, "is").test(other);
}

function decided(isSure: boolean, isPossible: boolean | undefined): Truth {
  return isSure || (isPossible ? undefined : false);
}

export function equalsText(path: PathText, text: string): Truth {
  return decided(path.text === text, mayBe(path, text));
}

export function startsWithText(path: PathText, start: string): Truth {
  return decided(
    path.text.startsWith(start),
    mayBe(path, start, (token) => `(?:${token}|$)`),
  );
}

export function endsWithText(path: PathText, end: string): Truth {
  return decided(path.text.endsWith(end), path.hasQuery || mayBe(path, end, (token) => `(?:^|${token})`));
}

export function includesText({ text, hasQuery }: PathText, part: string): Truth {
  return decided(
    text.includes(part),
    hasQuery || HOLE.test(text) || `${text}/`.toLowerCase().includes(part.toLowerCase()),
  );
}

export function matchesPattern(path: PathText, pattern: RegExp): Truth {
  const { text, hasQuery } = path;
  const isPlain = !HOLE.test(text);
  if (isPlain && pattern.test(text)) return true;
  if (isPlain && !hasQuery) return decided(false, pattern.test(`${text}/`));
  // For any other path, only the pattern's literal prefix can be tested.
  const [, written, rest] = /^\^((?:[\w-]|\\[/.-])*(?![?*{]))(.*)$/.exec(pattern.source) ?? [];
  if (!written || rest!.replace(/\([^()]*\)/g, "").includes("|")) return undefined;
  const starts = startsWithText(path, written.replaceAll("\\", ""));
  return starts && !/^(\.\*)?$/.test(rest!) ? undefined : starts;
}
