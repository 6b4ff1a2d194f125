// Resolves the result of a call into a package, and the arguments that it passes to its callbacks.
import { rowFor } from "../../libraries/rows.js";
import { ts } from "../../syntax/compiler.js";
import { argumentsOf, type Invocation } from "../../syntax/nodes.js";
import { extend } from "../values/externals.js";
import { moduleValues } from "../values/modules.js";
import { UNSEEN, type External, type Frame, type Item, type Tracer, type Values } from "../values/value.js";
import { libraryCall } from "./library-call.js";
import { searchIn } from "./search.js";
import { itemOf, sourceOf } from "./source.js";

/** No package is known to pass more than five arguments to a callback. */
const PARAMETERS = [0, 1, 2, 3, 4];

export function libraryResult(tracer: Tracer, callee: External, node: Invocation, frame: Frame): Values {
  const call = libraryCall(tracer, callee, node, frame);
  const row = rowFor(call)?.row;
  if (row?.loads) {
    const [specifier] = argumentsOf(node);
    return specifier && ts.isStringLiteralLike(specifier) ? moduleValues(tracer, specifier) : [UNSEEN];
  }
  const modelled = row?.returns?.(call, searchIn(tracer)) ?? [];
  const values = [modelled].flat().flatMap((each) => sourceOf(each).values());
  if (row?.aliases) return values.map((each) => (each.kind === "closure" ? { ...each, aliases: row.aliases } : each));
  return values.length > 0 ? values : [extend(callee, { kind: "call", node, frame, callee })];
}

export function libraryCallbackArguments(tracer: Tracer, callee: External, node: Invocation, frame: Frame): Item[] {
  const call = libraryCall(tracer, callee, node, frame);
  const called = extend(callee, { kind: "call", node, frame, callee });
  return (
    rowFor(call)?.row.gives?.(call)?.map(itemOf) ??
    PARAMETERS.map((index) => ({ values: () => [extend(called, { kind: "parameter", index })] }))
  );
}
