// A lowered function, resolved in one frame, as `src/flow` asks for it.
import { once, remember } from "../../base/collections.js";
import type { CallOp, Op, Routine } from "../../flow/code.js";
import { choice, mapBranches } from "../../flow/model.js";
import { idOf, ts } from "../../syntax/compiler.js";
import { lowerFunction } from "../../summary/functions.js";
import type { Lowered, CallSite } from "../../summary/lowered.js";
import { alternativesOf } from "../../project/heritage.js";
import type { Project } from "../../project/project.js";
import { isAsync, isFn, unwrap } from "../../syntax/nodes.js";
import { conditionOf } from "../../syntax/conditions.js";
import { print } from "../../syntax/print.js";
import { traitsOf } from "../facts/traits.js";
import { isWrittenOut } from "../values/given.js";
import { mayBeSameRun, overlap } from "../values/identity.js";
import { createTracer } from "../values/tracer.js";
import { closure, isNothing, type Frame, type Tracer, type Value } from "../values/value.js";
import type { Resolver } from "./resolver.js";
import { functionsIn } from "./runs.js";
import { resolveSite } from "./sites.js";
import { applyTags } from "./tags.js";

export function createResolver(project: Project): Resolver {
  const known = new WeakMap<Routine, { scope: ts.Node; frame: () => Frame }>();
  const resolved = new Map<Frame, Map<CallSite, Op[]>>();
  const resolver: Resolver = {
    project,
    tracer: createTracer(project),
    scopeOf: (target) => known.get(target.routine!)!.scope,
    routine(scope, frame) {
      const lowered = (): ReturnType<typeof lowerFunction> => lowerFunction(project, scope);
      const routine: Routine = {
        contextKey: once(() => contextKey(frame())),
        defaults: () =>
          isFn(scope) && scope.parameters.length > 0 ? resolveAll(defaultsOf(project, scope, frame), frame) : [],
        body: () => resolveAll(lowered().body, frame),
        calls: () => callsIn(lowered().body, frame),
        repeats: (outer) => repeats(resolver.tracer, frame(), known.get(outer)!.frame()),
        traits: () => traitsOf(project, scope),
        isGenerator: isFn(scope) && scope.asteriskToken !== undefined,
        isAsync: isAsync(scope),
        isExpression:
          isFn(scope) &&
          (!ts.isBlock(scope.body) ||
            (scope.body.statements.length === 1 && ts.isReturnStatement(scope.body.statements[0]!))),
      };
      known.set(routine, { scope, frame });
      return routine;
    },
  };

  function resolveAll(steps: Lowered[], frame: () => Frame): Op[] {
    return steps.flatMap((step): Op[] => {
      if ("branches" in step) return [mapBranches(step, (inner) => resolveAll(inner, frame))];
      if (step.kind === "exit" || step.kind === "note" || step.kind === "hop") return [step];
      if (step.kind === "tagged") return applyTags(resolveAll(step.steps, frame), step.tags);
      if (step.kind !== "optional")
        return remember(
          remember(resolved, frame(), () => new Map()),
          step,
          () => resolveSite(resolver, step, frame()),
        );
      const inner = resolveAll(step.steps, frame);
      return inner.length === 0 || isWrittenOut(resolver.tracer, step.test, frame())
        ? inner
        : [choice({ label: print(step.test), condition: conditionOf(step.test) }, inner)];
    });
  }

  function* callsIn(steps: Lowered[], frame: () => Frame): Generator<CallOp> {
    for (const step of steps) {
      if ("branches" in step) for (const branch of step.branches) yield* callsIn(branch.steps, frame);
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
      // A literal is part of the function that wrote it.
      for (const target of op.call.targets)
        yield* target.writer && op.call.name === "callback" ? target.routine!.calls() : [op.call];
    }
  }
}

/** A default runs for certain where its argument is left out, and not at all where one is there. */
function defaultsOf(project: Project, scope: ts.Node, frame: () => Frame): Lowered[] {
  const hasCode = (node: ts.ParameterDeclaration): boolean =>
    node.initializer !== undefined || !ts.isIdentifier(node.name);
  if (!isFn(scope) || !scope.parameters.some(hasCode)) return [];
  return lowerFunction(project, scope).parameters.flatMap(({ name, whenMissing, pattern }, index) => {
    if (whenMissing.length === 0) return pattern;
    const items = frame()
      .args?.()
      .slice(0, index + 1);
    const maybe = [choice(`no ${name} is given`, whenMissing), ...pattern];
    if (!items || items.some(({ isLoose }) => isLoose)) return maybe;
    const given = items[index];
    const type = given?.node && project.checker.getTypeAtLocation(given.node);
    if (!given || (type && type.flags & ts.TypeFlags.Undefined && given.values().every(isNothing)))
      return [...whenMissing, ...pattern];
    const mayBeMissing = ts.TypeFlags.Undefined | ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.TypeParameter;
    return !type || alternativesOf(type).some(({ flags }) => flags & mayBeMissing) ? maybe : pattern;
  });
}

function functionArguments(tracer: Tracer, { args, caller }: Frame): ts.Node[] {
  const values = (args?.() ?? []).flatMap((item) => {
    const written = item.node && functionsIn(tracer.project, item.node);
    if (!written || written[0] === unwrap(item.node!)) return item.values();
    return written.flatMap((node) => (isFn(node) ? [closure(node, tracer.top)] : tracer.valuesOf(node, caller!)));
  });
  return values.flatMap((value) => (value.kind === "closure" ? [value.node] : []));
}

/** The same function is not recursion where it is another object's, another wrapper's, or has a new callback. */
function repeats(tracer: Tracer, inner: Frame, outer: Frame): boolean {
  if (!overlap(inner.self, outer.self) || !mayBeSameRun(inner.parent, outer.parent)) return false;
  const before = functionArguments(tracer, outer);
  return functionArguments(tracer, inner).every((fn) => before.includes(fn));
}

function contextKey({ scope, parent, self = [], args }: Frame): string {
  const origin = (value: Value): string =>
    value.kind === "closure" ? value.key : "node" in value ? `${idOf(value.node)}${value.participant ?? ""}` : "";
  const given = (args?.() ?? []).map((item) => item.values().map(origin).join());
  return `${idOf(scope)} ${parent?.id} ${self.map(origin).join()} ${given.join(";")}`;
}
