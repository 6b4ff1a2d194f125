// Finds the functions that a call is given, and what becomes of them.
import type { RunOp, Target } from "../../flow/code.js";
import { ts } from "../compiler.js";
import type { Handover } from "../lower/lowered.js";
import { isAwaited } from "../lower/promises.js";
import type { Project } from "../project/project.js";
import { ADDERS, usesOf } from "../project/uses.js";
import { writtenName } from "../syntax/names.js";
import {
  accessedName,
  accessOn,
  argumentsOf,
  calleeOf,
  declaredName,
  invocationOf,
  isAccess,
  isFn,
  isLiteral,
  isThis,
  logicalOperator,
  methodCall,
  parametersOf,
  unwrap,
  type Fn,
  type Invocation,
} from "../syntax/nodes.js";
import { print } from "../syntax/print.js";
import { callbackArguments, ITERATES, ITERATING_FUNCTIONS, TIMERS } from "../values/builtins.js";
import { calleesOf } from "../values/calls.js";
import { argumentItems } from "../values/collections.js";
import { framesAt } from "../values/frames.js";
import {
  closure,
  mayBeSame,
  mayEqual,
  UNKNOWN_ITEM,
  type Arguments,
  type Frame,
  type Values,
} from "../values/value.js";
import { callOf } from "./calls.js";
import type { Resolver } from "./resolver.js";

const CALLED = { called: true, kept: false };
const KEPT = { called: false, kept: true };
const SUBSCRIBES = ["on", "once", "addListener", "prependListener", "prependOnceListener", "addEventListener"];
/** These only look at a function, or let go of it. */
const NEVER_CALLS = /^(bind|has|delete|includes|indexOf|lastIndexOf|concat|off|remove(Event)?Listener|unsubscribe)$/;
const NEVER_CALLING_BUILTINS =
  /^(console|Object|Reflect\.(get|set|has|\w*Metadata)|Array\.isArray|Boolean|String|Promise\.resolve|(Weak)?(Map|Set))\b/;

type Run = Pick<RunOp, "how" | "label" | "fate"> & {
  args?: Arguments;
  awaited?: boolean;
  /** Whether a function of a package, or an unknown one, is drawn too. */
  isSure?: boolean;
};

export function mayBeFunction({ checker }: Project, expression: ts.Expression): boolean {
  const node = unwrap(expression);
  if (isLiteral(node)) return true;
  const mayHoldOne =
    ts.isIdentifier(node) ||
    isAccess(node) ||
    ts.isCallExpression(node) ||
    ts.isConditionalExpression(node) ||
    logicalOperator(node);
  if (!mayHoldOne) return false;
  const type = checker.getTypeAtLocation(node);
  const parts = type.isUnion() ? type.types : [type];
  return parts.some(
    (part) =>
      part.flags & ts.TypeFlags.Any || (part.flags & ts.TypeFlags.Object && part.getCallSignatures().length > 0),
  );
}

/** The functions in an argument: itself, or those written in an object or a list. */
export function functionsIn(project: Project, argument: ts.Node): (ts.Expression | Fn)[] {
  const node = ts.isExpression(argument) ? unwrap(argument) : argument;
  if (isFn(node)) return ts.isAccessor(node) ? [] : [node];
  if (ts.isObjectLiteralExpression(node)) return node.properties.flatMap((property) => functionsIn(project, property));
  if (ts.isArrayLiteralExpression(node)) return node.elements.flatMap((element) => functionsIn(project, element));
  if (ts.isPropertyAssignment(node)) return functionsIn(project, node.initializer);
  if (ts.isShorthandPropertyAssignment(node)) return functionsIn(project, node.name);
  return ts.isExpression(node) && mayBeFunction(project, node) ? [node] : [];
}

function runOf(resolver: Resolver, node: ts.Expression | Fn, frame: Frame, run: Run): RunOp[] {
  const { how, label, fate, args = () => [UNKNOWN_ITEM], awaited = false, isSure } = run;
  const all = isFn(node) ? [closure(node, frame)] : calleesOf(resolver.tracer, node, frame);
  const callees = all.filter(({ kind }) => kind === "closure" || (isSure && kind !== "class"));
  const more = { awaited, usesResult: false, isCallback: true, ...(isFn(node) && { name: "callback" }) };
  return callOf(resolver, node as ts.Expression, callees, { node, frame, args }, more).map((call) => ({
    kind: "run",
    how,
    label,
    fate,
    call,
  }));
}

function runsIn(resolver: Resolver, nodes: readonly ts.Node[], frame: Frame, run: Run): RunOp[] {
  return nodes
    .flatMap((node) => functionsIn(resolver.project, node))
    .flatMap((node) => runOf(resolver, node, frame, run));
}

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
  if (NEVER_CALLS.test(name) || (NEVER_CALLING_BUILTINS.test(builtin ?? "") && !ITERATING_FUNCTIONS.test(builtin!)))
    return [];
  const given = argumentsOf(call);
  const args = callbackArguments(resolver.tracer, call, frame, callees);
  const first = (run: Pick<Run, "how" | "label" | "awaited">, at = 0): RunOp[] =>
    given[at] && mayBeFunction(resolver.project, given[at])
      ? runOf(resolver, unwrap(given[at]), frame, {
          ...run,
          fate: CALLED,
          args,
          isSure: !ts.isIdentifier(given[at]) || at === 0,
        })
      : [];
  if (builtin === "Promise") return first({ how: "inline", label: "" });
  if (builtin !== undefined && TIMERS.test(name)) return first({ how: "callback", label: `callback from ${name}` });
  if (builtin !== undefined && (ITERATES.test(name) || ITERATING_FUNCTIONS.test(builtin))) {
    const list = ITERATES.test(name) ? methodCall(call)?.receiver : given[0];
    const label = `${name} over ${list ? print(list).replace(/\.\w+\(.*$/, "") : "items"}`;
    return first(
      { how: "loop", label, awaited: isAwaited(resolver.project, call) },
      Number(!ITERATES.test(name) || name.startsWith("replace")),
    );
  }
  const isKept = builtin === undefined ? SUBSCRIBES.includes(name) : ADDERS.has(name);
  const label = `callback from ${callLabel(call)}`;
  const run: Run = { how: "callback", label, fate: isKept ? KEPT : CALLED, args };
  const wrapped = callees.flatMap((callee) =>
    callee.kind === "external" && callee.madeBy
      ? runsIn(resolver, argumentsOf(callee.madeBy.node), callee.madeBy.frame, { ...run, args: undefined })
      : [],
  );
  return [
    ...runsIn(resolver, given, frame, run),
    ...wrapped,
    ...(name === "emit" ? listenersOf(resolver, call, frame) : []),
  ];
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
  const { places, escapes, isKept } = usesOf(project, parameter, { pastStores: false });
  const isCalled = (place: ts.Node): boolean => {
    const access = accessOn(place);
    return invocationOf(access && /^(call|apply)$/.test(accessedName(access) ?? "") ? access : place) !== undefined;
  };
  return { called: places.some(isCalled) || (escapes && !isKept), kept: isKept };
}

/** An emitter of a package runs, at `emit`, the listeners that the project gave to that same object. */
function listenersOf(resolver: Resolver, emit: Invocation, frame: Frame): RunOp[] {
  const { tracer, project } = resolver;
  const [event] = argumentsOf(emit);
  const receiver = methodCall(emit)?.receiver;
  if (!event || !receiver) return [];
  const emitters = tracer
    .valuesOf(receiver, frame)
    .filter((value) => value.kind === "instance" || (value.kind === "external" && value.madeBy));
  const args: Arguments = () => argumentItems(tracer, argumentsOf(emit).slice(1), frame);
  const subscriptions = SUBSCRIBES.flatMap((name) => project.index().accesses.get(name) ?? []).flatMap(
    (access) => (isAccess(access) && invocationOf(access)) || [],
  );
  const runs = subscriptions.flatMap((subscribe) => {
    const [name, listener] = argumentsOf(subscribe);
    const on = methodCall(subscribe)?.receiver;
    if (!name || !listener || !on || emitters.length === 0) return [];
    return framesAt(tracer, subscribe, frame, isThis(on) ? emitters : undefined).flatMap((run) => {
      const isSameEmitter = tracer
        .valuesOf(chainStart(on), run)
        .some((value) => emitters.some((emitter) => mayBeSame(value, emitter)));
      if (!isSameEmitter || !mayEqual(tracer.valuesOf(name, run), tracer.valuesOf(event, frame))) return [];
      return runsIn(resolver, [listener], run, {
        how: "callback",
        label: `listener for ${print(event)}`,
        fate: CALLED,
        args,
      });
    });
  });
  return runs;
}

/** `on` returns its emitter, so subscriptions chain. */
function chainStart(receiver: ts.Expression): ts.Expression {
  const link = methodCall(unwrap(receiver));
  return link && SUBSCRIBES.includes(link.name) ? chainStart(link.receiver) : receiver;
}
