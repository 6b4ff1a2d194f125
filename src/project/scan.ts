// What can be told of a file from its text, with no parser. Each test may say yes wrongly, but never no.

/** How a module is asked for. A static import is one of the next two, by the format of its file. `types` asks
 * for the declaration file of exactly that path. */
export type ImportKind = "static" | "import" | "require" | "types";

/** Files that hold code which seqdoc does not read. */
export const UNREAD = /\.(vue|svelte|astro)$/;
export const TSCONFIG = /^[jt]sconfig\.json$/;

/** Space and comments. */
const GAP = String.raw`(?:\s|/\*(?:[^*]|\*(?!/))*\*/|//.*[\r\n])*`;
const IMPORT = new RegExp(
  String.raw`\b(from|import|require)${GAP}(\(${GAP})?["'\`]([^"'\`\s]+(?: [^"'\`\s]+)*)["'\`]`,
  "g",
);

export function importsIn(text: string): { specifier: string; kind: ImportKind }[] {
  return Array.from(text.matchAll(IMPORT), ([, keyword, isCall, specifier]) => ({
    specifier: specifier!,
    kind: isCall && keyword !== "from" ? (keyword as ImportKind) : "static",
  }));
}

/** The package of `@scope/name/path`, `node:fs/promises` or Deno's `npm:name@^1` and URLs. A relative path has none. */
export function packageNameOf(specifier: string): string | undefined {
  return /^(?:(?:npm|jsr):\/?|https?:\/\/[^/]+\/(?:x\/|npm\/)?)?((?:@[^/]+\/)?[^./@][^/@]*)/.exec(specifier)?.[1];
}

export const ES_MODULE = /^(import\s.*["'{]|export\s)/m;

/** Whether it is code that Node.js gives a scope of its own. */
export function isCommonJs(file: string, text: string): boolean {
  return (
    !/\.d\.[cm]?ts$/.test(file) &&
    /^(?![ \t]*(\/\/|\/?\*)).*?((?<![.\w$])require\(["']|\bmodule\.exports\b|(?<![.\w$])exports\.\w+\s*=)/m.test(text)
  );
}

/** Whether it may be a script, or add to the globals or to another module. */
export function mayDeclareGlobals(file: string, text: string): boolean {
  const isModule = ES_MODULE.test(text) || isCommonJs(file, text);
  return !isModule || /declare\s+(global\b|module\s*["'])|\/\/\/\s*<reference\s|export as namespace/.test(text);
}

/** A kind of look-up, and the name that is looked up. */
export type Lookup = [kind: keyof typeof CONTEXTS | "imports" | "annotations", name: string];

const MODIFIER = "public|private|protected|static|readonly|abstract|override|declare|async|accessor|get|set";
const MEMBER_START = String.raw`(?:[{},;*)\r\n]|\b(?:${MODIFIER})|@[\w$.]+)${GAP}`;
const MEMBER_END = String.raw`(?:${GAP}[(<:=,;})?!]|[ \t]*[\r\n/])`;
/** After a dot, or at a key in brackets. */
const ACCESS = String.raw`(?:\.${GAP}|(?=\[))`;
const ASSIGNS = String.raw`(?:[-+*/%&|^?]{1,2}|<<|>>>?)?=(?![=>])`;

/** The places where a name stands for each kind of look-up, as what comes before it and what comes after. */
const CONTEXTS = {
  identifiers: [[String.raw`(?<![^.]\.)`, ""]],
  accesses: [
    [ACCESS, ""],
    [`[{,]${GAP}`, `${GAP}[,}:=]`],
  ],
  calls: [["", String.raw`${GAP}(?:[(<!)]|\?\.|as\b|satisfies\b)`]],
  writes: [
    [ACCESS, String.raw`(?:${GAP}[!)])*${GAP}(?:${ASSIGNS}|\+\+|--|(?:of|in)\b)`],
    [ACCESS, String.raw`(?:${GAP}[!)])*${GAP}(?:as|satisfies)\b[^;]{0,300}\)${GAP}(?:${ASSIGNS}|\+\+|--)`],
    [String.raw`(?:\+\+|--)[^;]{0,200}${ACCESS}`, ""],
    // In a pattern: `[a.name, b] = …`.
    [ACCESS, String.raw`!?${GAP}(?=[,\]}])[^;]{0,500}(?<=[\]}])\s*(?:=(?![=>])|of\b)`],
  ],
  members: [[MEMBER_START, MEMBER_END]],
  declarations: [
    [String.raw`\b(?:function|class|interface|type|enum|const|let|var|using|catch${GAP}\()${GAP}`, ""],
    [MEMBER_START, MEMBER_END],
  ],
  accessors: [[String.raw`\b[gs]et${GAP}`, ""]],
  renames: [["", String.raw`${GAP}as\b`]],
  heirs: [[String.raw`\b(?:extends|implements)\b(?:[^]{0,1000}[,.])?${GAP}`, ""]],
} satisfies Record<string, [before: string, after: string][]>;

/** A base class that is a call or another expression, which has no name. */
const UNNAMED_BASE = new RegExp(String.raw`\bextends\b${GAP}(?:class\b|[\w$.]*${GAP}(?:<[^;]{0,300}>${GAP})?[(\[])`);

const NEEDS_ESCAPES = /[\\"'\t\r\n]/;

/** A word that a file must hold for the look-up to find anything there, if there is one. */
export function wordOf([kind, name]: Lookup): string | undefined {
  if (kind === "annotations" && !name) return "seq";
  if ((name === "default" && kind === "declarations") || /^\d/.test(name) || NEEDS_ESCAPES.test(name)) return undefined;
  return name.match(/[\w$]+/g)?.reduce((longest, word) => (word.length > longest.length ? word : longest));
}

/** Tells the texts in which the look-up may find something. */
export function matcherFor([kind, name]: Lookup): (text: string) => boolean {
  if (kind === "annotations") return (text) => text.includes("@seq") && text.includes(name);
  if (kind === "imports") return (text) => importsIn(text).some(({ specifier }) => packageNameOf(specifier) === name);
  if (kind === "heirs" && name === "") return (text) => UNNAMED_BASE.test(text);
  if (kind === "declarations" && name === "default") return (text) => /\bexport\s*(=|default\b)/.test(text);
  if (NEEDS_ESCAPES.test(name)) return (text) => text.includes("\\") || text.includes(name);
  if (name.startsWith("[")) return (text) => text.includes(wordOf([kind, name]) ?? "");
  const isAt = (text: string, start: number, end: number): boolean => standsAs(kind, text, start, end);
  return (text) => {
    if (/^\d/.test(name)) {
      for (const { 0: number, index } of text.matchAll(NUMERIC_KEY))
        if (String(Number(number.replaceAll("_", ""))) === name && isAt(text, index, index + number.length))
          return true;
      if (String(Number(name)) === name) return false;
    }
    for (let start = text.indexOf(name); start >= 0 && start < text.length; start = text.indexOf(name, start + 1)) {
      if (isAt(text, start, start + name.length)) return true;
    }
    return false;
  };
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

function standsAs(kind: keyof typeof CONTEXTS, text: string, start: number, end: number): boolean {
  const around = text.charAt(start - 1) + text.charAt(end);
  if (/[\w$]/.test(around)) return false;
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

function matchAt(pattern: RegExp, text: string, position: number): RegExpExecArray | null {
  pattern.lastIndex = position;
  return pattern.exec(text);
}
