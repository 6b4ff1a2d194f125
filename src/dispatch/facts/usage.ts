// What a function does with the result of a call.
import type { Usage } from "../../flow/story/facts.js";
import { isPromised } from "../../summary/promises.js";
import { idOf, ts } from "../../syntax/compiler.js";
import { calleeOf, isAccess, isFn, isInvocation, type Invocation } from "../../syntax/nodes.js";

export function usageOf(call: Invocation): Usage {
  const usage: Usage = {
    id: idOf(call),
    argumentOf: [],
    isPrinted: false,
    isThrown: false,
    isPromised: isPromised(call),
  };
  let inner: ts.Node = call;
  for (; !ts.isStatement(inner) && !isFn(inner) && inner.parent; inner = inner.parent) {
    const { parent } = inner;
    if (!isInvocation(parent) || inner.pos <= parent.pos) continue;
    usage.argumentOf.push(idOf(parent));
    usage.isPrinted ||= isConsoleCall(parent);
  }
  return { ...usage, isThrown: ts.isThrowStatement(inner) };
}

function isConsoleCall(call: Invocation): boolean {
  const callee = calleeOf(call);
  return isAccess(callee) && ts.isIdentifier(callee.expression) && callee.expression.text === "console";
}
