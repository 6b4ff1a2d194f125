// Computes an entry's footprint from the call graph.
import { compareText, groupBy, uniqueBy } from "../base/collections.js";
import type { Entry, Target } from "../flow/code.js";
import type { CallGraph, Follows, Reach, Visit } from "./graph.js";
import { guardLabel, ignoresRefusal, isGuard, isLookUp, nameOf } from "./guards.js";
import { effectKey, type Footprint, type FootprintEffect, type Guard, type UnknownCall } from "./model.js";
import { effectOf, isChange, type Edge, type Node } from "./nodes.js";
import type { GuardSet, Solving } from "./summary.js";
import { guardingWrappers, type WrapperGuard } from "./wrappers.js";

export interface Surveyed {
  reach: Reach;
  footprint: Footprint;
  /** The footprint's guard for each target that is one. */
  guards: Map<Target, Guard>;
  wrappers: WrapperGuard[];
}

export function footprintOf(graph: CallGraph, entry: Entry, follows?: Follows): Surveyed {
  const reach = graph.reach(graph.asEntry(graph.node(entry.target.routine!)), follows);
  // A wrapper may start its handler and not wait for it. The handler's guards still stop the entry.
  const isHandler = ({ edge }: Visit): boolean => entry.wrapped.includes(edge.target.id);
  const handlers = new Set(reach.visits.filter(isHandler).map(({ callee }) => graph.asEntry(callee!)));
  const solving = graph.solve(reach, [...handlers]);
  const roots = [reach.root, ...handlers];
  const candidates = [
    ...reach.visits,
    ...[...handlers].flatMap((caller) => caller.edges.map((edge): Visit => ({ edge, caller }))),
  ].filter((visit) => !isHandler(visit));
  const guards = guardsAmong(solving, roots, candidates);
  const called = [...new Set(guards.values())];
  const wrappers = uniqueBy(guardingWrappers(reach, entry.wrappers(), guards), ({ guard }) => guard.label).filter(
    ({ guard }) => !called.some(({ label }) => label === guard.label),
  );
  const around = reach.root.edges.flatMap(({ call, target }) => (call.via === "around" && guards.get(target)) || []);
  const inOrder = wrappers.length > 0 ? new Set([...around, ...wrappers.map(({ guard }) => guard), ...called]) : called;
  const footprint = { guards: [...inOrder], effects: effectsIn(reach), unknown: unknownIn(reach) };
  return { reach, footprint, guards, wrappers };
}

function guardsAmong(solving: Solving, roots: Node[], visits: Visit[]): Map<Target, Guard> {
  const { summaries, calleeOf, guardNamed } = solving;
  let [all, certain]: GuardSet[] = [0n, 0n];
  for (const { guards, onSuccess, beforeWrites, mayReturn } of roots.map((root) => summaries.get(root)!)) {
    certain! |= guards & ~all! & beforeWrites & (mayReturn ? onSuccess : guards);
    all! |= guards;
  }
  const stopping = visits.filter(({ edge, caller }) => {
    const guards = summaries.get(caller)!.guards & all!;
    return guards !== 0n && isGuard(edge, caller, summaries.get(calleeOf(edge)!));
  });
  const ignored = visits.filter(({ edge, caller, callee }) => ignoresRefusal(edge, caller, summaries.get(callee!)));
  const guardNodes = new Set([...stopping, ...ignored].map(({ callee }) => callee));
  const calls = stopping.filter(({ edge, caller }) => !guardNodes.has(caller) || !isLookUp(edge));
  const found = new Map<Target, Guard>();
  for (const [label, same] of groupBy(calls, ({ edge }) => guardLabel(edge))) {
    if (!(all! & guardNamed(label))) continue;
    const isConditional = !(certain! & guardNamed(label));
    const when = isConditional && trailOf(same[0]).findLast(({ when: each }) => each)?.when;
    const guard: Guard = {
      label,
      ...(isConditional && { conditional: true }),
      ...(when && { when }),
      site: same[0].edge.call.site,
    };
    for (const { edge } of same) found.set(edge.target, guard);
  }
  return found;
}

/** The edges from the entry to a visit, ending with the visit's own. */
export function trailOf(visit: Visit): Edge[] {
  const trail: Edge[] = [];
  for (let each: Visit | undefined = visit; each; each = each.from) trail.unshift(each.edge);
  return trail;
}

export function labelOf(edge: Edge): string {
  const { call, target } = edge;
  if (call.isOnSuper) return `super.${call.name}`;
  const label = target.label ?? nameOf(edge);
  const subject = target.routine ? undefined : call.subject?.(target);
  return subject ? `${label} ${subject}` : label;
}

function effectsIn({ visits }: Reach): FootprintEffect[] {
  const withEffect = visits.filter(({ edge }) => effectOf(edge));
  return uniqueBy(withEffect, ({ edge }) => effectKey(effectOf(edge)!, labelOf(edge)))
    .map((visit) => ({
      label: labelOf(visit.edge),
      ...effectOf(visit.edge)!,
      site: visit.edge.call.site,
      path: trailOf(visit)
        .slice(0, -1)
        .filter(({ target, call }) => !target.isAnonymous || call.via === "around")
        .map((edge) => (edge.target.isAnonymous ? nameOf(edge) : edge.target.callee)),
    }))
    .toSorted((a, b) => compareText(`${a.system} ${a.subject} ${a.label}`, `${b.system} ${b.subject} ${b.label}`));
}

/** Whether an unresolved call may reach a system. One that is not awaited and returns no promise is assumed not to. */
export function isUnknown({ call, target }: Edge): boolean {
  if (target.form !== "unknown" || target.isNoise || target.effect) return false;
  return call.via === "around" || call.usage?.().isPromised === true || target.returnsPromise();
}

function unknownIn(reach: Reach): UnknownCall[] {
  const limit = "its function is called in more ways than one footprint tells apart, so its arguments are not known";
  const calls = [
    ...reach.visits.filter(({ edge }) => isUnknown(edge)).map(({ edge }) => ({ edge, why: edge.target.why })),
    ...impreciseCalls(reach).map(({ edge }) => ({ edge, why: () => limit })),
  ];
  return uniqueBy(calls, ({ edge: { call } }) => `${call.site.file}:${call.site.line} ${call.name}`).map(
    ({ edge, why }) => ({ label: calleeName(edge), site: edge.call.site, why: why() }),
  );
}

/** The merged calls whose lost arguments might have given the subject of a write or a send in the callee. */
export function impreciseCalls({ merged }: Reach): Visit[] {
  const lacksSubject = (edge: Edge): boolean => isChange(effectOf(edge)) && effectOf(edge)!.subject === undefined;
  return merged.filter(({ callee }) => callee!.edges.some(lacksSubject));
}

export function calleeName({ call, target }: Edge): string {
  return target.isAnonymous ? call.name : target.callee;
}
