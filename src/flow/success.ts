// Implements `errors: false`, which keeps only the paths that succeed.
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
 * Drops the branches that fail. Calls are changed in place, since a story tracks them by identity. `returnSucceeds`
 * means that the code after these steps throws, so an early return is the successful path.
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
    // If every branch exits, none is an early exit, so only those that throw are dropped.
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

/** For a choice before a `throw`, keeps only the branches that may return. */
function onlyReturning(step: Step): Step {
  if (step.kind !== "choice") return step;
  const branches = step.branches.filter(({ steps }) => steps.some(mayReturn));
  return branches.length === 1 ? block("scope", "", branches[0]!.steps, step.id) : { ...step, branches };
}

/** Whether a branch throws, or returns after doing nothing but answer the client. */
function fails(branch: Branch): boolean {
  const last = branch.steps.at(-1);
  const returns = last?.kind === "exit" && mayReturn(last);
  return endsInThrow(branch.steps) || (returns && allCalls(branch.steps).every(({ to }) => to === ACTOR_ID));
}
