// Finds the syntax nodes that differ between two states of the sources. Comments, formatting, interfaces and type
// aliases are ignored.
import { diffArrays } from "diff/lib/diff/array.js";
import { ts } from "../syntax/compiler.js";
import { isFn } from "../syntax/nodes.js";
import { indexOf } from "./name-index.js";
import type { Sources } from "./sources.js";

/** Past this many edits a file counts as wholly replaced, since the comparison is quadratic. */
const MOST_EDITS = 3000;

/** The start or the end of a node. */
interface Piece {
  text: string;
  node: ts.Node;
}

/**
 * The nodes that were removed and added.
 * @param files The files whose text may differ.
 */
export function editsBetween(
  before: Sources,
  after: Sources,
  files: string[],
): { removed: ts.Node[]; added: ts.Node[] } {
  const edits = { removed: [] as ts.Node[], added: [] as ts.Node[] };
  for (const file of new Set([...files, ...relinked(before, after), ...relinked(after, before)])) {
    const [old, now] = [before, after].map((sources) => (sources.isOwn(file) ? piecesOf(sources, file) : [])) as [
      Piece[],
      Piece[],
    ];
    const parts = diffArrays(old, now, { comparator: (a, b) => a.text === b.text, maxEditLength: MOST_EDITS }) ?? [
      { value: old, removed: true, added: false },
      { value: now, removed: false, added: true },
    ];
    for (const { value, removed, added } of parts)
      if (removed || added) for (const { node } of value) edits[removed ? "removed" : "added"].push(node);
  }
  return edits;
}

/** The non-local names that these files declare more often in `one` than in `other`. */
export function namesDeclaredMore(one: Sources, other: Sources, files: string[]): string[] {
  const isLocal = (node: ts.Node): boolean =>
    ts.findAncestor(node.parent, isFn) !== undefined && !ts.isClassElement(node) && !isFn(heldBy(node));
  const counts = new Map<string, number>();
  for (const [sources, sign] of [
    [one, 1],
    [other, -1],
  ] as const) {
    for (const file of files.filter((each) => sources.isOwn(each))) {
      const { declarations, members } = indexOf(sources.program.parse(file)!);
      for (const [name, nodes] of [...declarations, ...members])
        counts.set(name, (counts.get(name) ?? 0) + sign * nodes.filter((node) => !isLocal(node)).length);
    }
  }
  return [...counts].flatMap(([name, count]) => (count > 0 ? [name] : []));
}

function heldBy(declaration: ts.Node): ts.Node {
  return (declaration as ts.VariableDeclaration).initializer ?? declaration;
}

/** The files that only `one` has, and those with an import that resolves differently in `other`. */
function relinked(one: Sources, other: Sources): string[] {
  const importers = [...one.layout.importers].flatMap(([target, files]) => {
    const kept = new Set(other.layout.importers.get(target));
    return files.filter((file) => !kept.has(file));
  });
  return [...one.own.filter((file) => !other.isOwn(file)), ...importers];
}

function piecesOf(sources: Sources, name: string): Piece[] {
  const file = sources.program.parse(name);
  if (!file) return [];
  const targetOf = ({ text }: ts.StringLiteralLike): string => sources.follow(text, name) ?? text;
  const imported = importedNames(file, targetOf);
  // Some comments must be compared: annotations, and JSDoc types in JavaScript.
  const hasLiveComments = file.text.includes("@seq") || /\.[cm]?jsx?$/.test(name);
  const pieces: Piece[] = [];
  const pending: (ts.Node | Piece)[] = file.statements.filter(hasRuntimeEffect).toReversed();
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (!("kind" in next)) {
      pieces.push(next);
      continue;
    }
    const node = next;
    const comments = hasLiveComments ? (file.text.slice(node.pos, node.getStart(file)).match(/@.*/g) ?? "") : "";
    const text = ts.isIdentifier(node)
      ? (imported.get(node.text) ?? node.text)
      : ts.isStringLiteral(node) && (ts.isImportDeclaration(node.parent) || ts.isExportDeclaration(node.parent))
        ? targetOf(node)
        : ((node as ts.LiteralLikeNode).text ?? (node as ts.PrefixUnaryExpression).operator ?? "");
    if (!ts.isParenthesizedExpression(node)) pieces.push({ text: `${node.kind} ${text}${comments}`, node });
    const children: ts.Node[] = [];
    ts.forEachChild(node, (child) => void children.push(child));
    if (children.length > 0 && !ts.isParenthesizedExpression(node)) pending.push({ text: `/${node.kind}`, node });
    while (children.length > 0) pending.push(children.pop()!);
  }
  return pieces;
}

/** Whether a statement has an effect at run time. An import of names is left out, and compared where they are used. */
function hasRuntimeEffect(statement: ts.Statement): boolean {
  if (ts.isImportDeclaration(statement)) return statement.importClause === undefined;
  if (ts.isExportDeclaration(statement)) return !statement.isTypeOnly;
  return !ts.isInterfaceDeclaration(statement) && !ts.isTypeAliasDeclaration(statement);
}

/** Maps each imported name to a string that identifies the export and the module that it comes from. */
function importedNames(file: ts.SourceFile, targetOf: (specifier: ts.StringLiteral) => string): Map<string, string> {
  const names = new Map<string, string>();
  for (const { importClause, moduleSpecifier } of file.statements.filter(ts.isImportDeclaration)) {
    if (!importClause || !ts.isStringLiteral(moduleSpecifier)) continue;
    const add = ({ text }: ts.Identifier, exported: string): void =>
      void names.set(text, `${text} ${exported} ${targetOf(moduleSpecifier)}`);
    const { name, namedBindings: bindings } = importClause;
    if (name) add(name, "default");
    if (bindings && ts.isNamespaceImport(bindings)) add(bindings.name, "*");
    else for (const each of bindings?.elements ?? []) add(each.name, (each.propertyName ?? each.name).text);
  }
  return names;
}
