// The person whose events start a front end's handlers.
import { ACTOR_ID, allCalls, type Flow, type Participant } from "./model.js";
import { namedLifeline } from "./participants.js";

export const USER = namedLifeline("user");

/**
 * Puts the user's lifeline first. If the flow is a single handler, its box is dropped, since its arrow says the same.
 */
export function ledByUser(flow: Flow): Flow {
  if (!allCalls(flow.steps).some(({ from }) => from === USER.id)) return flow;
  const [only, ...others] = flow.steps;
  const inside = only?.kind === "callback" && others.length === 0 ? only.branches[0]!.steps : [];
  const isHandler = inside.length === 1 && inside[0]!.kind === "call" && inside[0]!.from === USER.id;
  const leads = ({ id }: Participant): boolean => id === ACTOR_ID || id === USER.id;
  return {
    ...flow,
    participants: flow.participants.toSorted((a, b) => Number(leads(b)) - Number(leads(a))),
    steps: isHandler ? inside : flow.steps,
  };
}
