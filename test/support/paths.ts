// Decides whether a recorded run is a path through a flow.

/** Where the run may stand after some steps: for each way of leaving them, a set of positions. */
class Outcomes extends Map {
  add(how, positions) {
    for (const position of positions ?? []) this.set(how, (this.get(how) ?? new Set()).add(position));
    return this;
  }

  merge(other) {
    for (const [how, positions] of other) this.add(how, positions);
    return this;
  }

  take(...hows) {
    const positions = new Set(hows.flatMap((how) => [...(this.get(how) ?? [])]));
    for (const how of hows) this.delete(how);
    return positions;
  }

  /** These ways of leaving only go on with what follows. */
  resume(...hows) {
    return this.add("next", this.take(...hows));
  }
}

/**
 * @param run The names of the watched functions that were entered, without the entry itself.
 * @param watched The names that a run can hold. Other calls of the flow are passed through.
 * @param options.strict Whether only a `throw` that the flow shows can throw. Otherwise anything in a `try` can.
 * @param options.partial Whether the run may stop anywhere, as one that is still waiting does.
 * @param options.opaque Whether a call that the flow marks as not followed may make any calls, and may throw.
 */
export function isPath(steps, run, watched, { strict = false, partial = false, opaque = false } = {}) {
  let furthest = 0;

  function through(list, from, inTry) {
    const outcomes = new Outcomes().add("next", from);
    for (const step of list) {
      if (inTry) outcomes.add("throw", outcomes.get("next"));
      const here = outcomes.take("next");
      if (here.size > 0) outcomes.merge(over(step, here, inTry));
    }
    return inTry ? outcomes.add("throw", outcomes.get("next")) : outcomes;
  }

  function over(step, from, inTry) {
    if (step.kind === "note") return new Outcomes().add("next", from);
    if (step.kind === "exit") return new Outcomes().add(step.target ? `${step.how} ${step.target}` : step.how, from);
    if (step.kind === "call") {
      const inside = watched.has(step.callee)
        ? [...from].filter((at) => run[at] === step.callee).map((at) => at + 1)
        : [...from];
      if (opaque && (step.unknown || step.recursive || step.folded)) {
        const first = Math.min(...(step.unknown ? from : inside));
        const later = [...Array(run.length + 1).keys()].filter((at) => at >= first);
        furthest = Math.max(furthest, ...later);
        return new Outcomes().add("next", later).add("throw", later);
      }
      furthest = Math.max(furthest, ...inside);
      return through(step.steps, inside, inTry).resume("return");
    }
    if (step.kind === "try") return overTry(step, from, inTry);
    if (step.kind === "loop" || step.kind === "callback") return overRepeat(step, from, inTry);
    const ways =
      step.kind === "parallel"
        ? [step.branches.flatMap((branch) => branch.steps)]
        : step.branches.map((branch) => branch.steps);
    return ways.reduce((all, way) => all.merge(through(way, from, inTry)), new Outcomes()).resume(`break ${step.id}`);
  }

  function overRepeat({ id, branches: [{ steps: body }] }, from, inTry) {
    const outcomes = new Outcomes();
    const starts = new Set();
    for (let fresh = [...from]; fresh.length > 0;) {
      for (const at of fresh) starts.add(at);
      fresh = [...outcomes.merge(through(body, fresh, inTry)).take("next", "continue", `continue ${id}`)].filter(
        (at) => !starts.has(at),
      );
    }
    return outcomes.add("next", starts).resume("break", `break ${id}`);
  }

  function overTry({ branches }, from, inTry) {
    const part = Object.fromEntries(branches.map((branch) => [branch.label, branch.steps]));
    const tried = through(part.try, from, !strict);
    if (part.catch) tried.merge(through(part.catch, tried.take("throw"), inTry));
    const outcomes = new Outcomes();
    for (const [how, positions] of tried) {
      const last = through(part.finally ?? [], positions, inTry);
      outcomes.add(how, last.take("next")).merge(last);
    }
    return outcomes;
  }

  const ends = [...through(steps, [0], false).values()];
  return partial ? furthest === run.length : ends.some((positions) => positions.has(run.length));
}
