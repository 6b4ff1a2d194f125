// Finds the functions that only compute. Their data cannot affect a footprint, so one node can stand for all their
// calls. Most functions are like this, so it makes the graph several times smaller.
import type { Routine } from "../flow/code.js";
import { isLogging } from "../flow/helpers.js";
import { isThrow, leavesOf } from "../flow/model.js";
import { isTestedToStop } from "./guards.js";
import { type Edge, type Node } from "./nodes.js";

/** A function that reaches more nodes than this is taken to matter. */
const MOST_SEARCHED = 100;

export class Relevance {
  /** For each node without data, whether it or anything that it calls may affect a footprint. */
  readonly #known = new Map<Node, boolean>();

  constructor(private readonly nodeOf: (routine: Routine) => Node) {}

  /** Whether the data that a call passes could change a footprint. */
  needsData(edge: Edge): boolean {
    const routine = edge.target.routine!;
    return routine.isAsync || this.#mayBeGuard(edge) || this.#matters(this.nodeOf(routine.withoutData()));
  }

  #mayBeGuard({ call, target }: Edge): boolean {
    const routine = target.routine!;
    if (routine.conduct().mayDeny) return true;
    if (isLogging(target) || (call.usesResult && !routine.traits().returnsNothingNew)) return false;
    const steps = leavesOf(this.nodeOf(routine.withoutData()).steps);
    return steps.some((step) => isThrow(step) || (step.kind === "edge" && step.target.isAssertion));
  }

  #mattersItself(edge: Edge): boolean {
    const { target } = edge;
    if (isTestedToStop(edge, false)) return true;
    if (target.routine) return target.routine.isAsync || this.#mayBeGuard(edge);
    return target.effect !== undefined || target.isNext === true || (target.form === "unknown" && !target.isNoise);
  }

  /** Searches breadth first, and stops at the first call that matters. */
  #matters(start: Node): boolean {
    const callers = new Map<Node, Node | undefined>([[start, undefined]]);
    for (const node of callers.keys()) {
      if (this.#known.get(node) === false) continue;
      if (this.#known.get(node) || node.edges.some((edge) => this.#mattersItself(edge))) {
        for (let each: Node | undefined = node; each; each = callers.get(each)) this.#known.set(each, true);
        return true;
      }
      if (callers.size > MOST_SEARCHED) return true;
      for (const { target } of node.edges) {
        const callee = target.routine && this.nodeOf(target.routine.withoutData());
        if (callee && !callers.has(callee)) callers.set(callee, node);
      }
    }
    for (const node of callers.keys()) this.#known.set(node, false);
    return false;
  }
}
