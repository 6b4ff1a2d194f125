// Decides whether a nested run of a function is recursion, or would show something that the outer run does not.
import type { Routine } from "../../flow/code.js";
import { idOf, ts } from "../../syntax/compiler.js";
import { isFn, parametersOf, unwrap } from "../../syntax/nodes.js";
import { mayBeSameRun, overlap } from "../values/identity.js";
import { closure, type Certain, type Frame, type ObjectValue, type Tracer } from "../values/value.js";
import { isCounted } from "../values/walks.js";
import type { Resolver } from "./resolver.js";
import { functionsIn, mayBeFunction } from "./runs.js";

/** How many levels of calls constant arguments are followed through, to see whether they change the calls. */
const MOST_LEVELS = 3;

/**
 * Whether a run repeats an outer one. It does not if it has another object or wrapper, or its arguments lead elsewhere.
 */
export function repeats(resolver: Resolver, routine: Routine, outerRoutine: Routine): boolean {
  const { tracer } = resolver;
  const [inner, outer] = [resolver.frameOf({ routine }), resolver.frameOf({ routine: outerRoutine })];
  if (!overlap(inner.self, outer.self) || !mayBeSameRun(inner.parent, outer.parent)) return false;
  if (isFurtherInWalk(tracer, inner, outer)) return false;
  const before = functionArguments(tracer, outer);
  if (!functionArguments(tracer, inner).every((fn) => before.includes(fn))) return false;
  const constants = constantsGiven(tracer, inner);
  if (constantsGiven(tracer, outer).every((each, index) => each === "" || each === constants[index])) return true;
  const reached = new Set(reachOf(resolver, outerRoutine, outer.scope, MOST_LEVELS));
  return reachOf(resolver, routine, outer.scope, MOST_LEVELS).every((each) => reached.has(each));
}

/** Whether the inner run has moved further along a known list than the outer one. */
function isFurtherInWalk(tracer: Tracer, inner: Frame, outer: Frame): boolean {
  for (let run: Frame | undefined = inner; run && run !== outer; run = run.caller)
    if (tracer.isWalking(run)) return true;
  return false;
}

function functionArguments(tracer: Tracer, { scope, args, caller }: Frame): ts.Node[] {
  const values = (args?.() ?? []).flatMap((item, index) => {
    const { name, dotDotDotToken } = parametersOf(scope)[index] ?? {};
    // Skip parameters that cannot be functions, since the data of a tree walk is slow to trace.
    if (!item.node && name && ts.isIdentifier(name) && !dotDotDotToken && !mayBeFunction(tracer.project, name))
      return [];
    const written = item.node && functionsIn(tracer.project, item.node);
    if (!written || written[0] === unwrap(item.node!)) return item.values();
    return written.flatMap((node) => (isFn(node) ? [closure(node, tracer.top)] : tracer.valuesOf(node, caller!)));
  });
  return values.flatMap((value) => (value.kind === "closure" ? [value.node] : []));
}

/** For each parameter, a key that is equal for equal constants, and empty if its value is not certain. */
function constantsGiven(tracer: Tracer, frame: Frame): string[] {
  return parametersOf(frame.scope).map((parameter) => {
    const value = tracer.supplied(parameter, frame);
    if (value?.kind === "primitive" && isCounted(tracer, parameter, frame)) return "";
    return value?.kind === "object" ? objectText(tracer, value) : shortText(value);
  });
}

function shortText(value: Certain | undefined): string {
  return value && "node" in value ? String(idOf(value.node)) : (value?.key ?? "");
}

function objectText(tracer: Tracer, { node, frame }: ObjectValue): string {
  const parts = node.properties.map((property) => {
    const value = ts.isPropertyAssignment(property)
      ? property.initializer
      : ts.isSpreadAssignment(property)
        ? property.expression
        : property.name;
    return shortText(tracer.certain(value as ts.Expression, frame));
  });
  return `${idOf(node)}{${parts.join()}}`;
}

/** The calls that a run makes, and those of the functions that it passes constants to. */
function reachOf(resolver: Resolver, routine: Routine, recursive: ts.Node, levels: number): string[] {
  return [...routine.calls()].flatMap(({ targets }) =>
    targets.flatMap(({ id, label, routine: inner }) => {
      const frame = inner && resolver.frameOf({ routine: inner });
      const constants = frame ? constantsGiven(resolver.tracer, frame) : [];
      const call = `${id} ${label}`;
      if (frame?.scope === recursive) return [`${call} ${constants.join()}`];
      return [call, ...(levels > 1 && constants.some(Boolean) ? reachOf(resolver, inner!, recursive, levels - 1) : [])];
    }),
  );
}
