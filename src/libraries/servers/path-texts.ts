// The path of the requests that a route takes, as a text with holes, and the tests that it is sure to pass or fail.
// A server may also take the path in another letter case, or with a last slash. A test that only those pass is undecided.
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
const HOLE = /[\uE000-\uE002]/;

export function pathText(route: string): PathText {
  const odd = route.search(new RegExp(`/[^/]*[*?({[+${UNKNOWN_PART}]`));
  const plain = (odd < 0 ? route : route.slice(0, odd)).replace(/:[^/]*/g, SEGMENT);
  // The first character of any path is a slash, so that before a wildcard is sure only at the root.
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

/** What `replace` leaves of a path, where that only takes off its last slash or its query. */
export function withoutMatch(path: PathText, { source }: RegExp): PathText | undefined {
  if (/^\\\?\.[*+]\$?$/.test(source)) return { ...path, hasQuery: false };
  const mayBeRoot = path.text === "/" || path.text === `/${ANYTHING}`;
  return /^\\\/[*+]?\$$/.test(source) && !mayBeRoot ? path : undefined;
}

/** @param each Wraps the expression for one character, or for one hole. */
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
  // Of any other path, only what the pattern spells at its start can be judged.
  const [, written, rest] = /^\^((?:[\w-]|\\[/.-])*(?![?*{]))(.*)$/.exec(pattern.source) ?? [];
  if (!written || rest!.replace(/\([^()]*\)/g, "").includes("|")) return undefined;
  const starts = startsWithText(path, written.replaceAll("\\", ""));
  return starts && !/^(\.\*)?$/.test(rest!) ? undefined : starts;
}
