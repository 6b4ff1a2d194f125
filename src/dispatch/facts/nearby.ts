// Visits the code of a few functions and of their callees.
import type { ts } from "../../syntax/compiler.js";
import { isFn, isInvocation, walk, type Invocation } from "../../syntax/nodes.js";
import { planCall } from "../values/callees.js";
import { enter, frameAt } from "../values/frames.js";
import type { Frame, Tracer } from "../values/value.js";

export interface Visit {
  /** How many functions deep to go, the first included. */
  levels: number;
  /** Whether to follow a call. By default, every call is followed. */
  follows?(call: Invocation, frame: Frame): boolean;
  visit(node: ts.Node, frame: () => Frame): void;
}

export function walkNearby(tracer: Tracer, runs: Frame[], { levels, follows, visit }: Visit): void {
  const next = new Set<Frame>();
  for (const run of runs) {
    if (!isFn(run.scope)) continue;
    walk(run.scope, (node) => {
      const frame = (): Frame => frameAt(tracer, node, run);
      visit(node, frame);
      if (levels > 1 && isInvocation(node) && (follows?.(node, frame()) ?? true))
        for (const inner of runsAt(tracer, node, frame())) next.add(inner);
      return true;
    });
  }
  if (next.size > 0) walkNearby(tracer, [...next], { levels: levels - 1, follows, visit });
}

/** The runs of the project's functions that a call starts. */
export function runsAt(tracer: Tracer, call: Invocation, frame: Frame): Frame[] {
  const { callees, args } = planCall(tracer, call, frame);
  return callees.flatMap((fn) => (fn.kind === "closure" ? [enter(tracer, fn, call, frame, args)] : []));
}
