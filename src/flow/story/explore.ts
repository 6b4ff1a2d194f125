// Expands a flow far enough to see where things happen. Each call has its own allowance, so that an edit inside one
// changes nothing that is found inside another.
import type { View } from "../../config/view.js";
import type { Code, Entry, Target } from "../code.js";
import { expandFlow, type Expanded } from "../expand.js";
import { isLogging } from "../helpers.js";
import { allCalls, type Call } from "../model.js";
import type { Explorer, Facts } from "./facts.js";

/** How many calls are looked at inside one call, by how deep it stands. */
const ALLOWANCES = [350, 200, 120, 80, 50, 35, 20, 10];
/** Code that waits for nothing seldom reaches a system, so it is followed less far. */
const SYNC_LEVELS = 3;
const SYNC_ALLOWANCE = 40;
/** Enough to tell whether what a library runs has an effect. */
const GLANCE = 12;
/** Past this many calls a flow is not drawn whole, so a large function need not be looked into again and again. */
const SMALL_FLOW = 250;
const SMALL_FUNCTION = 6;
const MOST_CALLS = 5000;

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

interface Room {
  /** The count of visited calls at which no more is opened. */
  end: number;
  depth: number;
  syncLevels: number;
}

/** @param wanted The functions that are opened in any case. */
function withAllowances(found: Map<Call, Facts>, wanted: Set<string>, hasDestination: boolean): Explorer {
  const earlier = new Map<string, { step: Call; depth: number }>();
  let visited = 0;
  let room: Room = { end: MOST_CALLS, depth: 0, syncLevels: 0 };

  function roomFor(step: Call, { call, target, frame }: Facts): Room | undefined {
    // A literal is its writer's own code.
    if (frame.level <= frame.outer!.level && !step.via) return room;
    const depth = room.depth + 1;
    const syncLevels = waits(target) ? 0 : room.syncLevels + 1;
    const isMainStep = depth <= 2 && visited < MOST_CALLS;
    if (syncLevels > SYNC_LEVELS || depth > ALLOWANCES.length || (visited >= room.end && !isMainStep)) return undefined;
    if (step.via) return { end: visited + GLANCE, depth: Math.max(depth, 3), syncLevels };
    const allowance = Math.min(ALLOWANCES[depth - 1]!, syncLevels > 0 && call.usesResult ? SYNC_ALLOWANCE : Infinity);
    return { end: Math.min(visited + allowance, isMainStep ? Infinity : room.end), depth, syncLevels };
  }

  return {
    visit(step, facts, look) {
      const { target, frame, isExpanded } = facts;
      found.set(step, facts);
      visited++;
      if (!target.routine) return look();
      const isAskedFor = isExpanded || wanted.has(target.id) || (hasDestination && !frame.arrived);
      const twin = visited > SMALL_FLOW && !isAskedFor ? earlier.get(target.id) : undefined;
      if (twin && twin.depth <= room.depth) facts.twin = twin.step;
      const inner = isAskedFor
        ? { end: visited + ALLOWANCES[0]!, depth: 1, syncLevels: 0 }
        : !facts.twin && !isLogging(target) && roomFor(step, facts);
      if (!inner) {
        const [firstCall] = target.routine.calls();
        if (firstCall) step.folded = true;
        return;
      }
      const before = { room, visited };
      room = inner;
      look();
      room = before.room;
      if (visited - before.visited > SMALL_FUNCTION && !step.via && !target.writer && !runsCallback(step, facts, found))
        earlier.set(target.id, { step, depth: room.depth });
      // Asking for more must not leave less for the rest.
      if (isAskedFor) visited = before.visited;
    },
  };
}

function waits({ routine, returnsPromise }: Target): boolean {
  return routine!.isAsync || routine!.isGenerator || returnsPromise();
}

function runsCallback(step: Call, { frame }: Facts, facts: Map<Call, Facts>): boolean {
  return allCalls(step.steps).some((inner) => facts.get(inner)!.frame.level < frame.level);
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
