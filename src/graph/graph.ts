// One call graph for a whole snapshot of the project. It grows only as far as the entries that are asked for reach.
import { remember } from "../base/collections.js";
import { LIMITS } from "../base/limits.js";
import type { Routine } from "../flow/code.js";
import { createNode, isHop, type Edge, type Node } from "./nodes.js";
import type { GuardSet } from "./paths.js";
import { Relevance } from "./relevance.js";
import { summarise, type Solving, type Summary } from "./summaries.js";

/** An edge, and one shortest way to it. */
export interface Visit {
  edge: Edge;
  caller: Node;
  from?: Visit;
  callee?: Node;
}

/** The part of the graph that some functions reach, up to their hops. */
export interface Reach {
  visits: Visit[];
  nodes: Node[];
  /** The edges that were not followed, since the limit on nodes was reached. */
  cut: Edge[];
}

export class CallGraph {
  readonly #nodes = new Map<Routine, Node>();
  readonly #entries = new Map<Routine, Node>();
  readonly #callees = new Map<Edge, Node | undefined>();
  readonly #relevance = new Relevance((routine) => this.node(routine));
  readonly #summaries = new Map<Node, Summary>();
  readonly #guards = new Map<string, GuardSet>();

  node(routine: Routine): Node {
    return remember(this.#nodes, routine, () => createNode(routine, false));
  }

  entryNode(routine: Routine): Node {
    return remember(this.#entries, routine, () => createNode(routine, true));
  }

  /** The node that an edge leads to, if its callee is the project's. */
  calleeOf(edge: Edge): Node | undefined {
    return remember(this.#callees, edge, () => {
      const { routine } = edge.target;
      return routine && this.node(this.#relevance.needsData(edge) ? routine.shared() : routine.withoutData());
    });
  }

  /** Goes breadth first, so that the first way to anything is a shortest one. */
  reach(roots: Node[], follows: (edge: Edge) => boolean = () => true): Reach {
    const queue = new Map<Node, Visit | undefined>(roots.map((root) => [root, undefined]));
    const reach: Reach = { visits: [], nodes: [], cut: [] };
    const called = new Set<string>();
    const stored: Visit[] = [];
    const take = (visit: Visit): void => {
      const callee = this.calleeOf(visit.edge);
      reach.visits.push(visit);
      if (!callee) return;
      if (!visit.edge.isStored) called.add(visit.edge.target.id);
      if (queue.size >= LIMITS.nodes && !queue.has(callee)) return void reach.cut.push(visit.edge);
      visit.callee = callee;
      if (!queue.has(callee)) queue.set(callee, visit);
    };
    for (const [caller, from] of queue) {
      reach.nodes.push(caller);
      for (const edge of caller.edges.filter((each) => !isHop(each) && follows(each))) {
        if (edge.isStored) stored.push({ edge, caller, from });
        else take({ edge, caller, from });
      }
      // A callback that is seen to be called is known better from that call, which gives it its arguments.
      if (reach.nodes.length === queue.size)
        for (const visit of stored.splice(0)) if (!called.has(visit.edge.target.id)) take(visit);
    }
    return reach;
  }

  /** The summaries of what was reached. Those of a graph that was cut short are not kept. */
  solve({ nodes, cut }: Reach): Solving {
    const known = cut.length > 0 ? new Set(nodes) : undefined;
    const solving: Solving = {
      summaries: known ? new Map() : this.#summaries,
      calleeOf: (edge) => {
        const node = edge.isStored || isHop(edge) ? undefined : this.calleeOf(edge);
        return known?.has(node!) === false ? undefined : node;
      },
      guardNamed: (label) => remember(this.#guards, label, () => 1n << BigInt(this.#guards.size)),
    };
    summarise(solving, nodes);
    return solving;
  }
}
