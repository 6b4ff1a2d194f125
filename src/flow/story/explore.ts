// Expands a flow far enough to find its effects. The depth depends only on the path to a call and on what the functions
// along it await. So an edit inside one call, or a new log line, does not change what is found inside another.
import type { SourceLocation } from "../../base/error.js";
import type { View } from "../../config/view.js";
import type { Code, Entry, Target } from "../code.js";
import { expandFlow, type Expanded } from "../expand.js";
import type { Explorer } from "../expansion.js";
import { isLogging } from "../helpers.js";
import { allCalls, type Call } from "../model.js";
import { keysOf, namesStep, type FlowOptions, type OptionKey } from "../options.js";
import type { Facts } from "./facts.js";
import { wayToFarWrite } from "./far-write.js";

/** The maximum weighted call depth. A function is expanded if its distance from the entry is at most this. */
const REACH = 7.5;
const DISTANCES = {
  toAnotherParty: 0.7,
  /** Code that waits for nothing seldom reaches a system, so it is followed for three levels at most. */
  sync: 2.5,
  /** What a library runs is expanded only far enough to tell whether it has an effect. */
  throughLibrary: 4,
  /** Added for each doubling of a call's possible targets. */
  amongTargets: 1.5,
  /** The most that a function with many `await`s adds to the distance of its calls. */
  widest: 2.8,
};
/** A flow with more calls than this is never drawn whole, so a large function is then expanded only once. */
const SMALL_FLOW = 150;
const SMALL_FUNCTION = 4;
const MOST_CALLS = 5000;

export interface Explored extends Expanded {
  facts: Map<Call, Facts>;
  /** The functions that were expanded only because they lead to the entry's far write. */
  reached: string[];
}

/**
 * @param recorded The `reached` of the page's story. Without it, the far write of a route, job or listener is searched
 * for.
 */
export function explore(
  code: Code,
  entry: Entry,
  view: View,
  { explain, keys = [] }: Pick<FlowOptions, "explain" | "keys">,
  recorded?: string[],
): Explored {
  const expand = (explorer: Explorer, sought: OptionKey[]): Expanded =>
    expandFlow(code, entry, { ...view, detail: "all" }, { explain, explorer, stepLimit: Infinity, keys: sought });
  let reached = recorded ?? [];
  const run = (wanted: Set<string>, sought: OptionKey[]): Explored => {
    const facts = new Map<Call, Facts>();
    const explorer = withinReach(facts, wanted, reached, view.to !== undefined);
    return { ...expand(explorer, sought), facts, reached };
  };
  const allKeys = [...keys, ...keysOf(view).filter(namesStep)];
  let first = run(new Set(), allKeys);
  const callees = new Set([...first.facts.keys()].map(({ callee }) => callee));
  // Search again if a function on the recorded path is gone, as after a rename.
  if (entry.actor && !recorded?.every((callee) => callees.has(callee))) {
    reached = [...reached.filter((callee) => callees.has(callee)), ...wayToFarWrite(first.flow.steps, first.facts)];
    if (reached.length > 0) first = run(new Set(), allKeys);
  }
  const sought = first.unusedKeys;
  if (sought.length === 0) return first;
  // A key may name a call that lies deeper than the story has looked.
  const leading = new Set<string>();
  const { unusedKeys } = expand(searchFor(sought, leading), sought);
  const hasMore = sought.some((key) => namesStep(key) && !unusedKeys.includes(key));
  return { ...(hasMore ? run(leading, []) : first), unusedKeys: keys.filter((key) => unusedKeys.includes(key)) };
}

/** @param wanted The functions that are opened in any case. */
function withinReach(
  found: Map<Call, Facts>,
  wanted: Set<string>,
  reached: string[],
  hasDestination: boolean,
): Explorer {
  const earlier = new Map<string, { step: Call; distance: number }>();
  let visited = 0;
  /**
   * For each level, the distance of the open function's calls from the entry. A literal has the level of the function
   * that contains it.
   */
  const distances = [0];

  function twinOf(step: Call, { target, frame, isWrapped }: Facts, distance: number): Call | undefined {
    const twin = visited > SMALL_FLOW && !isWrapped ? earlier.get(target.id) : undefined;
    // A wrapper may run a main step in several ways, and the story keeps any one of them.
    const isRerun = frame.level <= 2 && isSameLocation(step.site, twin?.step.site);
    return twin && twin.distance <= distance && !isRerun ? twin.step : undefined;
  }

  return {
    visit(step, facts: Facts, look) {
      const { target, frame, isExpanded } = facts;
      const { routine } = target;
      found.set(step, facts);
      if (!target.isNoise && !isLogging(target)) visited++;
      const isAskedFor = isExpanded || wanted.has(target.id) || (hasDestination && !frame.arrived);
      const isLiteral = frame.level <= frame.outer!.level && !step.via;
      const distance = isAskedFor ? 0 : distances[frame.outer!.level]! + distanceOf(step, facts);
      if (routine && !isAskedFor && !reached.includes(target.callee)) {
        facts.twin = twinOf(step, facts, distance);
        if (facts.twin || isLogging(target) || (!isLiteral && (distance > REACH || visited > MOST_CALLS))) {
          const [firstCall] = routine.calls();
          if (firstCall) step.folded = true;
          return;
        }
      }
      const before = { distance: distances[frame.level]!, visited };
      if (!isLiteral) distances[frame.level] = distance + widthOf(target);
      look();
      distances[frame.level] = before.distance;
      const isLarge = routine && visited - before.visited > SMALL_FUNCTION;
      if (isLarge && !step.via && !target.writer && !runsCallback(step, facts, found))
        earlier.set(target.id, { step, distance });
      // Calls that the view asks for do not count against the limit for the rest.
      if (isAskedFor) visited = before.visited;
    },
  };
}

/** The distance that a call adds to its caller's. */
function distanceOf({ from, to, via }: Call, { call, target }: Facts): number {
  if (!target.routine) return 0;
  return (
    (!waits(target) ? DISTANCES.sync : from === to ? 0 : DISTANCES.toAnotherParty) +
    (via ? DISTANCES.throughLibrary : 0) +
    Math.log2(call.targets.length) * DISTANCES.amongTargets
  );
}

function widthOf({ routine }: Target): number {
  return Math.min(DISTANCES.widest, Math.log2(1 + (routine?.traits().awaits ?? 0) / 1.5));
}

function isSameLocation(a: SourceLocation, b: SourceLocation | undefined): boolean {
  return a.file === b?.file && a.line === b.line;
}

function waits({ routine, returnsPromise }: Target): boolean {
  return routine!.isAsync || routine!.isGenerator || returnsPromise();
}

function runsCallback(step: Call, { frame }: Facts, facts: Map<Call, Facts>): boolean {
  return allCalls(step.steps).some((inner) => facts.get(inner)!.frame.level < frame.level);
}

/** Opens each function once, and gathers those that lead to a call which the view names. */
function searchFor(keys: OptionKey[], leading: Set<string>): Explorer {
  const seen = new Set<string>();
  const needsEveryWay = keys.some(namesStep);
  return {
    visit(_step, { target, frame, isNamed }, look, isUsed) {
      for (let outer = frame.outer; isNamed && outer; outer = outer.outer) leading.add(outer.target.id);
      if (seen.has(target.id) || seen.size > MOST_CALLS || (!needsEveryWay && keys.every(isUsed))) return;
      seen.add(target.id);
      look();
    },
  };
}
