// Decides when built-in functions run the callbacks that they are given.
import type { Op, RunOp } from "../../flow/code.js";
import { choice } from "../../flow/model.js";
import type { Callback } from "../../libraries/language/builtin.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { combinatorOver, pathOf } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import { argumentsOf, calleeOf, isAsync, methodCall, unwrap, type Invocation } from "../../syntax/nodes.js";
import { print } from "../../syntax/print.js";
import { callbackArguments, callbackOf, modelOf } from "../values/builtins.js";
import { writtenType } from "../values/data.js";
import { roundOf } from "../values/frames.js";
import type { Frame, Item, Values } from "../values/value.js";
import type { Resolver } from "./resolver.js";
import { roundFor, roundsOver } from "./rounds.js";
import { CALLED, mayBeFunction, runOf, type Run } from "./runs.js";
import { isLeftRunning, waitFields, waitOf } from "./waits.js";

/** @param element The list element that this run is for, when the loop is unrolled. */
export function builtinRuns(
  resolver: Resolver,
  call: Invocation,
  frame: Frame,
  callees: Values,
  callback: Callback,
  element?: Item,
): RunOp[] {
  const { when, at = 0, isOverArgument, keepsPromises, mayBeText } = callback;
  const given = argumentsOf(call);
  const fn = given[at] && unwrap(given[at]);
  if (!fn || !mayBeFunction(resolver.project, fn)) return [];
  const name = writtenName(calleeOf(call));
  const args = callbackArguments(resolver.tracer, call, frame, callees, element);
  const isSure = mayBeText ? isTypedAsFunction(resolver, fn) : !ts.isIdentifier(fn) || at === 0;
  const runs = (run: Omit<Run, "fate">): RunOp[] => runOf(resolver, fn, frame, { ...run, fate: CALLED, args, isSure });
  if (when === "executor") {
    const wait = waitOf(resolver.tracer, call, frame);
    return runs({ how: "inline", label: "in a new promise", rejects: true, ...waitFields(call, wait) });
  }
  if (when === "later") return runs({ how: "callback", label: `callback from ${name}` });
  const list = isOverArgument ? given[0] : methodCall(call)?.receiver;
  const label = `${name} over ${list ? print(listBehind(list)) : "items"}`;
  const dropped: Omit<Run, "fate"> = { how: "callback", label: `${label}, not awaited`, isDropped: true };
  const how = element ? "inline" : "loop";
  if (!keepsPromises) return runs(isAsync(fn) ? dropped : { how, label });
  const combinator = combinatorOver(call);
  if ((combinator || isAsync(fn)) && isLeftRunning(call)) return runs(dropped);
  const combines = combinator && builtinAsWritten(combinator).combines;
  const together = combines ? `${label}, ${combines.isRace ? "first to finish" : "in parallel"}` : label;
  const wait = waitOf(resolver.tracer, call, frame, () => isAsync(fn) || combinator !== undefined);
  const { end, carrier } = pathOf(call);
  // If the promises are passed to a function that is itself waited for, assume that it waits for them.
  const isHandedOn =
    wait.when === "unseen" &&
    end === "given" &&
    !combinator &&
    waitOf(resolver.tracer, carrier.parent, frame).when === "now";
  if (wait.when !== "now" && !isHandedOn)
    return runs({ how, label: together, isDropped: true, ...waitFields(call, wait) });
  const isCaught = wait.isCaught || combines?.survivesFailure === true;
  return runs({ how, label: together, awaited: !isCaught, ...(isCaught && { isCaught }) });
}

function isTypedAsFunction({ project }: Resolver, node: ts.Expression): boolean {
  const type = writtenType(project, node);
  return type !== undefined && ts.isFunctionTypeNode(type);
}

/** The list at the start of a chain, such as `orders` in `orders.filter(isOpen).slice(1)`. */
function listBehind(list: ts.Expression): ts.Expression {
  let found = list;
  // In `Object.keys(prices)`, the receiver names no list.
  for (
    let link = methodCall(unwrap(list));
    link && !/^(Array|Object)$/.test(link.receiver.getText());
    link = methodCall(unwrap(link.receiver))
  )
    found = link.receiver;
  return found;
}

/** Unrolls a built-in's loop over a known list of functions. `runs` is the result to use if the list is not known. */
export function inRounds(resolver: Resolver, call: Invocation, frame: Frame, callees: Values, runs: RunOp[]): Op[] {
  const callback = callbackOf(modelOf(call, callees));
  const list = methodCall(call)?.receiver;
  const items =
    runs[0]?.how === "loop" && callback?.order && list ? roundsOver(resolver.tracer, list, frame) : undefined;
  if (!callback || !items) return runs;
  // A `reduce` with no initial value skips the callback for the first element.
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
