// Finds the nodes that a user-written symbol names.
import { compareText, groupBy, uniqueBy } from "../../base/collections.js";
import { SeqdocError, type SourceLocation } from "../../base/error.js";
import { nearMatches } from "../../base/words.js";
import { shownText } from "../../base/secrets.js";
import { splitOrdinal, splitSymbol } from "../../flow/options.js";
import type { Start } from "../../libraries/entries.js";
import { ts } from "../../syntax/compiler.js";
import { ancestorsOf } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { holderOfValue, joinName, nameOf, ownerName, writtenName } from "../../syntax/names.js";
import {
  isAssignment,
  assignmentTo,
  calleeOf,
  isInvocation,
  hasModifier,
  isFn,
  scopeOf,
  walk,
} from "../../syntax/nodes.js";
import {
  allOwnRegistrations,
  allRegistrations,
  filedAs,
  registrationsOf,
  unmodelledHandlers,
  type Registration,
} from "../libraries/registrations.js";
import { routesNamed, routesTaking, type Route } from "../libraries/routes.js";
import { invocationsNamed } from "../libraries/search.js";
import { createTracer } from "../values/tracer.js";
import type { Tracer } from "../values/value.js";
import { routeName } from "./route-names.js";

export const REQUEST = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|ALL)\s+(\/.*)$/is;

/** Matches a symbol such as `query orders` or `tool search`. */
const PROCEDURE = /^[a-z]+ \S/;

export interface Named {
  node: ts.Node;
  name: string;
  file: string;
}

export interface Match extends Named {
  /** A symbol that names only this match. */
  symbol: string;
}

export interface AnnotatedFlow extends Named {
  title: string;
  line: number;
}

/** The tracer for questions about symbols. Each flow has its own. */
export function sharedTracer(project: Project): Tracer {
  return project.memo("tracer", "", () => createTracer(project));
}

/** @param mentioning Only files that hold this text are read. */
export function annotatedFlows(project: Project, mentioning = ""): Map<string, AnnotatedFlow> {
  return project.memo("flows", mentioning, () => {
    const flows = new Map<string, AnnotatedFlow>();
    for (const [node, annotations] of project.annotationsMentioning(mentioning).flatMap(({ on }) => [...on])) {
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

/** Every declaration whose last name is `word`. With `owner`, only files that may declare that are read. */
function namedBy(project: Project, word: string, owner = ""): Named[] {
  return project.memo("named", `${owner} ${word}`, () => {
    // seqdoc invents the owners `object` and `default`, so the source need not contain them.
    const words = /^(?!(object|default)$)[A-Za-z_$][\w$]*$/.test(owner) ? [owner] : [];
    const named = (node: ts.Node, name: string | undefined): Named[] =>
      name === undefined ? [] : [asNamed(project, node, name)];
    const assignments = project
      .findWith(words, "writes", word === "default" ? "exports" : word)
      .flatMap((access) => assignmentTo(access) ?? []);
    const declared = [
      ...project.findWith(words, "declarations", word),
      ...project.findWith(words, "members", word),
      ...assignments.filter((each) => ts.isSourceFile(scopeOf(each))),
    ];
    const isHeldElsewhere = (node: ts.Node): boolean =>
      ts.isFunctionExpression(node) && holderOfValue(node) !== undefined;
    const isOverload = (node: ts.Node): boolean =>
      ts.isFunctionLike(node) &&
      !isFn(node) &&
      !ts.isMethodSignature(node) &&
      !hasModifier(node, ts.SyntaxKind.AbstractKeyword);
    return declared
      .filter((node) => !isOverload(node) && !isHeldElsewhere(node))
      .flatMap((node) => named(node, nameOf(node) && joinName(nameOf(node)!)));
  });
}

/** The calls of `word` that have a name such as `post(/orders)`. With `text`, only files that may hold that are read. */
function callsNamed(project: Project, word: string, text = ""): Named[] {
  // Drop everything from a backslash on, since the source may escape it differently.
  const words = text.replace(/\\.*/s, "").match(/(?<![\w$])[A-Za-z_$][\w$]*/g);
  return project.findWith(words ?? [], "calls", word).flatMap((call) => {
    const name = routeName(call);
    return name === undefined ? [] : [asNamed(project, call, name)];
  });
}

function everythingNamed(project: Project): Named[] {
  return project.memo("everything", "", () => {
    const { declarations, members, writes, calls } = project.index();
    const words = new Set([declarations, members, writes].flatMap((map) => [...map.keys()]));
    return [
      ...[...words].flatMap((word) => namedBy(project, word)),
      ...[...calls.keys()].flatMap((word) => callsNamed(project, word)),
    ];
  });
}

function lastWord(name: string): string {
  return /^([^(]+)\(.*\)$/s.exec(name)?.[1] ?? /(\[.*\]|[^.]*)$/.exec(name)![1]!;
}

function asNamed(project: Project, node: ts.Node, name: string): Named {
  return { node, name, file: project.paths.shown(node.getSourceFile().fileName) };
}

function namedRoutes(project: Project, routes: Route[]): Named[] {
  return routes.map(({ registration, start }) => asNamed(project, registration.node, start.label!));
}

/** `POST /api/orders` for a route, and `job receipt` or `command deploy` for the other kinds. */
export function registeredName({ kind, node }: Registration, { label }: Start): string {
  const words = label ?? (isInvocation(node) ? writtenName(calleeOf(node)) : nameOf(node)?.name);
  return kind === "route" ? `${words}` : `${kind} ${words}`;
}

/** The best name for an entry: that of its method or procedure if it has one, and otherwise that of its trigger. */
export function namedEntry(registration: Registration, start: Start): { node: ts.Node; name: string } | undefined {
  const { node, isProcedure, isNamedByLabel } = registration;
  const isNamedByStart = isInvocation(node)
    ? !isProcedure || isNamedByLabel
    : isNamedByLabel || (start.request !== undefined && !ts.isClassLike(node.parent));
  if (isNamedByStart) return { node, name: registeredName(registration, start) };
  const declaration = isInvocation(node) ? holderOfValue(node) : node;
  const name = declaration && nameOf(declaration);
  return name && { node: declaration, name: joinName(name) };
}

/** The unmodelled handlers that may have this label, which starts with the name of the call that registers them. */
function handlersNamed(project: Project, name: string): Registration[] {
  const [, word] = /^handler (\S+)/.exec(name) ?? [];
  const calls = word ? invocationsNamed(project, word) : [];
  return calls.flatMap((call) => unmodelledHandlers(sharedTracer(project), call));
}

/** Compares nodes by start and then by end, since all the calls of one chain have the same start. */
export function inSourceOrder(a: ts.Node, b: ts.Node): number {
  return a.pos - b.pos || a.end - b.end;
}

/**
 * @param isEnough Whether the models' matches suffice. Searching the project's own buses and tables reads every file.
 */
function withName(project: Project, name: string, isEnough: (found: Named[]) => boolean): Named[] {
  const [, kind] = /^(job|listener|command|handler) /.exec(name) ?? [];
  if (kind || (PROCEDURE.test(name) && !REQUEST.test(name))) {
    const registrations = allRegistrations(sharedTracer(project), (entry) =>
      kind ? entry.kind === kind : entry.isProcedure === true,
    );
    registrations.push(...handlersNamed(project, name), ...filedAs(sharedTracer(project), name));
    // A symbol may spell out a name that is withheld, so try both forms.
    const names = [name, shownText(name)];
    const isNamed = (each: Registration): boolean =>
      each.starts().some((start) => names.includes(registeredName(each, start)));
    const named = (all: Registration[]): Named[] =>
      uniqueBy(all.filter(isNamed), ({ node }) => node).map(({ node }) => asNamed(project, node, name));
    const modelled = named(registrations);
    // A handler is also found by its label alone.
    if (!kind && modelled.length === 0) return withName(project, `handler ${name}`, isEnough);
    return kind !== "listener" || isEnough(modelled)
      ? modelled
      : [...modelled, ...named(allOwnRegistrations(sharedTracer(project)))];
  }
  const [, method, path] = REQUEST.exec(name) ?? [];
  if (method && path) {
    const routes = routesNamed(sharedTracer(project), method.toUpperCase(), path, (found) =>
      isEnough(namedRoutes(project, found)),
    );
    return uniqueBy(namedRoutes(project, routes), ({ node }) => node);
  }
  const [, word, text] = /^([^(]+)\((.*)\)$/s.exec(name) ?? [];
  if (word)
    return callsNamed(project, word, text).filter(
      (each) => each.name === name || routeName(each.node as ts.CallExpression, String) === name,
    );
  const last = lastWord(name);
  const all = namedBy(project, last, name.slice(0, -last.length).split(".").at(-2));
  const exact = all.filter((each) => each.name === name);
  if (exact.length > 0 || !name.includes(".")) return exact;
  const nested = all.filter((each) => each.name.endsWith(`.${name}`));
  if (nested.length > 0) return nested;
  // An inherited method may be named by the class that inherits it.
  const heirs = project.index().declarations.get(name.slice(0, name.lastIndexOf("."))) ?? [];
  const ancestors = heirs.filter(ts.isClassLike).flatMap((heir) => ancestorsOf(project, heir));
  return ancestors
    .flatMap((type) =>
      namedBy(project, last, ts.isClassLike(type) ? ownerName(type) : undefined).filter(
        ({ node }) => node.parent === type && isFn(node),
      ),
    )
    .slice(0, 1);
}

/**
 * Whether a node only exports something declared elsewhere, as in `module.exports = { name }` or `exports.name = name`.
 */
function isExportOf(node: ts.Node): boolean {
  const value = isAssignment(node) ? node.right : ts.isPropertyAssignment(node) ? node.initializer : undefined;
  return ts.isShorthandPropertyAssignment(node) || (value !== undefined && ts.isIdentifier(value));
}

function preferring<T>(items: T[], isBetter: (item: T) => boolean): T[] {
  const better = items.filter(isBetter);
  return better.length > 0 ? better : items;
}

/** The function that is declared at a line, under its usual symbol where it has one. */
function atLine(project: Project, symbol: string, path: string, line: number): Match[] {
  const found: ts.Node[] = [];
  for (const file of project.filesAt((each) => each === path.replace(/^\.\//, ""))) {
    walk(file, (node) => {
      if (isFn(node) && project.siteOf(node.name ?? node).line === line) found.push(node);
      return true;
    });
  }
  return found.slice(0, 1).map((fn) => {
    const name = nameOf(fn) && joinName(nameOf(fn)!);
    const all = name ? [] : registrationsOf(sharedTracer(project), fn, fn);
    const registration = all.every(({ node }) => node === all[0]!.node) ? all[0] : undefined;
    const [start] = registration?.starts() ?? [];
    const named = registration && start ? namedEntry(registration, start) : name && { node: fn, name };
    const isIt = ({ node }: Named): boolean => [fn, holderOfValue(fn), named && named.node].includes(node);
    const usual = named ? findSymbol(project, `${path}#${named.name}`, () => true).find(isIt) : undefined;
    return usual ?? { ...asNamed(project, fn, name ?? "callback"), symbol };
  });
}

/** Every function and method that has a name, outside tests. */
export function namedFunctions(project: Project): { symbol: string; site: SourceLocation }[] {
  return project.files
    .filter((file) => !project.isInTest(file))
    .flatMap((file) => {
      const found: { name: string; site: SourceLocation }[] = [];
      walk(file, (node) => {
        const name = isFn(node) && nameOf(node);
        if (name) found.push({ name: joinName(name), site: project.siteOf(node.name ?? node) });
        return true;
      });
      const byName = groupBy(found, ({ name }) => name);
      return found.map(({ name, site }) => ({
        symbol: byName.get(name)!.length === 1 ? `${site.file}#${name}` : `${site.file}:${site.line}`,
        site,
      }));
    });
}

export function findSymbol(project: Project, symbol: string, accept: (node: ts.Node) => boolean): Match[] {
  const [, path, line] = /^([^#]+\.[cm]?[jt]sx?):(\d+)$/.exec(symbol) ?? [];
  if (path) return atLine(project, symbol, path, Number(line));
  const { file, name: numbered } = splitSymbol(symbol);
  const { name, ordinal } = splitOrdinal(numbered);
  const flow = annotatedFlows(project, name).get(name);
  const inFile = (each: Named): boolean => !file || `/${each.file}`.endsWith(`/${file}`);
  const isEnough = (named: Named[]): boolean => ordinal === undefined && named.some(inFile);
  const found = flow && inFile(flow) ? [flow] : withName(project, name, isEnough).filter(inFile);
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
      // A getter and its setter, or a type and a value of one name, count as one match.
      const values = preferring(
        inOneFile,
        ({ node }) =>
          !ts.isSetAccessor(node) &&
          !ts.isInterfaceDeclaration(node) &&
          !ts.isTypeAliasDeclaration(node) &&
          !isExportOf(node),
      );
      const matches = values
        .toSorted((a, b) => inSourceOrder(a.node, b.node))
        .map((each, index) => ({
          ...each,
          symbol: `${each.file}#${name}${values.length > 1 ? `@${index + 1}` : ""}`,
        }));
      return ordinal === undefined ? matches : matches.slice(ordinal - 1, ordinal);
    });
}

/** Suggests symbols that are near an unknown one. */
export function suggestSymbols(project: Project, symbol: string, accept: (node: ts.Node) => boolean): string[] {
  const { file, name } = splitSymbol(symbol);
  if (REQUEST.test(name)) {
    const routes = namedRoutes(project, routesTaking(sharedTracer(project)))
      .filter(({ node }) => accept(node))
      .map((route) => route.name);
    const ends = routes.filter((route) => route.endsWith(name.replace(/^\S+\s+/, "")));
    return [...new Set([...ends, ...nearMatches(name, routes)])].slice(0, 3);
  }
  // A symbol may be missing only because its file does not parse.
  for (const source of project.files) if (source.text.includes(lastWord(name))) project.requireValidSyntax(source);
  const moved = file ? findSymbol(project, name, accept).map((match) => match.symbol) : [];
  const all = [...annotatedFlows(project).values(), ...everythingNamed(project)];
  const byName = groupBy(all, (each) => each.name);
  const sameWord = [...namedBy(project, lastWord(name)), ...callsNamed(project, lastWord(name))].map(
    (each) => each.name,
  );
  const members = [...byName.keys()].filter((each) => each.startsWith(`${name}.`));
  const near = [...nearMatches(name, byName.keys(), 40), ...sameWord, ...members].filter((each) =>
    byName.get(each)!.some(({ node }) => accept(node)),
  );
  return uniqueBy([...moved, ...near.filter((each) => each !== name)], (each) => each).slice(0, 3);
}
