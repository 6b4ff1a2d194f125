// What a call does to the branch that ends with it.
import { ts } from "../../syntax/compiler.js";
import { isAsync, type Invocation } from "../../syntax/nodes.js";
import { plainRefusal } from "../../syntax/refusals.js";
import type { CallEnding } from "../facts/stop-tests.js";
import { planCall } from "../values/callees.js";
import type { Frame, Tracer } from "../values/value.js";
import { endingOf } from "./endings.js";

export function callEnding(tracer: Tracer, call: Invocation, frame: Frame): CallEnding {
  const { callees } = planCall(tracer, call, frame);
  const [only, other] = callees;
  const body = only?.kind === "closure" && !other ? only.node.body : undefined;
  const how = body && plainRefusal(body);
  const isThrown = body && ts.isBlock(body) && body.statements.some(ts.isThrowStatement) && !isAsync(body.parent);
  return { throws: (how && isThrown) || endingOf(tracer, call, frame, callees, true).length > 0, how };
}
