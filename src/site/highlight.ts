import type { HLJSApi, LanguageFn } from "highlight.js";
import { createRequire } from "node:module";
import { htmlEscape } from "escape-goat";

// Grammars are loaded synchronously, so that a walk over a tree can load one when it needs it.
const require = createRequire(import.meta.url);
const highlighter: HLJSApi = require("highlight.js/lib/core");

/** Common language names of fences, mapped to the name of the grammar's file. */
const GRAMMARS = new Map(
  Object.entries({
    typescript: "ts tsx mts cts",
    javascript: "js jsx mjs cjs",
    bash: "sh zsh",
    shell: "console",
    yaml: "yml",
    json: "jsonc json5",
    markdown: "md mdx",
    xml: "html svg",
    ini: "toml",
    python: "py",
    ruby: "rb",
    rust: "rs",
    csharp: "cs",
    protobuf: "proto",
  }).flatMap(([grammar, names]) => names.split(" ").map((name) => [name, grammar])),
);

/** Code as HTML. In a language with no grammar it is plain text. */
export function highlight(code: string, name: string): string {
  const language = GRAMMARS.get(name) ?? name;
  if (!highlighter.getLanguage(language)) {
    const grammar = loadGrammar(language);
    if (!grammar) return htmlEscape(code);
    highlighter.registerLanguage(language, grammar);
  }
  return highlighter.highlight(code, { language, ignoreIllegals: true }).value;
}

function loadGrammar(language: string): LanguageFn | undefined {
  try {
    return /^[\w-]+$/.test(language) ? require(`highlight.js/lib/languages/${language}`) : undefined;
  } catch {
    return undefined;
  }
}
