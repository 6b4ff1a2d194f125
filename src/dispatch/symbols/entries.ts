// Finds the function whose flow is drawn for a named node.
import { once } from "../../base/collections.js";
import type { View } from "../../config/view.js";
import { describeProblem } from "../../flow/analysis.js";
import type { Code, Entry, Wrapper } from "../../flow/code.js";
import type { Start } from "../../libraries/entries.js";
import { idOf, ts } from "../../syntax/compiler.js";
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { callSubject } from "../facts/guard-subjects.js";
import { namesIn } from "../facts/subjects.js";
import { argumentsFor, withLayers } from "../libraries/around.js";
import {
  exportedFrom,
  filedAs,
  ownRegistrationsAt,
  registeredBy,
  registrationsOf,
  unmodelledHandlers,
  type Registration,
} from "../libraries/registrations.js";
import { onRoute } from "../libraries/route-facts.js";
import { handlersOf } from "../libraries/routes.js";
import { noteOn, shadowOf } from "../libraries/shadows.js";
import { sharedWay } from "../libraries/shared-routes.js";
import { itemOf, sourceOf } from "../libraries/source.js";
import type { Resolver } from "../resolve/resolver.js";
import { lifelineOf } from "../resolve/lifelines.js";
import { createResolver } from "../resolve/routines.js";
import { mayBeFunction } from "../resolve/runs.js";
import { ownTarget, tagsOf } from "../resolve/targets.js";
import { nameNode, nameOf, writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  declaredName,
  decoratorsOf,
  isAccess,
  isAssignment,
  isFn,
  isFunctionLiteral,
  isInvocation,
  isWithin,
  rootOf,
  scopeOf,
  unwrap,
  type Invocation,
} from "../../syntax/nodes.js";
import { calleesOf } from "../values/callees.js";
import { decorated } from "../values/decorators.js";
import { frameAt, frameFor, thisIn } from "../values/frames.js";
import { closure, type Closure, type Frame, type Tracer, type Values } from "../values/value.js";
import { findSymbol, registeredName, sharedTracer, suggestSymbols, type Match } from "./lookup.js";

/** The expression that a variable, property, assignment or route holds. */
export function heldValue(node: ts.Node): ts.Expression | undefined {
  if (ts.isShorthandPropertyAssignment(node)) return node.name;
  if (ts.isExportAssignment(node)) return unwrap(node.expression);
  if (isAssignment(node)) return unwrap(node.right);
  const value = ts.isExpression(node)
    ? node
    : ts.isParameter(node)
      ? undefined
      : (node as ts.VariableDeclaration).initializer;
  return value && unwrap(value);
}

interface Held {
  fn: Closure;
  /** The functions that it wraps. */
  wrapped: ts.Node[];
}

/** @param name Selects a registration, when one call registers something for each caller of its function. */
function heldFunction(tracer: Tracer, node: ts.Node, name?: string): Held | undefined {
  const filed = name === undefined ? [] : routeFilesOf(tracer, node, name);
  const inFile = filed.length > 0 ? filed : exportedFrom(tracer, node.getSourceFile());
  const holding = inFile.find((each) => each.node === node && each.isHeld);
  if (holding) return handlerOf(tracer, holding);
  if (isFn(node)) return { fn: closure(node, frameAt(tracer, node)), wrapped: [] };
  if (ts.isBindingElement(node)) {
    const [fn] = ts.isSourceFile(scopeOf(node)) ? handlersOf(tracer, tracer.declared(node, tracer.top)) : [];
    return fn && { fn, wrapped: [] };
  }
  const value = heldValue(node);
  if (!value) return undefined;
  const isHandler = value === node && name?.startsWith("handler ");
  const isOwn = value === node && name !== undefined && isInvocation(value);
  const modelled = isInvocation(value)
    ? [...registeredBy(tracer, value), ...(isOwn ? ownRegistrationsAt(tracer, value) : [])]
    : [];
  const registered =
    isInvocation(value) && isHandler && modelled.length === 0 ? unmodelledHandlers(tracer, value) : modelled;
  const meant = (name === undefined ? undefined : wayNamed(registered, name)?.registration) ?? registered[0];
  if (meant) return handlerOf(tracer, meant);
  // If the symbol names the call itself, the call is a route, so use its handler and not its result.
  return value === node && isInvocation(value) ? lastFunctionGiven(tracer, value) : functionIn(tracer, value);
}

/**
 * The start with this name among the registrations, or else the first start.
 * @param symbol May name a method by the class that inherits it.
 */
function wayNamed(
  registrations: Registration[],
  name: string,
  symbol = name,
): { registration: Registration; start: Start } | undefined {
  const ways = registrations.flatMap((registration) => registration.starts().map((start) => ({ registration, start })));
  const isOfHeir = ({ start }: (typeof ways)[number]): boolean =>
    !!start.self && symbol.includes(`#${start.self.name()}.`);
  return (
    ways.find(({ registration, start }) => registeredName(registration, start) === name) ??
    ways.find(isOfHeir) ??
    ways[0]
  );
}

function handlerOf(tracer: Tracer, { handler }: Registration): Held | undefined {
  const { node, frame, values } = sourceOf(handler);
  const isInFrame =
    node && ts.isExpression(node) && scopeOf(node) === (frame.loop ? scopeOf(frame.scope) : frame.scope);
  const written = node && ts.isExpression(node) ? functionIn(tracer, node, isInFrame ? frame : undefined) : undefined;
  const handlers = handlersOf(tracer, values());
  if (written && (handlers.length === 0 || handlers.some((fn) => fn.node === written.fn.node))) return written;
  return handlers[0] && { fn: handlers[0], wrapped: [] };
}

/** Unwraps a function that does nothing but return another function. */
function innermost(tracer: Tracer, fn: Closure): Closure {
  const { body } = fn.node;
  const [only, ...others] = ts.isBlock(body) ? body.statements : [];
  const result = ts.isBlock(body) ? only && others.length === 0 && ts.isReturnStatement(only) && only.expression : body;
  const inner = result && unwrap(result);
  if (!inner || !isFunctionLiteral(inner)) return fn;
  return innermost(tracer, closure(inner, frameFor(tracer, { scope: fn.node, parent: fn.frame, self: fn.self })));
}

function functionIn(tracer: Tracer, expression: ts.Expression, frame = frameAt(tracer, expression)): Held | undefined {
  const node = unwrap(expression);
  const values = isFunctionLiteral(node) || mayBeFunction(tracer.project, node) ? calleesOf(tracer, node, frame) : [];
  const [made] = values.flatMap((value) => (value.kind === "external" && value.madeBy ? [value.madeBy] : []));
  const fn = values.find((value) => value.kind === "closure");
  const [maker, making] = isInvocation(node)
    ? [node, frame]
    : made
      ? [made.node, made.frame]
      : [fn?.frame.call, fn?.frame.caller];
  const inner = maker && isInvocation(maker) ? lastFunctionGiven(tracer, maker, making) : undefined;
  const wrapper = fn ?? (made && inner && made.node !== maker ? wrapperGiven(tracer, made, inner) : undefined);
  if (wrapper) return { fn: wrapper, wrapped: inner ? [inner.fn.node, ...inner.wrapped] : [] };
  const isData =
    !ts.isSourceFile(frame.scope) &&
    !ts.isClassElement(node.parent) &&
    !ts.isObjectLiteralElement(node.parent) &&
    !isInvocation(node.parent) &&
    !ts.isArrayLiteralExpression(node.parent);
  const isBuiltin =
    maker &&
    isInvocation(maker) &&
    calleesOf(tracer, calleeOf(maker), frameAt(tracer, maker)).some(({ kind }) => kind === "builtin");
  return isData || isBuiltin ? undefined : inner;
}

/** The wrapper that one of the project's helpers passes to a package in place of the function that it was given. */
function wrapperGiven(
  tracer: Tracer,
  { node, frame }: { node: Invocation; frame: Frame },
  { fn }: Held,
): Closure | undefined {
  const given = argumentsOf(node).flatMap((each) => handlersOf(tracer, tracer.valuesOf(each, frame)));
  return given.some((each) => each.node === fn.node) ? undefined : lastFunctionGiven(tracer, node, frame)?.fn;
}

/** The last function that is passed to a call or its chain. Earlier ones are middleware, or belong to other routes. */
function lastFunctionGiven(tracer: Tracer, call: ts.Expression, near?: Frame): Held | undefined {
  for (
    let link = call;
    isInvocation(link) || isAccess(link);
    link = isAccess(link) ? unwrap(link.expression) : calleeOf(link)
  ) {
    const last = (isInvocation(link) ? argumentsOf(link) : [])
      .flatMap((argument) => handlersIn(tracer.project, argument))
      .at(-1);
    if (last)
      return ts.isExpression(last) ? functionIn(tracer, last, frameAt(tracer, last, near)) : heldFunction(tracer, last);
  }
  return undefined;
}

function handlersIn(project: Project, argument: ts.Expression): ts.Node[] {
  const node = unwrap(argument);
  if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap((element) => handlersIn(project, element));
  if (ts.isObjectLiteralExpression(node))
    return node.properties.filter((each) => /^(handler|resolve|run)$/.test(declaredName(each) ?? ""));
  return mayBeFunction(project, node) ? [node] : [];
}

/** @param seen The constants that have been followed to their values. */
function wrappersIn(tracer: Tracer, written: ts.Node | undefined, near?: Frame, seen: ts.Node[] = []): Wrapper[] {
  const { project } = tracer;
  const node = written && !isFn(written) && !seen.includes(written) ? heldValue(written) : undefined;
  if (!node) return [];
  if (!isInvocation(node)) {
    const declaration = ts.isIdentifier(node) || isAccess(node) ? declarationOf(project, node) : undefined;
    return wrappersIn(tracer, declaration, near, [...seen, written!]);
  }
  const given = argumentsOf(node)
    .flatMap((each) => handlersIn(project, each))
    .at(-1);
  const frame = frameAt(tracer, node, near);
  const inner = given && (ts.isExpression(given) ? functionIn(tracer, given, frame) : heldFunction(tracer, given));
  if (!inner) return [];
  const callee = calleeOf(node);
  // A chain such as `signedIn.schema(…).handle(fn)` is known by what it starts from.
  let first: ts.Expression = callee;
  while (isInvocation(rootOf(first))) first = calleeOf(rootOf(first) as Invocation);
  const configured = isInvocation(callee) ? callee : node;
  const own: Wrapper = {
    name: writtenName(first === callee ? callee : rootOf(first)),
    subject: once(() => callSubject(tracer, configured, frame)),
    settings: () => [
      ...calleesOf(tracer, calleeOf(configured), frame)
        .flatMap((each) => (each.kind === "closure" ? each.node.parameters : []))
        .flatMap(({ name }) => namesIn(name)),
      ...argumentsOf(configured)
        .flatMap((each) => (ts.isObjectLiteralExpression(each) ? each.properties : []))
        .flatMap((option) => declaredName(option) ?? []),
    ],
    site: project.siteOf(anchorOf(node)),
    inner: String(idOf(inner.fn.node)),
  };
  const isOwn = calleesOf(tracer, callee, frame).some(({ kind }) => kind === "closure");
  return [...(isOwn ? [own] : []), ...wrappersIn(tracer, given, frame, [...seen, written!])];
}

function decoratorsOn(fn: ts.Node): string[] {
  const holders = ts.isMethodDeclaration(fn) && ts.isClassLike(fn.parent) ? [fn, fn.parent] : [];
  return holders
    .flatMap(decoratorsOf)
    .map(({ expression }) => writtenName(isInvocation(expression) ? calleeOf(expression) : expression));
}

export function isEntry(project: Project, node: ts.Node): boolean {
  const tracer = sharedTracer(project);
  const isHeld = (): boolean =>
    heldFunction(tracer, node) !== undefined ||
    (isInvocation(node) && unmodelledHandlers(tracer, node).length + ownRegistrationsAt(tracer, node).length > 0);
  return isFn(node) || project.memo("isEntry", node, isHeld);
}

/** The code that holds a symbol's calls: its own node, and for a route, a handler that is written elsewhere. */
export function callingCode(project: Project, { node, name }: Match): ts.Node[] {
  const held = heldFunction(sharedTracer(project), node, name);
  const handler = held && (held.wrapped.at(-1) ?? held.fn.node);
  return handler && !isWithin(handler, node) ? [node, handler] : [node];
}

/** The part of a declaration that a link should open. */
export function anchorOf(node: ts.Node): ts.Node {
  if (ts.isConstructorDeclaration(node)) return node;
  return isInvocation(node) ? nameNode(calleeOf(node)) : ((node as ts.NamedDeclaration).name ?? node);
}

/** What `this` may be in an entry. Subclasses that override the method are left out, since they never run it. */
function receiversOf(tracer: Tracer, fn: Closure): Values | undefined {
  const method = ts.isMethodDeclaration(fn.node) && ts.isClassLike(fn.node.parent) ? nameOf(fn.node)?.name : undefined;
  if (!method) return fn.self;
  const runs = new Set<ts.Node>(decorated(tracer, fn).flatMap((each) => (each.kind === "closure" ? [each.node] : [])));
  const heirs = thisIn(tracer, frameFor(tracer, { scope: fn.node, parent: fn.frame, self: fn.self })).filter((self) =>
    tracer.read([self], method).some((each) => each.kind === "closure" && runs.has(each.node)),
  );
  return heirs.length > 0 ? heirs : fn.self;
}

/** The file-based routes that use a handler. Their files may only re-export it from elsewhere. */
function routeFilesOf(tracer: Tracer, handler: ts.Node, name: string): Registration[] {
  return isInvocation(handler) && !ts.isArrayLiteralExpression(handler.parent)
    ? []
    : filedAs(tracer, name).filter(({ node }) => node === handler);
}

function entryOf(resolver: Resolver, { node, name, symbol }: Match, isShared: boolean): Entry {
  const { tracer, project } = resolver;
  project.requireValidSyntax(node.getSourceFile());
  const held = heldFunction(tracer, node, name)!;
  const declared = innermost(tracer, held.fn);
  const inFiles = routeFilesOf(tracer, node, name);
  const registrations = [...inFiles, ...registrationsOf(tracer, node, isFn(node) ? node : heldValue(node))];
  const { registration, start } =
    (inFiles.length === 0 ? sharedWay(registrations) : undefined) ?? wayNamed(registrations, name, symbol) ?? {};
  const self = start?.self ? sourceOf(start.self).values() : receiversOf(tracer, declared);
  // One of the project's decorators may have replaced the method with a wrapper.
  const [wrapper, ...others] = decorated(tracer, declared).filter((value) => value.kind === "closure");
  const fn = wrapper && others.length === 0 ? wrapper : declared;
  const wrapped = fn.node === declared.node ? held.wrapped : [declared.node];
  const run = { scope: fn.node, parent: fn.frame, self };
  const byAnyone = frameFor(tracer, { ...run, ...(!tracer.entry && { isEntry: true }) }, "entry");
  if (!isShared) {
    tracer.entry ??= byAnyone;
    tracer.given.entry ??= declared.node;
  }
  const signature = registration?.signature;
  const given = signature ? argumentsFor(signature) : registration?.given?.map(itemOf);
  const anyMethod = given ? frameFor(tracer, { ...run, args: () => given }, "entry") : byAnyone;
  const fixed = given && onRoute(tracer, { closures: [fn], node, frame: tracer.top, items: given }, start?.facts).items;
  const frame = fixed === given ? anyMethod : frameFor(tracer, { ...run, args: () => fixed! }, `entry ${start!.label}`);
  const own = ownTarget(resolver, fn.node, fn.node === declared.node && !start?.self ? fn.self : self, () => frame);
  const target = withLayers(resolver, own, start?.layers?.() ?? [], anchorOf(node), signature);
  const statement = ts.isExpression(node) && !isFn(node) && ts.isStatement(node.parent) ? node.parent : node;
  const [note, shadow] = [noteOn(tracer, start), shadowOf(tracer, start)];
  const registered = registrations.find((each) => each === registration);
  const isWrapper = wrapped.length > 0 && ts.isSourceFile(scopeOf(node));
  return {
    symbol: name,
    label: start?.label ?? nameOf(node)?.name ?? name,
    ...(registration?.actor && { actor: registration.actor }),
    ...(note && { note }),
    ...(shadow && { shadow }),
    ...(registered && { route: project.siteOf(anchorOf(registered.node)) }),
    site: project.siteOf(anchorOf(node)),
    target: {
      ...target,
      tags: { ...tagsOf(project, held.fn.node), ...target.tags, ...tagsOf(project, statement) },
      ...(isWrapper && { writer: undefined }),
      // Use the handler's lifeline, not that of a wrapper that all routes share.
      ...(registration && held.wrapped.length > 0 && { lifeline: lifelineOf(project, held.wrapped.at(-1)!, self) }),
    },
    wrapped: wrapped.map((each) => String(idOf(each))),
    isUnmounted: start?.isUnmounted,
    decorators: () => decoratorsOn(declared.node),
    wrappers: once(() => {
      const source = registered && sourceOf(registered.handler);
      return wrapped.length > 0 ? wrappersIn(tracer, source?.node ?? node, source?.frame) : [];
    }),
  };
}

/** The code as one flow sees it. The first entry that is asked for is the flow's own. */
export function codeFor(project: Project, values: View["given"] = {}): Code {
  const usedGiven = new Set<string>();
  return { ...codeOf(createResolver(project, { values, used: usedGiven }), false), usedGiven };
}

/** The code as the call graph sees it, for any number of entries. */
export function sharedCodeFor(project: Project): Code {
  return codeOf(createResolver(project), true);
}

function codeOf(resolver: Resolver, isShared: boolean): Code {
  const { project } = resolver;
  const accept = (node: ts.Node): boolean => isEntry(project, node);
  return {
    entry(symbol) {
      const matches = findSymbol(project, symbol, accept);
      if (matches.length === 1) return entryOf(resolver, matches[0]!, isShared);
      const near = matches.length === 0 ? suggestSymbols(project, symbol, accept) : [];
      return { problem: describeProblem(symbol, { matches, near }) };
    },
  };
}
