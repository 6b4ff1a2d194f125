// Finds the entries that are registered with libraries, for one piece of code or for the whole project.
import { once, remember, uniqueBy } from "../../base/collections.js";
import { shownText } from "../../base/secrets.js";
import type { Decorated, Expression, LibraryCall } from "../../libraries/code.js";
import type { Registers, Start } from "../../libraries/entries.js";
import type { ExportedEntry, FileEntries, FoundEntry } from "../../libraries/files.js";
import { configuredLibraries } from "../../libraries/configured.js";
import type { Library } from "../../libraries/model.js";
import { LIBRARIES } from "../../libraries/index.js";
import { methodsOf, rowFor } from "../../libraries/rows.js";
import { HTTP_METHODS } from "../../libraries/servers/paths.js";
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { COMPUTED, mayTakePath } from "../../project/scan.js";
import { idOf, ts } from "../../syntax/compiler.js";
import { holderOfValue, writtenName } from "../../syntax/names.js";
import {
  accessOn,
  argumentsOf,
  calleeOf,
  declaredName,
  invocationOf,
  isFn,
  isInvocation,
  isWithin,
  scopeOf,
  unwrap,
  walk,
  wrapped,
  type Invocation,
} from "../../syntax/nodes.js";
import { callsOf, isUncalled } from "../values/calls-of.js";
import { usesOf } from "../values/uses.js";
import type { Tracer } from "../values/value.js";
import { computedName } from "./call-runs.js";
import { declaredEntries, holderOrSelf, type Declared } from "./declared.js";
import { dispatchedAt, mayBeRow } from "./dispatch-tables.js";
import { declaredExpression } from "./expression.js";
import { entriesIn } from "./files.js";
import { chainsFrom, isMadeOf, writtenAt } from "./helped.js";
import { allHandlers, handlersDecorated, handlersGivenBy, parametersGiven, type IsModelledEntry } from "./handlers.js";
import { callsInEachRun, invocationsNamed, isInUse, mayGiveHandler, registers, searchIn } from "./search.js";
import { sourceOf } from "./source.js";
import { keepingIn } from "./stored.js";
import { subscribedBy } from "./subscribers.js";

export interface Registration extends Omit<ExportedEntry, "part">, Pick<Registers, "isProcedure"> {
  /** The call that registers it, or the declaration that is decorated or exported. */
  node: ts.Node;
  handler: Expression;
  /** The handler's arguments, when no signature gives them. */
  given?: Expression[];
  /** Whether the model found the handler inside an export, so that it cannot be read from the syntax of `node`. */
  isHeld?: boolean;
}

const BUILT_IN = registeringIn(LIBRARIES);
const METHODS = `${HTTP_METHODS} all`.split(" ");
/** How many calls may wrap a handler on its way to the one that registers it. */
const MOST_WRAPPERS = 4;

interface Registering {
  packages: string[];
  entry: Registers;
  names: Set<string>;
  /** The names that may be those of decorators. */
  decorators: RegExp;
}

function registeringIn(libraries: Library[]): Registering[] {
  return libraries.flatMap(({ packages, rows, isConfigured }) =>
    rows.flatMap((row) =>
      row.entry
        ? [
            {
              packages,
              entry: row.entry,
              names: methodsOf(row),
              decorators: isConfigured || row.entry.isDecorator ? /^/ : /^[A-Z]/,
            },
          ]
        : [],
    ),
  );
}

function registering(project: Project): Registering[] {
  return project.memo("registering", "", () => [...registeringIn(configuredLibraries(project.config)), ...BUILT_IN]);
}

function registration(
  tracer: Tracer,
  entry: Registers,
  call: LibraryCall,
  node: ts.Node,
  handler: Expression,
  decorated?: Decorated,
): Registration {
  const starts = (): Start[] => entry.starts?.(call, searchIn(tracer), decorated) ?? [{ label: entry.label?.(call) }];
  const given = rowFor(call)?.library.isConfigured && !decorated ? parametersGiven(call) : undefined;
  return withShownStarts({ ...entry, node, handler, starts, given });
}

function withShownStarts(found: Registration): Registration {
  const shown = (start: Start): Start => ({ ...start, label: start.label && shownText(start.label) });
  return { ...found, starts: once(() => uniqueBy(found.starts(), ({ label }) => label).map(shown)) };
}

function declaredRegistrations(tracer: Tracer, fits: (entry: Declared) => boolean): Registration[] {
  return declaredEntries(tracer).filter(fits).map(withShownStarts);
}

/** What a call registers, itself or through helpers of the project, in each run of its function. */
export function registeredBy(tracer: Tracer, node: Invocation): Registration[] {
  const own = registeredIn(tracer, [node]);
  const chains =
    own.length === 0 && mayHaveHelpers(tracer.project)
      ? chainsFrom(tracer, node, (inner) => mayRegister(tracer.project, inner))
      : [];
  return [...own, ...chains.flatMap((chain) => registeredIn(tracer, chain))].filter((each) => each.node === node);
}

/** What the last call of a chain registers, in the runs that the earlier calls lead to. */
function registeredIn(tracer: Tracer, chain: Invocation[]): Registration[] {
  const { project } = tracer;
  const node = chain.at(-1)!;
  if (!mayRegister(project, node) || isGenerated(node)) return [];
  const known = project.memo("registered", tracer, () => new Map<string, Registration[]>());
  return remember(known, chain.map(idOf).join(), () => {
    const calls = callsInEachRun(tracer, node, registers, chain.slice(0, -1));
    if (calls.some((call) => rowFor(call)!.row.entry!.kind === "route") && isUnusedHelper(project, node)) return [];
    // Prefer traced receivers, since a type annotation is only a fallback for unseen callers.
    const made = calls.filter(({ receiver }) => !receiver.annotated);
    return (made.length > 0 ? made : calls).flatMap((call) => {
      const entry = rowFor(call)!.row.entry!;
      const handler = entry.handler ? entry.handler(call) : call.arguments.findLast((each) => each.isFunction());
      const place = isPlacedAtCaller(entry) ? writtenAt(tracer, call) : node;
      return handler?.isGiven() ? [registration(tracer, entry, call, place, handler)] : [];
    });
  });
}

/** Whether a route's path is a parameter of a function that nothing calls. Such a route would match any request. */
function isUnusedHelper(project: Project, node: Invocation): boolean {
  const [path] = argumentsOf(node).map(unwrap);
  const declaration = path && ts.isIdentifier(path) ? declarationOf(project, path) : undefined;
  const fn = declaration && ts.isParameter(declaration) ? declaration.parent : undefined;
  return fn !== undefined && !ts.isConstructorDeclaration(fn) && isUncalled(project, fn);
}

/** Whether a node is in a generated function. Those are skipped, since a model reads their source instead. */
function isGenerated(node: ts.Node): boolean {
  const name = declaredName(scopeOf(node)) ?? "";
  return LIBRARIES.some(
    ({ generated }) => generated?.exports.includes(name) && node.getSourceFile().text.includes(generated.signature),
  );
}

/** Whether an entry of this kind is located at the helper's caller, which passes its key and its handler. */
function isPlacedAtCaller({ kind, isProcedure }: Registers): boolean {
  return (kind === "route" || kind === "listener") && !isProcedure;
}

function mayHaveHelpers(project: Project): boolean {
  return project.memo("mayHaveHelpers", "", () =>
    registering(project).some(({ entry, packages }) => isPlacedAtCaller(entry) && isInUse(project, packages)),
  );
}

function hasRouters(project: Project): boolean {
  return project.memo("hasRouters", "", () =>
    registering(project).some(({ names, packages }) => names.has("post") && isInUse(project, packages)),
  );
}

function mayRegister(project: Project, node: Invocation): boolean {
  const name = writtenName(calleeOf(node));
  const isNamed = (): boolean =>
    registering(project).some(({ names, packages }) => names.has(name) && isInUse(project, packages));
  return (computedName(node) ? hasRouters(project) : isNamed()) && mayGiveHandler(project, node);
}

function decoratedBy(tracer: Tracer, decorated: Decorated): Registration[] {
  const { decorator, declaration, owner } = decorated;
  const entry = rowFor(decorator)?.row.entry;
  const isClass = ts.isClassLike(sourceOf(declaration).node!);
  if (!entry || isClass !== (entry.method !== undefined)) return [];
  const handler = isClass ? owner.methods().find((method) => method.name() === entry.method) : declaration;
  return handler ? [registration(tracer, entry, decorator, sourceOf(handler).node!, handler, decorated)] : [];
}

/** @param declaration A function, or what holds one. */
export function registrationsOf(tracer: Tracer, declaration: ts.Node, held: ts.Node | undefined): Registration[] {
  const modelled = modelledRegistrations(tracer, declaration, held);
  if (modelled.length > 0) return modelled;
  const own = ownRegistrationsOf(tracer, declaration, held);
  if (own.length > 0) return own;
  const givenBy = (call: Invocation): Registration[] => unmodelledHandlers(tracer, call);
  if (held && isInvocation(held)) return givenBy(held);
  const decorated = handlersDecorated(tracer, declaration);
  return decorated.length > 0 ? decorated : whereGiven(tracer, declaration, held, givenBy);
}

/** What a call, a property or an element adds to a bus or a table of the project's own. */
export function ownRegistrationsAt(tracer: Tracer, node: ts.Node): Registration[] {
  const known = tracer.project.memo("ownRegistrations", tracer, () => new Map<ts.Node, Registration[]>());
  const serving = (fn: ts.Node): Registration[] => {
    const modelled = modelledRegistrations(tracer, fn, fn);
    return modelled.length > 0 ? modelled : whereGiven(tracer, fn, fn, (call) => unmodelledHandlers(tracer, call));
  };
  return remember(known, node, () => {
    const rows = dispatchedAt(tracer, node, serving);
    if (!isInvocation(node)) return rows;
    const own = rows.length > 0 ? rows : subscribedBy(tracer, node);
    return own.length > 0 && registeredBy(tracer, node).length > 0 ? [] : own;
  });
}

function ownRegistrationsOf(tracer: Tracer, declaration: ts.Node, held: ts.Node | undefined): Registration[] {
  const own = ownRegistrationsAt(tracer, declaration);
  if (own.length > 0 || (held === declaration && !isFn(declaration))) return own;
  const inRow = (place: ts.Node): Registration[] => {
    const { parent } = wrapped(place);
    if (ts.isObjectLiteralElement(parent)) return ownRegistrationsAt(tracer, parent);
    return ts.isArrayLiteralExpression(parent) ? ownRegistrationsAt(tracer, place) : [];
  };
  return whereGiven(tracer, declaration, held, (call) => ownRegistrationsAt(tracer, call), inRow);
}

/** All subscribers of the project's own buses, and all rows of its own tables of routes. This reads every file. */
export function allOwnRegistrations(tracer: Tracer): Registration[] {
  const { project } = tracer;
  const places: ts.Node[] = [];
  for (const file of project.files.filter((each) => !project.isInTest(each))) {
    walk(file, (node) => {
      if (isFn(node) && keepingIn(project, node)) places.push(...callsOf(project, node).calls);
      if (mayBeRow(node)) places.push(node);
      return !ts.isTypeNode(node);
    });
  }
  return [...new Set(places)].flatMap((node) => ownRegistrationsAt(tracer, node));
}

function modelledEntryTest(tracer: Tracer): IsModelledEntry {
  return (fn) => modelledRegistrations(tracer, fn, fn).length > 0;
}

/** The functions that a call hands to a package with no model. Without a call, all such entries of the project. */
export function unmodelledHandlers(tracer: Tracer, call?: Invocation): Registration[] {
  const isEntry = modelledEntryTest(tracer);
  return call ? handlersGivenBy(tracer, call, isEntry) : allHandlers(tracer, isEntry);
}

function modelledRegistrations(tracer: Tracer, declaration: ts.Node, held: ts.Node | undefined): Registration[] {
  const own = held && isInvocation(held) ? registeredBy(tracer, held) : [];
  if (own.length > 0) return own;
  const declared = declaredRegistrations(
    tracer,
    ({ node }) => node === declaration || node === holderOfValue(declaration),
  );
  if (declared.length > 0 || (held === declaration && !isFn(declaration))) return declared;
  const found = [
    ...decorationsOf(tracer, declaration),
    ...exportedFrom(tracer, declaration.getSourceFile()).filter(({ node }) => node === declaration),
  ];
  if (found.length > 0) return found;
  const declaredAt = (place: ts.Node): Registration[] =>
    declaredRegistrations(tracer, ({ node }) => isWithin(place, node) && scopeOf(place) === scopeOf(node));
  return whereGiven(tracer, declaration, held, (call) => registeredBy(tracer, call), declaredAt);
}

/** The registrations made by the calls that a function is passed to. */
function whereGiven(
  tracer: Tracer,
  declaration: ts.Node,
  held: ts.Node | undefined,
  givenBy: (call: Invocation) => Registration[],
  declaredAt = (_place: ts.Node): Registration[] => [],
): Registration[] {
  const isGivenAt = (place: ts.Node, { handler }: Registration, all: Registration[]): boolean => {
    const { node, values } = sourceOf(handler);
    const fn = held ?? declaration;
    const isWritten = node !== undefined && isWithin(place, node);
    if (values().some((value) => value.kind === "closure" && value.node === fn) || (isWritten && all.length === 1))
      return true;
    const isForEachRun = isWritten || !node || !isWithin(node, all[0]!.node);
    return isForEachRun && (isFn(fn) ? isMadeOf(tracer, handler, fn) : isWritten || isWithin(place, all[0]!.node));
  };
  const start =
    isFn(declaration) && ts.isExpression(declaration) ? (holderOfValue(declaration) ?? declaration) : declaration;
  const places =
    ts.isExportAssignment(start) || ts.isBinaryExpression(start) ? [] : usesOf(tracer.project, start).places;
  return (ts.isObjectLiteralElement(start) ? [start, ...places] : places)
    .filter((place) => !tracer.project.isInTest(place))
    .flatMap((place) => [
      ...callsGiven(place).flatMap((call) => givenBy(call).filter((each, _, all) => isGivenAt(place, each, all))),
      ...declaredAt(place),
    ]);
}

function decorationsOf(tracer: Tracer, member: ts.Node): Registration[] {
  const type = member.parent;
  if (!ts.isClassElement(member) || !ts.isClassLike(type)) return [];
  const owner = declaredExpression(tracer, type);
  return [declaredExpression(tracer, member), owner]
    .flatMap((declaration) => declaration.decorators().map((decorator) => ({ decorator, declaration, owner })))
    .flatMap((decorated) => decoratedBy(tracer, decorated))
    .filter(({ node }) => node === member);
}

/** The calls that have `place` in an argument, directly, in a list or an object, or inside a wrapper. */
function callsGiven(place: ts.Node): Invocation[] {
  const calls: Invocation[] = [];
  const access = ts.isExpression(place) ? accessOn(place) : undefined;
  if (invocationOf(place) || access) return [];
  for (let node = wrapped(place); calls.length < MOST_WRAPPERS; node = wrapped(node.parent)) {
    const { parent } = node;
    if (isInvocation(parent) && !invocationOf(node)) calls.push(parent);
    else if (
      !ts.isArrayLiteralExpression(parent) &&
      !ts.isObjectLiteralExpression(parent) &&
      !ts.isObjectLiteralElement(parent)
    )
      break;
  }
  return calls;
}

/**
 * @param wanted Whether to look for the entries that a call or decorator of this name registers.
 * @param callsOf Finds the candidate calls of a name.
 */
export function allRegistrations(
  tracer: Tracer,
  wanted: (entry: Registers, name: string) => boolean,
  callsOf = (name: string): Invocation[] => invocationsNamed(tracer.project, name),
): Registration[] {
  const { project } = tracer;
  const inUse = registering(project).filter(({ packages }) => isInUse(project, packages));
  const searches = inUse.flatMap(({ packages, entry, names, decorators }) =>
    [...names].filter((name) => wanted(entry, name)).map((name) => ({ packages, name, decorators })),
  );
  const computed = searches.some(({ name }) => METHODS.includes(name)) ? invocationsNamed(project, COMPUTED) : [];
  return [
    ...[...new Set([...searches.flatMap(({ name }) => callsOf(name)), ...computed])].flatMap((node) =>
      registeredIn(tracer, [node]),
    ),
    ...uniqueBy(searches, ({ packages, name }) => `${packages[0]} ${name}`)
      .flatMap(({ packages, name, decorators }) =>
        decorators.test(name) ? searchIn(tracer).decorated(packages, name) : [],
      )
      .flatMap((decorated) => decoratedBy(tracer, decorated)),
    ...declaredEntries(tracer, (entry) => wanted(entry, "")).map(withShownStarts),
  ];
}

/** The entries that libraries find in a file, by its path and its exports. */
export function exportedFrom(tracer: Tracer, file: ts.SourceFile): Registration[] {
  const known = tracer.project.memo("exported", tracer, () => new Map<ts.SourceFile, Registration[]>());
  return remember(known, file, () => asRegistrations(tracer, entriesIn(tracer, searchIn(tracer), file)));
}

function asRegistrations({ project }: Tracer, found: FoundEntry[]): Registration[] {
  return found.flatMap(({ exported: { value }, entry: { part, handler, ...entry } }) => {
    const { node } = sourceOf(part ?? value);
    if (!node || !project.isOwn(node)) return [];
    const held = handler ?? part;
    return [{ ...entry, node: holderOrSelf(node), handler: held ?? value, isHeld: !!held, starts: once(entry.starts) }];
  });
}

/**
 * The file-based entries.
 * @param namedAs Limits them to one kind.
 * @param path Routes that cannot match this path may be left out.
 */
export function exportedRegistrations(tracer: Tracer, namedAs?: FileEntries["namedAs"], path = ""): Registration[] {
  return asRegistrations(
    tracer,
    searchIn(tracer).files.entries(namedAs, (route) => mayTakePath(route, path)),
  );
}

/** The entries in files that a symbol such as `GET /orders`, `layout /orders` or `job receipt` may name. */
export function filedAs(tracer: Tracer, name: string): Registration[] {
  if (/^(job|listener|handler) /.test(name)) return exportedRegistrations(tracer, "job");
  const [, word, path] = /^(\w+)\s+(\/.*)$/s.exec(name) ?? [];
  return word ? exportedRegistrations(tracer, "request", word === "layout" ? "" : path) : [];
}
