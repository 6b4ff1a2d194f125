// Says what each site of a lowered function runs, in one frame.
import type { CallOp, Op } from "../../flow/code.js";
import { choice, otherwise } from "../../flow/model.js";
import { idOf, ts } from "../../syntax/compiler.js";
import { chainRoot } from "../../summary/chains.js";
import type { Accessor, Implicit, Inherit, CallSite, Invoke } from "../../summary/lowered.js";
import { isAwaited, isPromiseMethod } from "../../summary/promises.js";
import { partsOf, mayBeAccessor } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { nameNode, writtenName } from "../../syntax/names.js";
import {
  isFn,
  isInvocation,
  scopeOf,
  argumentsOf,
  assignmentTo,
  calleeOf,
  isAccess,
  isThis,
  unwrap,
  wrapped,
  accessedName,
  type Access,
  accessOn,
} from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import { passedSubject } from "../facts/subjects.js";
import { usageOf } from "../facts/usage.js";
import { planCall } from "../values/callees.js";
import { argumentItems } from "../values/collections.js";
import { thisIn } from "../values/frames.js";
import { accessorsOf } from "../values/members.js";
import { knownReceivers } from "../values/types.js";
import { builtin, UNKNOWN_ITEM, type Arguments, type Frame, type Values } from "../values/value.js";
import { callOf, callOp } from "./call-ops.js";
import { foreignRuns, ownRuns, resolveHandover, builtinOps, isOwnMethod } from "./handovers.js";
import type { Resolver } from "./resolver.js";
import { closureTargets, constructorTarget } from "./targets.js";
import { resolveEventHandler } from "../libraries/events.js";
import { withHops } from "../libraries/hops.js";
import { withListeners } from "./emitters.js";
import { endingOf } from "./endings.js";
import { CONCRETE_TYPES } from "../../libraries/language/globals.js";
import { HOOKS } from "../../libraries/language/objects.js";
import { trapArguments, trapsOf } from "../values/prototypes.js";
import { builtinNames } from "../../libraries/language/index.js";
import { makesCall } from "./tags.js";
import { usesOf } from "../values/uses.js";

const PROXIES = builtinNames(({ result }) => result === "proxyOfFirst");

export function resolveSite(resolver: Resolver, site: CallSite, frame: Frame): Op[] {
  switch (site.kind) {
    case "invoke":
      return resolveInvocation(resolver, site, frame);
    case "handover":
      return resolveEventHandler(resolver, site, frame) ?? resolveHandover(resolver, site, frame);
    case "implicit":
      return [...startedGenerators(resolver, site, frame), ...resolveImplicit(resolver, site, frame)];
    case "inherit":
      return resolveInherit(resolver, site, frame);
    default:
      return resolveAccessor(resolver, site, frame);
  }
}

function chainOf(node: ts.Expression): string {
  return String(idOf(chainRoot(unwrap(node))));
}

function resolveInvocation(resolver: Resolver, { node, isIterated }: Invoke, frame: Frame): Op[] {
  if (isPromiseMethod(node) && !isOwnMethod(resolver.project, node)) return [];
  const { callee, callees, args } = planCall(resolver.tracer, node, frame);
  const isGenerator = callees.length === 1 && callees[0]!.kind === "closure" && callees[0]!.node.asteriskToken;
  if (isGenerator && !isIterated && startsAtLoop(resolver.project, node)) return [];
  const given = argumentsOf(node).slice(Number(callee !== calleeOf(node)));
  const { parent } = wrapped(ts.isAwaitExpression(wrapped(node).parent) ? wrapped(node).parent : node);
  const calls = callOf(
    resolver,
    callee,
    callees,
    { node, frame, args },
    {
      onSelf: isAccess(callee) && isThis(callee.expression),
      isOnLocal: () => isAccess(callee) && isLocalObject(resolver.project, callee.expression),
      isOnSuper: isAccess(callee) && callee.expression.kind === ts.SyntaxKind.SuperKeyword,
      isByName: () => isFunctionDeclaration(declarationOf(resolver.project, callee)),
      hasArguments: given.length > 0,
      awaited: isAwaited(node),
      isIterated,
      usesResult: !ts.isExpressionStatement(parent) && !ts.isVoidExpression(parent),
      usage: () => usageOf(node),
      subject: (target) => passedSubject(resolver, node, frame, target),
      chain: chainOf(node),
      firstArgument: () => (given.length > 1 ? print(given[0]!) : ""),
      handovers: (target) =>
        target.routine ? ownRuns(resolver, node, given, frame, target) : foreignRuns(resolver, node, frame, callees),
    },
  );
  const sends = withListeners(resolver, withHops(resolver, calls, node, frame, callees), node, frame, callees);
  if (sends.length === 0)
    return callees.some(({ kind }) => kind === "builtin") ? builtinOps(resolver, node, frame, callees) : [];
  return [...trapCalls(resolver, callee, callees, frame), ...sends, ...endingOf(resolver.tracer, node, frame, callees)];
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

/** A generator runs nothing until it is iterated. If it only goes to one loop, by variables and parameters, its call stands there. */
function startsAtLoop(project: Project, call: ts.Node): boolean {
  const { places, escapesAt, isKept } = usesOf(project, call, { pastStores: false });
  const isIterated = ({ parent }: ts.Node): boolean =>
    ts.isForOfStatement(parent) || (ts.isYieldExpression(parent) && !!parent.asteriskToken);
  const isOnlyPassed =
    places.every((place) => !accessOn(place)) &&
    (isKept ? escapesAt.length === 1 && isIterated(escapesAt[0]!) : escapesAt.length === 0);
  return isOnlyPassed && places.filter(isIterated).length === 1 && !isIterated(wrapped(call));
}

function startedGenerators(resolver: Resolver, { receiver, isIterated }: Implicit, frame: Frame): Op[] {
  const lists = isIterated && ts.isIdentifier(unwrap(receiver)) ? resolver.tracer.nearValues(receiver, frame) : [];
  const branches = lists.flatMap((list) => {
    const { scope, call, caller } = list.kind === "collection" ? list.frame : resolver.tracer.top;
    const isGenerator = list.kind === "collection" && isFn(scope) && list.node === scope.body;
    if (!isGenerator || !call || !caller || !isInvocation(call) || !startsAtLoop(resolver.project, call)) return [];
    return [
      {
        label: writtenName(calleeOf(call)),
        steps: resolveInvocation(resolver, { kind: "invoke", node: call, isIterated }, caller),
      },
    ];
  });
  if (branches.length === 0 || lists.length === 1) return branches[0]?.steps ?? [];
  return [{ kind: "choice", branches: [...branches, ...(branches.length < lists.length ? [otherwise<Op>([])] : [])] }];
}

/** The `get` trap that reading a method of a proxy runs. */
function trapCalls(resolver: Resolver, callee: ts.Expression, callees: Values, frame: Frame): CallOp[] {
  const { tracer } = resolver;
  const name = isAccess(callee) ? accessedName(callee) : undefined;
  const mayBeTrapped =
    name !== undefined &&
    PROXIES.some((each) => resolver.project.index().identifiers.has(each)) &&
    callees.some(({ kind }) => kind === "closure" || kind === "unknown");
  const proxies = !mayBeTrapped ? [] : tracer.receivers((callee as Access).expression, frame, true);
  const targets = proxies.flatMap((proxy) => {
    if (proxy.kind !== "proxy") return [];
    const traps = trapsOf(tracer, proxy, HOOKS.get).filter((trap) => trap.kind === "closure");
    return closureTargets(resolver, traps, { node: callee, frame, args: trapArguments(proxy, name!) });
  });
  const working = targets.filter(({ routine }) => makesCall(routine!.body()));
  return callOp(
    resolver,
    nameNode(callee),
    HOOKS.get,
    working.map((target) => ({ ...target, label: `get ${name}` })),
  );
}

function resolveImplicit(resolver: Resolver, site: Implicit, frame: Frame): CallOp[] {
  const { tracer, project } = resolver;
  const { receiver, at, isIterated } = site;
  // A symbol for disposing may be declared under another name, and `using` is rare.
  const names = at === receiver ? site.names.filter((name) => project.index().members.has(name)) : site.names;
  if (names.length === 0) return [];
  const type = project.checker.getTypeAtLocation(receiver).getNonNullableType();
  const isPlain = (part: ts.Type): boolean =>
    CONCRETE_TYPES.test(part.getSymbol()?.name ?? "") ||
    project.checker.isTupleType(part) ||
    !(part.flags & (ts.TypeFlags.Object | ts.TypeFlags.Any | ts.TypeFlags.Instantiable));
  if (partsOf(type).every(isPlain)) return [];
  for (const name of names) {
    const receivers = knownReceivers(tracer, tracer.receivers(receiver, frame), name, receiver, true);
    const methods = tracer.read(receivers, name).filter((value) => value.kind === "closure");
    const args: Arguments = () => [{ values: () => [builtin()], isLoose: true }];
    const targets = closureTargets(resolver, methods, { node: at, frame, args });
    if (targets.length > 0)
      return callOp(resolver, at, name, targets, { onSelf: isThis(receiver), chain: chainOf(receiver), isIterated });
  }
  return [];
}

function resolveAccessor(resolver: Resolver, { kind, node, name }: Accessor, frame: Frame): Op[] {
  const { tracer, project } = resolver;
  if (!mayBeAccessor(project, node, name)) return [];
  const receiver = isAccess(node) ? unwrap(node.expression) : undefined;
  const traced = receiver ? tracer.receivers(receiver, frame, true) : tracer.declared(node.parent.parent, frame);
  const above = receiver?.kind === ts.SyntaxKind.SuperKeyword ? ts.findAncestor(node, ts.isClassLike) : undefined;
  const wanted = kind === "get" ? ts.SyntaxKind.GetAccessor : ts.SyntaxKind.SetAccessor;
  const found = knownReceivers(tracer, traced, name, node).map((value) =>
    accessorsOf(tracer, value, name, wanted, above),
  );
  const accessors = found.flat();
  const assigned = kind === "set" ? assignmentTo(node)?.right : undefined;
  const args: Arguments = () => (assigned ? argumentItems(tracer, [assigned], frame) : [UNKNOWN_ITEM]);
  const targets = closureTargets(resolver, accessors, { node, frame, args }).map((target) => ({
    ...target,
    label: `${kind} ${name}`,
  }));
  const calls = callOp(resolver, nameNode(node), name, targets, { onSelf: receiver !== undefined && isThis(receiver) });
  const mayBePlain = calls.length > 0 && found.some((each) => each.length === 0);
  return mayBePlain ? [choice(`${name} is an accessor`, calls)] : calls;
}

function resolveInherit(resolver: Resolver, { at }: Inherit, frame: Frame): CallOp[] {
  const [instance] = thisIn(resolver.tracer, frame);
  const target = instance?.kind === "instance" ? constructorTarget(resolver, instance, frame.scope) : undefined;
  return callOp(resolver, at, "super", target ? [target] : [], { onSelf: true });
}
