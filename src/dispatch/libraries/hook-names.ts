// Chooses the name of a middleware, a guard or another hook.
import path from "node:path";
import { shownSubject } from "../../base/secrets.js";
import type { CallOp, Op, Target } from "../../flow/code.js";
import { CLIENT } from "../../flow/model.js";
import type { Expression } from "../../libraries/code.js";
import type { Hook } from "../../libraries/entries.js";
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import { holderOfValue, nameOf, writtenName } from "../../syntax/names.js";
import {
  accessedName,
  argumentsOf,
  calleeOf,
  declaredName,
  isAccess,
  isDiscarded,
  isInvocation,
  isReturned,
  isThis,
  methodCall,
  nameText,
  ownNodes,
  scopeOf,
  unwrap,
  wrapped,
} from "../../syntax/nodes.js";
import { mayDeny } from "../../syntax/refusals.js";
import type { Resolver } from "../resolve/resolver.js";
import { readsSetting } from "../resolve/settings.js";
import type { Closure, Tracer } from "../values/value.js";
import { writtenExpression } from "./expression.js";
import { factoriesOf, makerName } from "./hook-subjects.js";
import { isRefusing } from "./refusals.js";
import { sourceOf } from "./source.js";

/** Matches the names that are too generic to describe a hook. */
const GENERIC = /^(middlewares?|mw|callback|cb|handlers?|fn|func|hooks?|guards?|default|use)$/;
/** The most variables to follow a test back through. */
const MOST_VARIABLES = 3;

/** @param closures The possible values of the hook's handler. */
export function hookName(tracer: Tracer, hook: Hook, closures: Closure[]): string | undefined {
  if (hook.name) return hook.name;
  const [only] = closures.length === 1 ? closures : [];
  const inner = wrappedHook(tracer, hook);
  if (inner) return hookName(tracer, inner, closuresOf(inner.handler));
  const own = only && nameOf(only.node)?.name;
  const given = isPassedIn(tracer, hook.handler) ? undefined : givenName(hook.handler);
  const [factory] = only ? factoriesOf(only) : [];
  // For a factory's result, prefer the factory's name, since that is what the route's author wrote.
  const names = closures[0]?.frame.call ? [given, factory && makerName(factory), own] : [own, given];
  const found = [...names, only && holderName(only.node), hook.heldAs].find((name) => name && !GENERIC.test(name));
  return found ?? (only ? undefined : givenName(hook.handler));
}

/** All that the source calls a hook: as the route writes it, by the factories that made it, and as its model says. */
export function hookAliases(hook: Hook, closures: Closure[]): string[] {
  const names = [givenName(hook.handler), ...closures.flatMap(factoriesOf).map(makerName), ...(hook.aliases?.() ?? [])];
  return names.flatMap((name) => (name && !GENERIC.test(name) ? [name] : []));
}

function closuresOf(handler: Expression): Closure[] {
  return sourceOf(handler)
    .values()
    .filter((value) => value.kind === "closure");
}

/** Whether a handler is a parameter or a loop's variable, whose name does not describe the function in it. */
function isPassedIn({ project }: Tracer, handler: Expression): boolean {
  const { node } = sourceOf(handler);
  const variable = node && ts.isIdentifier(node) && handler.isFunction() ? declarationOf(project, node) : undefined;
  if (!variable) return false;
  return ts.isVariableDeclaration(variable) ? ts.isForOfStatement(variable.parent.parent) : ts.isParameter(variable);
}

/** The middleware inside a wrapper such as `asyncHandler(async (req, res, next) => …)`, whose own name is no help. */
function wrappedHook(tracer: Tracer, hook: Hook): Hook | undefined {
  const { node, frame } = sourceOf(hook.handler);
  const isMiddleware = (given: Expression): boolean =>
    given.isFunction() && given.parameters().length > (hook.signature?.next ?? Infinity);
  const given = node && isInvocation(node) ? argumentsOf(node).filter((each) => !ts.isSpreadElement(each)) : [];
  const [handler, other] = given.map((each) => writtenExpression(tracer, each, frame)).filter(isMiddleware);
  return handler && !other && hook.handler.isFunction() ? { ...hook, handler } : undefined;
}

/** The name of the constant that holds a function or its wrapper. If that is generic, it is the file's name. */
function holderName(fn: ts.Node): string | undefined {
  let made = wrapped(fn);
  // A middleware is not named after its router, but it is named after a file that exports only that router.
  const isExported = (call: ts.Node): boolean =>
    ts.isExportAssignment(call.parent) && ts.isCallExpression(call) && call.arguments.length === 1;
  while (isInvocation(made.parent) && (!methodCall(made.parent) || isExported(made.parent)))
    made = wrapped(made.parent);
  const holder = ts.isFunctionDeclaration(fn) ? fn : holderOfValue(made);
  const name = holder && nameOf(holder)?.name;
  if (!name || !GENERIC.test(name) || !ts.isSourceFile(scopeOf(holder))) return name;
  const { name: file, dir } = path.posix.parse(fn.getSourceFile().fileName);
  return file === "index" ? path.posix.basename(dir) : file;
}

/**
 * The name of a handler as it is written: `auth` for `auth()`, `passport.authenticate` for a call of that, and the
 * list's name for a function literal in a list.
 */
function givenName(handler: Expression): string | undefined {
  const { node } = sourceOf(handler);
  if (!node || !ts.isExpression(node)) return undefined;
  let giver = unwrap(node);
  while (isInvocation(giver))
    giver =
      builtinAsWritten(giver).result === "bound"
        ? unwrap(methodCall(giver)?.receiver ?? calleeOf(giver))
        : calleeOf(giver);
  if (ts.isIdentifier(giver)) return giver.text;
  if (isAccess(giver)) {
    const owner = unwrap(giver.expression);
    return isThis(owner) || isInvocation(owner) ? writtenName(giver) : `${writtenName(owner)}.${writtenName(giver)}`;
  }
  const list = wrapped(node).parent;
  const holder = ts.isArrayLiteralExpression(list) ? holderOfValue(list) : undefined;
  return holder && declaredName(holder);
}

/** Names an anonymous guard after the call by which it refuses, or else after what its last refusing test uses. */
export function nameByContent(resolver: Resolver, [target]: Target[]): string | undefined {
  if (!target) return undefined;
  // Look at the wrapped function, since a wrapper only calls it.
  const [named = target] = target.wraps?.()?.targets() ?? [];
  const isDescriptive = ({ isNext, isNoise, isLink, effect, form }: Target): boolean =>
    !isNext && !isNoise && !isLink && effect?.system !== CLIENT && form !== "constructor" && form !== "accessor";
  // Calls inside the callback of a noise call, such as a tracing span, count as the guard's own.
  const inLiterals = (call: CallOp): CallOp[] =>
    call.targets
      .flatMap((each) => (each.isNoise ? call.handovers(each) : []))
      .flatMap((run) =>
        run.call.targets.flatMap((each) => (each.isAnonymous ? [...(each.routine?.calls() ?? [])] : [])),
      );
  const calls = [...named.routine!.calls()]
    .flatMap((call) => [call, ...inLiterals(call)])
    .filter(
      (call) =>
        !GENERIC.test(call.name) && call.targets.some((each) => isDescriptive(each) && !readsSetting(call, each)),
    );
  const tests = ownNodes(resolver.scopeOf(named), isTest);
  // Prefer unconditional calls, since they describe what the guard asks of every request.
  const always = new Set(certainCalls(named.routine!.body()));
  const [sure, other] = [calls.filter((call) => always.has(call)), calls.filter((call) => !always.has(call))];
  const isTested = ({ name }: CallOp): boolean =>
    tests.some((test) => ts.isIfStatement(test) && partsOfTest(resolver.project, test.expression, 0).includes(name));
  const refusing =
    sure.find(isRefusing) ?? (other.some(isRefusing) ? sure.find(isTested) : undefined) ?? other.find(isRefusing);
  if (refusing) return refusing.name.replaceAll("()", "");
  const test = tests.findLast((each) => ts.isIfStatement(each) && mayDeny(each.thenStatement)) ?? tests.at(-1);
  const condition = test && (ts.isIfStatement(test) ? test.expression : test.condition);
  const parts = condition ? partsOfTest(resolver.project, condition, MOST_VARIABLES) : [];
  const [called, read] = [parts.find((part) => calls.some(({ name }) => name === part)), parts[0]];
  return (called ?? (read ? `check(${read})` : (calls[0]?.name ?? "guard"))).replaceAll("()", "");
}

function certainCalls(ops: Op[]): CallOp[] {
  return ops.flatMap((op) => {
    if (op.kind === "call") return [op];
    return op.kind === "try" || op.kind === "scope" ? certainCalls(op.branches[0]!.steps) : [];
  });
}

function isTest(node: ts.Node): node is ts.IfStatement | ts.ConditionalExpression {
  return ts.isIfStatement(node) || (ts.isConditionalExpression(node) && (isReturned(node) || isDiscarded(node)));
}

/**
 * The properties and keys that a test reads, also through variables, and then its calls. Locals' names are left out.
 */
function partsOfTest(project: Project, expression: ts.Expression, variables: number): string[] {
  const node = unwrap(expression);
  const within = (...parts: (ts.Expression | undefined)[]): string[] =>
    parts.flatMap((part) => (part ? partsOfTest(project, part, variables) : []));
  const shown = (name: string | undefined): string[] => (/^[\w.-]+$/.test(shownSubject(name) ?? "") ? [name!] : []);
  if (ts.isPrefixUnaryExpression(node)) return within(node.operand);
  if (ts.isAwaitExpression(node) || ts.isTypeOfExpression(node)) return within(node.expression);
  if (ts.isBinaryExpression(node)) return within(node.left, node.right);
  if (isAccess(node)) return [...shown(accessedName(node)), ...within(node.expression)];
  if (isInvocation(node)) {
    const [key] = argumentsOf(node);
    const method = methodCall(node);
    const isLookUp = key && ts.isStringLiteralLike(key) && /^(get|header)$/.test(method?.name ?? "");
    return [...(isLookUp ? shown(key.text) : within(key, method?.receiver)), writtenName(calleeOf(node))];
  }
  let variable: ts.Node | undefined = ts.isIdentifier(node) && variables > 0 ? declarationOf(project, node) : undefined;
  const names: string[] = [];
  for (; variable && ts.isBindingElement(variable); variable = variable.parent.parent)
    if (ts.isObjectBindingPattern(variable.parent))
      names.push(...shown(nameText(variable.propertyName ?? variable.name)));
  const source = variable && ts.isVariableDeclaration(variable) ? variable.initializer : undefined;
  return [...names, ...(source ? partsOfTest(project, source, variables - 1) : [])];
}
