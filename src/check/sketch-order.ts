// Checks the order of a sketch's tied arrows against the possible runs of a flow.
import { once } from "../base/collections.js";
import type { Call } from "../flow/model.js";
import { Runs } from "../diagram/runs.js";
import type { Arrow, Part } from "../formats/read-sketch.js";
import { createWaitTest } from "./sketch-waits.js";

export interface Disorder {
  arrow: Arrow;
  /** The tied arrow above it that it cannot follow. */
  above: Arrow;
  /** The code has the two in reverse order, or never in the same run, or does not wait for the one above. */
  why: "reversed" | "apart" | "unawaited";
}

export interface Ordered {
  /** For each tied arrow, those of its calls that fit its place. */
  placed: Map<Arrow, Call[]>;
  disorders: Disorder[];
}

/** The state at one point of a walk through the sketch. */
interface Position {
  /** The calls that the last tied arrow may stand for. It is absent if some path here passes no tied arrow. */
  calls?: Call[];
  /** The tied arrows that lead here, in boxes or not. */
  above: Arrow[];
}

/**
 * Consecutive arrows must be calls of one run. An arrow in a box need not be in the same run as what follows the box,
 * since people draw a failure as an `opt` and leave out that it returns. Even so, the code must not have the two
 * reversed.
 */
export function checkOrder(parts: Part[], matches: Map<Arrow, Call[]>, entry: Call): Ordered {
  const runs = new Runs(entry);
  const isOvertaken = createWaitTest(entry, parts, matches, runs);
  const ordered: Ordered = { placed: new Map(), disorders: [] };
  const later = new Map<Arrow, Set<Call>>();

  function pass(arrow: Arrow, { calls, above }: Position): Position {
    const all = matches.get(arrow) ?? [];
    if (all.length === 0) return { calls, above };
    const possible = calls && runs.after(calls);
    const fitting = all.filter((call) => possible?.has(call) ?? true);
    const placed = fitting.length > 0 ? fitting : all;
    const followers = once(() => placed.map((call) => runs.after([call])));
    const isReversed = (other: Arrow): boolean =>
      !all.some((call) => later.get(other)!.has(call)) &&
      followers().every((after) => ordered.placed.get(other)!.every((call) => after.has(call)));
    const reversed = above.findLast(isReversed);
    const unawaited = above.findLast((other) => isOvertaken(ordered.placed.get(other)!, placed));
    const why = reversed ? "reversed" : fitting.length === 0 ? "apart" : unawaited && "unawaited";
    if (why)
      ordered.disorders.push({ arrow, above: reversed ?? (why === "unawaited" ? unawaited! : above.at(-1)!), why });
    ordered.placed.set(arrow, placed);
    later.set(arrow, runs.after(placed));
    // Start afresh after a misplaced arrow, so that it gives only one finding.
    return why ? { above: [] } : { calls: placed, above: [...above, arrow] };
  }

  function walk(inOrder: Part[], start: Position): Position {
    return inOrder.reduce((at, part): Position => {
      if (part.kind === "arrow") return pass(part, at);
      const ends = [at, ...part.sections.map((section) => walk(section, at))];
      const calls = ends.every((end) => end.calls) ? [...new Set(ends.flatMap((end) => end.calls!))] : undefined;
      return { calls, above: [...new Set(ends.flatMap((end) => end.above))] };
    }, start);
  }

  walk(parts, { above: [] });
  return ordered;
}
