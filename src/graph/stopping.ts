// Finds the tests and calls in a node that can stop it, and which of them every successful run passes.
import { groupBy, remember } from "../base/collections.js";
import { leavesOf, type Block } from "../flow/model.js";
import { CATCH, type StopTest } from "../flow/stop-tests.js";
import { isAnswer, type Edge, type Node, type NodeStep } from "./nodes.js";
import { fails } from "./short-circuits.js";

interface Place {
  isCertain: boolean;
  /** Whether the function goes on after what is thrown here. */
  isCaught: boolean;
  /** Whether the function ends with it, so that its result is the function's result. */
  isLast: boolean;
}

interface Stopping {
  tests: { test: StopTest; isCertain: boolean }[];
  calls: ({ edge: Edge } & Place)[];
  /** The function literals that it passes as callbacks. They may answer the client, even though nothing awaits them. */
  callbacks: { edge: Edge; isCertain: boolean }[];
}

const known = new WeakMap<Node, Stopping>();

export function stoppingIn(node: Node): Stopping {
  return remember(known, node, () => {
    const byBranch = groupBy(node.routine.tests(), ({ branch }) => branch);
    const answers = byBranch.get(undefined) ?? [];
    const found: Stopping = { tests: answers.map((test) => ({ test, isCertain: true })), calls: [], callbacks: [] };

    function visit(steps: NodeStep[], { isCertain, isCaught, isLast: endsFunction }: Place): void {
      for (const [index, step] of steps.entries()) {
        const next = steps[index + 1];
        const isLast = next ? next.kind === "exit" && next.how !== "throw" : endsFunction;
        if (step.kind === "edge" && step.isWaitedFor && !step.isInCatch && !step.call.isAfterEntry)
          found.calls.push({ edge: step, isCertain, isCaught, isLast });
        if (step.kind === "edge" && step.call.isLiteral && !step.isInCatch && !step.isStored)
          found.callbacks.push({ edge: step, isCertain });
        if (!("branches" in step)) continue;
        // Tests are found by their branch's label, so those in branches that constants rule out are skipped.
        const handler = step.branches.find(({ role }) => role === "catch");
        const label = step.kind === "choice" && step.branches[1] ? step.branches[0]!.label : handler && CATCH;
        const tests = label ? byBranch.get(label) : undefined;
        for (const test of tests ?? []) if (!isCaught || !test.throws) found.tests.push({ test, isCertain });
        for (const branch of step.branches.filter((each) => each !== handler)) {
          visit(branch.steps, {
            isLast,
            isCertain: isCertain && isTaken(step, branch),
            isCaught: isCaught || (branch.role === "try" && !!handler && !leavesOf(handler.steps).some(mayFail)),
          });
        }
        const succeeds = ({ steps: inner, role }: Block<NodeStep>["branches"][number]): boolean =>
          role !== "catch" && leavesOf(inner).some((each) => each.kind === "exit" && !fails(each));
        if (step.kind !== "callback" && !tests?.[0].givesFalse && step.branches.some(succeeds)) isCertain = false;
      }
    }

    visit(node.steps, { isCertain: true, isCaught: false, isLast: true });
    return found;
  });
}

/** Whether a step of a `catch` passes the error on, or answers with it. */
function mayFail(step: NodeStep): boolean {
  return step.kind === "edge" ? isAnswer(step) || !!step.target.isNext || step.call.via === "around" : fails(step);
}

/** Whether every run that gets through the block takes this branch. A callback is assumed to run. */
function isTaken({ kind, branches }: Block<NodeStep>, branch: Block<NodeStep>["branches"][number]): boolean {
  if (kind === "loop") return false;
  return kind !== "choice" || branches.every((other) => other === branch || fails(other.steps.at(-1)));
}
