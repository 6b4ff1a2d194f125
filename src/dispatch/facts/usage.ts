// What a function does with the result of a call.
import type { Usage } from "../../flow/story/facts.js";
import { isPromised } from "../../summary/promises.js";
import { idOf, ts } from "../../syntax/compiler.js";
import { isFn, isInvocation, type Invocation } from "../../syntax/nodes.js";

export function usageOf(call: Invocation): Usage {
  const usage: Usage = { id: idOf(call), argumentOf: [], isThrown: false, isPromised: isPromised(call) };
  let inner: ts.Node = call;
  for (; !ts.isStatement(inner) && !isFn(inner) && inner.parent; inner = inner.parent) {
    const { parent } = inner;
    if (isInvocation(parent) && inner.pos > parent.pos) usage.argumentOf.push(idOf(parent));
  }
  return { ...usage, isThrown: ts.isThrowStatement(inner) };
}
