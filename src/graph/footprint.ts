// Reads an entry's footprint off the call graph.
import { compareText, groupBy, uniqueBy } from "../base/collections.js";
import { LIMITS } from "../base/limits.js";
import type { Entry, Target } from "../flow/code.js";
import type { CallGraph, Reach, Visit } from "./graph.js";
import { guardLabel, isGuard, nameOf } from "./guards.js";
import { effectKey, type Footprint, type FootprintEffect, type Guard, type UnknownCall } from "./model.js";
import { effectOf, type Edge, type Node } from "./nodes.js";
import type { GuardSet } from "./paths.js";
import type { Solving } from "./summaries.js";

export interface Surveyed {
  root: Node;
  reach: Reach;
  footprint: Footprint;
  /** The guard of the footprint that each call is, by its target. */
  guards: Map<Target, Guard>;
}

export function footprintOf(graph: CallGraph, entry: Entry): Surveyed {
  const root = graph.entryNode(entry.target.routine!);
  const reach = graph.reach([root]);
  // A wrapper may start its handler and not wait for it. The handler's guards still stop the entry.
  const handlers = reach.visits.filter(({ edge, callee }) => callee && entry.wrapped.includes(edge.target.id));
  const roots = [root, ...new Set(handlers.map(({ callee }) => graph.entryNode(callee!.routine)))];
  const solving = graph.solve({ ...reach, nodes: [...roots, ...reach.nodes.slice(1)] });
  const candidates = [
    ...reach.visits,
    ...roots.slice(1).flatMap((caller) => caller.edges.map((edge): Visit => ({ edge, caller }))),
  ].filter(({ edge }) => !entry.wrapped.includes(edge.target.id));
  const guards = guardsAmong(solving, roots, candidates);
  const footprint = { guards: [...new Set(guards.values())], effects: effectsIn(reach), unknown: unknownIn(reach) };
  return { root, reach, footprint, guards };
}

function guardsAmong(solving: Solving, roots: Node[], visits: Visit[]): Map<Target, Guard> {
  const { summaries, calleeOf, guardNamed } = solving;
  let [all, certain]: GuardSet[] = [0n, 0n];
  for (const { guards, onSuccess, beforeWrites, mayReturn } of roots.map((root) => summaries.get(root)!)) {
    certain! |= guards & ~all! & beforeWrites & (mayReturn ? onSuccess : guards);
    all! |= guards;
  }
  const calls = visits.filter(({ edge, caller }) => {
    const guards = summaries.get(caller)!.guards & all!;
    return guards !== 0n && isGuard(edge, caller, summaries.get(calleeOf(edge)!));
  });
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

/** The edges from the entry to a visit, its own last. */
function trailOf(visit: Visit): Edge[] {
  const trail: Edge[] = [];
  for (let each: Visit | undefined = visit; each; each = each.from) trail.unshift(each.edge);
  return trail;
}

export function labelOf(edge: Edge): string {
  const { call, target } = edge;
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

/** A call that is not awaited and gives no promise is taken to reach no system. */
export function isUnknown({ call, target }: Edge): boolean {
  if (target.form !== "unknown" || target.isNoise || target.effect) return false;
  return call.via === "around" || call.usage?.().isPromised === true || target.returnsPromise();
}

function unknownIn({ visits, cut }: Reach): UnknownCall[] {
  const describe = (edge: Edge, why: string): UnknownCall => ({
    label: edge.target.isAnonymous ? edge.call.name : edge.target.callee,
    site: edge.call.site,
    why,
  });
  const untraced = visits.flatMap(({ edge }) => (isUnknown(edge) ? [edge] : []));
  const bySite = ({ call: { site, name } }: Edge): string => `${site.file}:${site.line} ${name}`;
  return [
    ...uniqueBy(untraced, bySite).map((edge) => describe(edge, edge.target.why())),
    ...uniqueBy(cut, bySite).map((edge) => describe(edge, `the entry reaches over ${LIMITS.nodes} functions`)),
  ];
}
