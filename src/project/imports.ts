// Finds a file's imports and whether it declares globals, from its text and with no parser. Each test may give false
// positives, but never false negatives.

/**
 * How a module is requested. `static` acts as `import` or `require`, depending on the importer's module format. `types`
 * requests the `.d.ts` file beside a JavaScript importer.
 */
export type ImportKind = "static" | "import" | "require" | "types";

/** Matches whitespace or a comment. */
const BLANK = String.raw`\s|/\*(?:[^*]|\*(?!/))*\*/|//.*[\r\n]`;
export const GAP = `(?:${BLANK})*`;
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

const STATEMENT = new RegExp(
  String.raw`\b(import|export)\b((?:[^\s"'\`;=(/]|${BLANK}){1,20000}?)\bfrom${GAP}["']([^"'\n]+)["']`,
  "g",
);
/** Exports of names that were declared or imported elsewhere in the file. */
const EXPORT_BY_NAME = new RegExp(
  String.raw`\bexport${GAP}(?:(?:type${GAP})?\{(?:[^}/]|${BLANK})*\}|(?:default\b|=|import\b[^=]*=)${GAP}[\w$]+(?![\w$]|\s*\(| +[\w$]))`,
  "g",
);

export interface Binding {
  specifier: string;
  kind: ImportKind;
  /** The local names of the default export. */
  defaultNames: string[];
  /** Whether the file may re-export what it imports here. */
  isPassedOn: boolean;
}

export function bindingsIn(text: string): Binding[] {
  const wordsIn = (code: string): string[] =>
    code.match(/[\p{ID_Continue}$]+/gu)?.filter((word) => !/^(type|as|default)$/.test(word)) ?? [];
  const exported = new Set(text.match(EXPORT_BY_NAME)?.flatMap(wordsIn));
  const statements = Array.from(text.matchAll(STATEMENT), ([, keyword, clause = "", specifier = ""]): Binding => {
    const bare = clause.replace(new RegExp(BLANK, "g"), " ");
    const renamed = bare.match(/\bdefault +as +[^\s,}]+/g) ?? [];
    return {
      specifier,
      kind: "static",
      defaultNames: [/^[^{*]*/.exec(bare.replace(/^.*\b(import|export)\b/, ""))![0], ...renamed].flatMap(wordsIn),
      isPassedOn: keyword === "export" || /\bexport\b/.test(bare) || wordsIn(bare).some((word) => exported.has(word)),
    };
  });
  const others = importsIn(text).filter(
    ({ specifier, kind }) => kind !== "static" || !statements.some((each) => each.specifier === specifier),
  );
  return [...statements, ...others.map((each) => ({ ...each, defaultNames: [], isPassedOn: each.kind !== "import" }))];
}

/** The parts of a text that decide its imports and bindings. */
export function linkageOf(text: string): string {
  return [IMPORT, STATEMENT, EXPORT_BY_NAME].flatMap((pattern) => text.match(pattern) ?? []).join("\n");
}

/** The package of `@scope/name/path`, `node:fs/promises` or Deno's `npm:name@^1` and URLs. A relative path has none. */
export function packageNameOf(specifier: string): string | undefined {
  return /^(?:(?:npm|jsr):\/?|https?:\/\/[^/]+\/(?:x\/|npm\/)?)?((?:@[^/]+\/)?[^./@][^/@]*)/.exec(specifier)?.[1];
}

export const ES_MODULE = /^(import\s.*["'{]|export\s)/m;

/** Whether a file is a CommonJS module, and so has a scope of its own. */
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
