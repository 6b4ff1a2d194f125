// Finds the calls that a sketch's arrows are tied to, expanding as little of the flow as possible.
import type { View } from "../config/view.js";
import { hasReceiver, isNamedBy, readTie, type Tie } from "../diagram/ties.js";
import type { Cache } from "../engine/cache.js";
import type { Traced } from "../flow/analysis.js";
import { ACTOR_ID, allCalls, type Call, type Flow } from "../flow/model.js";
import type { OptionKey } from "../flow/options.js";
import { arrowsIn, type Arrow, type Part } from "../formats/read-sketch.js";
import { checkOrder, type Ordered } from "./sketch-order.js";

/** Most sketches tie nothing deeper than this. */
const SHALLOW = 2;
/** A flow with more calls than this is not opened further: each level takes several times as long as the last. */
const MOST_CALLS = 300;
/** A budget large enough for a story to show every effect that it finds. */
const WIDE_BUDGET = 200;

export interface SketchFlow extends Ordered, Traced {
  /** The entry itself, and then every call of the flow. */
  calls: Call[];
  /** The tied arrows whose calls the flow does not make. */
  missing: Arrow[];
  /** Whether the whole flow was looked at. */
  isWhole: boolean;
}

/** Whether some of the flow was not looked into, though the view allows it. */
function hasFolds({ steps }: Flow): boolean {
  return allCalls(steps).some(({ folded, leaf }) => folded && !leaf);
}

export async function flowForSketch(
  cache: Cache,
  symbol: string,
  view: View,
  parts: Part[],
  keys: OptionKey[],
): Promise<SketchFlow> {
  const ties = new Map(arrowsIn(parts).flatMap((arrow) => (arrow.tie ? [[arrow, readTie(arrow.tie)] as const] : [])));

  async function hold(traced: Traced & { isStory?: true }): Promise<SketchFlow> {
    const entry = asCall(traced.flow);
    const calls = allCalls([entry]);
    const matches = new Map<Arrow, Call[]>();
    for (const [arrow, tie] of ties) matches.set(arrow, await callsFor(cache, tie, calls, traced.flow));
    const missing = [...ties.keys()].filter((arrow) => matches.get(arrow)!.length === 0);
    return {
      ...traced,
      ...checkOrder(parts, matches, entry),
      calls,
      missing,
      isWhole: !traced.isStory && !hasFolds(traced.flow),
    };
  }

  // A tie such as `save@2` counts calls, so it needs the fullest flow. Any other is confirmed as soon as one view has
  // its call.
  const isCounted = [...ties.values()].some(({ ordinal }) => ordinal !== undefined);
  const names = [...ties.values()].map(({ name }) => name);
  const faultsOf = ({ missing, disorders }: SketchFlow): number => missing.length * ties.size + disorders.length;
  let best: SketchFlow | undefined;
  for await (const traced of viewsOf(cache, symbol, view, names, keys)) {
    if (traced.isStory && isCounted) continue;
    const held = await hold(traced);
    if (!best || isCounted || faultsOf(held) <= faultsOf(best)) best = held;
    if (faultsOf(best) === 0 && !isCounted) break;
  }
  return best!;
}

/**
 * Every write and send of the flow, except its response. If the flow is too large to expand, only those that a story
 * finds.
 */
export async function effectsOf(cache: Cache, symbol: string, view: View): Promise<Call[]> {
  let calls: Call[] = [];
  for await (const { flow } of viewsOf(cache, symbol, view, [])) calls = [...calls, ...allCalls(flow.steps)];
  return calls.filter(({ effect, to }) => effect && effect.action !== "read" && to !== ACTOR_ID);
}

/**
 * Yields ever larger views of the flow: level by level while it stays small, and then its story, which goes deep where
 * effects are.
 */
async function* viewsOf(
  cache: Cache,
  symbol: string,
  view: View,
  names: string[],
  keys?: OptionKey[],
): AsyncGenerator<Traced & { isStory?: true }> {
  const ask = (more: View): Promise<Traced> => cache.ask("flow", symbol, { ...view, ...more }, { keys });
  if (view.depth !== undefined || view.detail !== undefined) return yield await ask({ detail: view.detail ?? "all" });
  for (let depth = SHALLOW, size = 0; size <= MOST_CALLS; depth += size < MOST_CALLS / 10 ? depth : 1) {
    const traced = await ask({ detail: "all", depth });
    yield traced;
    if (!hasFolds(traced.flow)) return;
    size = traced.hitLimit ? Infinity : allCalls(traced.flow.steps).length;
  }
  // Give each tied call a reply to make the story show it. Unlike `labels`, a reply leaves the label unchanged.
  const replies = Object.fromEntries(names.map((name) => [name, name]));
  yield {
    ...(await cache.ask("flow", symbol, { ...view, detail: "story", budget: WIDE_BUDGET, replies })),
    isStory: true,
  };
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
