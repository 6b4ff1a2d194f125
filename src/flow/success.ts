// `errors: false`: the path that succeeds.
import {
  allCalls,
  block,
  endsInThrow,
  lifelinesUsed,
  mapBranches,
  ACTOR_ID,
  type Branch,
  type Flow,
  type Step,
} from "./model.js";
import { simplify } from "./simplify.js";

export function withoutFailures(flow: Flow): Flow {
  const steps = simplify(succeeding(flow.steps));
  const used = lifelinesUsed(steps);
  return {
    ...flow,
    steps,
    participants: flow.participants.filter(({ id }) => used.has(id) || id === flow.owner || id === ACTOR_ID),
  };
}

/**
 * Calls stay the same objects, since a story knows them by that.
 * `returnSucceeds` says that the code after these steps throws, so to return early is the way to succeed.
 */
function succeeding(steps: Step[], returnSucceeds = false): Step[] {
  const throws = endsInThrow(steps);
  const lastReturn = throws || returnSucceeds ? steps.findLastIndex(mayReturn) : -1;
  if (throws && lastReturn >= 0)
    return succeeding([...steps.slice(0, lastReturn), onlyReturning(steps[lastReturn]!)], true);
  return steps.flatMap((step, at): Step[] => {
    if (step.kind === "call") return [Object.assign(step, { steps: simplify(succeeding(step.steps)) })];
    if (!("branches" in step)) return [step];
    const isWayOut = returnSucceeds && at === lastReturn;
    const mapped = mapBranches(step, (inner) => succeeding(inner, isWayOut));
    const kept = mapped.branches.filter(
      (branch) =>
        branch.role !== "catch" &&
        !(mapped.kind === "choice" && (isWayOut ? endsInThrow(branch.steps) : fails(branch))),
    );
    if (mapped.kind !== "choice") return [{ ...mapped, branches: kept }];
    // Where every branch leaves, none of them is early.
    if (kept.length === 0)
      return [{ ...mapped, branches: mapped.branches.filter((branch) => !endsInThrow(branch.steps)) }].filter(
        ({ branches }) => branches.length > 0,
      );
    return kept.length === 1 && kept.length < mapped.branches.length
      ? [block("scope", "", kept[0]!.steps, mapped.id)]
      : [{ ...mapped, branches: kept }];
  });
}

function mayReturn(step: Step): boolean {
  if (step.kind === "exit") return (step.written ?? step.how) === "return";
  return "branches" in step && step.branches.some(({ role, steps }) => role !== "catch" && steps.some(mayReturn));
}

/** Of a choice before a `throw`, the branches that escape it. */
function onlyReturning(step: Step): Step {
  if (step.kind !== "choice") return step;
  const branches = step.branches.filter(({ steps }) => steps.some(mayReturn));
  return branches.length === 1 ? block("scope", "", branches[0]!.steps, step.id) : { ...step, branches };
}

/** To answer the client and return is to do nothing else. */
function fails(branch: Branch): boolean {
  const last = branch.steps.at(-1);
  const returns = last?.kind === "exit" && mayReturn(last);
  return endsInThrow(branch.steps) || (returns && allCalls(branch.steps).every(({ to }) => to === ACTOR_ID));
}
