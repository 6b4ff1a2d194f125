// Matches a diagram's calls with its entry's footprint, to tell which are guards, writes and sends, and what each
// folds.
import { groupBy, once, remember } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import type { View } from "../config/view.js";
import type { Code, Entry, Target } from "../flow/code.js";
import type { Call } from "../flow/model.js";
import { Options } from "../flow/options.js";
import { impreciseCalls, calleeName, footprintOf, isUnknown, labelOf, type Surveyed } from "./footprint.js";
import type { CallGraph, Follows, Reach, Visit } from "./graph.js";
import { effectKey } from "./model.js";
import { effectOf, isChange, isHop, type Edge, type Node } from "./nodes.js";

/** A call that a diagram draws, with those that it draws inside. */
export interface Outline extends Pick<Call, "site" | "callee" | "via" | "declaration" | "standsFor"> {
  subject?: string;
  inside: Outline[];
}

/** A guard, a write, a send or an unknown call. Drawn calls are identified by their pre-order index in the outline. */
export interface Item {
  kind: "guard" | "write" | "send" | "effect" | "unknown";
  /** One effect may be made by several methods, such as `update` and `updateMany`. */
  labels: string[];
  system?: string;
  isConditional?: boolean;
  site: SourceLocation;
  /** The drawn calls that are this item. */
  arrows: number[];
  /** The drawn calls that contain it. */
  holders: number[];
  /** The receiver of a hop that it belongs to, if it is not the entry's. */
  receiver?: number;
}

export interface Account {
  items: Item[];
  /** The keys of `hide` that left something out, at any depth. */
  hidden: string[];
}

export type AccountView = Pick<View, "hide" | "to" | "bind" | "given">;

/** A drawn call, with the edges that it stands for. */
interface Matched {
  place: number;
  edges: Edge[];
  nodes: Node[];
  /** Whether several guards share its arrow. It then counts as their holder, and not as the arrow of any of them. */
  isShared: boolean;
}

/** The entry, or the receiver of a hop, with the calls that are drawn of it. */
interface Part {
  reaches: Reach[];
  receiver?: number;
  calls: Matched[];
}

export function accountOf(graph: CallGraph, code: Code, entry: Entry, view: AccountView, outline: Outline[]): Account {
  const options = new Options(view);
  const follows = shownBy(options);
  const { reach, guards } = footprintOf(graph, entry, follows);
  const parts: Part[] = [{ reaches: [reach], calls: [] }];
  let places = 0;

  function match(calls: Outline[], callers: Node[], part: Part): void {
    const bySite = (nodes: Iterable<Node>): Map<string, Edge[]> =>
      groupBy(
        [...nodes].flatMap(({ edges }) => edges),
        ({ call }) => siteKey(call.site),
      );
    // A story may pass over the calls in between, and a callback may be drawn outside the function that runs it.
    const searches = [() => callers, () => below(part, callers), () => part.reaches.flatMap(({ nodes }) => nodes)].map(
      (nodes) => once(() => bySite(nodes())),
    );
    for (const call of calls) {
      const place = places++;
      let edges: Edge[] = [];
      for (const search of searches)
        if (edges.length === 0)
          edges = (call.standsFor ?? [call]).flatMap((each) => edgesOf(each, search().get(siteKey(each.site))));
      if (call.via === "hop") {
        const roots = receiversOf(graph, code, call, edges);
        parts.push({ reaches: roots.map((root) => graph.reach(root, follows)), receiver: place, calls: [] });
        match(call.inside, roots, parts.at(-1)!);
        continue;
      }
      const nodes = edges.flatMap((edge) => calleesOf(part, edge));
      part.calls.push({ place, edges, nodes, isShared: call.standsFor !== undefined });
      match(call.inside, nodes.length > 0 ? nodes : callers, part);
    }
  }

  match(outline, [reach.root], parts[0]!);
  return {
    items: parts.flatMap((part) => itemsOf(part, visitsIn(part, options), guards)),
    hidden: (view.hide ?? []).filter((key) => options.isUsed({ option: "hide", key })),
  };
}

function siteKey({ file, line }: SourceLocation): string {
  return `${file}:${line}`;
}

function calleesOf({ reaches }: Part, edge: Edge): Node[] {
  return reaches.flatMap(({ callees }) => callees.get(edge) ?? []);
}

/** The given nodes and all that they reach. */
function below(part: Part, starts: Node[]): Set<Node> {
  const nodes = new Set(starts);
  for (const { edges } of nodes)
    for (const edge of edges) for (const callee of calleesOf(part, edge)) nodes.add(callee);
  return nodes;
}

/**
 * The edges on a line that match a drawn call. An arrow for all the implementations of a method matches by the call's
 * name.
 */
function edgesOf({ callee, subject, via }: Pick<Outline, "callee" | "subject" | "via">, onLine: Edge[] = []): Edge[] {
  const alike = onLine.filter((edge) => isHop(edge) === (via === "hop") && edge.target.effect?.subject === subject);
  const exact = alike.filter(({ target }) => target.callee === callee);
  return exact.length > 0 ? exact : alike.filter(({ call }) => `.${callee}`.endsWith(`.${call.name}`));
}

/** The nodes that receive a hop. A hop that an annotation or a view declares has no edge, so it is looked up. */
function receiversOf(graph: CallGraph, code: Code, { declaration }: Outline, edges: Edge[]): Node[] {
  const declared = edges.length === 0 && declaration ? code.entry(siteKey(declaration)) : undefined;
  const targets = declared && "target" in declared ? [declared.target] : edges.map(({ target }) => target);
  return targets.flatMap(({ routine }) => (routine ? [graph.node(routine.shared())] : []));
}

/**
 * Follows the edges that `hide` and `bind` keep. A hidden wrapper is followed, to reach the functions that it wraps.
 */
function shownBy(options: Options): Follows {
  const meant = Object.values(options.view.bind ?? {});
  const isMeant = ({ owners, callee }: Target): boolean =>
    meant.some((name) => owners.includes(name) || callee === name);
  const isShown = ({ call, target, isHidden }: Edge): boolean => {
    if (isHidden ?? call.tags.hide) return false;
    if (target.tags.hide ?? options.lists("hide", call, target)) return target.wraps?.() !== undefined;
    return isMeant(target) || !call.targets.some(isMeant);
  };
  return (edge) => isShown(edge) && (!edge.within || isShown(edge.within));
}

/** The visits of a part. Under `to`, only those inside the destination count. */
function visitsIn(part: Part, options: Options): Visit[] {
  const visits = part.reaches.flatMap((reach) => reach.visits);
  if (options.view.to === undefined) return visits;
  const arrivals = visits.filter(({ edge }) => options.isDestination(edge.call, edge.target));
  const inside = below(
    part,
    arrivals.flatMap(({ callee }) => callee ?? []),
  );
  return visits.filter(({ caller }) => inside.has(caller));
}

function itemsOf({ receiver, calls, reaches }: Part, visits: Visit[], guards: Surveyed["guards"]): Item[] {
  const impreciseEdges = new Set(reaches.flatMap(impreciseCalls).map(({ edge }) => edge));
  const describe = (edge: Edge): (Pick<Item, "kind" | "system" | "isConditional"> & Named) | undefined => {
    const [guard, effect] = [receiver === undefined ? guards.get(edge.target) : undefined, effectOf(edge)];
    if (guard) return { key: guard.label, kind: "guard", label: guard.label, isConditional: guard.conditional };
    if (isUnknown(edge) || impreciseEdges.has(edge))
      return { key: `? ${calleeName(edge)}`, kind: "unknown", label: calleeName(edge) };
    if (!effect || !isChange(effect)) return undefined;
    const kind = effect.action === "write" || effect.action === "send" ? effect.action : "effect";
    return { key: effectKey(effect, labelOf(edge)), kind, label: labelOf(edge), system: effect.system };
  };
  const callers = groupBy(visits, ({ callee }) => callee);
  const shared = new Set(calls.flatMap(({ edges, isShared }) => (isShared ? edges : [])));
  const drawn = calls
    .filter(({ isShared }) => !isShared)
    .flatMap(({ place, edges }) => edges.map((edge) => ({ edge, place, caller: undefined })));
  const found = [...visits.map((visit) => ({ ...visit, place: undefined })), ...drawn].flatMap((each) => {
    const described = describe(each.edge);
    return described ? [{ ...each, ...described }] : [];
  });
  const callsOf = new Map<Node | Edge, number[]>();
  for (const { place, nodes, edges } of calls)
    for (const holder of [...nodes, ...edges]) remember(callsOf, holder, () => []).push(place);

  return [...groupBy(found, ({ key }) => key).values()].map((same): Item => {
    const [{ kind, system, isConditional, edge }] = same;
    const above = new Set<Node | Edge | undefined>(
      same.flatMap((each) => [each.caller, shared.has(each.edge) ? each.edge : each.edge.within]),
    );
    for (const holder of above)
      for (const visit of (holder && callers.get(holder as Node)) ?? []) above.add(visit.caller).add(visit.edge.within);
    const holders = [...above].flatMap((holder) => callsOf.get(holder!) ?? []);
    return {
      kind,
      labels: [...new Set(same.map(({ label }) => label))],
      system,
      isConditional,
      site: edge.call.site,
      arrows: [...new Set(same.flatMap(({ place }) => place ?? []))],
      holders: [...new Set([...holders, ...(receiver === undefined ? [] : [receiver])])],
      receiver,
    };
  });
}

interface Named {
  /** Equal for the calls that are one item. */
  key: string;
  label: string;
}
