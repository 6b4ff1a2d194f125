// Cuts a flow that is too large to read.
import { LIMITS } from "../base/limits.js";
import type { View } from "../config/schema.js";
import type { Code, Entry } from "./code.js";
import { expandFlow } from "./expand.js";
import { allCalls, allSteps, type Flow } from "./model.js";

export type Cut = Pick<View, "depth" | "detail">;

/** Enough to tell that a flow is too large, without expanding the rest of it. */
const PROBE_STEPS = 3 * LIMITS.readableMessages;

/** A box or an exit takes as much height as a message, so a level that brings mostly those is not worth opening. */
const TALLEST = 1.5 * LIMITS.readableMessages;

/** The least cut that makes the flow readable: none, then `detail: main`, then a depth. */
export function chooseCut(code: Code, entry: Entry, view: View): Cut {
  if (view.depth !== undefined || view.detail !== undefined) return {};
  const probe = (cut: Cut): Flow | undefined => {
    const { flow, hitLimit } = expandFlow(code, entry, { ...view, ...cut }, { stepLimit: PROBE_STEPS });
    return hitLimit || countMessages(flow) > LIMITS.readableMessages ? undefined : flow;
  };
  if (probe({})) return {};
  const main = probe({ detail: "main" });
  // Where every call is a small helper, the helpers are the story.
  const detail = main && allCalls(main.steps).length === 0 ? "all" : "main";
  if (main && detail === "main") return { detail };
  let depth = 1;
  for (; depth < LIMITS.readableMessages; depth++) {
    const deeper = probe({ detail, depth: depth + 1 });
    if (!deeper || deeper.participants.length > LIMITS.readableLifelines) break;
    if (allSteps(deeper.steps).length > TALLEST) break;
  }
  return { detail, depth };
}

function countMessages(flow: Flow): number {
  const calls = [...(flow.actor ? [flow] : []), ...allCalls(flow.steps)];
  return calls.length + calls.filter(({ reply }) => reply !== undefined).length;
}
