// Resolves implicit calls: accessors, iterators, disposers and proxy traps.
import type { CallOp, Op } from "../../flow/code.js";
import { choice } from "../../flow/model.js";
import { builtinNames } from "../../libraries/language/index.js";
import { HOOKS } from "../../libraries/language/objects.js";
import { chainRoot } from "../../summary/chains.js";
import type { Accessor, Implicit } from "../../summary/lowered.js";
import { idOf, ts } from "../../syntax/compiler.js";
import { nameNode } from "../../syntax/names.js";
import { accessedName, assignmentTo, isAccess, isThis, unwrap, type Access } from "../../syntax/nodes.js";
import { argumentItems } from "../values/collections.js";
import { isPlainData } from "../values/data.js";
import { accessorsOf } from "../values/members.js";
import { trapArguments, trapsOf } from "../values/prototypes.js";
import { knownReceivers } from "../values/types.js";
import { builtin, UNKNOWN_ITEM, type Arguments, type Frame, type Values } from "../values/value.js";
import { callOp } from "./call-ops.js";
import type { Resolver } from "./resolver.js";
import { makesCall } from "./tags.js";
import { closureTargets } from "./targets.js";

const PROXIES = builtinNames(({ result }) => result === "proxyOfFirst");

export function chainOf(node: ts.Expression): string {
  return String(idOf(chainRoot(unwrap(node))));
}

/** The call of the `get` trap that runs when a method of a proxy is read. */
export function trapCalls(resolver: Resolver, callee: ts.Expression, callees: Values, frame: Frame): CallOp[] {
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

export function resolveImplicit(resolver: Resolver, site: Implicit, frame: Frame): CallOp[] {
  const { tracer, project } = resolver;
  const { receiver, at, isIterated } = site;
  // Skip names that no member has. Disposers are exempt, since their symbol may have another name and `using` is rare.
  const names = at === receiver ? site.names.filter((name) => project.index().members.has(name)) : site.names;
  if (names.length === 0 || isPlainData(project, receiver)) return [];
  for (const name of names) {
    const receivers = knownReceivers(tracer, tracer.receivers(receiver, frame), name, receiver, true);
    const methods = tracer.read(receivers, name).filter((value) => value.kind === "closure");
    const args: Arguments = () => [{ values: () => [builtin()], hasUnknownCount: true }];
    const targets = closureTargets(resolver, methods, { node: at, frame, args });
    if (targets.length > 0)
      return callOp(resolver, at, name, targets, { onSelf: isThis(receiver), chain: chainOf(receiver), isIterated });
  }
  return [];
}

export function resolveAccessor(resolver: Resolver, { kind, node, name }: Accessor, frame: Frame): Op[] {
  const { tracer } = resolver;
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
