// Applies a statement's annotations to what it runs.
import type { CallOp, Op } from "../../flow/code.js";
import { leavesOf, mapBranches, reworded } from "../../flow/model.js";
import type { Tagged } from "../../summary/lowered.js";

export function applyTags(ops: Op[], { hide, leaf, when, ...words }: Tagged["tags"]): Op[] {
  if (hide)
    return [{ kind: "ruledOut", isHidden: true, ops: () => ops }, ...ops.filter(({ kind }) => kind === "yield")];
  const worded =
    Object.keys(words).length > 0 ? onMainCall(ops, (call) => ({ ...call, tags: { ...call.tags, ...words } })) : ops;
  const closed = leaf ? asLeaves(worded) : worded;
  return when === undefined ? closed : withCondition(closed, when);
}

/** Whether these ops do more than store functions. */
export function makesCall(ops: Op[]): boolean {
  return leavesOf(ops).some((op) => op.kind === "call" || (op.kind === "run" && op.fate.called));
}

function hasCall(op: Op): boolean {
  return leavesOf([op]).some(({ kind }) => kind === "call" || kind === "run");
}

/** Changes a statement's main call, which is the outermost one and so runs last. */
function onMainCall(ops: Op[], change: (call: CallOp) => CallOp): Op[] {
  const direct = ops.findLastIndex(({ kind }) => kind === "call");
  const index = direct >= 0 ? direct : ops.findLastIndex(hasCall);
  const op = ops[index];
  if (op?.kind === "call") return ops.with(index, change(op));
  if (op?.kind === "run") return ops.with(index, { ...op, call: change(op.call) });
  if (!op || !("branches" in op)) return ops;
  const branches = op.branches.map((branch, nth) =>
    nth === 0 || op.kind === "choice" ? { ...branch, steps: onMainCall(branch.steps, change) } : branch,
  );
  return ops.with(index, { ...op, branches });
}

function asLeaves(ops: Op[]): Op[] {
  return ops.map((op) =>
    op.kind === "call"
      ? { ...op, tags: { ...op.tags, leaf: true } }
      : "branches" in op
        ? mapBranches(op, asLeaves)
        : op,
  );
}

function withCondition(ops: Op[], label: string): Op[] {
  const index = ops.findLastIndex(
    (op) =>
      op.kind === "run" ||
      op.kind === "call" ||
      ("branches" in op &&
        op.kind !== "try" &&
        (op.branches.some(({ steps }) => steps.length > 0) || op === ops.at(-1))),
  );
  const op = ops[index];
  if (op?.kind === "run") return ops.with(index, { ...op, label });
  if (op?.kind === "call")
    return ops.with(index, { ...op, handovers: (target) => op.handovers(target).map((run) => ({ ...run, label })) });
  if (!op || !("branches" in op)) return ops;
  if (op.kind === "scope")
    return ops.with(
      index,
      mapBranches(op, (steps) => withCondition(steps, label)),
    );
  return ops.with(index, { ...op, branches: op.branches.with(0, reworded(op.branches[0]!, label)) });
}
