// Moves stops out of the blocks that hold nothing else, and keeps the conditions under which they are taken.
import { join, not, type Condition } from "../flow/conditions.js";
import { childrenOf, type Item, type Stop } from "./drawing.js";

export function areStops(items: Item[]): items is Stop[] {
  return items.every(({ kind }) => kind === "stop");
}

/** Whether nothing after these items runs. */
export function alwaysStops(items: Item[]): boolean {
  const last = items.at(-1);
  return last?.kind === "stop" && !last.when;
}

/** The stop, taken only if all of `conditions` hold as well. */
export function under(conditions: Condition[], stop: Stop): Stop {
  const all = [...conditions, ...(stop.when ? [stop.when] : [])];
  return all.length > 0 ? { ...stop, when: join("all", all) } : stop;
}

/**
 * The stops that leave a block. A stop that `isHeld` stays inside, and its negated condition is added to the later
 * ones.
 */
export function escaping(stops: Stop[], isHeld: (stop: Stop) => boolean): Stop[] {
  const passed: Condition[] = [];
  const escaped: Stop[] = [];
  for (const stop of stops) {
    if (!isHeld(stop)) escaped.push(under(passed, stop));
    else if (stop.when) passed.push(not(stop.when));
    else break;
  }
  return escaped;
}

/** The stops of these items, without those of the functions that they call. */
export function ownStops(items: Item[]): Stop[] {
  return items.flatMap((item) =>
    item.kind === "stop" ? [item] : item.kind === "box" ? ownStops(childrenOf(item)) : [],
  );
}

export function stopsInLoops(items: Item[]): Stop[] {
  return items.flatMap((item) =>
    item.kind === "box" ? (item.type === "loop" ? ownStops([item]) : stopsInLoops(childrenOf(item))) : [],
  );
}

/** The throws that the drawing shows to leave these items. */
export function throwsFrom(items: Item[]): Stop[] {
  return items.flatMap((item) => {
    if (item.kind === "stop") return item.verb === "throws" ? [item] : [];
    if (item.kind === "message") return item.arrow === "async" ? [] : throwsFrom(item.inside);
    if (item.kind === "note" || item.type === "callback") return [];
    const isCaught = item.sections.some(({ role }) => role === "catch");
    return item.sections.slice(Number(isCaught)).flatMap((section) => throwsFrom(section.items));
  });
}
