// From a named piece of syntax to the function whose flow is drawn.
import { describeProblem } from "../../flow/analysis.js";
import type { Code, Entry } from "../../flow/code.js";
import { idOf, ts } from "../../syntax/compiler.js";
import type { Project } from "../../project/project.js";
import type { Resolver } from "../resolve/resolver.js";
import { createResolver } from "../resolve/routines.js";
import { mayBeFunction } from "../resolve/runs.js";
import { ownTarget, tagsOf } from "../resolve/targets.js";
import { nameNode, nameOf } from "../../syntax/names.js";
import {
  declaredName,
  argumentsOf,
  calleeOf,
  isAccess,
  isAssignment,
  isFn,
  isInvocation,
  isFunctionLiteral,
  scopeOf,
  unwrap,
} from "../../syntax/nodes.js";
import { calleesOf } from "../values/callees.js";
import { frameAt, frameFor, thisIn } from "../values/frames.js";
import { closure, type Closure, type Tracer } from "../values/value.js";
import { findSymbol, suggestSymbols, type Match } from "./lookup.js";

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
  /** The functions that it was made from. */
  wrapped: ts.Node[];
}

function heldFunction(tracer: Tracer, node: ts.Node): Held | undefined {
  if (isFn(node)) return { fn: closure(node, frameAt(tracer, node)), wrapped: [] };
  const value = heldValue(node);
  if (!value) return undefined;
  // A call that is named for itself is a route, and stands for its handler, not for its result.
  return value === node && isInvocation(value) ? lastFunctionGiven(tracer, value) : functionIn(tracer, value);
}

function functionIn(tracer: Tracer, expression: ts.Expression): Held | undefined {
  const node = unwrap(expression);
  const frame = frameAt(tracer, node);
  const values = isFunctionLiteral(node) || mayBeFunction(tracer.project, node) ? calleesOf(tracer, node, frame) : [];
  const made = values.flatMap((value) => (value.kind === "external" && value.madeBy ? [value.madeBy.node] : []))[0];
  const fn = values.find((value) => value.kind === "closure");
  const maker = isInvocation(node) ? node : (made ?? fn?.frame.call);
  const inner = maker && isInvocation(maker) ? lastFunctionGiven(tracer, maker) : undefined;
  if (fn) return { fn, wrapped: inner ? [inner.fn.node, ...inner.wrapped] : [] };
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

/** Only the last counts: an earlier function in the call or its chain is middleware, or another route's. */
function lastFunctionGiven(tracer: Tracer, call: ts.Expression): Held | undefined {
  for (
    let link = call;
    isInvocation(link) || isAccess(link);
    link = isAccess(link) ? unwrap(link.expression) : calleeOf(link)
  ) {
    const last = (isInvocation(link) ? argumentsOf(link) : [])
      .flatMap((argument) => handlersIn(tracer.project, argument))
      .at(-1);
    if (last) return ts.isExpression(last) ? functionIn(tracer, last) : heldFunction(tracer, last);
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

export function isEntry(project: Project, node: ts.Node): boolean {
  return (
    isFn(node) || project.memo("isEntry", node, () => heldFunction(createResolver(project).tracer, node) !== undefined)
  );
}

/** The part of a declaration that a link should open. */
export function anchorOf(node: ts.Node): ts.Node {
  if (ts.isConstructorDeclaration(node)) return node;
  return isInvocation(node) ? nameNode(calleeOf(node)) : ((node as ts.NamedDeclaration).name ?? node);
}

function entryOf(resolver: Resolver, { node, name }: Match): Entry {
  const { tracer, project } = resolver;
  project.requireValidSyntax(node.getSourceFile());
  const { fn, wrapped } = heldFunction(tracer, node)!;
  const anyRun = frameFor(tracer, { scope: fn.node, parent: fn.frame, self: fn.self });
  // Heirs that override a method never run it.
  const method = ts.isMethodDeclaration(fn.node) && ts.isClassLike(fn.node.parent) ? nameOf(fn.node)?.name : undefined;
  const heirs = method
    ? thisIn(tracer, anyRun).filter((self) =>
        tracer.read([self], method).some((each) => each.kind === "closure" && each.node === fn.node),
      )
    : [];
  const frame = frameFor(
    tracer,
    { scope: fn.node, parent: fn.frame, self: heirs.length > 0 ? heirs : fn.self },
    "entry",
  );
  tracer.entry ??= frame;
  const target = ownTarget(resolver, fn.node, fn.self, () => frame);
  const statement = ts.isExpression(node) && !isFn(node) && ts.isStatement(node.parent) ? node.parent : node;
  const isWrapper = wrapped.length > 0 && ts.isSourceFile(scopeOf(node));
  return {
    symbol: name,
    label: nameOf(node)?.name ?? name,
    site: project.siteOf(anchorOf(node)),
    target: {
      ...target,
      tags: { ...target.tags, ...tagsOf(project, statement) },
      ...(isWrapper && { writer: undefined }),
    },
    wrapped: wrapped.map((each) => String(idOf(each))),
  };
}

/** The code as one flow sees it. The first entry that is asked for is the flow's own. */
export function codeFor(project: Project): Code {
  const resolver = createResolver(project);
  const accept = (node: ts.Node): boolean => isEntry(project, node);
  return {
    entry(symbol) {
      const matches = findSymbol(project, symbol, accept);
      if (matches.length === 1) return entryOf(resolver, matches[0]!);
      const near = matches.length === 0 ? suggestSymbols(project, symbol, accept) : [];
      return { problem: describeProblem(symbol, { matches, near }) };
    },
  };
}
