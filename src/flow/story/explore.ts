// Expands a flow far enough to see where things happen. Each call has its own allowance, so that an edit inside one
// changes nothing that is found inside another.
import type { View } from "../../config/view.js";
import type { Code, Entry, Target } from "../code.js";
import { expandFlow, type Expanded } from "../expand.js";
import { isLogging } from "../helpers.js";
import { allCalls, type Call } from "../model.js";
import type { Explorer, Facts } from "./facts.js";

/** How many calls are looked at inside one call, by how deep it stands. */
const ALLOWANCES = [900, 450, 250, 150, 100, 60, 40, 20];
/** Code that waits for nothing seldom reaches a system, so it is followed only this far. */
const SYNC_LEVELS = 3;
const SYNC_ALLOWANCE = 60;
/** A helper with more calls than this, and no effect, is looked into only once. */
const SMALL_HELPER = 8;
const GLANCE = 40;
const MOST_CALLS = 8000;

export interface Explored extends Expanded {
  facts: Map<Call, Facts>;
}

export function explore(code: Code, entry: Entry, view: View, explain: boolean): Explored {
  const expand = (explorer: Explorer, options = view): Expanded =>
    expandFlow(code, entry, { ...options, detail: "all" }, { explain, explorer, stepLimit: Infinity });
  const run = (wanted: Set<string>): Explored => {
    const facts = new Map<Call, Facts>();
    return { ...expand(withAllowances(facts, wanted, view.to !== undefined)), facts };
  };
  const first = run(new Set());
  if (first.unusedKeys.length === 0) return first;
  // A key may name what lies further in.
  const leading = new Set<string>();
  const { unusedKeys } = expand(searchForNamed(leading));
  const isStillUnused = (key: (typeof unusedKeys)[number]): boolean =>
    unusedKeys.some((each) => each.option === key.option && each.key === key.key);
  const unused = first.unusedKeys.filter(isStillUnused);
  return { ...(unused.length < first.unusedKeys.length ? run(leading) : first), unusedKeys: unused };
}

/** @param wanted The functions that are opened in any case. */
function withAllowances(found: Map<Call, Facts>, wanted: Set<string>, hasDestination: boolean): Explorer {
  const computing = new Set<string>();
  let visited = 0;
  let effects = 0;
  let outer = { end: MOST_CALLS, depth: 0, syncLevels: 0 };
  /** Enough to tell whether a page that was drawn whole has it open. */
  function glance(look: () => void): void {
    const before = outer;
    outer = { end: visited + GLANCE, depth: 3, syncLevels: 0 };
    look();
    outer = before;
  }

  return {
    visit(step, facts, look) {
      const { target, frame, isExpanded } = facts;
      found.set(step, facts);
      visited++;
      if (target.effect) effects++;
      if (!target.routine) return look();
      if (step.via === "hop" && !isExpanded && !wanted.has(target.id) && !hasDestination) return glance(look);
      const isAskedFor = isExpanded || wanted.has(target.id) || (hasDestination && !frame.arrived);
      const isInline = facts.frame.level <= facts.frame.outer!.level;
      const isSync = !isInline && !waits(target);
      const inner = {
        depth: outer.depth + Number(!isInline),
        syncLevels: isSync ? outer.syncLevels + 1 : isInline ? outer.syncLevels : 0,
      };
      const allowance = ALLOWANCES[inner.depth - 1] ?? (inner.depth === 0 ? MOST_CALLS : 0);
      const hasRoom = allowance > 0 && inner.syncLevels <= SYNC_LEVELS && (visited < outer.end || inner.depth <= 2);
      if (!isAskedFor && (!hasRoom || computing.has(target.id) || isLogging(target))) {
        const [firstCall] = target.routine.calls();
        if (firstCall) step.folded = true;
        return;
      }
      const before = { outer, visited, effects };
      const own = isSync && facts.call.usesResult ? Math.min(allowance, SYNC_ALLOWANCE) : allowance;
      outer = isAskedFor
        ? { end: visited + ALLOWANCES[0]!, depth: 1, syncLevels: 0 }
        : { ...inner, end: isInline ? outer.end : Math.min(visited + own, inner.depth <= 2 ? Infinity : outer.end) };
      look();
      outer = before.outer;
      const isLarge = visited - before.visited > SMALL_HELPER;
      if (isSync && isLarge && effects === before.effects && !runsCallback(step, found)) computing.add(target.id);
      // Asking for more must not leave less for the rest.
      if (isAskedFor) visited = before.visited;
    },
  };
}

function waits({ routine, returnsPromise }: Target): boolean {
  return routine!.isAsync || routine!.isGenerator || returnsPromise();
}

function runsCallback(step: Call, facts: Map<Call, Facts>): boolean {
  return allCalls(step.steps).some((inner) => facts.get(inner)?.target.writer !== undefined);
}

/** Opens each function once, and gathers those that lead to a call which the view names. */
function searchForNamed(leading: Set<string>): Explorer {
  const seen = new Set<string>();
  return {
    visit(_step, { target, frame, isNamed }, look) {
      for (let outer = frame.outer; isNamed && outer; outer = outer.outer) leading.add(outer.target.id);
      if (seen.has(target.id) || seen.size > MOST_CALLS) return;
      seen.add(target.id);
      look();
    },
  };
}
