// Attaches each `@seq` comment of a file to its syntax node.
import { remember } from "../../base/collections.js";
import { ts } from "../compiler.js";
import { accessOn, decoratorsOf, invocationOf, walk } from "../nodes.js";
import { parseComment, type Annotation } from "./comment.js";
import { checkEndOfBlock, checkPlace, isType } from "./places.js";

export interface FileAnnotations {
  on: Map<ts.Node, Annotation[]>;
  /** The annotations after the last statement of a block. */
  atEnd: Map<ts.Node, Annotation[]>;
}

export function readAnnotations(file: ts.SourceFile, path: string): FileAnnotations {
  const found: FileAnnotations = { on: new Map(), atEnd: new Map() };
  const { text } = file;
  if (!text.includes("@seq")) return found;
  const claimed = new Set<number>();
  const visited: ts.Node[] = [];

  /** Parses and claims the tags of those comments that no node has claimed yet. */
  function take(ranges: ts.TextRange[]): (Annotation & { end: number })[] {
    return ranges.flatMap(({ pos, end }) => {
      if (claimed.has(pos)) return [];
      claimed.add(pos);
      const line = file.getLineAndCharacterOfPosition(pos).line + 1;
      return parseComment(text.slice(pos, end), { file: path, line }).map((each) => ({ ...each, end }));
    });
  }
  const put = (where: keyof FileAnnotations, node: ts.Node, annotation: Annotation): void =>
    void remember(found[where], node, () => []).push(annotation);
  function claim(where: keyof FileAnnotations, node: ts.Node, ranges: ts.TextRange[]): void {
    for (const { end, ...annotation } of take(ranges)) {
      if (annotation.word === "participant" && appliesToFile(file, node, end)) put("on", file, annotation);
      else put(where, node, annotation);
    }
  }
  const trailing = (position: number): ts.TextRange[] => ts.getTrailingCommentRanges(text, position) ?? [];
  const leading = (position: number): ts.TextRange[] => joinContinued(text, ts.getLeadingCommentRanges(text, position));
  // At the start of a file, no code comes before a comment for it to trail.
  const before = (position: number): ts.TextRange[] => [...(position ? trailing(position) : []), ...leading(position)];
  const columnOf = (position: number): number => file.getLineAndCharacterOfPosition(position).character;

  walk(file, (node) => {
    if (ts.isJsxText(node) || !text.slice(node.pos, endOfLine(text, node.end)).includes("@seq")) return false;
    visited.push(node);
    if (node === file) return true;
    claim("on", node, before(node.pos));
    for (const { end } of decoratorsOf(node)) claim("on", node, before(end));

    const after = node.end + Number(text[node.end] === ",");
    const endsItsLine = /^[ \t]*\/\//.test(text.slice(after, endOfLine(text, after)));
    if (endsItsLine && !ts.isBlock(node))
      for (const annotation of take(trailing(after))) put("on", endingTheLine(node, annotation), annotation);

    if (ts.isIfStatement(node) && node.elseStatement) claim("on", node.elseStatement, before(node.thenStatement.end));
    if (ts.isPropertyAccessExpression(node) && isCalledLink(node)) claim("on", node.name, leading(node.expression.end));
    if (ts.isBlock(node)) {
      const opening = trailing(node.statements.pos);
      const conditions = opening.filter(({ pos, end }) => /@seq\s+when/.test(text.slice(pos, end)));
      claim("on", node, conditions);
      claim("atEnd", node, [...(node.statements.length === 0 ? opening : []), ...leading(node.statements.end)]);
    }
    // Between two clauses, only its indentation says which one a comment is in.
    for (const clause of ts.isCaseBlock(node) ? node.clauses : []) {
      const isInside = ({ pos }: ts.TextRange): boolean => columnOf(pos) > columnOf(clause.getStart(file));
      const comments = leading(clause.end);
      claim("atEnd", clause, clause === (node as ts.CaseBlock).clauses.at(-1) ? comments : comments.filter(isInside));
    }
    return true;
  });

  for (const [node, annotations] of found.on) checkPlace(node, annotations);
  checkEndOfBlock([...found.atEnd.values()].flat());
  // Any remaining comment comes before punctuation, such as a class's closing brace, and is an error.
  const tokens = visited.flatMap((node) => node.getChildren(file)).filter((node) => ts.isToken(node));
  checkPlace(undefined, take(tokens.flatMap((token) => (ts.isJsxText(token) ? [] : before(token.pos)))));
  return found;
}

function endOfLine(text: string, position: number): number {
  const end = text.indexOf("\n", position);
  return end < 0 ? text.length : end;
}

/** Makes one range of a `//` comment and the indented `//` lines right below it. */
function joinContinued(text: string, comments: ts.TextRange[] = []): ts.TextRange[] {
  const joined: ts.TextRange[] = [];
  for (const { pos, end } of comments) {
    const last = joined.at(-1);
    const goesOn = last && text.startsWith("//", last.pos) && /^\r?\n[ \t]*\/\/ {3}/.test(text.slice(last.end, end));
    if (goesOn) last.end = end;
    else joined.push({ pos, end });
  }
  return joined;
}

/** Whether it is a method that is called in a chain. A promise's methods draw no message of their own. */
function isCalledLink(access: ts.PropertyAccessExpression): boolean {
  return invocationOf(access) !== undefined && !/^(then|catch|finally)$/.test(access.name.text);
}

/** The node that an end-of-line comment applies to. `node` is the outermost node that ends on that line. */
function endingTheLine(node: ts.Node, annotation: Annotation): ts.Node {
  const callee = ts.isCallExpression(node) && accessOn(node) ? node.expression : undefined;
  if (callee && ts.isPropertyAccessExpression(callee) && isCalledLink(callee)) return callee.name;
  if (annotation.word !== "label" && annotation.word !== "reply") return node;
  // In `if (isDirty()) save(); // @seq label …`, the words are for `save`.
  const loopBody = ts.isIterationStatement(node, false) ? node.statement : undefined;
  const body = ts.isIfStatement(node) ? (node.elseStatement ?? node.thenStatement) : loopBody;
  return body ? endingTheLine(body, annotation) : node;
}

/** Whether a top-level comment applies to the file. It does unless it is right above a possible participant. */
function appliesToFile(file: ts.SourceFile, node: ts.Node, commentEnd: number): boolean {
  if (node.parent !== file) return false;
  const isDetached = /^[ \t]*\r?\n\s*\n/.test(file.text.slice(commentEnd, node.getStart(file)));
  const isPlainAlias = ts.isTypeAliasDeclaration(node) && !isType(node);
  return isDetached || isPlainAlias || ts.isImportDeclaration(node) || node === file.endOfFileToken;
}
