// Tests with no parser whether a look-up may match in a text. It may give false positives, but never false negatives.
import { matchAt } from "../base/words.js";
import { GAP, importsIn, packageNameOf } from "./imports.js";
import { isInWord } from "./words.js";

/**
 * A kind of look-up and the name to find, in all files or only `within` the reach of one file (see `Reach`). `text`
 * finds the files that contain some text, and `defaultNames` is answered from the imports alone. `routes` takes a
 * package's method and perhaps a path, such as `post /orders`.
 */
export type Lookup = [
  kind: keyof typeof CONTEXTS | "imports" | "annotations" | "text" | "defaultNames" | "routes",
  name: string,
  within?: Within,
];

export type Within = [reach: "names" | "types" | "values", file: string];

const MODIFIER = "public|private|protected|static|readonly|abstract|override|declare|async|accessor|get|set";
const AFTER_MODIFIER = String.raw`(?:\b(?:${MODIFIER})|@[\w$.]+)${GAP}`;
const MEMBER_START = String.raw`(?:[{},;*)\r\n]${GAP}|${AFTER_MODIFIER})`;
const MEMBER_END = String.raw`(?:${GAP}[(<:=,;})?!]|[ \t]*[\r\n/])`;
/** Matches an argument list that ends an expression. This tells a call from a method's declaration. */
const ENDS_CALL = String.raw`\((?:[^()"'\`/]|"[^"\\\n]*"|'[^'\\\n]*'|\((?:[^()"'\`/]|\([^()"'\`/]*\))*\)){0,400}\)\s*[;.,)]`;
/** Matches the start of an accessed name, which follows a dot or is a key in brackets. */
const ACCESS = String.raw`(?:\.${GAP}|(?=\[))`;
const ASSIGNS = String.raw`(?:[-+*/%&|^?]{1,2}|<<|>>>?)?=(?![=>])`;

/** For each kind of look-up, the patterns that may come before and after the name. */
const CONTEXTS = {
  identifiers: [[String.raw`(?<![^.]\.)`, `(?!["'])`]],
  accesses: [
    [ACCESS, ""],
    [`[{,]${GAP}`, `${GAP}[,}:=]`],
  ],
  calls: [["", String.raw`${GAP}(?:[(<!)]|\?\.|as\b|satisfies\b)`]],
  writes: [
    [ACCESS, String.raw`(?:${GAP}[!)])*${GAP}(?:${ASSIGNS}|\+\+|--|(?:of|in)\b)`],
    [ACCESS, String.raw`(?:${GAP}[!)])*${GAP}(?:as|satisfies)\b[^;]{0,300}\)${GAP}(?:${ASSIGNS}|\+\+|--)`],
    [String.raw`(?:\+\+|--|\bdelete\b)[^;]{0,200}${ACCESS}`, ""],
    // This matches a write in a destructuring pattern, as in `[a.name, b] = …`.
    [ACCESS, String.raw`!?${GAP}(?=[,\]}])[^;]{0,500}(?<=[\]}])\s*(?:=(?![=>])|of\b)`],
  ],
  members: [
    [String.raw`${MEMBER_START}(?!(?<=[\r\n][ \t]*\} )catch\b)`, `(?!${ENDS_CALL})${MEMBER_END}`],
    [AFTER_MODIFIER, MEMBER_END],
  ],
  declarations: [
    [String.raw`\b(?:function|class|interface|type|enum|const|let|var|using|catch${GAP}\()${GAP}`, ""],
    [MEMBER_START, MEMBER_END],
  ],
  accessors: [[String.raw`\b[gs]et${GAP}`, ""]],
  renames: [[String.raw`(?:[{,]|\btype)${GAP}`, String.raw`${GAP}as\b${GAP}[^\s,}]+${GAP}[,}]`]],
  heirs: [[String.raw`\b(?:extends|implements)\b(?:[^]{0,1000}[,.])?${GAP}`, ""]],
} satisfies Record<string, [before: string, after: string][]>;

/** A base class that is a call or another expression, which has no name. */
const UNNAMED_BASE = new RegExp(String.raw`\bextends\b${GAP}(?:class\b|[\w$.]*${GAP}(?:<[^;]{0,300}>${GAP})?[(\[])`);

/** The name under which calls of a computed member, such as `a[key]()`, are indexed. */
export const COMPUTED = "[]";
const COMPUTED_CALL = new RegExp(String.raw`[^\s[]\s*\]${GAP}(?:[(!]|\?\.\s*\(|as\b)`);

const NEEDS_ESCAPES = /[\\"'\t\r\n]/;

/** A word that a file must hold for the look-up to find anything there, if there is one. */
export function wordOf([kind, name]: Lookup): string | undefined {
  if (kind === "routes") return name.split(" ")[0];
  if ((name === "default" && kind === "declarations") || /^\d/.test(name) || NEEDS_ESCAPES.test(name)) return undefined;
  return name.match(/[\w$]+/g)?.reduce((longest, word) => (word.length > longest.length ? word : longest));
}

/** Returns a test of whether the look-up may match in a text. `places` are the offsets of its `wordOf`, if known. */
export function matcherFor([kind, name]: Lookup): (text: string, places?: number[]) => boolean {
  if (kind === "annotations") return (text) => text.includes("@seq") && text.includes(name);
  if (kind === "text") return (text) => text.includes(NEEDS_ESCAPES.test(name) ? "" : name);
  if (kind === "defaultNames") return () => false;
  if (kind === "routes") {
    const [method = "", ...path] = name.split(" ");
    return (text, places) =>
      someWord(
        text,
        method,
        places,
        (start, end) => appearsAs("calls", text, start, end) && mayRoute(text, start, end, path.join(" ")),
      );
  }
  if (kind === "calls" && name === COMPUTED) return (text) => COMPUTED_CALL.test(text);
  if (kind === "imports") return (text) => importsIn(text).some(({ specifier }) => packageNameOf(specifier) === name);
  if (kind === "heirs" && name === "") return (text) => UNNAMED_BASE.test(text);
  if (kind === "declarations" && name === "default") return (text) => /\bexport\s*(=|default\b)/.test(text);
  if (NEEDS_ESCAPES.test(name)) return (text) => text.includes("\\") || text.includes(name);
  if (name.startsWith("[")) return (text) => text.includes(wordOf([kind, name]) ?? "");
  if (/^\d/.test(name) && String(Number(name)) === name) {
    return (text) =>
      Array.from(text.matchAll(NUMERIC_KEY)).some(
        ({ 0: written, index }) =>
          String(Number(written.replaceAll("_", ""))) === name && appearsAs(kind, text, index, index + written.length),
      );
  }
  const isWord = wordOf([kind, name]) === name;
  return (text, places) =>
    someWord(text, name, isWord ? places : undefined, (start, end) => appearsAs(kind, text, start, end));
}

function someWord(
  text: string,
  word: string,
  places: number[] | undefined,
  fits: (start: number, end: number) => boolean,
): boolean {
  if (places) return places.some((start) => !isInWord(text, start + word.length) && fits(start, start + word.length));
  for (let start = text.indexOf(word); start >= 0 && start < text.length; start = text.indexOf(word, start + 1)) {
    const end = start + word.length;
    if (!isInWord(text, start - 1) && !isInWord(text, end) && fits(start, end)) return true;
  }
  return false;
}

/** A first argument that is a path: it starts with a slash, or a function or a call follows it. */
const WRITTEN_PATH = /\(\s*(["'`])(?:(\/[^"'`\\$]*)\1\s*,|([^"'`\\$]*)\1\s*,(?=\s*(?:async\b|[\w$.]*\()))/y;

/** Whether the call whose name is at this offset may add a route for `path`. An empty `path` matches any route. */
export function mayRoute(text: string, start: number, end: number, path: string): boolean {
  const [, , absolute, written = absolute] = matchAt(WRITTEN_PATH, text, end) ?? [];
  return mayTakePath(written ?? "", path) && !text.endsWith("Promise.", start);
}

/** Whether a route, or a suffix of one, may match `path`. An empty `path` matches any route. */
export function mayTakePath(route: string, path: string): boolean {
  return path === "" || path.includes(route.split("/").findLast((part) => /^[\w.-]+$/.test(part)) ?? "");
}

const NUMERIC_KEY = /(?<![\w$.])\d[\w.]*(?=["'`]?\s*[\]:(=])/g;
const OPENING = /(?<=(\[[\s(]*))/y;
const CLOSING = /(?:\s+(?:as|satisfies)\s[^\]]*)?[\s)]*\]/y;
const ENDS_ITEM = /\s*[,)}]/y;

const STICKY = Object.fromEntries(
  Object.entries(CONTEXTS).map(([kind, contexts]) => [
    kind,
    contexts.map(([before, after]) => [new RegExp(`(?<=${before})`, "y"), new RegExp(after, "y")] as const),
  ]),
);

function appearsAs(kind: keyof typeof CONTEXTS, text: string, start: number, end: number): boolean {
  const around = text.charAt(start - 1) + text.charAt(end);
  const fits = (from: number, to: number): boolean =>
    STICKY[kind]!.some(([before, after]) => matchAt(after, text, to) && matchAt(before, text, from));
  const quotes = Number(/^["'`]{2}$/.test(around));
  if (!quotes && !/\d/.test(text.charAt(start))) return fits(start, end);
  // A string or a number is a name only as a key, which may be in brackets.
  if (kind === "identifiers") return false;
  const [from, to] = [start - quotes, end + quotes];
  const closing = matchAt(CLOSING, text, to)?.[0];
  const opening = closing && matchAt(OPENING, text, from)?.[1];
  return opening ? fits(from - opening.length, to + closing.length) : !matchAt(ENDS_ITEM, text, to) && fits(from, to);
}
