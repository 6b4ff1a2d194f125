// Turns steps into a graph of the points between arrows. A picture, a flow and a real run all take this form.
//
// call      { labels, isAsync, steps, isOptional, isClosed, outcome }    An optional call may have no arrow.
// choice    { branches: [{ condition, steps }], isFree }       The first that holds runs. With `isFree`, any one does.
// try       { steps, caught, last, hasNoBox }
// loop, callback, scope   { id, steps, hasRound }
// parallel  { branches: [{ steps }] }
// exit      { how, target }
// failure   Something that has no arrow has failed.

export const RETURNED = { edges: [], ending: "returns" };
const THROWN = { edges: [], ending: "throws" };
const NOWHERE = { edges: [] };

/** Gives the first point. Each point has `edges`, and `onFailure`: where a throw from there leads. */
export function graphOf(steps) {
  return link(steps, RETURNED, { return: () => RETURNED, throw: () => THROWN, blocks: [], isTried: false });
}

function link(steps, next, ways) {
  const point = (edges) => ({ edges, onFailure: ways.throw });
  return steps.reduceRight((after, step) => point(EDGES[step.kind](step, after, ways)), point([{ to: next }]));
}

function lazy(make) {
  let made;
  return () => (made ??= make());
}

const EDGES = {
  failure: (_step, next) => [{ to: next, isFailure: true }],

  call(call, next, ways) {
    const { isAsync, outcome, steps } = call;
    const fails = isAsync ? () => next : ways.throw;
    const inside = link(steps, next, { ...ways, return: () => next, throw: fails, blocks: [] });
    // For all that a picture says, a call whose inside it does not show may return.
    const edges = call.isClosed ? [{ to: next, call, isAssumed: true }] : [];
    if (call.labels.length === 0) return [...edges, { to: inside }];
    if (outcome !== "fails") edges.push({ to: inside, call });
    if (outcome === undefined && (call.isDrawn || steps.length === 0))
      edges.push({ to: fails(), call, isFailure: true });
    // Outside a `try`, a picture does not say what follows the failure of an arrow.
    if (outcome === "fails" || (call.isDrawn && !ways.isTried)) edges.push({ to: inside, call, isFailure: true });
    return edges;
  },

  exit({ how, target }, _next, ways) {
    if (how === "exit") return [{ to: NOWHERE }];
    if (how === "return") return [{ to: ways.return() }];
    if (how === "throw") return [{ to: ways.throw(), isFailure: true, isThrow: true }];
    const loops = ways.blocks.filter((block) => block.continue);
    const left = target ? ways.blocks.filter(({ id }) => id === target) : loops.slice(-1);
    // A picture names a block only by its kind, so it may mean any of them. In a flow, the nearest has the id.
    const meant = target === "the outer loop" ? left.slice(0, -1) : target === "the block" ? left : left.slice(-1);
    return meant.map((block) => ({ to: block[how]() }));
  },

  choice({ branches, isFree }, next, ways) {
    const edges = [];
    const earlier = [];
    for (const { condition, steps } of branches) {
      edges.push({ to: link(steps, next, ways), when: { all: condition ? [...earlier, condition] : [...earlier] } });
      if (condition) earlier.push({ not: condition });
      else if (!isFree) break;
    }
    return edges;
  },

  scope({ id, steps }, next, ways) {
    return [{ to: link(steps, next, { ...ways, blocks: [...ways.blocks, { id, break: () => next }] }) }];
  },

  loop({ kind, id, hasRound, steps }, next, ways) {
    const head = { edges: [{ to: next }], onFailure: ways.throw };
    const blocks = [...ways.blocks, { id, break: () => next, continue: () => head }];
    const own = kind === "callback" ? { return: () => head } : {};
    const round = link(steps, head, { ...ways, ...own, blocks });
    head.edges.push({ to: round });
    return [{ to: hasRound ? round : head }];
  },

  callback: (...given) => EDGES.loop(...given),

  parallel: ({ branches }, next, ways) => [
    {
      to: link(
        branches.flatMap(({ steps }) => steps),
        next,
        ways,
      ),
    },
  ],

  try({ steps, caught, last, hasNoBox }, next, ways) {
    const through = (way) => (last && way ? lazy(() => link(last, way(), ways)) : way);
    const leaving = {
      ...ways,
      return: through(ways.return),
      throw: through(() => link([{ kind: "exit", how: "throw" }], NOWHERE, ways)),
      blocks: ways.blocks.map((block) => ({
        ...block,
        break: through(block.break),
        continue: through(block.continue),
      })),
    };
    const end = through(() => next)();
    const fails = caught ? lazy(() => link(caught, end, leaving)) : leaving.throw;
    return [{ to: link(steps, end, { ...leaving, throw: fails, isTried: ways.isTried || !hasNoBox }) }];
  },
};
