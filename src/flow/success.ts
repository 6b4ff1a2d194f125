// `errors: false`: the path that succeeds.
import { allCalls, allSteps, mapBranches, ACTOR_ID, type Branch, type Flow, type Step } from "./model.js";
import { simplify } from "./simplify.js";

export function withoutFailures(flow: Flow): Flow {
  const steps = simplify(succeeding(flow.steps));
  const used = new Set(
    allSteps(steps).flatMap((step) =>
      step.kind === "call" ? [step.from, step.to] : step.kind === "note" ? step.over : [],
    ),
  );
  return {
    ...flow,
    steps,
    participants: flow.participants.filter(({ id }) => used.has(id) || id === flow.owner || id === ACTOR_ID),
  };
}

/** Calls stay the same objects, since a story knows them by that. */
function succeeding(steps: Step[]): Step[] {
  return steps.flatMap((step): Step[] => {
    if (step.kind === "call") return [Object.assign(step, { steps: simplify(succeeding(step.steps)) })];
    if (!("branches" in step)) return [step];
    const block = mapBranches(step, succeeding);
    const kept = block.branches.filter(
      (branch) => branch.role !== "catch" && !(block.kind === "choice" && fails(branch)),
    );
    if (block.kind !== "choice") return [{ ...block, branches: kept }];
    // Where every branch leaves, none of them is early.
    if (kept.length === 0)
      return [{ ...block, branches: block.branches.filter((branch) => !throws(branch)) }].filter(
        ({ branches }) => branches.length > 0,
      );
    return kept.length === 1 && kept.length < block.branches.length
      ? [{ kind: "scope", ...(block.id && { id: block.id }), branches: [{ label: "", steps: kept[0]!.steps }] }]
      : [{ ...block, branches: kept }];
  });
}

function throws({ steps }: Branch): boolean {
  const last = steps.at(-1);
  return last?.kind === "exit" && last.how === "throw";
}

/** To answer the client and return is to do nothing else. */
function fails(branch: Branch): boolean {
  const last = branch.steps.at(-1);
  const returns = last?.kind === "exit" && (last.written ?? last.how) === "return";
  return throws(branch) || (returns && allCalls(branch.steps).every(({ to }) => to === ACTOR_ID));
}
