// Suggests the functions that are worth a diagram: first those that are registered with a library, then the rest.
import { compareText, groupBy, uniqueBy } from "../../base/collections.js";
import { ENTRY_KINDS, type Suggestion } from "../../flow/suggestion.js";
import { HOST_GLOBALS, LANGUAGE_GLOBALS } from "../../libraries/language/globals.js";
import { HTTP_METHODS } from "../../libraries/servers/paths.js";
import type { Project } from "../../project/project.js";
import { ts } from "../../syntax/compiler.js";
import { holderOfValue, joinName, nameOf, writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  decoratorsOf,
  hasModifier,
  isAccess,
  isAssignment,
  isFn,
  isInvocation,
  scopeOf,
  unwrap,
  walk,
} from "../../syntax/nodes.js";
import {
  allOwnRegistrations,
  allRegistrations,
  exportedRegistrations,
  unmodelledHandlers,
  type Registration,
} from "../libraries/registrations.js";
import { handlersOf } from "../libraries/routes.js";
import { noteOn } from "../libraries/shadows.js";
import { sourceOf } from "../libraries/source.js";
import { anchorOf, heldValue } from "./entries.js";
import { annotatedFlows, inSourceOrder, namedEntry, REQUEST, sharedTracer } from "./lookup.js";
import { callsIn, LANGUAGE_METHODS, rank, type Calls, type Ranked } from "./ranking.js";
import { routeName } from "./route-names.js";

/** Scripts in these folders are seldom the team's own. */
const COPIED_IN = /(^|\/)(public|static|vendor|third[-_]party)\/.*\.[cm]?js$/;

interface Candidate {
  node: ts.Node;
  kind: Suggestion["kind"];
  /** Its name, which is also its symbol if it is unique. */
  name: string;
  label?: string;
  note?: string;
  fn: ts.Node;
  calls: Calls;
}

type Named = Pick<Candidate, "node" | "name"> & { fn?: ts.Node };

interface Declared extends Candidate, Ranked {}

export function suggestEntries(project: Project): Suggestion[] {
  const flowNodes = [...annotatedFlows(project).values()].map(({ node }) => node);
  // Find registrations before the survey, since look-ups index the whole project once all its files have been read.
  const tracer = sharedTracer(project);
  const registrations = [
    ...allRegistrations(tracer, () => true),
    ...exportedRegistrations(tracer),
    ...allOwnRegistrations(tracer),
  ];
  const modelled = registrations.flatMap((each) => candidatesOf(project, each));
  const known = new Set(modelled.flatMap(({ node, fn }) => [node, fn]));
  // Skip handlers that a model has found, since a package with no model may only be wrapping them.
  const handlers = unmodelledHandlers(tracer)
    .flatMap((each) => candidatesOf(project, each))
    .filter(({ node, fn }) => !known.has(fn) && !known.has(node) && !known.has(holderOfValue(node) ?? node));
  const registered = [...modelled, ...handlers];
  const { declared, routeLike, namesakes } = survey(project);
  const ranking = rank(declared);

  const taken = new Set([...flowNodes, ...registered.flatMap(({ node, fn }) => [node, fn])]);
  const others = declared.filter(
    ({ node, fn, calls }) => !taken.has(node) && !taken.has(fn) && ranking.weight(calls) > 0,
  );
  // If no model found a route, fall back on calls that look like routes.
  const routes = registered.some(({ kind }) => kind === "route") ? [] : routeLike.filter(({ fn }) => !taken.has(fn));
  const entries = [...registered, ...routes].filter(({ node }) => !flowNodes.includes(node));
  const all = [
    ...entries.map((each) => ({ each, score: ranking.weight(each.calls) })),
    ...others.map((each) => ({
      each,
      score: ranking.weight(each.calls) * prominence(each, ranking.isCalled(each.word)),
    })),
  ];

  const requests = entries.filter(({ name }) => /[ (]/.test(name));
  // A route that is named after its method can also be found by its label.
  const labelled = entries.flatMap(({ node, fn, name, label }) =>
    label && label !== name && REQUEST.test(label) ? [{ node, fn, name: label }] : [],
  );
  const byName = groupBy([...namesakes, ...requests, ...labelled], ({ name }) => name);
  const suggestions = all.flatMap(({ each, score }) => {
    const symbol = symbolOf(project, each, byName.get(each.name) ?? []);
    const { kind, label, note, node, calls } = each;
    const site = project.siteOf(anchorOf(node));
    return symbol
      ? [
          {
            score,
            symbol,
            kind,
            ...(label && { label }),
            ...(note && { note }),
            site,
            calls: ranking.own(calls).length,
          },
        ]
      : [];
  });
  return uniqueBy(suggestions, ({ symbol }) => symbol)
    .sort(
      (a, b) =>
        Number(COPIED_IN.test(a.site.file)) - Number(COPIED_IN.test(b.site.file)) ||
        ENTRY_KINDS.indexOf(a.kind) - ENTRY_KINDS.indexOf(b.kind) ||
        b.score - a.score ||
        compareText(a.symbol, b.symbol),
    )
    .map(({ score: _score, ...suggestion }) => suggestion);
}

/** A function that nothing calls, or that has a decorator, is more likely to be called from outside. */
function prominence({ node, name }: Declared, isCalled: boolean): number {
  const isHidden = hasModifier(node, ts.SyntaxKind.PrivateKeyword) || /\.(#|constructor$)/.test(name);
  const isDecorated = decoratorsOf(node).length > 0;
  return (isHidden ? 0.6 : 1) * (isCalled ? 1 : 1.5) * (isDecorated ? 1.5 : 1);
}

/** The shortest symbol that names only this candidate. */
function symbolOf(project: Project, { node, name }: Candidate, namesakes: Named[]): string | undefined {
  const others = uniqueBy(namesakes, (each) => each.node).filter((each) => each.node !== node);
  if (others.length === 0) return name;
  const file = node.getSourceFile();
  const symbol = `${project.paths.shown(file.fileName)}#${name}`;
  const neighbours = others.filter((each) => each.node.getSourceFile() === file);
  if (neighbours.length === 0) return symbol;
  // The ordinal is unknown, since only types could tell whether the others are functions and so count.
  if (neighbours.some(({ fn }) => !fn)) return undefined;
  return `${symbol}@${neighbours.filter((each) => inSourceOrder(each.node, node) < 0).length + 1}`;
}

function candidatesOf(project: Project, registration: Registration): Candidate[] {
  const { kind, handler, starts } = registration;
  const { node: written, values } = sourceOf(handler);
  const handlers = handlersOf(sharedTracer(project), values()).map((fn) => fn.node);
  const [fn] = handlers;
  if (!fn) return [];
  const calls = callsIn(...handlers, ...(written ? [written] : []));
  // Count the function that a wrapper is given, since it does the real work.
  const given =
    written && ts.isExpression(written) ? [written, ...(isInvocation(written) ? argumentsOf(written) : [])] : [];
  for (const each of given.map(unwrap))
    if (ts.isIdentifier(each) || isAccess(each)) calls.set(writtenName(each), false);

  // A route gives one candidate for each method, path and mount. The first may be named after its handler.
  return starts().flatMap((start, index) => {
    const isRequest = start.request?.path.startsWith("/");
    const named =
      index === 0 ? namedEntry(registration, start) : isRequest && { node: registration.node, name: start.label! };
    return named ? [{ ...named, kind, label: start.label, note: noteOn(sharedTracer(project), start), fn, calls }] : [];
  });
}

/**
 * Collects the candidates in one pass over every file. `namesakes` holds all that a symbol may name, so that an
 * ambiguous name is not offered alone.
 */
function survey(project: Project): { declared: Declared[]; routeLike: Candidate[]; namesakes: Named[] } {
  const found: ReturnType<typeof survey> = { declared: [], routeLike: [], namesakes: [] };
  for (const file of project.files) {
    const isTest = project.isInTest(file);
    walk(file, (node) => {
      const route = !isTest && ts.isCallExpression(node) ? asRoute(node) : undefined;
      if (route) found.routeLike.push(route);
      const name = mayHoldFunction(node) ? nameOf(node) : undefined;
      if (!name) return !ts.isTypeNode(node);
      const isMember = ts.isClassElement(node) || ts.isObjectLiteralElement(node);
      const isOutermost = ts.isSourceFile(scopeOf(node));
      const fn = functionHeldBy(node);
      if (isMember || isOutermost) found.namesakes.push({ node, fn, name: joinName(name) });
      if (fn && !isTest && !ts.isAccessor(node) && (isMember || isOutermost))
        found.declared.push({
          node,
          fn,
          kind: "function",
          name: joinName(name),
          word: name.name,
          calls: callsIn(node),
        });
      return true;
    });
  }
  return found;
}

function mayHoldFunction(node: ts.Node): boolean {
  if (isFn(node)) return !ts.isExpression(node);
  const holds =
    ts.isVariableDeclaration(node) ||
    ts.isPropertyDeclaration(node) ||
    ts.isPropertyAssignment(node) ||
    ts.isExportAssignment(node) ||
    isAssignment(node);
  const value = holds ? heldValue(node) : undefined;
  return value !== undefined && (isFn(value) || isInvocation(value) || ts.isIdentifier(value) || isAccess(value));
}

/** The function that a declaration is or holds, or that is written last in the call that wraps it. */
function functionHeldBy(node: ts.Node): ts.Node | undefined {
  let value = isFn(node) ? node : heldValue(node);
  while (value && ts.isCallExpression(value) && !isOfLanguage(calleeOf(value)))
    value = value.arguments.length > 0 ? unwrap(value.arguments.at(-1)!) : undefined;
  return value && isFn(value) ? value : undefined;
}

function isOfLanguage(callee: ts.Expression): boolean {
  const owner = isAccess(callee) ? unwrap(callee.expression) : callee;
  return (
    (isAccess(callee) && LANGUAGE_METHODS.has(writtenName(callee))) ||
    (ts.isIdentifier(owner) && (HOST_GLOBALS.has(owner.text) || LANGUAGE_GLOBALS.has(owner.text)))
  );
}

function asRoute(call: ts.CallExpression): Candidate | undefined {
  const [path, fn] = [call.arguments[0], call.arguments.at(-1)];
  if (!path || !ts.isStringLiteralLike(path) || !path.text.startsWith("/") || !isFn(fn!)) return undefined;
  const isRoute = HTTP_METHODS.split(" ").includes(writtenName(calleeOf(call)));
  return isRoute ? { node: call, kind: "route", name: routeName(call)!, fn, calls: callsIn(fn) } : undefined;
}
