// Finds the entries of packages that have no model: the functions that start-up code hands to them, and the methods
// under their decorators.
import { uniqueBy } from "../../base/collections.js";
import { takesSecret } from "../../base/secret-names.js";
import { shownSubject } from "../../base/secrets.js";
import type { Expression, LibraryCall } from "../../libraries/code.js";
import { aroundIsUnknown } from "../../libraries/entries.js";
import {
  CONFIGURES_TOOL,
  isHandlerOption,
  isMessageOption,
  isRegistering,
  isStartUpEvent,
  keysOf,
  mayStartUp,
  runsAtOnce,
  tellsProgress,
  TEST_RUNNERS,
} from "../../libraries/handlers.js";
import { librariesOf, rowFor } from "../../libraries/rows.js";
import type { Project } from "../../project/project.js";
import { declarationOf, referencesTo } from "../../project/references.js";
import { isPromised } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { holderOfValue, nameOf, writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  declaredName,
  hasModifier,
  invocationOf,
  isAsync,
  isDiscarded,
  isFn,
  isInvocation,
  isReturned,
  ownNodes,
  resultOf,
  scopeOf,
  unwrap,
  walk,
  wrapped,
  type Invocation,
} from "../../syntax/nodes.js";
import { callsOf } from "../values/calls-of.js";
import { frameAt } from "../values/frames.js";
import { usesOf } from "../values/uses.js";
import type { Tracer } from "../values/value.js";
import { declaredExpression } from "./expression.js";
import { libraryCallsAt } from "./library-call.js";
import type { Registration } from "./registrations.js";
import { callsInEachRun } from "./search.js";
import { sourceOf } from "./source.js";

/** The most calls that may lie between a module's top-level code and the call that registers. */
const MOST_CALLERS = 4;

/** Tells whether a model says that a library starts this function. */
export type IsModelledEntry = (fn: ts.Node) => boolean;

/**
 * Whether code runs at start-up. `uncalled` means that only outside code may call it, as with an extension's
 * `activate`.
 */
type StartUp = "sure" | "uncalled" | undefined;

function isUnmodelled(call: LibraryCall): boolean {
  const { package: name, isUnresolved } = call.receiver;
  if (isUnresolved || TEST_RUNNERS.test(name)) return false;
  return librariesOf(name).every(({ isPartial }) => isPartial) && !rowFor(call);
}

function holdsFunction(argument: ts.Expression): boolean {
  const node = unwrap(argument);
  const isHeld = (member: ts.ObjectLiteralElementLike): boolean =>
    isFn(ts.isPropertyAssignment(member) ? unwrap(member.initializer) : member) ||
    isHandlerOption(declaredName(member) ?? "");
  return isFn(node) || (ts.isObjectLiteralExpression(node) && node.properties.some(isHeld));
}

/** Whether an argument has an option such as `eachMessage`, whose function is kept even if the call is awaited. */
function hasMessageOption(argument: ts.Expression): boolean {
  return (
    ts.isObjectLiteralExpression(argument) && argument.properties.some((each) => isMessageOption(declaredName(each)))
  );
}

/** Tracing a callee is slow, so most calls are ruled out by how they are written. */
function mayRegister(project: Project, node: Invocation): boolean {
  const given = argumentsOf(node).map(unwrap);
  const [first] = given;
  if (!first || ts.isDecorator(node.parent) || given.every(ts.isLiteralExpression)) return false;
  const name = writtenName(calleeOf(node));
  const text = ts.isStringLiteralLike(first) ? first.text : undefined;
  // Skip hooks, calls that run their function at once, and unnamed callees such as `rule()(fn)`, which only wrap it.
  if (/^use[A-Z]|[^\w$]/.test(name) || runsAtOnce(name)) return false;
  const hasFunction = given.some(holdsFunction);
  if (ts.isSourceFile(scopeOf(node)))
    return hasFunction || isRegistering(name, text) || (text !== undefined && given.length > 1);
  const mayHaveKey =
    !isFn(first) && (given.length > 1 || (name !== "subscribe" && ts.isObjectLiteralExpression(first)));
  const fits = isRegistering(name, text)
    ? name !== "subscribe" || mayHaveKey
    : hasFunction && mayHaveKey && isDiscarded(node);
  if (!fits && !given.some(hasMessageOption)) return false;
  if (ts.findAncestor(node, (outer) => isFn(outer) && rendersJsx(project, outer))) return false;
  const callee = declarationOf(project, calleeOf(node));
  return !(callee && isFn(callee) && !ts.isAccessor(callee) && project.isOwn(callee));
}

/** Whether the project calls a method of an options object itself. If so, it is a helper and not a handler. */
function isOwnHelper(project: Project, member: Expression): boolean {
  const { node } = sourceOf(member);
  return node !== undefined && ts.isMethodDeclaration(node) && usesIn(project, node).some((use) => invocationOf(use));
}

/** The last function among the arguments, or else those in the options, each with its option's name. */
function functionsGiven(project: Project, call: LibraryCall): { fn: Expression; option?: string }[] {
  const last = call.arguments.findLast((each) => each.isFunction());
  if (last) return [{ fn: last }];
  const members = call.arguments.filter((each) => each.isObject()).flatMap((each) => each.members());
  const options = (fits: (name: string) => boolean): ReturnType<typeof functionsGiven> =>
    members
      .filter(({ name, value }) => fits(name) && value.isFunction() && !isOwnHelper(project, value))
      .map(({ name, value }) => ({ fn: value, option: name }));
  const named = options(isHandlerOption);
  return named.length > 0 || !isRegistering(call.name) ? named : options((name) => !/^use[A-Z]/.test(name));
}

/**
 * The evidence of start-up that a function needs to count as a handler. It is undefined if the package seems to run the
 * function at once, as a retry does, or only to wrap it.
 */
function keepsForLater(tracer: Tracer, node: Invocation, call: LibraryCall, fn: Expression, option = ""): StartUp {
  const [key] = keysOf(call);
  // `subscribe` with no key usually reads an observable, so it counts only at a module's top level.
  if (call.name === "subscribe" && call.argument(0).elements()[0]?.constant() === undefined && !isMessageOption(option))
    return ts.isSourceFile(scopeOf(node)) ? "sure" : undefined;
  if (isMessageOption(option)) return "uncalled";
  const holder = holderOfValue(node);
  if (isRegistering(call.writtenName(), key)) {
    if (key === undefined && isWrapping(tracer.project, node, holder)) return undefined;
    return tellsProgress(key) ? "sure" : "uncalled";
  }
  if (isPromised(node)) return undefined;
  const isUnused = isDiscarded(resultOf(node));
  if (key !== undefined && isUnused) return "uncalled";
  const isRunElsewhere = holder && referencesTo(tracer.project, holder).some(isRunOrPassed);
  if (!isUnused && (!holder || isRunElsewhere || isReturned(node))) return undefined;
  const waits = sourceOf(fn)
    .values()
    .some((value) => value.kind === "closure" && isAsync(value.node));
  return waits ? "sure" : undefined;
}

/** Whether a call's result is a function for the project's own use, as in `const rename = action(fn)`. */
function isWrapping(project: Project, node: Invocation, holder: ts.Node | undefined): boolean {
  if (!holder || ts.isExportAssignment(holder)) return false;
  return !ts.isVariableDeclaration(holder) || referencesTo(project, holder).some((use) => invocationOf(use));
}

/** The arguments that a package passes to its handler, as values of that package. */
export function parametersGiven(call: LibraryCall): Expression[] {
  return [0, 1, 2, 3].map((index) => call.parameter(index));
}

function handler(node: ts.Node, call: LibraryCall, fn: Expression, suffix?: string): Registration {
  const name = call.writtenName();
  const keys = takesSecret(name) ? [] : keysOf(call).flatMap((key) => shownSubject(key, name) ?? []);
  // With no key, the module's constant that holds the result tells it apart from similar handlers.
  const holder = keys.length === 0 && ts.isSourceFile(scopeOf(node)) ? holderOfValue(node) : undefined;
  const held = holder && !ts.isExportAssignment(holder) ? nameOf(holder)?.name : undefined;
  const system = call.receiver.libraries[0]?.system ?? call.receiver.package;
  const starts = (keys.length > 0 ? keys : [undefined]).map((key) => ({
    label: [name, key ?? held, suffix].filter(Boolean).join(" "),
    note: aroundIsUnknown(system),
  }));
  return {
    kind: "handler",
    actor: system,
    node,
    handler: fn,
    starts: () => starts,
    given: isInvocation(node) ? parametersGiven(call) : undefined,
  };
}

/** The functions that a call hands to a package with no model, for that to call later. */
export function handlersGivenBy(tracer: Tracer, node: Invocation, isEntry: IsModelledEntry, depth = 0): Registration[] {
  const { project } = tracer;
  if (!mayRegister(project, node) || project.isInTest(node)) return [];
  if (CONFIGURES_TOOL.test(project.paths.shown(node.getSourceFile().fileName))) return [];
  const isKnown = (fn: Expression): boolean =>
    sourceOf(fn)
      .values()
      .some((value) => value.kind === "closure" && isEntry(value.node));
  const found = callsInEachRun(tracer, node, isUnmodelled).flatMap((call) => {
    const given = functionsGiven(project, call);
    return given.flatMap(({ fn, option }) => {
      const needed = keepsForLater(tracer, node, call, fn, option);
      const startUp = needed && startUpOf(tracer, node, isEntry, depth);
      if (!startUp || (needed === "sure" && startUp !== "sure") || isKnown(fn)) return [];
      return [handler(node, call, fn, given.length > 1 || keysOf(call).length === 0 ? option : undefined)];
    });
  });
  return uniqueBy(found, ({ starts }) => starts()[0]!.label);
}

/** Whether code runs while the application is set up, and not for a request, a message or a render. */
function startUpOf(tracer: Tracer, node: ts.Node, isEntry: IsModelledEntry, depth: number): StartUp {
  const scope = scopeOf(node);
  if (ts.isSourceFile(scope)) return "sure";
  if (depth >= MOST_CALLERS || rendersJsx(tracer.project, scope) || (isFn(scope) && isEntry(scope))) return undefined;
  const isMade = ts.isConstructorDeclaration(scope) || !isFn(scope);
  const declaration = isMade ? (ts.findAncestor(scope, ts.isClassLike) ?? scope) : scope;
  return startUpOfValue(tracer, declaration, isEntry, depth, isMade);
}

/**
 * Whether a value is run at start-up.
 * @param value A function, a class, or a call that gives a function.
 */
function startUpOfValue(
  tracer: Tracer,
  value: ts.Node,
  isEntry: IsModelledEntry,
  depth: number,
  isMade = false,
): StartUp {
  const { project } = tracer;
  if (ts.isExpression(value) && isReturned(value)) return startUpOfResult(tracer, scopeOf(value), isEntry, depth + 1);
  const holder = ts.isExpression(value) ? holderOfValue(value) : value;
  // At the top level this is an export. Inside a function, as in `input.onchange = …`, it is an event handler.
  if (holder && (ts.isExportAssignment(holder) || ts.isBinaryExpression(holder)))
    return ts.isSourceFile(scopeOf(holder)) ? "uncalled" : undefined;
  const isInPlace = !holder || (ts.isExpression(value) && isInvocation(wrapped(value).parent));
  const uses = (isInPlace ? [value] : usesIn(project, holder)).filter(isRunOrPassed);
  if (uses.length === 0) {
    const isMethod = ts.isClassElement(holder ?? value) || ts.isObjectLiteralElement(holder ?? value);
    return isMade || (holder && mayStartUp(declaredName(holder) ?? "", isMethod)) ? "uncalled" : undefined;
  }
  return surest(
    uses.map((use) =>
      isRunLater(tracer, use, isEntry, depth + 1) ? undefined : startUpOf(tracer, use, isEntry, depth + 1),
    ),
  );
}

/** Whether a factory's result is run at start-up. The result may run long after the factory does. */
function startUpOfResult(tracer: Tracer, factory: ts.Node, isEntry: IsModelledEntry, depth: number): StartUp {
  if (depth >= MOST_CALLERS) return undefined;
  const { calls } = callsOf(tracer.project, factory);
  if (calls.length > 0) return surest(calls.map((call) => startUpOfValue(tracer, call, isEntry, depth)));
  const holder = ts.isExpression(factory) ? holderOfValue(factory) : factory;
  const isDefault = holder && (ts.isExportAssignment(holder) || hasModifier(holder, ts.SyntaxKind.DefaultKeyword));
  return isDefault ? "uncalled" : undefined;
}

function surest(found: StartUp[]): StartUp {
  return found.includes("sure") ? "sure" : found.find(Boolean);
}

function usesIn(project: Project, declaration: ts.Node): ts.Node[] {
  const uses = ts.isClassLike(declaration) ? referencesTo(project, declaration) : usesOf(project, declaration).places;
  return uses.filter((use) => !project.isInTest(use));
}

function isRunOrPassed(use: ts.Node): boolean {
  return invocationOf(use) !== undefined || isInvocation(wrapped(use).parent);
}

function rendersJsx(project: Project, scope: ts.Node): boolean {
  if (scope.getSourceFile().fileName.endsWith("ts")) return false;
  return project.ofText("rendersJsx", scope, () =>
    ownNodes(scope, ts.isJsxOpeningLikeElement).some((element) =>
      ts.findAncestor(element, (node) => (node === scope ? "quit" : isReturned(node))),
    ),
  );
}

/** Whether this use passes a function to a call that runs it on events or renders. */
function isRunLater(tracer: Tracer, use: ts.Node, isEntry: IsModelledEntry, depth: number): boolean {
  const call = wrapped(use).parent;
  if (invocationOf(use) || !isInvocation(call)) return false;
  const calls = libraryCallsAt(tracer, call, frameAt(tracer, call));
  if (calls.some((each) => rowFor(each)?.library.family === "Front ends")) return true;
  return (
    !calls.some((each) => isStartUpEvent(keysOf(each)[0])) && handlersGivenBy(tracer, call, isEntry, depth).length > 0
  );
}

/**
 * The handlers under unmodelled decorators. If the project calls the method itself, a decorator such as one for a
 * transaction only wraps it.
 */
export function handlersDecorated(tracer: Tracer, member: ts.Node): Registration[] {
  const { project } = tracer;
  if (!ts.isMethodDeclaration(member) || !ts.getDecorators(member) || project.isInTest(member)) return [];
  const method = declaredExpression(tracer, member);
  if (method.decorators().some((call) => rowFor(call)?.row.entry)) return [];
  const decorators = method.decorators().filter(isUnmodelled);
  const registering = decorators.filter((call) => isRegistering(call.name, keysOf(call)[0] ?? "/"));
  if (decorators.length === 0) return [];
  if (registering.length === 0 && usesIn(project, member).length > 0) return [];
  const chosen = registering.length > 0 ? registering : [decorators.find((call) => keysOf(call)[0]) ?? decorators[0]!];
  return chosen.map((call) => handler(member, call, method));
}

/** All handlers of the project. This reads every file. */
export function allHandlers(tracer: Tracer, isEntry: IsModelledEntry): Registration[] {
  const { project } = tracer;
  const found: Registration[] = [];
  for (const file of project.files.filter((each) => !project.isInTest(each))) {
    walk(file, (node) => {
      if (isInvocation(node)) found.push(...handlersGivenBy(tracer, node, isEntry));
      else found.push(...uniqueBy(handlersDecorated(tracer, node), (each) => each.node));
      return !ts.isTypeNode(node);
    });
  }
  return found;
}
