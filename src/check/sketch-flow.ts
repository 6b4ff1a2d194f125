// Finds the calls that a sketch's arrows are tied to, in as little of the flow as will do.
import type { View } from "../config/view.js";
import { hasReceiver, isNamedBy, readTie, type Tie } from "../diagram/ties.js";
import type { Cache } from "../engine/cache.js";
import type { Traced } from "../flow/analysis.js";
import { ACTOR_ID, allCalls, type Call, type Flow } from "../flow/model.js";
import { Runs } from "../diagram/runs.js";
import { arrowsIn, type Arrow, type Part } from "../formats/read-sketch.js";
import { checkOrder, type Ordered } from "./sketch-order.js";

/** Most sketches tie nothing deeper than this, and the whole of a large flow is slow to find. */
const SHALLOW = 3;

export interface Held extends Ordered, Traced {
  /** The entry itself, and then every call of the flow. */
  calls: Call[];
  /** The tied arrows whose calls the flow does not make. */
  missing: Arrow[];
}

export async function holdSketch(cache: Cache, symbol: string, view: View, parts: Part[]): Promise<Held> {
  const ties = new Map(arrowsIn(parts).flatMap((arrow) => (arrow.tie ? [[arrow, readTie(arrow.tie)] as const] : [])));
  const ask = (more: View): Promise<Traced> => cache.ask("flow", symbol, { ...view, ...more }, false);

  async function hold(traced: Traced): Promise<Held> {
    const entry = asCall(traced.flow);
    const calls = allCalls([entry]);
    const matches = new Map<Arrow, Call[]>();
    for (const [arrow, tie] of ties) matches.set(arrow, await callsFor(cache, tie, calls, traced.flow));
    const missing = [...ties.keys()].filter((arrow) => matches.get(arrow)!.length === 0);
    return { ...traced, ...checkOrder(parts, matches, new Runs(entry)), calls, missing };
  }

  if (view.depth !== undefined) return hold(await ask({}));
  const shallow = await hold(await ask({ depth: SHALLOW }));
  const isCounted = [...ties.values()].some(({ ordinal }) => ordinal !== undefined);
  if (shallow.missing.length + shallow.disorders.length === 0 && !isCounted) return shallow;
  const whole = await ask({});
  if (!whole.hitLimit) return hold(whole);
  // The whole is too large, so only the calls that lead to a tie are opened.
  const expand = new Set(view.expand);
  for (const arrow of [...shallow.missing, ...shallow.disorders.map((each) => each.arrow)]) {
    const { flow } = await ask({ to: ties.get(arrow)!.name });
    for (const { callee, steps } of allCalls(flow.steps)) if (steps.length > 0) expand.add(callee);
  }
  return hold(await ask({ depth: SHALLOW, expand: [...expand] }));
}

function asCall({ entry, label, owner, site, steps }: Flow): Call {
  return {
    kind: "call",
    callee: entry.replace(/^.*?\.[cm]?[jt]sx?#/, ""),
    from: ACTOR_ID,
    to: owner,
    label,
    site,
    declaration: site,
    steps,
  };
}

async function callsFor(cache: Cache, tie: Tie, calls: Call[], { participants }: Flow): Promise<Call[]> {
  const found: Call[] = [];
  for (const call of calls.filter((each) => isNamedBy(tie, each))) {
    const lifeline = participants.find(({ id }) => id === call.to)?.label ?? "";
    if (hasReceiver(tie, call, lifeline) || (await isWrittenAs(cache, tie, call, calls))) found.push(call);
  }
  return tie.ordinal === undefined ? found : found.slice(tie.ordinal - 1, tie.ordinal);
}

/** Whether the source has the tie's receiver before the call, as in `cache.save`. A flow does not keep that. */
async function isWrittenAs(cache: Cache, { receiver, name }: Tie, { site }: Call, calls: Call[]): Promise<boolean> {
  const callers = calls.filter(({ declaration, steps }) => steps.length > 0 && declaration?.file === site.file);
  for (const callee of new Set(callers.map((caller) => caller.callee))) {
    const written = await cache.ask("calls", `${site.file}#${callee}`);
    if (written.some((each) => each.site.line === site.line && `.${each.path}`.endsWith(`.${receiver}.${name}`)))
      return true;
  }
  return false;
}
