// Runs the tracer's queries within a budget of steps.
//
// Each outermost query starts afresh, since an answer that was cut short by a cycle or a limit must not leak into the
// next. Most of its steps have been taken before, though. So each step records the queries that it made, and is
// computed again only if one of those now has another answer. Answers and step counts are as if nothing were kept.
import { remember } from "../../base/collections.js";

/** The steps that one outermost query may take before its answer is "unknown". */
const MOST_STEPS = 5000;
const MOST_DEPTH = 400;
/** A query that runs out of steps is retried within these limits, to keep the values that are found in a few steps. */
const NEAR = { steps: 400, depth: 10 };

/** The limit on cached records. Past it they are all dropped to bound memory, which changes no answer. */
const MOST_KEPT = 1_500_000;

const SPENT = new Error("This question has used up its steps.");

/** Interrupts the running query, which starts again once `work` has been done outside it. */
class Interruption {
  constructor(readonly work: () => void) {}
}

type Answer = readonly unknown[];

const NO_ANSWER: Answer = [];

interface Query {
  fee: number;
  /** The outermost query in which it was last reached. */
  round: number;
  /** Its answer in that round. It is empty while the query is being computed. */
  answer: Answer;
  /** How it was last computed, for each caller depth. */
  records: ({ answer: Answer; asked: Asked[] } | undefined)[];
  /** Its answer as an outermost query. */
  settled: Answer | undefined;
}

interface Asked {
  query: Query;
  compute(): Answer;
  giveUp: Answer;
  callerDepth: number;
  answer: Answer;
}

/** Runs `compute` once for each key. A cycle gives an empty answer, and running out of steps gives `giveUp`. */
export type Ask<T> = (key: string | number, compute: () => readonly T[], giveUp?: readonly T[]) => readonly T[];

interface Limits {
  /** Its budget of steps when it is the outermost query. */
  steps?: number;
  /** The steps that are charged for starting it. */
  fee?: number;
  /** Whether, on running out of steps, it is retried within `NEAR` and gives those values as well as `giveUp`. */
  keepsNear?: boolean;
}

export interface Queries {
  /** A kind of query, with keys of its own. */
  kind<T>(giveUp: readonly T[], limits?: Limits): Ask<T>;
  isOutermost(): boolean;
  /**
   * Does work whose result the caller keeps for all queries, such as a search of the whole project. It is charged to
   * none of them. A running query is started again afterwards, so inside one this does not return.
   */
  outsideQueries(work: () => void): void;
  /** How many callers deep the running query is. It is the only state that a query may depend on besides its key. */
  callerDepth(): number;
  deeperInCallers<T>(count: number, compute: () => T): T;
}

export function createQueries(): Queries {
  let round = 0;
  let stepsLeft = 0;
  let depth = 0;
  let mostDepth = MOST_DEPTH;
  let callerDepth = 0;
  /** The subqueries that the running query has made so far. */
  let asked: Asked[] = [];
  let kept = 0;
  /** Where each kind of query keeps its records. */
  const stores: Map<string | number, Query>[] = [];

  function forget(): void {
    for (const store of stores) store.clear();
    kept = 0;
  }

  function step(query: Query, compute: () => Answer, giveUp: Answer): Answer {
    if (depth >= mostDepth) return giveUp;
    if (query.round !== round) {
      stepsLeft -= query.fee;
      if (stepsLeft < 0) throw SPENT;
      query.round = round;
      query.answer = NO_ANSWER;
      const outer = asked;
      depth++;
      query.answer = replay(query) ?? record(query, compute);
      depth--;
      asked = outer;
    }
    // The caller will process every value of the answer, so each one costs a step.
    stepsLeft -= costOf(query.answer);
    if (stepsLeft < 0 && depth > 0) throw SPENT;
    return query.answer;
  }

  function replay(query: Query): Answer | undefined {
    const own = callerDepth;
    const before = query.records[own];
    if (!before) return undefined;
    let charged = 0;
    for (const each of before.asked) {
      callerDepth = each.callerDepth;
      const answer = step(each.query, each.compute, each.giveUp);
      callerDepth = own;
      if (depth < mostDepth) charged += costOf(answer);
      if (isSame(answer, each.answer)) continue;
      // Refund the steps, since recomputing the query repeats these subqueries.
      stepsLeft += charged;
      return undefined;
    }
    return before.answer;
  }

  function record(query: Query, compute: () => Answer): Answer {
    asked = [];
    const answer = compute();
    query.records[callerDepth] = { answer, asked };
    kept += 1 + asked.length;
    return answer;
  }

  /** Runs an outermost query. Gives `undefined` if the steps run out. */
  function attempt(query: Query, compute: () => Answer, giveUp: Answer, limits: typeof NEAR): Answer | undefined {
    const before = callerDepth;
    for (;;) {
      round++;
      stepsLeft = limits.steps;
      mostDepth = limits.depth;
      try {
        return step(query, compute, giveUp);
      } catch (error) {
        if (error === SPENT) return undefined;
        if (!(error instanceof Interruption)) throw error;
        [depth, callerDepth] = [0, 0];
        error.work();
      } finally {
        depth = 0;
        callerDepth = before;
      }
    }
  }

  return {
    kind<T>(usually: readonly T[], { steps = MOST_STEPS, fee = 0, keepsNear = false } = {}): Ask<T> {
      const queries = new Map<string | number, Query>();
      stores.push(queries);
      const newQuery = (): Query => ({ fee, round: 0, answer: NO_ANSWER, records: [], settled: undefined });
      const outermost = (query: Query, compute: () => Answer, giveUp: Answer): Answer => {
        const whole = attempt(query, compute, giveUp, { steps, depth: MOST_DEPTH });
        const near = !whole && keepsNear ? attempt(query, compute, giveUp, NEAR) : undefined;
        return whole ?? (near ? [...new Set([...near, ...giveUp])] : giveUp);
      };
      return (key, compute, giveUp = usually) => {
        if (depth === 0 && kept > MOST_KEPT) forget();
        const query = remember(queries, key, newQuery);
        if (depth === 0) return (query.settled ??= outermost(query, compute, giveUp)) as readonly T[];
        const answer = step(query, compute, giveUp);
        asked.push({ query, compute, giveUp, callerDepth, answer });
        return answer as readonly T[];
      };
    },
    isOutermost: () => depth === 0,
    outsideQueries(work) {
      if (depth > 0) throw new Interruption(work);
      work();
    },
    callerDepth: () => callerDepth,
    deeperInCallers(count, compute) {
      const before = callerDepth;
      callerDepth += count;
      try {
        return compute();
      } finally {
        callerDepth = before;
      }
    },
  };
}

function costOf(answer: Answer): number {
  return Math.max(1, answer.length);
}

function isSame(a: Answer, b: Answer): boolean {
  return a === b || (a.length === b.length && a.every((item, index) => item === b[index]));
}
