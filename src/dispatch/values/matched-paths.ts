// Evaluates a package's test of a route's path against constant patterns.
import { pathMatcher } from "../../libraries/servers/path-matchers.js";
import type { ts } from "../../syntax/compiler.js";
import { argumentsOf, methodCall } from "../../syntax/nodes.js";
import { certainElements } from "./certain-tests.js";
import { joined } from "./truth.js";
import { certainItem, primitive, type Certain, type Frame, type Tracer } from "./value.js";

export function matchedPath(tracer: Tracer, call: ts.CallExpression, frame: Frame): Certain | undefined {
  const [first, ...rest] = call.arguments;
  const path = first && tracer.certain(first, frame);
  if (path?.kind !== "path") return undefined;
  // A method is read from its receiver, since one such as `test` would be taken for the language's own.
  const method = methodCall(call);
  const [callee, other] = tracer.valuesOf(method?.receiver ?? call.expression, frame);
  if (callee?.kind !== "external" || other) return undefined;
  const links = callee.path.map((link) => (link.kind === "member" ? `.${link.name}` : "()"));
  const matcher = pathMatcher(callee.origin.package + links.join("") + (method ? `.${method.name}` : ""));
  if (!matcher) return undefined;
  const maker = matcher.isMade && callee.path.find((link) => link.kind === "call");
  const [given, options] = maker ? [...argumentsOf(maker.node), ...rest] : rest;
  // Options may change what a pattern means.
  if (!given || options) return undefined;
  const at = maker ? maker.frame : frame;
  const patterns = certainElements(tracer, given, at)?.map(certainItem) ?? [tracer.certain(given, at)];
  const truth = joined(
    "any",
    patterns.map((each) =>
      each?.kind === "primitive" && typeof each.value === "string" ? matcher.matches(path, each.value) : undefined,
    ),
  );
  // Some matchers return an object or `null`, so only the result's truth is known.
  return truth === undefined ? undefined : truth ? { kind: "opaque", key: "match" } : primitive(false);
}
