// Resolves each call site of a lowered function in one frame.
import { once } from "../../base/collections.js";
import type { CallOp, Op } from "../../flow/code.js";
import { choice, otherwise } from "../../flow/model.js";
import { COLLECTION_METHODS, HOST_GLOBALS } from "../../libraries/language/globals.js";
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import type { CallSite, Implicit, Inherit, Invoke } from "../../summary/lowered.js";
import { isPromiseMethod, makesPromise, pathOf, skipsCatch } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { nameNode, writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  hasModifier,
  isAccess,
  isDiscarded,
  isFn,
  isInvocation,
  isThis,
  resultOf,
  rootOf,
  scopeOf,
  unwrap,
  type Access,
} from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import { callSubject } from "../facts/guard-subjects.js";
import { statusAround } from "../../syntax/refusals.js";
import { isInRefusal, leavesResultUnread, stopOnResult } from "../facts/stops.js";
import { passedSubject } from "../facts/subjects.js";
import { usageOf } from "../facts/usage.js";
import { resolveEventHandler } from "../libraries/events.js";
import { withHops } from "../libraries/hops.js";
import { planCall } from "../values/callees.js";
import { isPlainData } from "../values/data.js";
import { thisIn } from "../values/frames.js";
import type { Frame } from "../values/value.js";
import { backgroundOfCall } from "./background.js";
import { inRounds } from "./builtin-runs.js";
import { callOf, callOp } from "./call-ops.js";
import { withListeners } from "./emitters.js";
import { endingOf, rejectionOf } from "./endings.js";
import { declaredTarget } from "./foreign.js";
import { generatorCall, startsAtLoop } from "./generators.js";
import { foreignRuns, isOwnMethod, ownRuns, resolveHandover } from "./handovers.js";
import { chainOf, resolveAccessor, resolveImplicit, trapCalls } from "./implicit.js";
import { resolveInPlace } from "./promise-chains.js";
import type { Resolver } from "./resolver.js";
import { constructorTarget } from "./targets.js";
import { withSettingsAsNoise } from "./settings.js";
import { asQueryLink } from "./untraced-queries.js";
import { caughtBy, waitFields, waitOf } from "./waits.js";

export function resolveSite(resolver: Resolver, site: CallSite, frame: Frame): Op[] {
  switch (site.kind) {
    case "invoke":
      return resolveInvocation(resolver, site, frame);
    case "handover":
      if (site.call) return resolveInPlace(resolver, site, site.call, frame);
      return resolveEventHandler(resolver, site, frame) ?? resolveHandover(resolver, site, frame);
    case "implicit":
      return [...startedGenerators(resolver, site, frame), ...resolveImplicit(resolver, site, frame)];
    case "inherit":
      return resolveInherit(resolver, site, frame);
    default:
      return resolveAccessor(resolver, site, frame);
  }
}

function resolveInvocation(resolver: Resolver, { node, isIterated }: Invoke, frame: Frame): Op[] {
  if (isPromiseMethod(node) && !isOwnMethod(resolver.project, node)) return [];
  const { callee, callees, args } = planCall(resolver.tracer, node, frame);
  const isGenerator = callees.length === 1 && callees[0]!.kind === "closure" && callees[0]!.node.asteriskToken;
  if (isGenerator && !isIterated && startsAtLoop(resolver.tracer, node, frame)) return [];
  const given = argumentsOf(node).slice(Number(callee !== calleeOf(node)));
  // For a package's call, only the helper's code may show that it gives a promise, so decide the wait first.
  const isHelped = pathOf(node).end === "given" && callees.some(({ kind }) => kind === "external");
  const helped = isHelped ? waitOf(resolver.tracer, node, frame) : undefined;
  const calls = callOf(
    resolver,
    callee,
    callees,
    { node, frame, args, isPromised: helped?.isPromised },
    {
      onSelf: isAccess(callee) && isThis(callee.expression),
      isOnLocal: () => isAccess(callee) && isLocalObject(resolver.project, callee.expression),
      isOnSuper: isAccess(callee) && callee.expression.kind === ts.SyntaxKind.SuperKeyword,
      isByName: () => isFunctionDeclaration(declarationOf(resolver.project, callee)),
      hasArguments: given.length > 0,
      ...(skipsCatch(node) && { skipsCatch: true }),
      isIterated,
      usesResult: !isDiscarded(resultOf(node)),
      usage: () => usageOf(node),
      leavesResultUnread: () => leavesResultUnread(resolver.project, node),
      stopOnResult: once(() => stopOnResult(resolver.project, node)),
      isInRefusal: once(() => isInRefusal(node)),
      status: () => statusAround(ts.findAncestor(node, (outer) => ts.isStatement(outer) || isFn(outer)) ?? node),
      subject: (target) => passedSubject(resolver, node, frame, target),
      guardSubject: once(() => callSubject(resolver.tracer, node, frame)),
      background: () => backgroundOfCall(resolver.project, node),
      chain: chainOf(node),
      firstArgument: () => (given.length > 1 ? print(given[0]!) : ""),
      handovers: (target) =>
        target.routine ? ownRuns(resolver, node, given, frame, target) : foreignRuns(resolver, node, frame, callees),
    },
  ).map((call) => withSettingsAsNoise(asQueryLink(resolver.project, call, node)));
  const isPromise = (): boolean =>
    makesPromise(node) || calls.some(({ targets }) => targets.some((target) => target.returnsPromise()));
  const wait = helped && isPromise() ? helped : waitOf(resolver.tracer, node, frame, isPromise);
  const fields = waitFields(node, wait);
  const waited = calls.map((call) => ({ ...call, ...fields }));
  const sends = withListeners(resolver, withHops(resolver, waited, node, frame, callees), node, frame, callees);
  const isBuiltin = callees.some(({ kind }) => kind === "builtin");
  if (sends.length === 0) {
    if (!isBuiltin) return [];
    const runs = inRounds(resolver, node, frame, callees, foreignRuns(resolver, node, frame, callees));
    const ops = [...runs, ...rejectionOf(node, fields.awaited)];
    return [...declaredGlobalCall(resolver, callee), ...caughtBy(node, wait, ops)];
  }
  const ending = endingOf(resolver.tracer, node, frame, callees, fields.awaited);
  const ops = [...trapCalls(resolver, callee, callees, frame), ...caughtBy(node, wait, [...sends, ...ending])];
  if (!isBuiltin || !isAccess(callee) || !mayBeCollection(resolver, callee, frame)) return ops;
  const builtins = callees.filter(({ kind }) => kind === "builtin");
  const label = `${print(callee.expression)} is not a built-in collection`;
  return [choice(label, ops, foreignRuns(resolver, node, frame, builtins))];
}

/** Whether a method's receiver may be a list, a map or a set that has such a method itself. */
function mayBeCollection({ tracer }: Resolver, callee: Access, frame: Frame): boolean {
  return (
    COLLECTION_METHODS.has(writtenName(callee)) &&
    tracer.receivers(callee.expression, frame).some(({ kind }) => kind === "collection")
  );
}

/**
 * An undrawn op for a call on a host global, such as `console`, that the project declares itself. It is needed because
 * keys in pages, such as `log@2`, count these calls.
 */
function declaredGlobalCall(resolver: Resolver, callee: ts.Expression): CallOp[] {
  const { project } = resolver;
  const root = rootOf(callee);
  const variable = ts.isIdentifier(root) && HOST_GLOBALS.has(root.text) ? declarationOf(project, root) : undefined;
  if (!variable || !ts.isVariableDeclaration(variable) || !project.isOwn(variable)) return [];
  if (!hasModifier(variable.parent.parent, ts.SyntaxKind.DeclareKeyword)) return [];
  const target = { ...declaredTarget(project, callee, undefined), isLink: true as const };
  return callOp(resolver, nameNode(callee), writtenName(callee), [target]);
}

function isFunctionDeclaration(declaration: ts.Node | undefined): boolean {
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
  return value !== undefined && isFn(value);
}

function isLocalObject(project: Project, receiver: ts.Expression): boolean {
  const node = unwrap(receiver);
  const variable = ts.isIdentifier(node) ? declarationOf(project, node) : undefined;
  if (!variable || !ts.isVariableDeclaration(variable) || scopeOf(variable) !== scopeOf(node))
    return isInvocation(node);
  return !variable.initializer || !isAccess(unwrap(variable.initializer));
}

/** The calls of the generators that were made elsewhere, and that start at this loop. */
function startedGenerators(resolver: Resolver, { receiver, isIterated }: Implicit, frame: Frame): Op[] {
  const lists =
    isIterated && !isPlainData(resolver.project, receiver) ? resolver.tracer.nearValues(receiver, frame) : [];
  const branches = lists.flatMap((list) => {
    const made = generatorCall(list);
    if (!made || !startsAtLoop(resolver.tracer, made.node, made.frame)) return [];
    const steps = resolveInvocation(resolver, { kind: "invoke", node: made.node, isIterated }, made.frame);
    return [{ label: writtenName(calleeOf(made.node)), steps }];
  });
  if (branches.length === 0 || lists.length === 1) return branches[0]?.steps ?? [];
  return [{ kind: "choice", branches: [...branches, ...(branches.length < lists.length ? [otherwise<Op>([])] : [])] }];
}

function resolveInherit(resolver: Resolver, { at }: Inherit, frame: Frame): CallOp[] {
  const [instance] = thisIn(resolver.tracer, frame);
  const target = instance?.kind === "instance" ? constructorTarget(resolver, instance, frame.scope) : undefined;
  return callOp(resolver, at, "super", target ? [target] : [], { onSelf: true });
}
