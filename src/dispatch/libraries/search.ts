// Finds, for a model, the places in the whole project where its package is used.
import { remember } from "../../base/collections.js";
import { isAmong, isPath } from "../../base/library-names.js";
import type { Decorated, Expression, LibraryCall, Passing, Search } from "../../libraries/code.js";
import { librariesOf, rowFor } from "../../libraries/rows.js";
import { isConcrete } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { declarationOf, namesFor, referencesTo } from "../../project/references.js";
import { COMPUTED } from "../../project/scan.js";
import { idOf, ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  isAccess,
  isFn,
  assignmentTo,
  declaredName,
  invocationOf,
  isInvocation,
  unwrap,
  type Invocation,
} from "../../syntax/nodes.js";
import { foreign, valueOfType } from "../values/externals.js";
import { isPrimitive } from "../values/data.js";
import { frameAt } from "../values/frames.js";
import { UNKNOWN, type Frame, type Tracer } from "../values/value.js";
import { computedName, runsAlong } from "./call-runs.js";
import { declaredExpression, expression, writtenExpression } from "./expression.js";
import { filesOf } from "./files.js";
import { libraryCallsAt, placeOf } from "./library-call.js";
import { sourceOf } from "./source.js";
import { textsNamed } from "./texts.js";
import { passingOf } from "./passing.js";
import { callsAbout } from "./tokens.js";

/** The most of the project's own decorators that may lie between a declaration and a package's decorator. */
const MOST_WRAPPERS = 3;

/** Whether the project imports any of these packages. A path or a pattern cannot be checked, so it always counts. */
export function isInUse(project: Project, packages: string[]): boolean {
  return packages.some((name) => isPath(name) || name.endsWith("*") || project.index().imports.has(name));
}

export function searchIn(tracer: Tracer): Search {
  return tracer.project.memo("search", tracer, () => startSearch(tracer));
}

function startSearch(tracer: Tracer): Search {
  const { project } = tracer;
  const answers = new Map<string, unknown[]>();
  const passings = new WeakMap<Expression, Passing>();
  const written = (node: ts.Expression): Expression => writtenExpression(tracer, node, frameAt(tracer, node));
  const running = new Set<string>();
  /** A search that needs its own result is repeated in place, where the tracer cuts the cycle. */
  const searched = <T>(key: string, find: () => T[]): T[] => {
    if (running.has(key)) return remember(answers, key, find) as T[];
    if (!answers.has(key))
      tracer.outsideQueries(() => {
        running.add(key);
        try {
          answers.set(key, find());
        } finally {
          running.delete(key);
        }
      });
    return answers.get(key) as T[];
  };
  const asked =
    <T>(kind: string, find: (name: string, fits: (call: LibraryCall) => boolean, packages: string[]) => T[]) =>
    (packages: string[], names: string): T[] =>
      // Node.js and the browser have globals, which no file imports.
      (packages.some((each) => each.startsWith("node:")) || isInUse(project, packages)
        ? names.split(/\s+/)
        : []
      ).flatMap((name) =>
        searched(`${kind} ${name} ${packages}`, () =>
          find(name, (call) => call.name === name && isAmong(call.receiver.package, packages), packages),
        ),
      );
  return {
    calls: asked("calls", (name, fits) =>
      invocationsNamed(project, name).flatMap((node) => callsInEachRun(tracer, node, fits)),
    ),
    callsBesideImport: asked("near", (name, fits, packages) =>
      project
        .callsBesideImport(packages, name)
        .filter((node) => !project.isInTest(node))
        .flatMap((node) => callsInEachRun(tracer, node, fits)),
    ),
    routes(packages, method, path) {
      return [...project.routeCalls(method, path), ...invocationsNamed(project, COMPUTED)]
        .filter((node) => !project.isInTest(node) && mayGiveHandler(project, node))
        .flatMap(
          (node) =>
            remember(answers, `at ${idOf(node)}`, () => callsInEachRun(tracer, node, registers)) as LibraryCall[],
        )
        .filter((call) => call.name === method && packages.includes(call.receiver.package));
    },
    passing: (handler, signature) => remember(passings, handler, () => passingOf(tracer, handler, signature)),
    callsAbout: (packages, names, token, isOnLink = false) =>
      (isInUse(project, packages) ? names.split(/\s+/) : [])
        .flatMap((name) => callsAbout(project, packages, name, sourceOf(token).values(), isOnLink))
        .flatMap((node) => callsInEachRun(tracer, node, (call) => packages.includes(call.receiver.package))),
    callsLike(call) {
      const file = placeOf(call).node.getSourceFile();
      const isSame = (other: LibraryCall): boolean => other.name === call.name;
      const all = remember(answers, `like ${call.name} ${file.fileName}`, () =>
        project.findIn(file, "calls", call.name).flatMap((node) => callsInEachRun(tracer, node, isSame)),
      );
      return (all as LibraryCall[]).filter(({ receiver }) => receiver.isOfSameObject(call.receiver));
    },
    assignments: (packages, name) =>
      (project.index().writes.get(name) ?? []).flatMap((access) => {
        const node = assignmentTo(access)?.right;
        if (!node || project.isInTest(access)) return [];
        const value = written(node);
        return written(access.expression)
          .origins()
          .flatMap((receiver) => (packages.includes(receiver.package) ? [{ receiver, value }] : []));
      }),
    arguments: (name) => invocationsNamed(project, name).map((node) => argumentsOf(node).map(written)),
    objects(key, token) {
      if (typeof token === "string") {
        const asText = (project.index().members.get(key) ?? []).filter(
          (member) =>
            ts.isPropertyAssignment(member) &&
            ts.isStringLiteralLike(member.initializer) &&
            member.initializer.text === token,
        );
        return [...(project.index().identifiers.get(token) ?? []).map(({ parent }) => parent), ...asText]
          .filter(
            (member) => ts.isPropertyAssignment(member) && declaredName(member) === key && !project.isInTest(member),
          )
          .map((member) => written(member.parent as ts.Expression));
      }
      const node = token && sourceOf(token).node;
      const wanted = node && ts.isExpression(node) ? identityOf(project, node) : undefined;
      const fits = (member: ts.Node): boolean =>
        !token ||
        (wanted !== undefined && ts.isPropertyAssignment(member) && identityOf(project, member.initializer) === wanted);
      const found = (project.index().members.get(key) ?? []).filter(
        (member) => ts.isObjectLiteralExpression(member.parent) && !project.isInTest(member) && fits(member),
      );
      return (token ? inUse(project, found, wanted) : found).map((member) => written(member.parent as ts.Expression));
    },
    once: searched,
    files: filesOf(tracer, () => searchIn(tracer)),
    imported: (name, ...names) =>
      expression(tracer, { values: () => [foreign({ package: name, names }, true)], frame: tracer.top }),
    ofType: (name, type) => expression(tracer, { values: () => [valueOfType(name, type)], frame: tracer.top }),
    texts: (name) => textsNamed(project, name),
    oneOf: (choices) =>
      choices.length === 1
        ? choices[0]!
        : expression(tracer, { values: () => choices.flatMap((each) => sourceOf(each).values()), frame: tracer.top }),
    unknown: expression(tracer, { values: () => [UNKNOWN], frame: tracer.top }),
    decorated: asked("decorated", (name, fits) => {
      const decorators = invocationsNamed(project, name).flatMap((node) => decoratorsUsing(project, node));
      return [...new Set(decorators.map(({ parent }) => parent))].flatMap((node): Decorated[] => {
        const type = ts.findAncestor(node, ts.isClassLike);
        if (!type) return [];
        const [declaration, owner] = [declaredExpression(tracer, node), declaredExpression(tracer, type)];
        return declaration
          .decorators()
          .filter(fits)
          .map((decorator) => ({ decorator, declaration, owner }));
      });
    }),
  };
}

/** Drops the providers that nothing refers to, if another provider or the token's own class can supply the token. */
function inUse(project: Project, providers: ts.Node[], token: string | ts.Node | undefined): ts.Node[] {
  const standsForItself = typeof token === "object" && isConcrete(project, token) && ts.getDecorators(token);
  if (providers.length < (standsForItself ? 1 : 2)) return providers;
  const used = providers.filter((provider) => {
    const holder = topLevelHolder(provider);
    // A provider counts as used if its variable holds a call's result, such as a running application.
    const held = holder && ts.isVariableDeclaration(holder) ? holder.initializer : undefined;
    const isRun = held !== undefined && (isInvocation(unwrap(held)) || ts.isAwaitExpression(unwrap(held)));
    return !holder || isRun || referencesTo(project, holder).some((use) => !project.isInTest(use));
  });
  return used.length > 0 || standsForItself ? used : providers;
}

/** The variable or function of a module in which `node` is written. */
function topLevelHolder(node: ts.Node): ts.Node | undefined {
  const holder = ts.findAncestor(node, (outer) =>
    ts.isSourceFile((ts.isVariableDeclaration(outer) ? outer.parent.parent : outer).parent ?? outer),
  );
  return holder && !ts.isClassLike(holder) && declaredName(holder) ? holder : undefined;
}

export function registers(call: LibraryCall): boolean {
  return rowFor(call)?.row.entry !== undefined;
}

/** Whether a call may pass a handler. Most calls of `get` and `delete` do not, and tracing their receivers is slow. */
export function mayGiveHandler(project: Project, node: Invocation): boolean {
  const callee = calleeOf(node);
  const given = argumentsOf(node).map(unwrap);
  if (given.every(ts.isLiteralExpression) || ts.isDecorator(node.parent)) return false;
  const isChained = isAccess(callee) && isInvocation(unwrap(callee.expression));
  if (given.some(isFn) || !(computedName(node) || /^(get|delete)$/.test(writtenName(callee)))) return true;
  const isSeveral = given.length > 1 || given.some(ts.isSpreadElement);
  return (isSeveral || isChained) && !given.every((each) => isPrimitive(project, each));
}

/**
 * The library calls that `node` makes in each run of its function. Callers are searched only if the call passes `fits`,
 * since that is slow.
 * @param through The calls that lead to it, outermost first. By default any caller counts.
 */
export function callsInEachRun(
  tracer: Tracer,
  node: Invocation,
  fits: (call: LibraryCall) => boolean,
  through: Invocation[] = [],
): LibraryCall[] {
  const callsIn = (frame: Frame): LibraryCall[] => libraryCallsAt(tracer, node, frame).filter(fits);
  const anywhere = frameAt(tracer, node);
  const receiver = computedName(node) && (calleeOf(node) as ts.ElementAccessExpression).expression;
  const mayFit = receiver
    ? tracer
        .receivers(receiver, anywhere)
        .some(
          (value) =>
            value.kind === "external" && librariesOf(value.origin.package).some(({ family }) => family === "Servers"),
        )
    : callsIn(anywhere).length > 0;
  return mayFit ? runsAlong(tracer, [...through, node]).flatMap(callsIn) : [];
}

/** The text of a constant, or else the declaration of a name. Neither needs tracing. */
function identityOf(project: Project, expression: ts.Expression): string | ts.Node | undefined {
  const node = unwrap(expression);
  if (ts.isStringLiteralLike(node)) return node.text;
  const declaration = declarationOf(project, node);
  if (!declaration || !project.isOwn(declaration)) return undefined;
  const held = (declaration as ts.VariableDeclaration).initializer;
  return held && ts.isStringLiteralLike(unwrap(held)) ? identityOf(project, held) : declaration;
}

export function invocationsNamed(project: Project, name: string): Invocation[] {
  const index = project.index();
  const found = (name === COMPUTED ? [name] : namesFor(project, [name])).flatMap((each): Invocation[] => {
    if (!/^[A-Z]/.test(each)) return index.calls.get(each) ?? [];
    const uses = [...(index.identifiers.get(each) ?? []), ...(index.accesses.get(each) ?? [])];
    return uses.flatMap((use) => invocationOf(use) ?? []);
  });
  return found.filter((node) => !project.isInTest(node));
}

/** The decorator that `node` is part of, or else those that use the function or constant that holds it. */
function decoratorsUsing(project: Project, node: ts.Node, wrappers = 0): ts.Decorator[] {
  const decorator = ts.findAncestor(node, ts.isDecorator);
  if (decorator) return project.isInTest(decorator) ? [] : [decorator];
  const holder = topLevelHolder(node);
  if (!holder || wrappers === MOST_WRAPPERS) return [];
  return referencesTo(project, holder).flatMap((use) => decoratorsUsing(project, use, wrappers + 1));
}
