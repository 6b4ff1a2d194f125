// Holds a diagram's calls against its entry's footprint: which are guards, writes and sends, and what each one folds.
import { groupBy, once, remember } from "../base/collections.js";
import type { SourceLocation } from "../base/error.js";
import type { View } from "../config/view.js";
import type { Code, Entry } from "../flow/code.js";
import type { Call } from "../flow/model.js";
import { Options } from "../flow/options.js";
import { footprintOf, isUnknown, labelOf, type Surveyed } from "./footprint.js";
import type { CallGraph, Visit } from "./graph.js";
import { effectKey } from "./model.js";
import { effectOf, isChange, isHop, type Edge, type Node } from "./nodes.js";

/** A call that a diagram draws, with those that it draws inside. */
export interface Outline extends Pick<Call, "site" | "callee" | "via" | "declaration"> {
  subject?: string;
  inside: Outline[];
}

/** A guard, a write, a send or an unknown call. Calls of the outline are known by their place in its order. */
export interface Item {
  kind: "guard" | "write" | "send" | "effect" | "unknown";
  /** One effect may be made by several methods, such as `update` and `updateMany`. */
  labels: string[];
  system?: string;
  isConditional?: boolean;
  site: SourceLocation;
  /** The drawn calls that are this item. */
  arrows: number[];
  /** The drawn calls within which it lies. */
  holders: number[];
  /** The receiver of a hop that it belongs to, if it is not the entry's. */
  receiver?: number;
}

export type AccountView = Pick<View, "hide" | "to" | "bind" | "given">;

/** A drawn call, with the edges that it stands for. */
interface Matched {
  place: number;
  edges: Edge[];
  nodes: Node[];
}

/** The entry, or the receiver of a hop, with the calls that are drawn of it. */
interface Part {
  roots: Node[];
  receiver?: number;
  calls: Matched[];
}

export function accountOf(graph: CallGraph, code: Code, entry: Entry, view: AccountView, outline: Outline[]): Item[] {
  const surveyed = footprintOf(graph, entry);
  return partsOf(graph, code, surveyed.root, outline).flatMap((part) => itemsOf(graph, surveyed, view, part));
}

function siteKey({ file, line }: SourceLocation): string {
  return `${file}:${line}`;
}

function partsOf(graph: CallGraph, code: Code, root: Node, outline: Outline[]): Part[] {
  const parts: Part[] = [{ roots: [root], calls: [] }];
  let places = 0;

  function match(calls: Outline[], callers: Node[], part: Part): void {
    const bySite = (nodes: Node[]): Map<string, Edge[]> =>
      groupBy(
        nodes.flatMap(({ edges }) => edges),
        ({ call }) => siteKey(call.site),
      );
    // A story may pass over the calls in between.
    const searches = [once(() => bySite(callers)), once(() => bySite(graph.reach(callers).nodes))];
    for (const call of calls) {
      const place = places++;
      let edges: Edge[] = [];
      for (const search of searches) if (edges.length === 0) edges = edgesOf(call, search().get(siteKey(call.site)));
      if (call.via === "hop") {
        const receiver: Part = { roots: receiversOf(graph, code, call, edges), receiver: place, calls: [] };
        parts.push(receiver);
        match(call.inside, receiver.roots, receiver);
        continue;
      }
      const nodes = edges.flatMap((edge) => graph.calleeOf(edge) ?? []);
      part.calls.push({ place, edges, nodes });
      match(call.inside, nodes.length > 0 ? nodes : callers, part);
    }
  }

  match(outline, [root], parts[0]!);
  return parts;
}

/** One arrow may stand for all the implementations of a method. It then has the name that the source calls. */
function edgesOf({ callee, subject, via }: Outline, onLine: Edge[] = []): Edge[] {
  const alike = onLine.filter((edge) => isHop(edge) === (via === "hop") && edge.target.effect?.subject === subject);
  const exact = alike.filter(({ target }) => target.callee === callee);
  return exact.length > 0 ? exact : alike.filter(({ call }) => `.${callee}`.endsWith(`.${call.name}`));
}

/** A hop that an annotation or a view declares has no edge. */
function receiversOf(graph: CallGraph, code: Code, { declaration }: Outline, edges: Edge[]): Node[] {
  const declared = edges.length === 0 && declaration ? code.entry(siteKey(declaration)) : undefined;
  const targets = declared && "target" in declared ? [declared.target] : edges.map(({ target }) => target);
  return targets.flatMap(({ routine }) => (routine ? [graph.node(routine.shared())] : []));
}

/** What `hide`, `bind` and `to` leave of a part. */
function visitsIn(graph: CallGraph, view: AccountView, { roots, calls }: Part): Visit[] {
  const options = new Options(view);
  const meant = Object.values(view.bind ?? {});
  const isMeant = ({ owners, callee }: Edge["target"]): boolean =>
    meant.some((name) => owners.includes(name) || callee === name);
  const isShown = ({ call, target, isHidden }: Edge): boolean =>
    !(isHidden ?? call.tags.hide ?? target.tags.hide) &&
    !options.lists("hide", call, target) &&
    (isMeant(target) || !call.targets.some(isMeant));
  const follows = (edge: Edge): boolean => isShown(edge) && (!edge.within || isShown(edge.within));
  const isInView = ({ edges }: Matched): boolean =>
    view.to === undefined || edges.some(({ call, target }) => options.isDestination(call, target));
  // A call that is drawn counts even where the way to it is hidden, as in the callback of a hidden wrapper.
  const starts = [...(view.to === undefined ? roots : []), ...calls.filter(isInView).flatMap(({ nodes }) => nodes)];
  return graph.reach(starts, follows).visits;
}

function itemsOf(graph: CallGraph, { guards }: Surveyed, view: AccountView, part: Part): Item[] {
  const { receiver, calls } = part;
  const describe = (edge: Edge): (Pick<Item, "kind" | "system" | "isConditional"> & Named) | undefined => {
    const [guard, effect] = [receiver === undefined ? guards.get(edge.target) : undefined, effectOf(edge)];
    if (guard) return { key: guard.label, kind: "guard", label: guard.label, isConditional: guard.conditional };
    if (isUnknown(edge)) return { key: `? ${edge.target.callee}`, kind: "unknown", label: edge.target.callee };
    if (!effect || !isChange(effect)) return undefined;
    const kind = effect.action === "write" || effect.action === "send" ? effect.action : "effect";
    return { key: effectKey(effect, labelOf(edge)), kind, label: labelOf(edge), system: effect.system };
  };
  const visits = visitsIn(graph, view, part);
  const callers = groupBy(visits, ({ callee }) => callee);
  const drawn = calls.flatMap(({ place, edges }) => edges.map((edge) => ({ edge, place, caller: undefined })));
  const found = [...visits.map((visit) => ({ ...visit, place: undefined })), ...drawn].flatMap((each) => {
    const described = describe(each.edge);
    return described ? [{ ...each, ...described }] : [];
  });
  const callsOf = new Map<Node | Edge, number[]>();
  for (const { place, nodes, edges } of calls)
    for (const holder of [...nodes, ...edges]) remember(callsOf, holder, () => []).push(place);

  return [...groupBy(found, ({ key }) => key).values()].map((same): Item => {
    const [{ kind, system, isConditional, edge }] = same;
    const above = new Set<Node | Edge | undefined>(same.flatMap((each) => [each.caller, each.edge.within]));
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
