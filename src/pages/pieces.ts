// Parses a long page in pieces, since the parser's time and memory grow much faster than the text's length.
import type { Root, RootContent } from "mdast";
import { visit } from "unist-util-visit";
import { SeqdocError } from "../base/error.js";
import { lineAt } from "../base/files.js";
import { LIMITS } from "../base/limits.js";
import { oneLine } from "../base/words.js";

type Point = NonNullable<Root["position"]>["start"];

/** A page up to this length is parsed whole. */
const SHORT = 32_000;
const PIECE = 2000;
const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\r?\n(?:.*\r?\n)*?\1[ \t]*\r?\n/;
const LABEL = /\[((?:[^[\]\\]|\\.){1,999})\]/g;
const DEFINITION = new RegExp(
  String.raw`^[ \t>]*(?:[-*+] +)?${LABEL.source}:(?:(?<=\[\^.*)|\s*(?:<.*>|\S+)[ \t]*(?:["'(]|$))`,
  "gm",
);
const MARKUP = /[\n|*`[\]<&~]|\b_|_\b/g;

/** Each piece restarts at the previous one's last block, list item or table row, which may have been cut short. */
export function parseInPieces(text: string, parse: (text: string) => Root, file?: string): Root {
  if (text.length <= SHORT) return parse(text);
  const limit = (what: string, part: string, most: number, line?: number): void => {
    if ((part.match(MARKUP)?.length ?? 0) <= most) return;
    const reason = `This ${what} is over the limit of ${most.toLocaleString("en")} line breaks and markup characters. Split it.`;
    throw new SeqdocError(reason, file === undefined ? undefined : { file, line });
  };
  limit("page", text, LIMITS.pageMarkup);
  const definitionsFor = createDefinitionFinder(text);
  const front = FRONT_MATTER.exec(text)?.[0] ?? "";
  const blocks = parse(front).children;
  let start = { offset: front.length, line: lineAt(front, Infinity) };
  /** Set while a list or a table continues into the next piece. A table's rows need its header again. */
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
    // An underlined heading starts at the same offset as the definitions just above it, so cut before them all.
    const cut = from.findIndex(({ position }) => position!.start.offset! >= from.at(-1)!.position!.start.offset!);
    if (end < text.length && cut < 1) {
      if (last && !/^(code|html)$/.test(last.type))
        limit("paragraph, list item or quote", piece, LIMITS.blockMarkup, start.line);
      size *= 2;
      continue;
    }
    const next = end < text.length ? from.splice(cut)[0]!.position!.start : undefined;
    const isSameBlock = open !== undefined && nodes[0] === last;
    if (open) join(blocks.at(-1)!, nodes.shift()!);
    blocks.push(...nodes);
    if (!next) return { type: "root", children: blocks };
    const head =
      last!.type === "table" ? /^(.*(\r\n?|\n)){2}/.exec(text.slice(lineStart(last!.position!.start)))?.[0] : "";
    open = from === nodes ? undefined : isSameBlock ? open : { head: head ?? "" };
    start = { offset: lineStart(next), line: next.line };
    size = PIECE;
  }
}

function lineStart({ offset, column }: Point): number {
  return offset! - column + 1;
}

function partsOf(node: RootContent | undefined): RootContent[] | undefined {
  return node?.type === "list" || node?.type === "table" ? node.children : undefined;
}

function join(block: RootContent, rest: RootContent): void {
  partsOf(block)!.push(...partsOf(rest)!);
  block.position!.end = rest.position!.end;
  if (block.type === "list" && rest.type === "list") block.spread ||= rest.spread;
}

/** Returns a function that gives the definitions that a piece uses, since the parser needs them to see its links. */
function createDefinitionFinder(text: string): (piece: string) => string {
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
  // The thematic break marks where the piece begins, and stops its first line from being read as front matter.
  const added = `${definitions}***\n${head}`;
  const [offset, line] = [start.offset - added.length, start.line - lineAt(added, Infinity)];
  const move = (point: Point): Point => ({ ...point, offset: point.offset! + offset, line: point.line + line });
  const tree = parse(added + piece);
  visit(tree, (node) => {
    if (node.position) node.position = { start: move(node.position.start), end: move(node.position.end) };
  });
  return tree.children.slice(tree.children.findIndex(({ type }) => type === "thematicBreak") + 1);
}
