// Splits a comment into its `@seq` tags and the prose around them.
import { SeqdocError, type SourceLocation } from "../../base/error.js";
import { splitLines } from "../../base/files.js";
import { didYouMean, nearMatches } from "../../base/words.js";

const WORDS = ["flow", "actor", "participant", "label", "reply", "note", "when", "call", "hide", "leaf"] as const;
const NEEDS_NO_TEXT = new Set<Word>(["reply", "hide", "leaf"]);
const TAG = /(?<=^|[\s*])@seq(?=[\s:]|$)/;
/** How much deeper than its tag a line must be indented to continue it. */
const CONTINUATION_INDENT = 2;

export type Word = (typeof WORDS)[number];

export interface Annotation {
  word: Word;
  text: string;
  site: SourceLocation;
}

interface CommentParts {
  prose: string[];
  /** `offset` counts lines from the comment's first. */
  tags: { text: string; offset: number }[];
}

/** @param comment One block comment, or a run of `//` lines. */
export function splitComment(comment: string): CommentParts {
  const parts: CommentParts = { prose: [], tags: [] };
  const isBlock = comment.startsWith("/*");
  const lines = splitLines(isBlock ? comment.slice(1, -2) : comment);
  let tagIndent = Infinity;
  for (const [offset, marked] of lines.entries()) {
    const line = marked.replace(isBlock ? /^\s*\*+/ : /^\s*\/+/, "");
    const indent = line.search(/\S/);
    // In a `//` comment a tag must open the line, so that prose may mention `@seq`.
    const [prose = "", ...tags] = isBlock || line.search(TAG) === indent ? line.split(TAG) : [line];
    if (tags.length === 0 && indent >= tagIndent + CONTINUATION_INDENT && line[indent] !== "@") {
      parts.tags.at(-1)!.text += line;
      continue;
    }
    tagIndent = tags.length > 0 ? indent : Infinity;
    parts.prose.push(prose.replace(/^ /, "").trimEnd());
    parts.tags.push(...tags.map((text) => ({ text, offset })));
  }
  return parts;
}

export function parseComment(comment: string, start: SourceLocation): Annotation[] {
  return splitComment(comment).tags.map((tag) => {
    const site = { file: start.file, line: start.line + tag.offset };
    const [word = "", ...rest] = tag.text.trim().split(/\s+/);
    const text = rest.join(" ");
    if (!isWord(word)) {
      const hint = didYouMean(nearMatches(word, WORDS, 1)) || ` Use one of: ${WORDS.join(", ")}.`;
      throw new SeqdocError(`\`${`@seq ${word}`.trim()}\` is not an annotation.${hint}`, site);
    }
    if (!text && !NEEDS_NO_TEXT.has(word)) throw new SeqdocError(`\`@seq ${word}\` needs words after it.`, site);
    return { word, text, site };
  });
}

function isWord(word: string): word is Word {
  return WORDS.includes(word as Word);
}
