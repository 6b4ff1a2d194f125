// Makes the op for a call's secondary effect, such as a query's write to a second table.
import { shownSubject } from "../../base/secrets.js";
import type { Op, Target } from "../../flow/code.js";
import { choice } from "../../flow/model.js";
import type { FurtherEffect } from "../../libraries/runs.js";
import { ts } from "../../syntax/compiler.js";
import { isNothing } from "../values/value.js";
import { callOp } from "../resolve/call-ops.js";
import type { Resolver } from "../resolve/resolver.js";
import type { Sender } from "./scripts.js";
import { sourceOf } from "./source.js";
import { tableNames } from "./tables.js";

/** Whether an option is written directly and unconditionally in the call's arguments. */
function isSure({ given }: FurtherEffect, { node: call }: Sender): boolean {
  if (!given) return true;
  const { node, values } = sourceOf(given);
  const isPlain = (outer: ts.Node): boolean =>
    ts.isObjectLiteralExpression(outer) || ts.isPropertyAssignment(outer) || ts.isArrayLiteralExpression(outer);
  const holder = ts.findAncestor(node?.parent, (outer) => !isPlain(outer));
  return !values().some(isNothing) && holder !== undefined && holder.pos <= call.pos && holder.end >= call.end;
}

export function furtherEffectOps(resolver: Resolver, step: FurtherEffect, sender: Sender): Op[] {
  const { action, change, label: word } = step;
  const main = sender.target!;
  const subject = shownSubject(step.subject);
  const label = subject ? `${word} ${subject}` : word;
  const target: Target = {
    ...main,
    id: `${main.id} ${label}`,
    callee: `${main.lifeline.label}.${word}`,
    name: word,
    label,
    effect: { system: main.effect!.system, action, ...(change && { change }), ...(subject && { subject }) },
    subjectNames: () => (subject ? tableNames(resolver.tracer, sender.package, [], subject) : []),
    returnsPromise: () => false,
    why: () => "the call that it stands in does this too",
  };
  const ops = callOp(resolver, sender.node, word, [target], { usesResult: false });
  const placed = (): Op[] => (isSure(step, sender) ? ops : [choice<Op>(`${subject ?? word} is given`, ops)]);
  // Joined tables are shown only in the full diagram, since they would crowd any other.
  return action === "read" ? [{ kind: "ruledOut", isHidden: true, isMinor: true, ops: placed }] : placed();
}
