// Draws a query on an untraced client, such as `await tx.insert(users).values(…)`, as one step.
import type { CallOp, Target } from "../../flow/code.js";
import { queryIn } from "../../libraries/databases/queries.js";
import type { Project } from "../../project/project.js";
import { declarationOf } from "../../project/references.js";
import { isPromised, isPromiseMethod } from "../../summary/promises.js";
import { ts } from "../../syntax/compiler.js";
import { writtenName } from "../../syntax/names.js";
import { argumentsOf, callOn, isFn, methodCall, rootOf, unwrap, type Invocation } from "../../syntax/nodes.js";

/** Gives the query's first link the name of its table, and makes the other links noise. */
export function asQueryLink(project: Project, call: CallOp, node: Invocation): CallOp {
  const isUnknown = ({ form }: Target): boolean => form === "unknown";
  if (!call.targets.some(isUnknown)) return call;
  const links = linksOf(node);
  const query = queryIn(links.map((link) => methodCall(link)?.name ?? ""));
  const at = links.indexOf(node);
  if (!query || at < query.start || !isPromised(links.at(-1)!)) return call;
  // If the client may also be a package's, that package's arrow already shows the query.
  if (at > query.start || !call.targets.every(isUnknown))
    return { ...call, targets: call.targets.map((each) => (isUnknown(each) ? { ...each, isNoise: true } : each)) };
  const table = tableOf(project, links[query.table]!);
  return { ...call, subject: () => table, usage: () => ({ ...call.usage!(), isPromised: true }) };
}

/** The calls of the method chain that contains this one, in order. */
function linksOf(node: Invocation): Invocation[] {
  const receiver = methodCall(node)?.receiver;
  if (receiver && methodCall(unwrap(receiver))) return linksOf(unwrap(receiver) as Invocation);
  const links = [node];
  for (let next = callOn(node); next && !isPromiseMethod(next); next = callOn(next)) links.push(next);
  return links;
}

/** The table that a call names. It must be a string literal or a module-level declaration. */
function tableOf(project: Project, link: Invocation): string | undefined {
  const [only, other] = argumentsOf(link).map(unwrap);
  if (!only || other) return undefined;
  if (ts.isStringLiteralLike(only)) return /^[\w.]+$/.exec(only.text)?.[0];
  const declaration = ts.isIdentifier(rootOf(only)) ? declarationOf(project, rootOf(only)) : undefined;
  return declaration && !ts.findAncestor(declaration, isFn) ? writtenName(only) : undefined;
}
