import { ts } from "../../syntax/compiler.js";
import type { Fn } from "../../syntax/nodes.js";
import { allLive, alwaysExits, prunedBody } from "./reachable.js";
import type { Frame, Tracer } from "./value.js";

/** What one run of a function may return. `undefined` stands for a bare `return`, and for reaching the end. */
export function liveReturns(tracer: Tracer, run: Frame): (ts.Expression | undefined)[] {
  const { body } = run.scope as Fn;
  if (!ts.isBlock(body)) return [body];
  const steps = prunedBody(tracer, run);
  const returned = allLive(steps).flatMap((step) =>
    step.kind === "mark" && ts.isReturnStatement(step.node) ? [step.node.expression] : [],
  );
  return alwaysExits(steps) ? returned : [...returned, undefined];
}
