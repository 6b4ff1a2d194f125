// Resolves the steps of lowered functions to the ops that `src/flow` reads.
import { once, remember } from "../../base/collections.js";
import type { CallOp, Op, Routine } from "../../flow/code.js";
import { choice, mapBranches } from "../../flow/model.js";
import { mayBeAccessor } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { onlyReads, type CallSite, type Lowered, type LoweredBlock } from "../../summary/lowered.js";
import { conditionOf } from "../../syntax/conditions.js";
import { print } from "../../syntax/print.js";
import { roundOf } from "../values/frames.js";
import { prune } from "../values/reachable.js";
import { createTracer } from "../values/tracer.js";
import { constant, primitive, type Frame, type Given } from "../values/value.js";
import { isSentAtWait, resolveChain, resolveWaited, untilBatch } from "./promise-chains.js";
import type { Resolver } from "./resolver.js";
import { pastCatch, returnAfterTry } from "./returns.js";
import { roundFor, roundsOver, unrolled } from "./rounds.js";
import { ResolvedRoutine, type Resolving } from "./routine.js";
import { resolveSite } from "./sites.js";
import { applyTags, makesCall } from "./tags.js";

export function createResolver(project: Project, given?: Given): Resolver {
  const shared = new Map<Frame, Routine>();
  const resolved = new Map<Frame, Map<CallSite, Op[]>>();
  const resolver: Resolver = {
    project,
    tracer: createTracer(project, given),
    frameOf: ({ routine }) => (routine as ResolvedRoutine).frame(),
    targetsAt: (node, frame) =>
      resolveSite(resolver, { kind: "invoke", node }, frame)
        .flatMap((op) => (op.kind === "try" ? op.branches[0]!.steps : op))
        .flatMap((op) => (op.kind === "call" ? op.targets : [])),
    scopeOf: ({ routine }) => (routine as ResolvedRoutine).scope,
    routine: (scope, frame) => new ResolvedRoutine(resolving, scope, frame),
  };
  const resolving: Resolving = {
    resolver,
    resolveAll,
    callsIn,
    inContext: (context) => remember(shared, context, () => resolver.routine(context.scope, () => context)),
  };

  function resolveAll(steps: Lowered[], frame: () => Frame): Op[] {
    return steps.flatMap((step): Op[] => {
      if ("branches" in step) {
        const moved = returnAfterTry(resolver, step, frame);
        return moved ? resolveAll(moved, frame) : resolveBlock(step, frame);
      }
      if (step.kind === "mark") return [];
      if ((step.kind === "get" || step.kind === "set") && !mayBeAccessor(project, step.node, step.name)) return [];
      if (step.kind === "ruledOut") return [{ kind: "ruledOut", ops: () => resolveAll(step.steps, frame) }];
      if (step.kind === "exit" || step.kind === "yield" || step.kind === "note" || step.kind === "hop") return [step];
      if (step.kind === "tagged") return applyTags(resolveAll(step.steps, frame), step.tags);
      if (step.kind === "chain") return resolveChain(resolver, step, frame(), (inner) => resolveAll(inner, frame));
      if (step.kind === "wait") return resolveWaited(step, siteOps(step.start, frame()));
      if (step.kind !== "optional") {
        const ops = siteOps(step, frame());
        return isSentAtWait(step, ops) ? [] : untilBatch(step, ops);
      }
      const inner = resolveAll(step.steps, frame);
      return inner.length === 0 || step.isSure
        ? inner
        : [choice({ label: print(step.test), condition: conditionOf(step.test) }, inner)];
    });
  }

  function siteOps(site: CallSite, frame: Frame): Op[] {
    const known = remember(resolved, frame, () => new Map());
    return remember(known, site, () => resolveSite(resolver, site, frame));
  }

  function resolveBlock({ tests: _tests, each, ...block }: LoweredBlock, frame: () => Frame): Op[] {
    const { tracer } = resolver;
    const body = block.branches[0]!.steps;
    const items = each && !onlyReads(body) ? roundsOver(tracer, each.list, frame()) : undefined;
    if (each && items) {
      const rounds = items.map((element, index) => {
        const item = each.isIndex
          ? { values: () => [constant(String(index))], certain: () => primitive(index) }
          : element;
        const round = once(() => roundOf(tracer, each.statement, frame(), index, { variable: each.variable, item }));
        return roundFor(element, resolveAll(prune(tracer, body, round), round));
      });
      if (!each.isIndex || !items.some(({ isOptional }) => isOptional)) return unrolled(block, rounds);
    }
    if (block.kind !== "scope" || block.form !== "test")
      return [
        pastCatch(
          resolver,
          block,
          mapBranches(block, (inner) => resolveAll(inner, frame)),
          frame,
        ),
      ];
    // A loop's test matters only where it makes a call.
    const tested = resolveAll(body, frame);
    return makesCall(tested) ? tested : [];
  }

  function* callsIn(steps: Iterable<Lowered>, frame: () => Frame): Generator<CallOp> {
    for (const step of steps) {
      if ("branches" in step && !step.each) for (const branch of step.branches) yield* callsIn(branch.steps, frame);
      else if (step.kind === "optional") yield* callsIn(step.steps, frame);
      else yield* callsOfOps(resolveAll([step], frame));
    }
  }

  return resolver;
}

function* callsOfOps(ops: Op[]): Generator<CallOp> {
  for (const op of ops) {
    if (op.kind === "call") yield op;
    else if ("branches" in op) for (const branch of op.branches) yield* callsOfOps(branch.steps);
    else if (op.kind === "run") {
      // The calls of a function literal count as calls of the function that contains it.
      for (const target of op.call.targets)
        yield* target.writer && op.call.isLiteral ? target.routine!.calls() : [op.call];
    }
  }
}
