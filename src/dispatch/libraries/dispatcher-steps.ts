// Keeps the steps of a dispatcher that lead to one of its routes. Its other branches serve other requests.
import { callsAmong, type CallOp, type Op } from "../../flow/code.js";
import { mapBranches, type Branch } from "../../flow/model.js";
import { ts } from "../../syntax/compiler.js";
import { isUnder } from "../../syntax/nodes.js";
import { mayDeny } from "../../syntax/refusals.js";

/** @param leadsOn Whether a call is on the way to the route's handler. */
export function stepsTowards(ops: Op[], leadsOn: (call: CallOp) => boolean): Op[] {
  const hasWay = (steps: Op[]): boolean => callsAmong(steps).some(leadsOn);
  const last = ops.findIndex((op) => hasWay([op]));
  const kept = ops.flatMap((op, index): Op[] => {
    if (index > last || !("branches" in op)) return [op];
    const inner = mapBranches(op, (steps) => stepsTowards(steps, leadsOn));
    if (inner.kind !== "choice") return [inner];
    const isElsewhere = ({ steps }: Branch<Op>): boolean =>
      !hasWay(steps) && !isRefusal(steps) && (index === last || steps.at(-1)?.kind === "exit");
    const branches = inner.branches.filter((branch) => !isElsewhere(branch));
    return branches.length === 1 ? branches[0]!.steps : branches.length > 0 ? [{ ...inner, branches }] : [];
  });
  const end = kept.findIndex(({ kind }) => kind === "exit");
  return end < 0 ? kept : kept.slice(0, end + 1);
}

/** Whether a test that comes before a call in its function may refuse with 401, 403 or a redirect. */
export function isDeniedBefore(call: ts.Node): boolean {
  const followsDenial = ({ parent, pos }: ts.Node): boolean =>
    ts.isBlock(parent) && parent.statements.some((each) => each.end <= pos && ts.isIfStatement(each) && mayDeny(each));
  return isUnder(call, followsDenial);
}

/** Whether the steps only answer or throw. */
function isRefusal(steps: Op[]): boolean {
  const calls = callsAmong(steps);
  const answers = ({ targets }: CallOp): boolean =>
    targets.length === 1 && (!targets[0]!.routine || targets[0]!.form === "constructor" || isAnswering(targets[0]!));
  const isAnswering = ({ routine }: CallOp["targets"][number]): boolean =>
    routine!.conduct().mayDeny || [...routine!.calls()].every((call) => call.targets.every((each) => !each.routine));
  return (calls.length > 0 || steps.at(-1)?.kind === "exit") && calls.every(answers);
}
