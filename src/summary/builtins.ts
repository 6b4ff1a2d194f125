// Recognises a call of a built-in from its syntax alone, without tracing the callee.
import type { Builtin } from "../libraries/language/builtin.js";
import { builtinNamed } from "../libraries/language/index.js";
import { ts } from "../syntax/compiler.js";
import {
  calleeOf,
  callOn,
  invocationOf,
  isInvocation,
  methodCall,
  nameText,
  unwrap,
  type Invocation,
} from "../syntax/nodes.js";

export function builtinAsWritten(node: ts.Node): Omit<Builtin, "names"> {
  if (!isInvocation(node)) return {};
  const method = methodCall(node);
  const name = (each: ts.Expression): string => (ts.isIdentifier(each) && nameText(each)) || "";
  // A plain call is also looked up as a method's name, since a package's method may be imported as a function.
  return method
    ? builtinNamed(`${name(unwrap(method.receiver))}.${method.name}`, method.name)
    : builtinNamed(name(calleeOf(node)), name(calleeOf(node)));
}

/** The call that runs the function `node`: directly, or through `call` or `apply`. */
export function callRunning(node: ts.Node): Invocation | undefined {
  const call = callOn(node);
  return call && builtinAsWritten(call).invokes ? call : invocationOf(node);
}
