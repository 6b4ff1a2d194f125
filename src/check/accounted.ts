// Combines a flow with its entry's footprint, to mark its guards and to find what it does not draw.
import type { SourceLocation } from "../base/error.js";
import type { View } from "../config/view.js";
import type { Cache } from "../engine/cache.js";
import { allCalls, ownCalls, type Call, type Flow, type Step } from "../flow/model.js";
import type { Account, Outline } from "../graph/account.js";

export interface Accounted extends Account {
  flow: Flow;
  /** The site of each call of the flow, in order. Each is a distinct object, so its arrow can be found by identity. */
  sites: SourceLocation[];
}

export async function accountFor(cache: Cache, symbol: string, view: View, traced: Flow): Promise<Accounted> {
  const { hide, to, bind, given, detail } = view;
  const account =
    detail === "annotated"
      ? undefined
      : await cache.account(symbol, { hide, to, bind, given }, outlineOf(traced.steps));
  if (!account) return { flow: traced, items: [], hidden: [], sites: [] };
  const { items, hidden } = account;
  // Copy the flow, since the cache owns it.
  const flow: Flow = JSON.parse(JSON.stringify(traced));
  const calls = allCalls(flow.steps);
  const beyondHops = new Set(calls.flatMap(({ via, steps }) => (via === "hop" ? allCalls(steps) : [])));
  for (const call of calls) if (!beyondHops.has(call) && !call.standsFor) delete call.guard;
  for (const { kind, labels, arrows } of items)
    if (kind === "guard") for (const place of arrows) markGuard(calls[place]!, labels[0]!);
  return { flow, items, hidden, sites: calls.map(({ site }) => site) };
}

/** Marks a call as a guard, and adds the guard's subject to its label unless the author has relabelled it. */
function markGuard(call: Call, label: string): void {
  call.guard = true;
  if (label.startsWith(`${call.label} `)) call.label = label;
}

function outlineOf(steps: Step[]): Outline[] {
  return ownCalls(steps).map(({ site, callee, via, declaration, effect, standsFor, steps: inner }) => ({
    site,
    callee,
    via,
    declaration: via === "hop" ? declaration : undefined,
    standsFor,
    subject: effect?.subject,
    inside: outlineOf(inner),
  }));
}
