// Records which parts of each file have been used. All questions about one state of the disk share the record, because
// they share the checker and the cached facts.
import { groupBy, remember } from "../base/collections.js";
import { hashOf } from "../base/files.js";
import { watchedBodies } from "../syntax/bodies.js";
import { parseFile, syntaxErrorsOf, ts } from "../syntax/compiler.js";
import { ES_MODULE, linkageOf, mayDeclareGlobals } from "./imports.js";
import { indexOf, type Found } from "./name-index.js";
import type { Parts } from "./parts.js";

interface Use {
  file: ts.SourceFile;
  /** A node that is used whole. */
  node?: ts.Node;
  lookup?: [keyof Found, string];
}

export class Usage {
  readonly #uses: Use[] = [];
  /** How many of `#uses` a cached answer may depend on. */
  #kept = 0;
  readonly #nodes = new Set<ts.Node>();
  readonly #names = new Map<unknown, Set<string>>();

  /** Starts watching a file. This must be called before anything is asked about it. */
  addFile(file: ts.SourceFile): void {
    if (!hasParts(file)) return;
    watchedBodies(file);
    this.#uses.push({ file });
  }

  addNode(node: ts.Node): void {
    if (this.#nodes.size < this.#nodes.add(node).size) this.#uses.push({ file: node.getSourceFile(), node });
  }

  addLookup(file: ts.SourceFile, kind: keyof Found, name: string): void {
    const names = remember(this.#names, indexOf(file)[kind], () => new Set());
    if (names.size < names.add(name).size) this.#uses.push({ file, lookup: [kind, name] });
  }

  /** Keeps the uses so far. It is not called after a question that reads everything, which any edit invalidates. */
  keep(): void {
    this.#kept = this.#uses.length;
  }

  /** The parts of each file that has been used. */
  parts(): Map<string, Parts> {
    const files = [...groupBy(this.#uses.slice(0, this.#kept), ({ file }) => file)].filter(([file]) => hasParts(file));
    return new Map(files.map(([file, uses]) => [file.fileName, partsOf(file, uses)]));
  }
}

/**
 * Whether a file can be split into independent bodies. JavaScript cannot, since its bodies and comments may declare
 * things. Nor can a file with annotations, since its comments matter.
 */
function hasParts(file: ts.SourceFile): boolean {
  const { fileName, text } = file;
  return remember(
    divisible,
    file,
    () =>
      /\.[cm]?tsx?$/.test(fileName) &&
      !file.isDeclarationFile &&
      ES_MODULE.test(text) &&
      !mayDeclareGlobals(fileName, text) &&
      !/@seq|@jsx|\uFFFD/.test(text) &&
      syntaxErrorsOf(file).length === 0,
  );
}

const divisible = new WeakMap<ts.SourceFile, boolean>();
const divided = new WeakMap<ts.SourceFile, Pick<Parts, "content" | "skeleton" | "bodies">>();

/** Splits a text into parts, with none marked as used. */
export function divide(fileName: string, text: string): Parts | undefined {
  try {
    const file = parseFile(fileName, text, {});
    return hasParts(file) ? partsOf(file) : undefined;
  } catch (error) {
    // A file that nests too deeply is refused when a question needs it.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}

function partsOf(file: ts.SourceFile, uses: Use[] = []): Parts {
  const nodes = uses.flatMap(({ node, lookup }): ts.Node[] =>
    lookup ? (indexOf(file)[lookup[0]].get(lookup[1]) ?? []) : node ? [node] : [],
  );
  const whole = uses.flatMap(({ node }) => node ?? []);
  const isUsed = (body: ts.Node): boolean =>
    nodes.some(({ pos, end }) => pos >= body.pos && end <= body.end) ||
    whole.some(({ pos, end }) => pos <= body.pos && end >= body.end);
  return {
    ...remember(divided, file, () => piecesOf(file)),
    used: watchedBodies(file).flatMap((body, place) => (isUsed(body) ? [place] : [])),
    sought: uses.flatMap(({ lookup }) => (lookup ? [lookup] : [])),
  };
}

function piecesOf(file: ts.SourceFile): Pick<Parts, "content" | "skeleton" | "bodies"> {
  const { text, statements, endOfFileToken } = file;
  const bodies = watchedBodies(file).map((body) => [body.getStart(file), body.end] as const);
  const declarations = [
    ...statements,
    ...statements.filter(ts.isClassDeclaration).flatMap(({ members }) => [...members]),
    endOfFileToken,
  ];
  const gaps = declarations.map((node) => [node.pos, node.getStart(file)] as const);
  const cuts = [...bodies, ...gaps].sort(([a], [b]) => a - b);
  const pieces = cuts.map(([, end], at) => text.slice(end, cuts[at + 1]?.[0]));
  return {
    content: hashOf(text),
    skeleton: hashOf(JSON.stringify([pieces, linkageOf(text)])),
    bodies: bodies.map(([start, end]) => [hashOf(text.slice(start, end)), start, end]),
  };
}
