// What becomes of the functions that a call is given.
import type { RunOp, Target } from "../../flow/code.js";
import { ts } from "../../syntax/compiler.js";
import type { Handover } from "../../summary/lowered.js";
import { combinatorName, isAwaited, isPromised } from "../../summary/promises.js";
import type { Project } from "../../project/project.js";
import { usesOf } from "../values/uses.js";
import { writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  callRunning,
  declaredName,
  methodCall,
  parametersOf,
  unwrap,
  wrapped,
  type Invocation,
} from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import type { Timing } from "../../libraries/model.js";
import { rowFor } from "../../libraries/rows.js";
import { libraryCall } from "../libraries/expression.js";
import { callbackArguments, ITERATES, ITERATING_FUNCTIONS, TIMERS } from "../values/builtins.js";
import { argumentItems } from "../values/collections.js";
import type { Frame, Values } from "../values/value.js";
import { listenersOf, SUBSCRIBES } from "./emitters.js";
import type { Resolver } from "./resolver.js";
import { CALLED, functionsIn, KEPT, mayBeFunction, runOf, runsIn, type Run } from "./runs.js";
import { ADDERS } from "../../libraries/language/collections.js";

/** These only look at a function, or let go of it. */
const NEVER_CALLS = /^(bind|has|delete|includes|indexOf|lastIndexOf|concat|off|remove(Event)?Listener|unsubscribe)$/;
const NEVER_CALLING_BUILTINS =
  /^(console|Object|Reflect\.(get|set|has|\w*Metadata)|Array\.isArray|Boolean|String|Promise\.resolve|(Weak)?(Map|Set))\b/;

export function resolveHandover(
  resolver: Resolver,
  { node, how, label, call, isStored }: Handover,
  frame: Frame,
): RunOp[] {
  const { tracer, project } = resolver;
  if (!mayBeFunction(project, node)) return [];
  const isCalledHere = call && calleeOf(call) === node;
  const args =
    call &&
    (isCalledHere ? () => argumentItems(tracer, argumentsOf(call), frame) : callbackArguments(tracer, call, frame, []));
  const run = {
    how,
    label,
    fate: isStored ? KEPT : CALLED,
    args,
    awaited: how === "inline",
    isSure: call !== undefined,
  };
  return runOf(resolver, unwrap(node), frame, run);
}

/** What a built-in, a package or an unknown receiver does with the functions that it is given. */
export function foreignRuns(resolver: Resolver, call: Invocation, frame: Frame, callees: Values): RunOp[] {
  const name = writtenName(calleeOf(call));
  const builtin = callees.find((callee) => callee.kind === "builtin")?.name;
  const library = callees.find((callee) => callee.kind === "external");
  const timing = library && rowFor(libraryCall(resolver.tracer, library, call, frame))?.row.callback;
  if (timing === "never") return [];
  if (timing && timing !== "later") return modelledRuns(resolver, call, frame, callees, timing);
  if (
    (!library && NEVER_CALLS.test(name)) ||
    (NEVER_CALLING_BUILTINS.test(builtin ?? "") && !ITERATING_FUNCTIONS.test(builtin!))
  )
    return [];
  const given = argumentsOf(call);
  const args = callbackArguments(resolver.tracer, call, frame, callees);
  const first = (run: Pick<Run, "how" | "label" | "awaited" | "rejects">, at = 0): RunOp[] =>
    given[at] && mayBeFunction(resolver.project, given[at])
      ? runOf(resolver, unwrap(given[at]), frame, {
          ...run,
          fate: CALLED,
          args,
          isSure: !ts.isIdentifier(given[at]) || at === 0,
        })
      : [];
  if (builtin === "Promise")
    return first({ how: "inline", label: "", awaited: isAwaited(resolver.project, call), rejects: true });
  if (builtin !== undefined && TIMERS.test(name)) return first({ how: "callback", label: `callback from ${name}` });
  if (builtin !== undefined && (ITERATES.test(name) || ITERATING_FUNCTIONS.test(builtin))) {
    const list = ITERATES.test(name) ? methodCall(call)?.receiver : given[0];
    const together = combinatorName(wrapped(call).parent);
    const label = `${name} over ${list ? print(list).replace(/\.\w+\(.*$/, "") : "items"}${together ? ", in parallel" : ""}`;
    const awaited = isAwaited(resolver.project, call) && together !== "allSettled" && together !== "any";
    return first({ how: "loop", label, awaited }, Number(!ITERATES.test(name) || name.startsWith("replace")));
  }
  const isKept = builtin === undefined ? SUBSCRIBES.includes(name) : ADDERS.has(name);
  const label = `callback from ${callLabel(call)}`;
  const run: Run = { how: "callback", label, fate: isKept ? KEPT : CALLED, args };
  const inside = callees.flatMap((callee) =>
    callee.kind === "external" && callee.madeBy
      ? runsIn(resolver, argumentsOf(callee.madeBy.node), callee.madeBy.frame, { ...run, args: undefined })
      : [],
  );
  return [
    ...runsIn(resolver, given, frame, run),
    ...inside,
    ...(name === "emit" ? listenersOf(resolver, call, frame) : []),
  ];
}

function modelledRuns(resolver: Resolver, call: Invocation, frame: Frame, callees: Values, timing: Timing): RunOp[] {
  const args = callbackArguments(resolver.tracer, call, frame, callees);
  const awaited = timing !== "stored" && (isAwaited(resolver.project, call) || !isPromised(call));
  const how = timing === "now" ? "inline" : timing === "each" ? "loop" : "callback";
  const label = timing === "each" ? `${writtenName(calleeOf(call))} over items` : `callback from ${callLabel(call)}`;
  return runsIn(resolver, argumentsOf(call), frame, {
    how,
    label,
    fate: timing === "stored" ? KEPT : CALLED,
    args,
    awaited,
  });
}

/** `on("paid")` says more than `on`. */
function callLabel(call: Invocation): string {
  const [first] = argumentsOf(call);
  const name = `${ts.isNewExpression(call) ? "new " : ""}${writtenName(calleeOf(call))}`;
  return first && ts.isStringLiteralLike(first) ? `${name}(${print(first)})` : name;
}

/** What one of the project's own functions does with the functions that it is given. */
export function ownRuns(
  resolver: Resolver,
  call: Invocation,
  given: readonly ts.Expression[],
  frame: Frame,
  target: Target,
): RunOp[] {
  const { project } = resolver;
  const parameters = parametersOf(resolver.scopeOf(target));
  const label = `callback from ${callLabel(call)}`;
  return given.flatMap((argument, index) =>
    functionsIn(project, argument).flatMap((node) => {
      const parameter = parameters[index] ?? parameters.find(({ dotDotDotToken }) => dotDotDotToken);
      const fate = fateOf(project, node, argument, parameter, target);
      return fate.called || fate.kept ? runOf(resolver, node, frame, { how: "callback", label, fate }) : [];
    }),
  );
}

function fateOf(
  project: Project,
  node: ts.Node,
  argument: ts.Expression,
  parameter: ts.ParameterDeclaration | undefined,
  target: Target,
): RunOp["fate"] {
  if (node !== unwrap(argument)) {
    const key = declaredName(ts.findAncestor(node, ts.isObjectLiteralElement) ?? node);
    return {
      called: false,
      kept: key === undefined || !ts.isObjectLiteralExpression(unwrap(argument)) || project.index().accesses.has(key),
    };
  }
  if (!parameter) return { called: false, kept: target.form === "constructor" };
  if (parameter.dotDotDotToken) return KEPT;
  const { places, escapesAt, isKept } = usesOf(project, parameter, { pastStores: false });
  return { called: places.some(callRunning) || (escapesAt.length > 0 && !isKept), kept: isKept };
}
