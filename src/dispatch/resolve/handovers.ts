// Decides what happens to the functions that are passed to a call.
import type { RunOp, Target } from "../../flow/code.js";
import { SUBSCRIBES, UNSUBSCRIBES } from "../../libraries/language/emitters.js";
import type { Timing } from "../../libraries/model.js";
import { rowFor } from "../../libraries/rows.js";
import type { Project } from "../../project/project.js";
import { declarationOf, referencesTo } from "../../project/references.js";
import { callRunning } from "../../summary/builtins.js";
import type { Handover } from "../../summary/lowered.js";
import { isPromised, isPromiseMethod, pathOf } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { conditionOf } from "../../syntax/conditions.js";
import { writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  declaredName,
  invocationOf,
  isFn,
  isInvocation,
  isReturned,
  isSkippable,
  methodCall,
  nameText,
  ownNodes,
  parametersOf,
  scopeOf,
  unwrap,
  type Fn,
  type Invocation,
} from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import { libraryCall, libraryCallsAt } from "../libraries/library-call.js";
import { callbackArguments, callbackOf, modelOf } from "../values/builtins.js";
import { planCall } from "../values/callees.js";
import { argumentItems } from "../values/collections.js";
import { wrappedTable } from "../values/function-tables.js";
import { truthOf } from "../values/truth.js";
import { usesOf } from "../values/uses.js";
import type { Frame, Values } from "../values/value.js";
import { builtinRuns } from "./builtin-runs.js";
import type { Resolver } from "./resolver.js";
import { CALLED, functionsIn, KEPT, mayBeFunction, runOf, runsIn, type Run } from "./runs.js";
import { waitOf } from "./waits.js";

/** Whether a method with a name such as `then` or `catch` is declared by the project. */
export function isOwnMethod(project: Project, call: Invocation): boolean {
  const { name, access } = methodCall(call)!;
  const declaration = project.index().members.has(name) ? declarationOf(project, access) : undefined;
  return declaration !== undefined && project.isOwn(declaration);
}

export function resolveHandover(
  resolver: Resolver,
  { node, how, label, call, isStored }: Handover,
  frame: Frame,
): RunOp[] {
  const { tracer, project } = resolver;
  if (!mayBeFunction(project, node) || (call && isPromiseMethod(call) && isOwnMethod(project, call))) return [];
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
  const library = callees.find((callee) => callee.kind === "external");
  const timing = library && rowFor(libraryCall(resolver.tracer, library, call, frame))?.row.callback;
  if (timing === "never" || (library && wrappedTable(resolver.project, library, call))) return [];
  if (timing && timing !== "later") return modelledRuns(resolver, call, frame, callees, timing);
  const name = writtenName(calleeOf(call));
  const model = callees.some(({ kind }) => kind === "builtin") ? modelOf(call, callees) : {};
  const callback = callbackOf(model);
  if (model.callback === "never" || UNSUBSCRIBES.includes(name)) return [];
  if (callback) return builtinRuns(resolver, call, frame, callees, callback);
  const isKept = model.callback === "stored" || Object.hasOwn(SUBSCRIBES, name);
  const args = callbackArguments(resolver.tracer, call, frame, callees);
  const label = `callback from ${callLabel(call)}`;
  const run: Run = {
    how: "callback",
    label,
    fate: isKept ? KEPT : CALLED,
    args,
    skipsTransport: library !== undefined,
  };
  const inside = callees.flatMap((callee) => {
    const made = callee.kind === "external" && callee.madeBy;
    if (!made) return [];
    const makers = made.node === calleeOf(call) && planCall(resolver.tracer, made.node, made.frame).callees;
    const given = makers ? callbackArguments(resolver.tracer, made.node, made.frame, makers) : undefined;
    return runsIn(resolver, argumentsOf(made.node), made.frame, { ...run, args: given });
  });
  return isCalledInPlace(resolver, call, frame)
    ? inside
    : [...runsIn(resolver, argumentsOf(call), frame, run), ...inside];
}

/** Whether a call's result is called at once. In `make(callback)(request)`, only the second call draws the callback. */
function isCalledInPlace({ tracer }: Resolver, call: Invocation, frame: Frame): boolean {
  const outer = invocationOf(call);
  // The first call may also run the callback, so this applies only if no other call comes between the two.
  if (!outer || argumentsOf(outer).some((given) => ownNodes(given, isInvocation).length > 0)) return false;
  const calls = libraryCallsAt(tracer, outer, frame);
  return calls.length > 0 && calls.every((each) => !rowFor(each)?.row.callback && each.receiver.calls.length > 0);
}

function modelledRuns(resolver: Resolver, call: Invocation, frame: Frame, callees: Values, timing: Timing): RunOp[] {
  if (timing === "if") {
    const [test] = argumentsOf(call);
    const truth = test && truthOf(resolver.tracer, test, frame);
    const when = test && !truth ? { label: print(test), condition: conditionOf(test) } : undefined;
    return truth === false ? [] : modelledRuns(resolver, call, frame, callees, "now").map((run) => ({ ...run, when }));
  }
  const args = callbackArguments(resolver.tracer, call, frame, callees);
  const awaited = timing !== "stored" && (!isPromised(call) || waitOf(resolver.tracer, call, frame).when === "now");
  const how = timing === "now" ? "inline" : timing === "each" ? "loop" : "callback";
  const label = timing === "each" ? `${writtenName(calleeOf(call))} over items` : `callback from ${callLabel(call)}`;
  return runsIn(resolver, argumentsOf(call), frame, {
    how,
    label,
    fate: timing === "stored" ? KEPT : CALLED,
    skipsTransport: true,
    args,
    awaited,
  });
}

/** A call's name, with its first argument if that is a string: `on("paid")`. */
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
      const sure = fate.called && !fate.kept && parameter && onlyCallOf(project, parameter);
      const isAwaited = sure && waitOf(resolver.tracer, call, frame).when === "now";
      if (sure && (isAwaited || !target.returnsPromise())) {
        const awaited = isAwaited && ["awaited", "returned", "used"].includes(pathOf(sure).end);
        return runOf(resolver, node, frame, { how: "inline", label, fate, awaited });
      }
      return fate.called || fate.kept ? runOf(resolver, node, frame, { how: "callback", label, fate }) : [];
    }),
  );
}

/** The only call of a parameter, if every normal run of its function makes that call and does not catch its errors. */
function onlyCallOf(project: Project, parameter: ts.ParameterDeclaration): ts.Node | undefined {
  const [use, other] = referencesTo(project, parameter);
  const call = use && !other ? callRunning(use) : undefined;
  if (!call || scopeOf(call) !== parameter.parent || (parameter.parent as Fn).asteriskToken) return undefined;
  const isUnsure = (node: ts.Node): boolean =>
    ts.isTryStatement(node.parent) ? node.parent.catchClause !== undefined : isSkippable(node);
  const isSkipped =
    ts.findAncestor(call, (node) => (node === parameter.parent ? "quit" : isUnsure(node))) !== undefined;
  return isSkipped || ownNodes(parameter.parent, ts.isReturnStatement).some(({ end }) => end <= call.pos)
    ? undefined
    : call;
}

/** Whether a parameter can receive a function in `object`. A pattern that does not name its property cannot. */
function mayTake(parameter: ts.ParameterDeclaration | undefined, object: ts.Node, fn: ts.Node): boolean {
  if (!parameter || !ts.isObjectBindingPattern(parameter.name)) return true;
  const key = declaredName(ts.findAncestor(fn, ({ parent }) => parent === object)!);
  return parameter.name.elements.some(({ dotDotDotToken, propertyName, name }) => {
    const taken = dotDotDotToken ? undefined : nameText(propertyName ?? name);
    return key === undefined || taken === undefined || taken === key;
  });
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
    const object = unwrap(argument);
    if (key === undefined || !ts.isObjectLiteralExpression(object)) return KEPT;
    return { called: false, kept: mayTake(parameter, object, node) && project.index().accesses.has(key) };
  }
  if (!parameter) return { called: false, kept: target.form === "constructor" };
  if (parameter.dotDotDotToken) return KEPT;
  const { places, escapesAt, isKept } = usesOf(project, parameter, "none");
  // A use inside a returned function happens only later, when that function is called.
  const isDeferred = (place: ts.Node): boolean => {
    const outermost = ts.findAncestor(place, (outer) => isFn(outer) && scopeOf(outer) === parameter.parent);
    return outermost !== undefined && isReturned(outermost);
  };
  const uses = [...places.filter(callRunning), ...(isKept ? [] : escapesAt)];
  return { called: !uses.every(isDeferred), kept: isKept || uses.some(isDeferred) };
}
