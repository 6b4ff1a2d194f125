// Cuts a flow that is too large to read.
import { remember } from "../base/collections.js";
import { LIMITS } from "../base/limits.js";
import type { View } from "../config/view.js";
import type { Code, Entry } from "./code.js";
import { expandFlow } from "./expand.js";
import { allCalls, allSteps, type Flow } from "./model.js";

export type Cut = Pick<View, "depth" | "detail">;

/** Enough to tell that a flow is too large, without expanding the rest of it. */
const PROBE_STEPS = 2 * LIMITS.readableMessages;

/** A box or an exit takes as much height as a message, so a level that brings mostly those is not worth opening. */
const TALLEST = 1.5 * LIMITS.readableMessages;

/** The least cut that makes the flow readable: none, then `detail: main`, then a depth. */
export function chooseCut(code: Code, entry: Entry, view: View): Cut {
  if (view.depth !== undefined || view.detail !== undefined) return {};
  const probed = new Map<string, Flow | undefined>();
  /** The flow under a cut, unless it is far too large. */
  const probe = (cut: Cut): Flow | undefined =>
    remember(probed, `${cut.detail} ${cut.depth}`, () => {
      const { flow, hitLimit } = expandFlow(code, entry, { ...view, ...cut }, { stepLimit: PROBE_STEPS });
      return hitLimit || countMessages(flow) > TALLEST ? undefined : flow;
    });
  const fits = (flow: Flow | undefined): flow is Flow =>
    flow !== undefined && countMessages(flow) <= LIMITS.readableMessages;

  // Most large flows are far too large by their second level, which costs much less to find out than the whole.
  const mayFit = probe({ detail: "main", depth: 2 }) !== undefined;
  if (mayFit && fits(probe({}))) return {};
  const main = mayFit ? probe({ detail: "main" }) : undefined;
  // Where every call is a small helper, the helpers are the story.
  const detail = main && allCalls(main.steps).length === 0 ? "all" : "main";
  if (fits(main) && detail === "main") return { detail };
  let depth = 1;
  for (; depth < LIMITS.readableMessages; depth++) {
    const deeper = probe({ detail, depth: depth + 1 });
    if (!fits(deeper) || deeper.participants.length > LIMITS.readableLifelines) break;
    if (allSteps(deeper.steps).length > TALLEST) break;
  }
  return { detail, depth };
}

function countMessages(flow: Flow): number {
  const calls = [...(flow.actor ? [flow] : []), ...allCalls(flow.steps)];
  return calls.length + calls.filter(({ reply }) => reply !== undefined).length;
}
