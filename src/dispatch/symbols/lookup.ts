// Finds what a symbol, as users write it, names.
import { compareText, groupBy, uniqueBy } from "../../base/collections.js";
import { SeqdocError } from "../../base/error.js";
import { nearMatches } from "../../base/words.js";
import { splitOrdinal, splitSymbol } from "../../flow/options.js";
import { ts } from "../../syntax/compiler.js";
import { ancestorsOf } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { joinName, nameOf, routeName } from "../../syntax/names.js";
import { isAssignment, assignmentTo, hasModifier, invocationOf, isFn, scopeOf } from "../../syntax/nodes.js";

export interface Named {
  node: ts.Node;
  name: string;
  file: string;
}

export interface Match extends Named {
  /** A symbol that names only this. */
  symbol: string;
}

export interface AnnotatedFlow extends Named {
  title: string;
  line: number;
}

export function annotatedFlows(project: Project): Map<string, AnnotatedFlow> {
  return project.memo("flows", "", () => {
    const flows = new Map<string, AnnotatedFlow>();
    for (const [node, annotations] of [...project.annotations.values()].flatMap(({ on }) => [...on])) {
      for (const { text, site } of annotations.filter(({ word }) => word === "flow")) {
        const [name = "", ...title] = text.split(" ");
        if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.-]*$/u.test(name))
          throw new SeqdocError(`The flow id \`${name}\` may hold only letters, digits, \`_\`, \`.\` and \`-\`.`, site);
        const other = flows.get(name);
        if (other)
          throw new SeqdocError(`The flow id \`${name}\` is already used at ${other.file}:${other.line}.`, site);
        flows.set(name, { node: heldBy(node), name, title: title.join(" "), ...site });
      }
    }
    return flows;
  });
}

function heldBy(node: ts.Node): ts.Node {
  if (ts.isVariableStatement(node)) return node.declarationList.declarations[0]!;
  return (ts.isExpressionStatement(node) || ts.isReturnStatement(node) ? node.expression : undefined) ?? node;
}

/** Everything whose last name is `word`. */
function namedBy(project: Project, word: string): Named[] {
  return project.memo("named", word, () => {
    const { declarations, members, writes, accesses, identifiers } = project.index();
    const named = (node: ts.Node, name: string | undefined): Named[] =>
      name === undefined ? [] : [{ node, name, file: project.paths.shown(node.getSourceFile().fileName) }];
    const assignments = (writes.get(word === "default" ? "exports" : word) ?? []).flatMap(
      (access) => assignmentTo(access) ?? [],
    );
    const declared = [
      ...(declarations.get(word) ?? []),
      ...(members.get(word) ?? []),
      ...assignments.filter((each) => ts.isSourceFile(scopeOf(each))),
    ];
    const isOverload = (node: ts.Node): boolean =>
      ts.isFunctionLike(node) &&
      !isFn(node) &&
      !ts.isMethodSignature(node) &&
      !hasModifier(node, ts.SyntaxKind.AbstractKeyword);
    const calls = [...(accesses.get(word) ?? []), ...(identifiers.get(word) ?? [])].flatMap(
      (use) => (ts.isExpression(use) && invocationOf(use)) || [],
    );
    return [
      ...declared
        .filter((node) => !isOverload(node))
        .flatMap((node) => named(node, nameOf(node) && joinName(nameOf(node)!))),
      ...calls.filter(ts.isCallExpression).flatMap((call) => named(call, routeName(call))),
    ];
  });
}

export function everythingNamed(project: Project): Named[] {
  return project.memo("everything", "", () => {
    const { declarations, members, writes, accesses, identifiers } = project.index();
    const words = new Set([declarations, members, writes, accesses, identifiers].flatMap((map) => [...map.keys()]));
    return [...words].flatMap((word) => namedBy(project, word));
  });
}

function lastWord(name: string): string {
  return /^([^(]+)\(.*\)$/s.exec(name)?.[1] ?? /(\[.*\]|[^.]*)$/.exec(name)![1]!;
}

function withName(project: Project, name: string): Named[] {
  const all = namedBy(project, lastWord(name));
  const exact = all.filter((each) => each.name === name);
  if (exact.length > 0 || !name.includes(".")) return exact;
  const nested = all.filter((each) => each.name.endsWith(`.${name}`));
  if (nested.length > 0) return nested;
  // An inherited method may be named by the class that inherits it.
  const heirs = project.index().declarations.get(name.slice(0, name.lastIndexOf("."))) ?? [];
  const ancestors = heirs.filter(ts.isClassLike).flatMap((heir) => ancestorsOf(project, heir));
  return ancestors.flatMap((type) => all.filter(({ node }) => node.parent === type && isFn(node))).slice(0, 1);
}

/** `module.exports = { name }` or `exports.name = name`, which only pass on what is declared elsewhere. */
function isExportOf(node: ts.Node): boolean {
  return ts.isShorthandPropertyAssignment(node) || (isAssignment(node) && ts.isIdentifier(node.right));
}

function preferring<T>(items: T[], isBetter: (item: T) => boolean): T[] {
  const better = items.filter(isBetter);
  return better.length > 0 ? better : items;
}

export function findSymbol(project: Project, symbol: string, accept: (node: ts.Node) => boolean): Match[] {
  const { file, name: numbered } = splitSymbol(symbol);
  const { name, ordinal } = splitOrdinal(numbered);
  const flow = annotatedFlows(project).get(name);
  const inFile = (each: Named): boolean => !file || `/${each.file}`.endsWith(`/${file}`);
  const found = flow && inFile(flow) ? [flow] : withName(project, name).filter(inFile);
  const near = preferring(found, (each) => each.file === file).filter(({ node }) => accept(node));
  const isLocal = ({ node }: Named): boolean =>
    !ts.isCallExpression(node) && !ts.isSourceFile(scopeOf(ts.isParameter(node) ? node.parent : node));
  const byFile = groupBy(
    preferring(near, (each) => !isLocal(each)),
    (each) => each.file,
  );
  return [...byFile]
    .toSorted(([a], [b]) => compareText(a, b))
    .flatMap(([, inOneFile]) => {
      // A getter and its setter, or a type and a value of one name, are one thing to a reader.
      const values = preferring(
        inOneFile,
        ({ node }) =>
          !ts.isSetAccessor(node) &&
          !ts.isInterfaceDeclaration(node) &&
          !ts.isTypeAliasDeclaration(node) &&
          !isExportOf(node),
      );
      const matches = values
        .toSorted((a, b) => a.node.pos - b.node.pos)
        .map((each, index) => ({
          ...each,
          symbol: `${each.file}#${name}${values.length > 1 ? `@${index + 1}` : ""}`,
        }));
      return ordinal === undefined ? matches : matches.slice(ordinal - 1, ordinal);
    });
}

/** What an unknown symbol may have meant. */
export function suggestSymbols(project: Project, symbol: string, accept: (node: ts.Node) => boolean): string[] {
  const { file, name } = splitSymbol(symbol);
  // A symbol may be missing only because its file does not parse.
  for (const source of project.files) if (source.text.includes(lastWord(name))) project.requireValidSyntax(source);
  const moved = file ? findSymbol(project, name, accept).map((match) => match.symbol) : [];
  const all = [...annotatedFlows(project).values(), ...everythingNamed(project)];
  const byName = groupBy(all, (each) => each.name);
  const sameWord = namedBy(project, lastWord(name)).map((each) => each.name);
  const members = [...byName.keys()].filter((each) => each.startsWith(`${name}.`));
  const near = [...nearMatches(name, byName.keys(), 40), ...sameWord, ...members].filter((each) =>
    byName.get(each)!.some(({ node }) => accept(node)),
  );
  return uniqueBy([...moved, ...near.filter((each) => each !== name)], (each) => each).slice(0, 3);
}
