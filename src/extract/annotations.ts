// Reads `@seq` comments and ties each to the syntax that it stands on.
import { remember } from "../base/collections.js";
import { SeqdocError, type Site } from "../base/error.js";
import { didYouMean, nearMatches } from "../base/words.js";
import { ts } from "./compiler.js";
import { isFn, isInvocation, walk } from "./syntax/nodes.js";

const WORDS = ["flow", "actor", "participant", "label", "reply", "note", "when", "call", "hide", "leaf"] as const;
const NEEDS_NO_TEXT = new Set<Word>(["reply", "hide", "leaf"]);

export type Word = (typeof WORDS)[number];

export interface Annotation {
  word: Word;
  text: string;
  site: Site;
}

export interface FileAnnotations {
  on: Map<ts.Node, Annotation[]>;
  /** Those after the last statement of a block. */
  atEnd: Map<ts.Node, Annotation[]>;
}

/** The tags in one comment. In a `//` comment the first must open it, so that prose may mention `@seq`. */
export function parseComment(comment: string, start: Site): Annotation[] {
  if (comment.startsWith("//") && !/^\/\/+\s*@seq(?![\w./-])/.test(comment)) return [];
  const lines = comment.replace(/^\/[/*]+|\*\/$/g, " ").split(/\r\n?|\n/);
  return lines.flatMap((line, index) =>
    line
      .split(/(?<=^|[\s*])@seq(?=[\s:]|$)/)
      .slice(1)
      .map((tag) => {
        const site = { file: start.file, line: start.line + index };
        const [word = "", ...rest] = tag.trim().split(/\s+/);
        const text = rest.join(" ");
        if (!WORDS.includes(word as Word)) {
          const hint = didYouMean(nearMatches(word, WORDS, 1)) || ` Use one of: ${WORDS.join(", ")}.`;
          throw new SeqdocError(`\`@seq ${word}\` is not an annotation.${hint}`, site);
        }
        if (!text && !NEEDS_NO_TEXT.has(word as Word))
          throw new SeqdocError(`\`@seq ${word}\` needs words after it.`, site);
        return { word: word as Word, text, site };
      }),
  );
}

export function readAnnotations(file: ts.SourceFile, path: string): FileAnnotations {
  const found: FileAnnotations = { on: new Map(), atEnd: new Map() };
  const { text } = file;
  if (!text.includes("@seq")) return found;
  const claimed = new Set<number>();

  function claim(ranges: ts.CommentRange[] | undefined, into: Map<ts.Node, Annotation[]>, node: ts.Node): void {
    for (const { pos, end } of ranges ?? []) {
      if (claimed.has(pos)) continue;
      claimed.add(pos);
      const line = file.getLineAndCharacterOfPosition(pos).line + 1;
      for (const annotation of parseComment(text.slice(pos, end), { file: path, line })) {
        const isOnFile = annotation.word === "participant" && standsOnFile(file, node, end);
        remember(isOnFile ? found.on : into, isOnFile ? file : node, () => []).push(annotation);
      }
    }
  }
  const before = (position: number): ts.CommentRange[] => [
    ...(ts.getTrailingCommentRanges(text, position) ?? []),
    ...(ts.getLeadingCommentRanges(text, position) ?? []),
  ];

  walk(file, (node) => {
    if (node === file || ts.isJsxText(node)) return true;
    if (!text.slice(node.pos, endOfLine(text, node.end)).includes("@seq")) return false;
    claim(before(node.pos), found.on, node);
    const after = node.end + Number(text[node.end] === ",");
    const endsItsLine = /^[ \t]*\/\//.test(text.slice(after, endOfLine(text, after)));
    if (endsItsLine && !ts.isBlock(node)) claim(ts.getTrailingCommentRanges(text, after), found.on, node);
    if (ts.isIfStatement(node) && node.elseStatement)
      claim(before(node.thenStatement.end), found.on, node.elseStatement);
    if (ts.isBlock(node)) {
      const opening = ts.getTrailingCommentRanges(text, node.statements.pos);
      claim(
        opening?.filter(({ pos, end }) => /@seq\s+when/.test(text.slice(pos, end))),
        found.on,
        node,
      );
      claim(ts.getLeadingCommentRanges(text, node.statements.end), found.atEnd, node);
      if (node.statements.length === 0) claim(opening, found.atEnd, node);
    }
    const lastClause = ts.isCaseBlock(node) ? node.clauses.at(-1) : undefined;
    if (lastClause) claim(ts.getLeadingCommentRanges(text, lastClause.end), found.atEnd, lastClause);
    return true;
  });
  for (const [node, annotations] of found.on) for (const annotation of annotations) checkPlace(node, annotation);
  for (const { word, site } of [...found.atEnd.values()].flat()) {
    if (word !== "note" && word !== "call")
      throw new SeqdocError(`\`@seq ${word}\` has nothing below it to stand on.`, site);
  }
  return found;
}

function endOfLine(text: string, position: number): number {
  const end = text.indexOf("\n", position);
  return end < 0 ? text.length : end;
}

/** A comment at the top is the file's, unless it sits right on a declaration that can have a lifeline. */
function standsOnFile(file: ts.SourceFile, node: ts.Node, commentEnd: number): boolean {
  if (node.parent !== file) return false;
  const isDetached = /^[ \t]*\r?\n\s*\n/.test(file.text.slice(commentEnd, node.getStart(file)));
  return isDetached || ts.isImportDeclaration(node) || ts.isTypeAliasDeclaration(node) || node === file.endOfFileToken;
}

function checkPlace(node: ts.Node, { word, site }: Annotation): void {
  const isBranch = ts.isIfStatement(node) || ts.isIfStatement(node.parent ?? node) || ts.isCaseOrDefaultClause(node);
  const mayBranch =
    isBranch ||
    ts.isBlock(node) ||
    (ts.isStatement(node) && !isFn(node) && !ts.isClassLike(node)) ||
    isInvocation(node);
  if (word === "when" && !mayBranch) throw new SeqdocError("`@seq when` must stand on a branch or a loop.", site);
  const isInBody = (ts.isStatement(node) && !ts.isSourceFile(node.parent)) || ts.isCaseOrDefaultClause(node);
  if ((word === "note" || word === "call") && !isInBody) {
    throw new SeqdocError(`\`@seq ${word}\` must stand on a statement inside a function.`, site);
  }
}
