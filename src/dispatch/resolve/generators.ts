// A generator runs nothing until it is iterated. If it reaches only one loop, its call is drawn at that loop.
import { ts } from "../../syntax/compiler.js";
import { accessOn, isFn, isInvocation, isReturned, wrapped, type Invocation } from "../../syntax/nodes.js";
import { usesOf } from "../values/uses.js";
import type { Frame, Tracer, Value } from "../values/value.js";

/** The call that made a value, if the value is a generator. */
export function generatorCall(value: Value): { node: Invocation; frame: Frame } | undefined {
  if (value.kind !== "collection") return undefined;
  const { scope, call, caller } = value.frame;
  return isFn(scope) && value.node === scope.body && call && caller && isInvocation(call)
    ? { node: call, frame: caller }
    : undefined;
}

function isIterated(node: ts.Node): boolean {
  const { parent } = wrapped(node);
  return ts.isForOfStatement(parent) || (ts.isYieldExpression(parent) && parent.asteriskToken !== undefined);
}

/** Whether the generator that `call` makes is returned to a loop, or reaches one through variables and parameters. */
export function startsAtLoop(tracer: Tracer, call: Invocation, frame: Frame): boolean {
  if (isIterated(call)) return false;
  if (isReturned(call)) {
    let run: Frame | undefined = frame;
    while (run?.args?.isDirect && run.call && isReturned(run.call)) run = run.caller;
    const given =
      run?.args?.isDirect && run.call && isIterated(run.call)
        ? tracer.nearValues(run.call as ts.Expression, run.caller!)
        : [];
    return given.some((value) => generatorCall(value)?.node === call);
  }
  const { places, escapesAt, isKept } = usesOf(tracer.project, call, "none");
  const isOnlyPassed =
    places.every((place) => !accessOn(place)) && escapesAt.every(isIterated) && (!isKept || escapesAt.length > 0);
  return isOnlyPassed && places.filter(isIterated).length === 1;
}
