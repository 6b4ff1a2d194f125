// Finds the wrappers of an entry that are guards, as `withAuth` is in `withAuth(handler)`.
import type { Target, Wrapper } from "../flow/code.js";
import type { Reach, Visit } from "./graph.js";
import type { Guard } from "./model.js";
import type { Edge, Node } from "./nodes.js";
import { stoppingIn } from "./stopping.js";

export interface WrapperGuard {
  name: string;
  guard: Guard;
  /** The functions that it runs, other than the one that it wraps. */
  nodes: Node[];
}

/** A wrapper is a guard if it calls one, or refuses by a test of its own before it runs what it wraps. */
export function guardingWrappers(reach: Reach, wrappers: Wrapper[], guards: Map<Target, Guard>): WrapperGuard[] {
  const isOwn = ({ call, target }: Edge): boolean =>
    call.via !== "around" && !wrappers.some(({ inner }) => inner === target.id);
  let outer: Visit | undefined;
  return wrappers.flatMap((wrapper) => {
    const { name, site, inner } = wrapper;
    const handover = reach.visits.find(({ edge }) => edge.target.id === inner);
    const way: Visit[] = [];
    for (let each = handover; each && each !== outer; each = each.from) way.push(each);
    outer = handover ?? outer;
    const nodes = new Set(way.map(({ caller }) => caller));
    for (const { edges } of nodes)
      for (const edge of edges.filter(isOwn)) if (reach.callees.has(edge)) nodes.add(reach.callees.get(edge)!);
    const refusesFirst = ({ caller, edge }: Visit): boolean =>
      stoppingIn(caller).tests.some(({ test }) => test.how !== "answer" && test.site.line <= edge.call.site.line);
    const callsGuard = ({ edges }: Node): boolean => edges.some((edge) => isOwn(edge) && guards.has(edge.target));
    if (![...nodes].some(callsGuard) && !way.some(refusesFirst)) return [];
    return [
      {
        name,
        guard: { label: [name, subjectOf(wrapper, [...nodes], guards)].filter(Boolean).join(" "), site },
        nodes: [...nodes],
      },
    ];
  });
}

/** A wrapper is also given constants that decide nothing, such as a name for its log. Only those that it tests count. */
function subjectOf({ subject, settings }: Wrapper, nodes: Node[], guards: Map<Target, Guard>): string | undefined {
  if (!subject()) return undefined;
  const tokens = nodes
    .flatMap((node) => stoppingIn(node).tests)
    .flatMap(({ test }) => test.atoms.flatMap((atom) => atom.tokens));
  if (settings().some((name) => tokens.includes(`?${name}`) || tokens.includes(`.${name}`))) return subject();
  const passedOn = nodes
    .flatMap(({ edges }) => edges)
    .flatMap(({ target }) => guards.get(target)?.label.split(" ") ?? []);
  return subject()!
    .split(" ")
    .filter((word) => passedOn.includes(word))
    .join(" ");
}
