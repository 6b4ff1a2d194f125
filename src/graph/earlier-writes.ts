// Finds the writes and sends that may already have happened when a test stops an entry.
import { remember } from "../base/collections.js";
import type { StopTest } from "../flow/stop-tests.js";
import { labelOf, type Surveyed } from "./footprint.js";
import type { Visit } from "./graph.js";
import { effectKey } from "./model.js";
import { effectOf, isChange, type Edge, type Node, type NodeStep } from "./nodes.js";

/**
 * The edges that may run before the first step that is wanted, on a path that reaches it. There are none if no step is
 * wanted.
 */
function edgesBefore(steps: NodeStep[], isWanted: (step: NodeStep) => boolean): Edge[] | undefined {
  for (const [index, step] of steps.entries()) {
    const branches = "branches" in step ? step.branches : [];
    const inner = isWanted(step) ? [] : branches.map((each) => edgesBefore(each.steps, isWanted)).find(Boolean);
    if (inner) return [...steps.slice(0, index).flatMap(edgesGoingOn), ...inner];
  }
  return undefined;
}

/** The edges of a step, less those of the branches that leave the function. */
function edgesGoingOn(step: NodeStep): Edge[] {
  if (step.kind === "edge") return [step];
  if (step.kind === "exit") return [];
  const goesOn = (steps: NodeStep[]): boolean => step.kind === "callback" || steps.at(-1)?.kind !== "exit";
  return step.branches.flatMap(({ steps }) => (goesOn(steps) ? steps.flatMap(edgesGoingOn) : []));
}

/**
 * Makes a function that gives the keys of those effects, less the ones of guards and middleware. It gives nothing for a
 * test that is reached in several ways, since that has no one place in the order.
 */
export function earlierWrites({ reach, guards }: Surveyed): (test: StopTest, node: Node) => string[] | undefined {
  const onlyVisits = new Map<Node | undefined, Visit | undefined>();
  for (const visit of reach.visits) onlyVisits.set(visit.callee, onlyVisits.has(visit.callee) ? undefined : visit);

  function writesOf(edges: Edge[]): string[] {
    const keys = new Set<string>();
    const all = new Set(edges);
    for (const edge of all) {
      if (edge.isInCatch || edge.isStored || edge.call.via === "around" || guards.has(edge.target)) continue;
      if (isChange(effectOf(edge))) keys.add(effectKey(effectOf(edge)!, labelOf(edge)));
      for (const inner of reach.callees.get(edge)?.edges ?? []) all.add(inner);
    }
    return [...keys];
  }

  const known = new Map<Node, string[] | undefined>();
  function beforeStart(node: Node): string[] | undefined {
    if (node === reach.root) return [];
    const visit = onlyVisits.get(node);
    return visit && remember(known, node, () => before(visit.caller, (step) => step === visit.edge));
  }

  function before(node: Node, isWanted: (step: NodeStep) => boolean): string[] | undefined {
    const outer = beforeStart(node);
    const edges = outer && edgesBefore(node.steps, isWanted);
    return edges && [...new Set([...outer, ...writesOf(edges)])];
  }

  return ({ branch }, node) => before(node, (step) => step.kind === "choice" && step.branches[0]!.label === branch);
}
