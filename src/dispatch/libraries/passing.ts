// Decides what a handler does with `next`. When in doubt it assumes that the request is passed on, since a handler that
// never does so hides the routes after it.
import type { Expression, Passing } from "../../libraries/code.js";
import type { Signature } from "../../libraries/entries.js";
import { declarationOf, referencesTo } from "../../project/references.js";
import { builtinAsWritten } from "../../summary/builtins.js";
import { ts } from "../../syntax/compiler.js";
import {
  argumentsOf,
  invocationOf,
  isInvocation,
  parametersOf,
  unwrap,
  wrapped,
  type Invocation,
} from "../../syntax/nodes.js";
import { enter, frameAt, frameFor } from "../values/frames.js";
import { isNothing, UNKNOWN_ITEM, type Frame, type Tracer } from "../values/value.js";
import { plainCall } from "./call-runs.js";
import { sourceOf } from "./source.js";

const MOST_WRAPPERS = 5;
/** When several results apply, the earliest in this list wins. */
const RANKS: Passing[] = ["skips", "goes on", "unknown", "never"];

export function passingOf(tracer: Tracer, handler: Expression, signature: Signature): Passing {
  const { values } = sourceOf(handler);
  const given = values().filter((value) => !isNothing(value));
  const all = given.map((fn): Passing => {
    if (fn.kind !== "closure") return fn.kind === "external" ? "goes on" : "unknown";
    const run = frameFor(
      tracer,
      { scope: fn.node, parent: fn.frame, self: fn.self, args: () => [UNKNOWN_ITEM] },
      "passing",
    );
    return passingIn(tracer, run, signature.next! + (fn.bound?.().length ?? 0), signature, 0);
  });
  return highestRanked(all.length > 0 ? all : ["unknown"]);
}

function highestRanked(all: Passing[]): Passing {
  return RANKS.find((each) => all.includes(each)) ?? "never";
}

/** @param index The parameter that is `next`. */
function passingIn(tracer: Tracer, run: Frame, index: number, signature: Signature, depth: number): Passing {
  const { project } = tracer;
  const parameters = parametersOf(run.scope).slice(0, index + 1);
  const readsAll = project.identifiersIn(run.scope, "arguments").length > 0;
  if (readsAll || depth > MOST_WRAPPERS || parameters.some(({ dotDotDotToken }) => dotDotDotToken)) return "unknown";
  const parameter = parameters[index];
  if (!parameter) return "never";
  const passingAt = (use: ts.Node): Passing => {
    const call = invocationOf(use);
    if (call) return passingBy(tracer, call, signature);
    const { parent } = wrapped(use);
    if (!isInvocation(parent)) return "goes on";
    if (signature.nextTakesError && builtinAsWritten(parent).settles === "catch") return "never";
    const frame = frameAt(tracer, parent, run);
    const { callees, args } = plainCall(tracer, parent, frame);
    const place = args().findIndex(({ node }) => node === wrapped(use));
    const inner = callees.map((fn) =>
      fn.kind === "closure" && place >= 0
        ? passingIn(
            tracer,
            enter(tracer, fn, parent, frame, args),
            place + (fn.bound?.().length ?? 0),
            signature,
            depth + 1,
          )
        : "goes on",
    );
    return highestRanked(inner.length > 0 ? inner : ["goes on"]);
  };
  return highestRanked(referencesTo(project, parameter).map(passingAt));
}

function passingBy({ project }: Tracer, call: Invocation, signature: Signature): Passing {
  const [given] = argumentsOf(call).map(unwrap);
  if (!given || !signature.nextTakesError) return "goes on";
  if (skipsRoute(call, signature)) return "skips";
  const declaration = ts.isIdentifier(given) ? declarationOf(project, given) : undefined;
  const holder = declaration?.parent;
  const isCaught = holder && (ts.isCatchClause(holder) || builtinAsWritten(wrapped(holder).parent).settles === "catch");
  return isCaught || ts.isNewExpression(given) ? "never" : "goes on";
}

/** Whether a call of `next` skips the rest of its route, as `next("route")` does. */
export function skipsRoute(call: Invocation, { skips = [] }: Pick<Signature, "skips">): boolean {
  const [given] = argumentsOf(call).map(unwrap);
  return given !== undefined && ts.isStringLiteralLike(given) && skips.includes(given.text);
}
