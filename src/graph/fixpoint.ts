// Combines summaries bottom-up with a worklist, to a fixpoint.
import { remember } from "../base/collections.js";
import { isLogging, isNamedAsGuard } from "../flow/helpers.js";
import { effectOf, isAnswer, isChange, type Edge, type Node, type NodeStep } from "./nodes.js";
import { guardPaths } from "./paths.js";
import { fails } from "./short-circuits.js";
import type { Solving, Summary } from "./summary.js";

/** Adds the summaries of the nodes that have none. Callers should come before their callees. */
export function summarise(solving: Solving, reached: Node[]): void {
  const { summaries, calleeOf } = solving;
  const nodes = reached.filter((node) => !summaries.has(node));
  const callers = new Map<Node | undefined, Set<Node>>();
  for (const node of nodes) {
    const none = { guards: 0n, onSuccess: 0n, beforeWrites: 0n, mayThrow: false, mayReturn: true, callsGuard: false };
    summaries.set(node, {
      ...none,
      returned: 0n,
      returnsDenial: false,
      writes: false,
      hasChange: false,
      changesState: false,
    });
    for (const edge of node.edges) remember(callers, calleeOf(edge), () => new Set()).add(node);
  }

  /** Every value is monotonic, so the result does not depend on the order of the worklist. */
  function toFixpoint(compute: (node: Node) => Partial<Summary>): void {
    const worklist = new Set(nodes.toReversed());
    for (const node of worklist) {
      worklist.delete(node);
      const [summary, next] = [summaries.get(node)!, compute(node)];
      if (Object.entries(next).every(([part, value]) => summary[part as keyof Summary] === value)) continue;
      Object.assign(summary, next);
      for (const caller of callers.get(node) ?? []) worklist.add(caller);
    }
  }

  // Whether a call is a guard depends on its writes, so those are computed first.
  toFixpoint((node) => workOf(solving, node));
  toFixpoint((node) => guardPaths(solving, node));
}

function workOf({ summaries, calleeOf }: Solving, node: Node): Pick<Summary, "writes" | "hasChange" | "changesState"> {
  const edges = succeeding(node.steps).filter(({ target }) => !isLogging(target));
  const summaryOf = (edge: Edge): Summary | undefined => summaries.get(calleeOf(edge)!);
  const answers = (edge: Edge): boolean => isAnswer(edge) && !edge.call.isInRefusal?.();
  // An unknown call that is awaited, and whose result is not used, is assumed to act.
  const commands = ({ call, target }: Edge): boolean =>
    target.form === "unknown" && !call.usesResult && call.usage?.().isPromised === true && !isNamedAsGuard(call.name);
  return {
    writes: edges.some((edge) => isChange(effectOf(edge)) || answers(edge) || summaryOf(edge)?.writes),
    hasChange: node.edges.some((edge) => isChange(effectOf(edge)) || summaryOf(edge)?.hasChange),
    changesState:
      node.routine.conduct().changesState || edges.some((edge) => commands(edge) || summaryOf(edge)?.changesState),
  };
}

/** The edges outside the branches that fail. */
function succeeding(steps: NodeStep[]): Edge[] {
  return steps.flatMap((step) => {
    if (step.kind === "edge") return [step];
    if (step.kind === "exit") return [];
    const live = step.branches.filter(
      ({ role, steps: inner }) => role === "try" || (role !== "catch" && !fails(inner.at(-1))),
    );
    return live.flatMap((branch) => succeeding(branch.steps));
  });
}
