// Finds the calls that a sketch draws as awaited but the code leaves running, so that the next arrow may come first.
import type { Runs } from "../diagram/runs.js";
import { allCalls, type Background, type Block, type Call, type Step } from "../flow/model.js";
import type { Arrow, Part } from "../formats/read-sketch.js";

/** A callback, or the body of a call, that its function does not await at once. */
interface Task extends Background {
  step: Call | Block;
  /** The call of that function. */
  caller: Call;
}

interface Place {
  /** The calls from the entry to this one. */
  path: Call[];
  tasks: Task[];
}

/** Words in a box's title which say that it runs later. They include those that `trace --format sketch` prints. */
const SAYS_LATER =
  /\b(callback|later|after|async\w*|background|time(r|out)|eventually|deferred|await\w*|promise|fails|kept|given to)\b/i;

/**
 * Returns a test of whether the code reaches `arrow` without waiting for `above`, although the sketch does not show
 * that.
 */
export function createWaitTest(
  entry: Call,
  parts: Part[],
  matches: Map<Arrow, Call[]>,
  runs: Runs,
): (above: Call[], arrow: Call[]) => boolean {
  const places = placesIn(entry);
  const shown = shownAsTasks(parts, matches, places);

  function overtakes(first: Call, second: Call): boolean {
    const [own, other] = [places.get(first)!, places.get(second)!];
    // Two callbacks may run in either order, and a sketch picks one.
    if (isInOtherCallback(own, other) && isInOtherCallback(other, own)) return false;
    return own.tasks.some((task) => {
      const { step, caller, until } = task;
      if (shown.has(step) || other.tasks.includes(task)) return false;
      const site = other.path.includes(caller) ? other.path[other.path.indexOf(caller) + 1]?.site : undefined;
      return !until || (site?.file === until.file && site.line < until.line);
    });
  }

  return (above, arrow) => {
    if (above.every((call) => places.get(call)!.tasks.length === 0)) return false;
    const pairs = above.flatMap((first) => {
      const later = runs.after([first]);
      return arrow.filter((second) => later.has(second)).map((second) => [first, second] as const);
    });
    return pairs.length > 0 && pairs.every(([first, second]) => overtakes(first, second));
  };
}

function isInOtherCallback({ tasks }: Place, other: Place): boolean {
  return tasks.some((task) => task.step.kind === "callback" && !other.tasks.includes(task));
}

function placesIn(entry: Call): Map<Call, Place> {
  const places = new Map<Call, Place>();
  function visit(step: Step, { path, tasks }: Place): void {
    if (step.kind === "exit" || step.kind === "note") return;
    const isReceiver = step.kind === "call" && step.via === "hop" && step.async;
    const background = isReceiver ? {} : step.background;
    const inside = background ? [...tasks, { ...background, step, caller: path.at(-1)! }] : tasks;
    if (step.kind !== "call") {
      for (const each of step.branches.flatMap(({ steps }) => steps)) visit(each, { path, tasks: inside });
      return;
    }
    // A call that is not awaited still starts in order. Only a hop's receiver is called later.
    places.set(step, { path: [...path, step], tasks: isReceiver ? inside : tasks });
    for (const each of step.steps) visit(each, { path: [...path, step], tasks: inside });
  }
  visit(entry, { path: [], tasks: [] });
  return places;
}

/** The steps that the sketch itself shows as asynchronous. */
function shownAsTasks(parts: Part[], matches: Map<Arrow, Call[]>, places: Map<Call, Place>): Set<Step> {
  const shown = new Set<Step>();
  /** The lifelines that an untied arrow with an open head has started, as in `Shop-)Queue: enqueue`. */
  const started = new Set<string>();
  let isFirst = true;
  function visit(part: Part, isInLaterBox: boolean): void {
    if (part.kind !== "arrow") {
      const isLater = isInLaterBox || part.kind === "par" || SAYS_LATER.test(part.title);
      for (const each of part.sections.flat()) visit(each, isLater);
      return;
    }
    const isApart = part.isOpen || isInLaterBox || started.has(part.from);
    if (!part.tie && part.from !== part.to && ((part.isOpen && !isFirst) || started.has(part.from)))
      started.add(part.to);
    isFirst = false;
    for (const call of matches.get(part) ?? []) {
      if (isApart) for (const { step } of [{ step: call }, ...places.get(call)!.tasks]) shown.add(step);
      // An arrow to a queue or an event implies that its receivers are asynchronous.
      if (call.effect) for (const inner of allCalls(call.steps)) if (inner.via === "hop") shown.add(inner);
    }
  }
  for (const part of parts) visit(part, false);
  return shown;
}
