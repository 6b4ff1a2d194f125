// When the language's own functions run the functions that they are given.
import type { Op, RunOp } from "../../flow/code.js";
import { choice } from "../../flow/model.js";
import type { Callback } from "../../libraries/language/builtin.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { carrierOf, combinatorOver, isAwaited } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import {
  argumentsOf,
  calleeOf,
  isAsync,
  isDiscarded,
  methodCall,
  unwrap,
  type Invocation,
} from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import { callbackArguments, callbackOf, modelOf } from "../values/builtins.js";
import { roundOf } from "../values/frames.js";
import type { Frame, Item, Values } from "../values/value.js";
import type { Resolver } from "./resolver.js";
import { roundFor, roundsOver } from "./rounds.js";
import { CALLED, mayBeFunction, runOf, type Run } from "./runs.js";
import { listWait } from "./waits.js";

/** @param element The one element that this run is for, where the list is known. */
export function builtinRuns(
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
  const dropped: Omit<Run, "fate"> = { how: "callback", label: `${label}, not awaited`, isDropped: true };
  if (isAsync(fn) && (!keepsPromises || isDiscarded(call))) return runs(dropped);
  const how = element ? "inline" : "loop";
  const combinator = keepsPromises && combinatorOver(call);
  if (!combinator) return runs({ how, label, awaited: keepsPromises && isAwaited(call) });
  const wait = listWait(resolver.tracer, call, combinator, frame);
  if (!wait && isLeftRunning(combinator)) return runs(dropped);
  return runs({ how, label: `${label}, in parallel`, ...(wait ? { awaited: !wait.isCaught } : { isDropped: true }) });
}

/** Whether a promise is thrown away, or given to a call whose result is, as in `waitUntil(promise);`. */
function isLeftRunning(promise: ts.Node): boolean {
  const { carrier } = carrierOf(promise);
  const { parent } = carrier;
  // One that is added to a list is most often waited for with that list.
  return isDiscarded(ts.isCallExpression(parent) && !builtinAsWritten(parent).adds ? parent : carrier);
}

/** `orders` for `orders.filter(isOpen).slice(1)`. */
function listBehind(list: ts.Expression): ts.Expression {
  let found = list;
  for (let link = methodCall(unwrap(list)); link; link = methodCall(unwrap(link.receiver))) found = link.receiver;
  return found;
}

/** Over a known list of functions, a built-in's callback runs once for each. `runs` is what it does over any list. */
export function inRounds(resolver: Resolver, call: Invocation, frame: Frame, callees: Values, runs: RunOp[]): Op[] {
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
  if (callback.keepsPromises && combinatorOver(call))
    return [{ kind: "parallel", branches: rounds.map((steps) => ({ label: "", steps })) }];
  if (!callback.stopsEarly) return rounds.flat();
  return rounds.reduceRight(
    (rest, round) => (rest.length > 0 ? [...round, choice(`${writtenName(calleeOf(call))} goes on`, rest)] : round),
    [],
  );
}
