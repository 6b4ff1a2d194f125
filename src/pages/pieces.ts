// Parses a long page a piece at a time. On the whole of one, the parser's time and memory grow much faster than it.
import type { Root, RootContent } from "mdast";
import { visit } from "unist-util-visit";
import { SeqdocError } from "../base/error.js";
import { lineAt } from "../base/files.js";
import { LIMITS } from "../base/limits.js";
import { oneLine } from "../base/words.js";

type Point = NonNullable<Root["position"]>["start"];

const PIECE = 16_000;
const LABEL = /\[((?:[^[\]\\]|\\.){1,999})\]/g;
const DEFINITION = new RegExp(String.raw`^[ \t>]*(?:[-*+] +)?${LABEL.source}:`, "gm");
const MARKUP = /[\n|*`[\]<&~]|\b_|_\b/g;

/** Each piece starts at the last block, list item or table row of the one before, which may have been cut short. */
export function parseInPieces(text: string, parse: (text: string) => Root, file?: string): Root {
  if (text.length <= PIECE) return parse(text);
  const definitionsFor = definer(text);
  const blocks: RootContent[] = [];
  let start = { offset: 0, line: 1 };
  /** Set while a list or a table goes on. A table's rows need its head again. */
  let open: { head: string } | undefined;
  for (let size = PIECE; ;) {
    const end = text.indexOf("\n", start.offset + size) + 1 || text.length;
    const piece = text.slice(start.offset, end);
    const nodes = parsePiece(parse, piece, start, definitionsFor(piece), open?.head ?? "");
    if (open?.head) partsOf(nodes[0])!.shift();
    const last = nodes.at(-1);
    const parts = partsOf(last);
    const from =
      parts && parts.length > (last!.type === "table" && !(open && nodes.length === 1) ? 2 : 1) ? parts : nodes;
    if (end < text.length && from.length < 2) {
      if (last && !/^(code|html)$/.test(last.type) && (piece.match(MARKUP)?.length ?? 0) > LIMITS.blockMarkup) {
        const reason = `This paragraph, list item or quote is over the limit of ${LIMITS.blockMarkup.toLocaleString("en")} lines and markup characters. Split it.`;
        throw new SeqdocError(reason, file === undefined ? undefined : { file, line: start.line });
      }
      size *= 2;
      continue;
    }
    const next = end < text.length ? from.pop()!.position!.start : undefined;
    const isSameBlock = open !== undefined && nodes[0] === last;
    if (open) join(blocks.at(-1)!, nodes.shift()!);
    blocks.push(...nodes);
    if (!next) return { type: "root", children: blocks };
    const head =
      last!.type === "table" ? /^.*\r?\n.*\r?\n/.exec(text.slice(lineStart(text, last!.position!.start)))?.[0] : "";
    open = from === nodes ? undefined : isSameBlock ? open : { head: head ?? "" };
    start = { offset: lineStart(text, next), line: next.line };
    size = PIECE;
  }
}

function lineStart(text: string, { offset }: { offset?: number }): number {
  return text.lastIndexOf("\n", offset!) + 1;
}

function partsOf(node: RootContent | undefined): RootContent[] | undefined {
  return node?.type === "list" || node?.type === "table" ? node.children : undefined;
}

function join(block: RootContent, rest: RootContent): void {
  partsOf(block)!.push(...partsOf(rest)!);
  block.position!.end = rest.position!.end;
  if (block.type === "list" && rest.type === "list") block.spread ||= rest.spread;
}

/** A reference is a link only if the parser sees a definition, so each piece is given those that it may use. */
function definer(text: string): (piece: string) => string {
  const labelOf = ([, label]: RegExpExecArray): string => oneLine(label!).toLowerCase();
  const defined = new Set([...text.matchAll(DEFINITION)].map(labelOf));
  return (piece) =>
    [...new Set([...piece.matchAll(LABEL)].map(labelOf))]
      .filter((label) => defined.has(label))
      .map((label) => `[${label}]: #\n`)
      .join("");
}

/** The blocks of a piece, with their positions in the page. */
function parsePiece(
  parse: (text: string) => Root,
  piece: string,
  start: { offset: number; line: number },
  definitions: string,
  head: string,
): RootContent[] {
  // Front matter must come first in the page, and nothing else may be taken for it.
  const front = (start.offset === 0 && /^(---|\+\+\+)[ \t]*\r?\n(?:.*\r?\n)*?\1[ \t]*\r?\n/.exec(piece)?.[0]) || "";
  const added = `${definitions}***\n`;
  const offset = start.offset - added.length - head.length;
  const line = start.line - lineAt(added + head, Infinity);
  const tree = parse(added + head + piece.slice(front.length));
  tree.children.splice(0, tree.children.findIndex(({ type }) => type === "thematicBreak") + 1);
  const skipped = { offset: offset + front.length, line: line + lineAt(front, Infinity) - 1 };
  visit(tree, (node) => {
    const move = (point: Point): Point => ({
      ...point,
      offset: point.offset! + skipped.offset,
      line: point.line + skipped.line,
    });
    if (node.position) node.position = { start: move(node.position.start), end: move(node.position.end) };
  });
  return [...parse(front).children, ...tree.children];
}
