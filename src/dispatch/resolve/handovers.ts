// What becomes of the functions that a call is given.
import type { RunOp, Target, Op } from "../../flow/code.js";
import { ts } from "../../syntax/compiler.js";
import type { Handover } from "../../summary/lowered.js";
import { isAwaited, isPromised, isPromiseMethod } from "../../summary/promises.js";
import type { Project } from "../../project/project.js";
import { usesOf } from "../values/uses.js";
import { writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  declaredName,
  methodCall,
  parametersOf,
  unwrap,
  wrapped,
  type Invocation,
  isAsync,
  isFn,
  isReturned,
  scopeOf,
  isSkippable,
  ownNodes,
  type Fn,
} from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import type { Timing } from "../../libraries/model.js";
import { rowFor } from "../../libraries/rows.js";
import { libraryCall } from "../libraries/expression.js";
import { callbackArguments, callbackOf, modelOf } from "../values/builtins.js";
import { argumentItems } from "../values/collections.js";
import type { Frame, Values, Item } from "../values/value.js";
import type { Resolver } from "./resolver.js";
import { CALLED, functionsIn, KEPT, mayBeFunction, runOf, runsIn, type Run } from "./runs.js";
import { roundFor, roundsOver } from "./rounds.js";
import { builtinAsWritten, callRunning } from "../../summary/builtins.js";
import { roundOf } from "../values/frames.js";
import { SUBSCRIBES, UNSUBSCRIBES } from "../../libraries/language/emitters.js";
import type { Callback } from "../../libraries/language/builtin.js";
import { choice } from "../../flow/model.js";
import { declarationOf, referencesTo } from "../../project/references.js";

/** Whether a method that is named like a promise's is the project's own. */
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
  if (timing === "never") return [];
  if (timing && timing !== "later") return modelledRuns(resolver, call, frame, callees, timing);
  const name = writtenName(calleeOf(call));
  const model = callees.some(({ kind }) => kind === "builtin") ? modelOf(call, callees) : {};
  const callback = callbackOf(model);
  if (model.callback === "never" || UNSUBSCRIBES.includes(name)) return [];
  if (callback) return builtinRuns(resolver, call, frame, callees, callback);
  const isKept = model.callback === "stored" || Object.hasOwn(SUBSCRIBES, name);
  const args = callbackArguments(resolver.tracer, call, frame, callees);
  const run: Run = { how: "callback", label: `callback from ${callLabel(call)}`, fate: isKept ? KEPT : CALLED, args };
  const inside = callees.flatMap((callee) =>
    callee.kind === "external" && callee.madeBy
      ? runsIn(resolver, argumentsOf(callee.madeBy.node), callee.madeBy.frame, { ...run, args: undefined })
      : [],
  );
  return [...runsIn(resolver, argumentsOf(call), frame, run), ...inside];
}

/** @param element The one element that this run is for, where the list is known. */
function builtinRuns(
  resolver: Resolver,
  call: Invocation,
  frame: Frame,
  callees: Values,
  callback: Callback,
  element?: Item,
): RunOp[] {
  const { when, at = 0, isOverArgument, keepsPromises } = callback;
  const given = argumentsOf(call);
  const fn = given[at] && unwrap(given[at]);
  if (!fn || !mayBeFunction(resolver.project, fn)) return [];
  const name = writtenName(calleeOf(call));
  const args = callbackArguments(resolver.tracer, call, frame, callees, element);
  const runs = (run: Omit<Run, "fate">): RunOp[] =>
    runOf(resolver, fn, frame, { ...run, fate: CALLED, args, isSure: !ts.isIdentifier(fn) || at === 0 });
  if (when === "executor") return runs({ how: "inline", label: "", awaited: isAwaited(call), rejects: true });
  if (when === "later") return runs({ how: "callback", label: `callback from ${name}` });
  const list = isOverArgument ? given[0] : methodCall(call)?.receiver;
  const label = `${name} over ${list ? print(listBehind(list)) : "items"}`;
  const { parent } = wrapped(call);
  if (isAsync(fn) && (!keepsPromises || ts.isExpressionStatement(parent) || ts.isVoidExpression(parent)))
    return runs({ how: "callback", label: `${label}, not awaited`, isDropped: true });
  const { combines } = builtinAsWritten(parent);
  const awaited = keepsPromises && isAwaited(call) && !combines?.survivesFailure;
  return runs({ how: element ? "inline" : "loop", label: combines ? `${label}, in parallel` : label, awaited });
}

/** `orders` for `orders.filter(isOpen).slice(1)`. */
function listBehind(list: ts.Expression): ts.Expression {
  let found = list;
  for (let link = methodCall(unwrap(list)); link; link = methodCall(unwrap(link.receiver))) found = link.receiver;
  return found;
}

/** What a call of a built-in runs. Over a known list of functions, its callback runs once for each. */
export function builtinOps(resolver: Resolver, call: Invocation, frame: Frame, callees: Values): Op[] {
  const runs = foreignRuns(resolver, call, frame, callees);
  const callback = callbackOf(modelOf(call, callees));
  const list = methodCall(call)?.receiver;
  const items =
    runs[0]?.how === "loop" && callback?.order && list ? roundsOver(resolver.tracer, list, frame) : undefined;
  if (!callback || !items) return runs;
  // With no value to start from, a fold starts from the first element.
  const taken = (callback.order === "backwards" ? items.toReversed() : items).slice(
    Number(callback.gives === "fold" && argumentsOf(call).length === 1),
  );
  const rounds = taken.map((item, index) =>
    roundFor(
      item,
      builtinRuns(resolver, call, roundOf(resolver.tracer, call, frame, index, { item }), callees, callback, item),
    ),
  );
  if (builtinAsWritten(wrapped(call).parent).combines)
    return [{ kind: "parallel", branches: rounds.map((steps) => ({ label: "", steps })) }];
  if (!callback.stopsEarly) return rounds.flat();
  return rounds.reduceRight(
    (rest, round) => (rest.length > 0 ? [...round, choice(`${writtenName(calleeOf(call))} goes on`, rest)] : round),
    [],
  );
}

function modelledRuns(resolver: Resolver, call: Invocation, frame: Frame, callees: Values, timing: Timing): RunOp[] {
  const args = callbackArguments(resolver.tracer, call, frame, callees);
  const awaited = timing !== "stored" && (isAwaited(call) || !isPromised(call));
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
      const sure = fate.called && !fate.kept && parameter && onlyCallOf(project, parameter);
      if (sure && (isAwaited(call) || !target.returnsPromise())) {
        const awaited = isAwaited(sure) && isAwaited(call);
        return runOf(resolver, node, frame, { how: "inline", label, fate, awaited });
      }
      return fate.called || fate.kept ? runOf(resolver, node, frame, { how: "callback", label, fate }) : [];
    }),
  );
}

/** The one call of a parameter, if every run of its function that does not throw makes it, and passes its throw on. */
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
  // What a returned function does with it happens only when that one is called.
  const isDeferred = (place: ts.Node): boolean => {
    const outermost = ts.findAncestor(place, (outer) => isFn(outer) && scopeOf(outer) === parameter.parent);
    return outermost !== undefined && isReturned(outermost);
  };
  const uses = [...places.filter(callRunning), ...(isKept ? [] : escapesAt)];
  return { called: !uses.every(isDeferred), kept: isKept || uses.some(isDeferred) };
}
