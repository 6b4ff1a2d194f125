// Attributes an entry that a helper registers to the call that passes the helper its key and its handler.
import type { Expression, LibraryCall } from "../../libraries/code.js";
import type { Project } from "../../project/project.js";
import { ts } from "../../syntax/compiler.js";
import { argumentsOf, calleeOf, isFn, isInvocation, unwrap, walk, type Invocation } from "../../syntax/nodes.js";
import { mayBeFunction } from "../resolve/runs.js";
import { calleesOf } from "../values/callees.js";
import { classOfScope } from "../values/classes.js";
import { frameAt } from "../values/frames.js";
import type { Frame, Tracer, Values } from "../values/value.js";
import { holderOfCall, isGivenByCaller, keysOf, MOST_HELPERS } from "./call-runs.js";
import { placeOf } from "./library-call.js";
import { sourceOf } from "./source.js";

const MOST_WRAPPERS = 4;

/** The outermost call that supplies both the key and the handler, or else the call into the package. */
export function writtenAt(tracer: Tracer, call: LibraryCall): Invocation {
  let { node, frame } = placeOf(call);
  let written = node;
  for (let isInnermost = true; passesOn(tracer, node, isInnermost); isInnermost = false) {
    let run: Frame | undefined = frame;
    while (run && run.scope !== holderOfCall(node)) run = run.parent;
    const outer = run?.call;
    // A constructor that adds its own methods as routes is not a helper, whatever its arguments are.
    if (
      !outer ||
      !run?.caller ||
      classOfScope(run.scope) ||
      !isInvocation(outer) ||
      !givesFunction(tracer.project, outer)
    )
      break;
    [node, frame] = [outer, run.caller];
    if (hasKey(node)) written = node;
  }
  return written;
}

/** Whether a call has enough arguments to hold a key as well as the handler. */
function hasKey(call: Invocation): boolean {
  const given = argumentsOf(call);
  return given.length > 1 || given.some((each) => ts.isObjectLiteralExpression(unwrap(each)));
}

function passesOn(tracer: Tracer, call: Invocation, isPackages: boolean): boolean {
  const given = argumentsOf(call);
  if (!isPackages) return isGivenByCaller(tracer, call, given);
  // In `router.route(path)[method](handler)`, the key is earlier in the chain.
  const keys = given.length > 1 || ts.isObjectLiteralExpression(given[0] ?? call) ? keysOf(call) : [calleeOf(call)];
  return isGivenByCaller(tracer, call, keys) && isGivenByCaller(tracer, call, given.slice(-1), true);
}

function givesFunction(project: Project, call: Invocation): boolean {
  const holds = (given: ts.Node): boolean => {
    const node = ts.isExpression(given) ? unwrap(given) : given;
    if (ts.isObjectLiteralExpression(node)) return node.properties.some(holds);
    if (ts.isPropertyAssignment(node)) return holds(node.initializer);
    if (ts.isShorthandPropertyAssignment(node)) return holds(node.name);
    if (ts.isSpreadElement(node)) return true;
    if (!ts.isExpression(node) || ts.isLiteralExpression(node)) return isFn(node);
    return mayBeFunction(project, node) || project.checker.getTypeAtLocation(node).symbol?.name === "Function";
  };
  return argumentsOf(call).some(holds);
}

/** The chains of calls from a helper's call down to the calls that pass `fits`. Each starts with `call`. */
export function chainsFrom(
  tracer: Tracer,
  call: Invocation,
  fits: (inner: Invocation) => boolean,
  depth = 0,
): Invocation[][] {
  const { project } = tracer;
  if (depth === MOST_HELPERS || (depth === 0 && !hasKey(call)) || !givesFunction(project, call)) return [];
  const callees = calleesOf(tracer, calleeOf(call), frameAt(tracer, call));
  const helpers = new Set(callees.flatMap((callee) => (callee.kind === "closure" ? [callee.node] : [])));
  return [...helpers].flatMap((helper) => {
    const inner: Invocation[] = [];
    walk(helper.body, (node) => {
      if (ts.isCallExpression(node) && holderOfCall(node) === helper) inner.push(node);
      return true;
    });
    return inner
      .flatMap((each) => [
        ...(fits(each) && passesOn(tracer, each, true) ? [[each]] : []),
        ...(passesOn(tracer, each, false) ? chainsFrom(tracer, each, fits, depth + 1) : []),
      ])
      .map((chain) => [call, ...chain]);
  });
}

/** Whether a handler is `fn` or a wrapper around it. */
export function isMadeOf(tracer: Tracer, handler: Expression, fn: ts.Node): boolean {
  const holds = (values: Values, depth: number): boolean =>
    depth <= MOST_WRAPPERS &&
    values.some((value) => {
      if (value.kind === "object") return tracer.properties(value).some((item) => holds(item.values(), MOST_WRAPPERS));
      const made = value.kind === "external" ? value.madeBy : undefined;
      if (made) return argumentsOf(made.node).some((each) => holds(tracer.valuesOf(each, made.frame), depth + 1));
      if (value.kind !== "closure") return false;
      const given = value.frame.loop ? [value.frame.loop.item] : (value.frame.args?.() ?? []);
      return value.node === fn || given.some((item) => holds(item.values(), depth + 1));
    });
  return holds(sourceOf(handler).values(), 0);
}
