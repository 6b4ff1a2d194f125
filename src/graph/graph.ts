// The call graph of one snapshot of the project. It is built lazily, as far as the requested entries reach.
import { remember } from "../base/collections.js";
import { LIMITS } from "../base/limits.js";
import type { Routine } from "../flow/code.js";
import { summarise } from "./fixpoint.js";
import { createNode, isHop, type Edge, type Node } from "./nodes.js";
import { Relevance } from "./relevance.js";
import type { GuardSet, Solving, Summary } from "./summary.js";

/** An edge, with one shortest path to it. */
export interface Visit {
  edge: Edge;
  caller: Node;
  from?: Visit;
  callee?: Node;
}

/** The part of the graph that one function reaches, up to its hops. */
export interface Reach {
  root: Node;
  visits: Visit[];
  nodes: Node[];
  /** Where each edge that was followed leads. */
  callees: Map<Edge, Node>;
  /** The visits whose callee had too many contexts, and was replaced by a node that knows nothing of its arguments. */
  merged: Visit[];
  /** False if any edge was merged or not followed. */
  isWhole: boolean;
}

export type Follows = (edge: Edge) => boolean;

export class CallGraph {
  readonly #nodes = new Map<Routine, Node>();
  readonly #entries = new Map<Node, Node>();
  readonly #callees = new Map<Edge, Node>();
  readonly #relevance = new Relevance((routine) => this.node(routine));
  readonly #summaries = new Map<Node, Summary>();
  readonly #guards = new Map<string, GuardSet>();

  node(routine: Routine): Node {
    return remember(this.#nodes, routine, () => createNode(routine));
  }

  /** A copy of the node that is marked as an entry. */
  asEntry(node: Node): Node {
    return remember(this.#entries, node, () => ({ ...node, isEntry: true }));
  }

  #calleeOf(edge: Edge): Node {
    const routine = edge.target.routine!;
    return remember(this.#callees, edge, () =>
      this.node(this.#relevance.needsData(edge) ? routine.shared() : routine.withoutData()),
    );
  }

  /** Walks the graph breadth first, so that paths are shortest and the code nearest the root keeps its contexts. */
  reach(root: Node, follows: Follows = () => true): Reach {
    const queue = new Map<Node, Visit | undefined>([[root, undefined]]);
    const reach: Reach = { root, visits: [], nodes: [], callees: new Map(), merged: [], isWhole: true };
    const contexts = new Map<string, number>();
    const called = new Set<string>();
    const stored: Visit[] = [];
    const take = (visit: Visit): void => {
      const { edge } = visit;
      const { id, routine } = edge.target;
      reach.visits.push(visit);
      if (!routine) return;
      if (!edge.isStored) called.add(id);
      const count = contexts.get(id) ?? 0;
      const isMerged = count >= LIMITS.contexts || queue.size >= LIMITS.nodes;
      if (isMerged) reach.merged.push(visit);
      visit.callee = isMerged ? this.node(routine.merged(count < 2 * LIMITS.contexts)) : this.#calleeOf(edge);
      reach.callees.set(edge, visit.callee);
      if (queue.has(visit.callee)) return;
      queue.set(visit.callee, visit);
      contexts.set(id, count + 1);
    };
    for (const [caller, from] of queue) {
      reach.nodes.push(caller);
      for (const edge of caller.edges.filter((each) => !isHop(each))) {
        if (!follows(edge)) reach.isWhole = false;
        else if (edge.isStored) stored.push({ edge, caller, from });
        else take({ edge, caller, from });
      }
      // Visit a stored callback only if nothing called it, since a call also supplies its arguments.
      if (reach.nodes.length === queue.size)
        for (const visit of stored.splice(0)) if (!called.has(visit.edge.target.id)) take(visit);
    }
    reach.isWhole &&= reach.merged.length === 0;
    return reach;
  }

  /** Computes the summaries of the reached nodes. They are shared with other entries only if the reach is whole. */
  solve({ nodes, callees, isWhole }: Reach, handlers: Node[]): Solving {
    const solving: Solving = {
      summaries: isWhole ? this.#summaries : new Map(),
      calleeOf: (edge) => (edge.isStored ? undefined : callees.get(edge)),
      guardNamed: (label) => remember(this.#guards, label, () => 1n << BigInt(this.#guards.size)),
    };
    summarise(solving, [...handlers, ...nodes]);
    return solving;
  }
}
