// In `if (!user || !canEdit(user)) throw …`, only a refused run skips the call. So a footprint treats it as
// unconditional.
import type { Op } from "../flow/code.js";
import { not, printCondition, type Condition } from "../flow/conditions.js";
import { isThrow, leavesOf, type Exit } from "../flow/model.js";

/** Whether a step ends its function with a throw or a refusal. */
export function fails(step: { kind: string } | undefined): boolean {
  return isThrow(step) || (step?.kind === "exit" && (step as Exit).refuses === true);
}

function alternativesOf(condition: Condition): string[] {
  if (condition.kind === "any") return condition.of.flatMap(alternativesOf);
  const inner = condition.kind === "not" ? condition.of : undefined;
  return inner?.kind === "all" ? inner.of.flatMap((each) => alternativesOf(not(each))) : [printCondition(condition)];
}

/** Makes the short-circuited operands of each refusing test unconditional. */
export function withoutShortCircuits(ops: Op[]): Op[] {
  if (ops.length < 2) return ops;
  return ops.flatMap((op, index) => {
    const test = ops[index + 1];
    if (op.kind !== "choice" || test?.kind !== "choice" || test.branches.length !== 2) return [op];
    const condition = test.branches[0]!.condition;
    const refusing = test.branches.findIndex(({ steps }) => fails(steps.at(-1)));
    return condition && refusing >= 0 ? hoisted(op, alternativesOf(refusing === 0 ? condition : not(condition))) : [op];
  });
}

function hoisted(op: Op, refused: string[]): Op[] {
  if (op.kind !== "choice" || op.branches.length !== 2 || op.branches[1]!.steps.length > 0) return [op];
  const { condition, steps } = op.branches[0]!;
  const isSkippedToRefuse = condition && alternativesOf(not(condition)).every((each) => refused.includes(each));
  if (!isSkippedToRefuse || leavesOf(steps).some(({ kind }) => kind === "exit")) return [op];
  return steps.flatMap((step) => hoisted(step, refused));
}
