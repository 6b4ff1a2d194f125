// Which calls of a flow can come after which, in some run.
import type { Block, Call, Step } from "../flow/model.js";

/** A node of the flow's control-flow graph. */
interface Point {
  call?: Call;
  next: Point[];
  previous?: Point[];
}

/** Where each kind of exit leads from the current steps. */
interface Exits {
  return: Point;
  throw: Point;
  /** By the id of the block that they leave. The key for the innermost loop is `undefined`. */
  break: Map<string | undefined, Point>;
  continue: Map<string | undefined, Point>;
}

/** Steps that may run at any time after `start`: a callback, or the rest of a call that is not awaited. */
interface Deferred {
  start: Point;
  calls: Set<Call>;
}

export class Runs {
  readonly #points = new Map<Call, Point>();
  readonly #deferred: Deferred[] = [];
  readonly #running: Point[] = [];
  /** In the order in which their points were made, which keeps those of one block together. */
  readonly #calls: Call[] = [];

  constructor(entry: Call) {
    const end: Point = { next: [] };
    const start = this.#link([entry], end, { return: end, throw: end, break: new Map(), continue: new Map() });
    for (const point of reach([start], "next")) for (const next of point.next) (next.previous ??= []).push(point);
  }

  /** The calls that some run makes after one of `calls`. */
  after(calls: Call[]): Set<Call> {
    const points = calls.map((call) => this.#points.get(call)!);
    const reached = reach(
      points.flatMap(({ next }) => next),
      "next",
    );
    const later = new Set([...reached].flatMap(({ call }) => call ?? []));
    const earlier = this.#deferred.length > 0 ? reach(points, "previous") : undefined;
    for (const { start, calls: deferred } of this.#deferred) {
      if (earlier!.has(start) && calls.some((call) => !deferred.has(call)))
        for (const call of deferred) later.add(call);
    }
    return later;
  }

  /** The point at which `steps` start, given the one that follows them. */
  #link(steps: Step[], next: Point, exits: Exits): Point {
    return steps.reduceRight((after, step): Point => {
      if (step.kind === "note") return after;
      if (step.kind === "call") return this.#linkCall(step, after, exits);
      if (step.kind !== "exit") return this.#linkBlock(step, after, exits);
      const way = exits[step.how];
      return (way instanceof Map ? way.get(step.target) : way) ?? after;
    }, next);
  }

  #linkCall(call: Call, next: Point, exits: Exits): Point {
    // Any call may throw.
    const point: Point = { call, next: [exits.throw] };
    const again = call.recursive && this.#running.findLast((each) => each.call!.callee === call.callee);
    const inner = { return: next, throw: call.async ? next : exits.throw, break: new Map(), continue: new Map() };
    const first = this.#calls.length;
    this.#running.push(point);
    point.next.push(this.#link(call.steps, next, inner), ...(again ? [again] : []), ...(call.async ? [next] : []));
    this.#running.pop();
    this.#points.set(call, point);
    if (call.via === "hop") this.#calls.push(call);
    if (call.async) this.#defer(point, first);
    if (call.via !== "hop") this.#calls.push(call);
    return point;
  }

  #linkBlock({ kind, id, branches }: Block, next: Point, outer: Exits): Point {
    const start: Point = { next: [] };
    const exits = id ? { ...outer, break: new Map(outer.break).set(id, next) } : outer;
    if (kind === "choice" || kind === "scope") {
      start.next = branches.map(({ steps }) => this.#link(steps, next, exits));
    } else if (kind === "try") {
      const stepsOf = (role: string): Step[] | undefined => branches.find((each) => each.role === role)?.steps;
      const [caught, last] = [stepsOf("catch"), stepsOf("finally")];
      // `finally` is linked once, so every way out may follow it.
      const ways = [next, exits.return, exits.throw, ...exits.break.values(), ...exits.continue.values()];
      const end = last && this.#link(last, { next: ways }, exits);
      const through = (map: Exits["break"]): Exits["break"] => new Map([...map.keys()].map((key) => [key, end!]));
      const inner = end
        ? { return: end, throw: end, break: through(exits.break), continue: through(exits.continue) }
        : exits;
      const handler = caught ? this.#link(caught, end ?? next, inner) : inner.throw;
      start.next = [handler, this.#link(branches[0]!.steps, end ?? next, { ...inner, throw: handler })];
    } else {
      // Parallel branches may run in any order, so each is linked like an iteration of a loop.
      const round = {
        ...exits,
        break: new Map(exits.break).set(undefined, next),
        continue: new Map(exits.continue).set(id, start).set(undefined, start),
      };
      const first = this.#calls.length;
      start.next = [
        next,
        ...branches.map(({ steps }) => this.#link(steps, start, kind === "parallel" ? exits : round)),
      ];
      if (kind === "callback") this.#defer(start, first);
    }
    return start;
  }

  #defer(start: Point, first: number): void {
    if (this.#calls.length > first) this.#deferred.push({ start, calls: new Set(this.#calls.slice(first)) });
  }
}

function reach(from: Point[], way: "next" | "previous"): Set<Point> {
  const reached = new Set(from);
  for (const point of reached) for (const other of point[way] ?? []) reached.add(other);
  return reached;
}
