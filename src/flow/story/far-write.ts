// Finds a write that lies deeper than a story has explored. It uses the call graph, so no flow has to be expanded.
import { CallGraph, type Visit } from "../../graph/graph.js";
import { effectOf, type Edge } from "../../graph/nodes.js";
import { isLogging } from "../helpers.js";
import { ownCalls, type Call, type Step } from "../model.js";
import type { Facts } from "./facts.js";

/** Limits the search, which would otherwise cover the whole footprint of an entry that only reads. */
const MOST_FUNCTIONS = 300;

/**
 * The functions on a shortest path to a write, from a call that was not expanded. It is empty if the handler already
 * shows a write.
 */
export function wayToFarWrite(steps: Step[], facts: Map<Call, Facts>): string[] {
  const within = (inner: Step[]): Call[] =>
    ownCalls(inner).flatMap((call) => (call.via ? [] : [call, ...within(call.steps)]));
  const calls = within(steps);
  if (calls.some(({ effect }) => effect?.action === "write")) return [];
  const edges = calls
    .filter(({ folded }) => folded)
    .map((step) => facts.get(step)!)
    .filter(({ target, twin }) => target.routine && !twin)
    .map(({ call, target }): Edge => ({ kind: "edge", call, target, isWaitedFor: true }));
  if (edges.length === 0) return [];
  let [functions, write]: [number, Edge?] = [0];
  const follows = (edge: Edge): boolean => {
    if (write || edge.call.via || edge.isHidden || isLogging(edge.target)) return false;
    if (effectOf(edge)?.action === "write") write = edge;
    return !edge.target.routine || ++functions <= MOST_FUNCTIONS;
  };
  const { visits } = new CallGraph().reach(
    { routine: edges[0]!.target.routine!, isEntry: false, steps: edges, edges },
    follows,
  );
  const way: string[] = [];
  for (let visit: Visit | undefined = visits.find(({ edge }) => edge === write)?.from; visit; visit = visit.from)
    way.push(visit.edge.target.callee);
  return way;
}
