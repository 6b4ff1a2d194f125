// Removes the blocks and exits that do not affect which sequences of calls a flow allows.
import { allSteps, isThrow, leavesOf, mapBranches, type Block, type Exit, type Step } from "./model.js";

/** Tells whether an exit is redundant at some point, because it would skip nothing. */
type Idle = (exit: Exit) => boolean;

const NONE: Idle = () => false;

export function simplify(body: Step[]): Step[] {
  return sequence(body, ({ how }) => how === "return");
}

/** Simplifies a list of steps. It goes backwards, since an exit matters only if a kept step follows it. */
function sequence(steps: Step[], idleAtEnd: Idle): Step[] {
  const kept: Step[] = [];
  let idle = idleAtEnd;
  for (const step of steps.toReversed()) {
    if (step.kind === "exit") {
      kept.length = 0;
      if (idleAtEnd(step)) idle = idleAtEnd;
      else {
        kept.push(step);
        idle = ({ how, target }) => how !== "throw" && how === step.how && target === step.target;
      }
      continue;
    }
    if (kept.length > 0 && !completes([step])) [kept.length, idle] = [0, idleAtEnd];
    const simplified = "branches" in step ? simplifyBlock(step, idle) : [step];
    if (simplified.at(-1)?.kind === "exit") kept.length = 0;
    for (const each of simplified.toReversed()) kept.push(each);
    if (simplified.length > 0) idle = NONE;
  }
  return kept.toReversed();
}

/** Whether control may reach the end of the steps. In a `switch`, it then falls through to the next case. */
export function completes(steps: Step[]): boolean {
  const last = steps.at(-1);
  if (!last || !("branches" in last)) return last?.kind !== "exit";
  const { kind, id, branches } = last;
  const isExhaustive =
    kind === "scope" || kind === "try" || (kind === "choice" && branches.at(-1)!.role === "otherwise");
  return (
    !isExhaustive ||
    branches.some((branch) => branch.role !== "finally" && completes(branch.steps)) ||
    (id !== undefined && ownExits([last]).some(({ target }) => target === id))
  );
}

function simplifyBlock(source: Block, idleAfter: Idle): Step[] {
  if (source.kind === "loop" || source.kind === "callback") return simplifyRepeat(source, idleAfter);
  const leavesBlock: Idle = ({ how, target }) => how === "break" && target !== undefined && target === source.id;
  // An exit in `finally` replaces the one that is under way, so it matters even at the end.
  const overriding = source.kind === "try" ? source.branches.find(({ role }) => role === "finally")?.steps : undefined;
  const { id, ...result } = mapBranches(source, (steps) =>
    sequence(steps, steps === overriding ? NONE : (exit) => leavesBlock(exit) || idleAfter(exit)),
  );
  const inner = result.branches.flatMap(({ steps }) => steps);
  if (inner.length === 0) return [];
  if (id && ownExits(inner).some(leavesBlock)) return [{ ...result, id }];
  if (result.kind === "scope") return inner;
  if (result.kind === "try") return simplifyTry(result);
  if (result.kind === "choice") return [joinElseIf(result)];
  const running = result.branches.filter(({ steps }) => steps.length > 0);
  return running.length > 1 ? [{ ...result, branches: running }] : inner;
}

function simplifyRepeat(source: Block, idleAfter: Idle): Step[] {
  const actsOnIt = ({ how, target }: Exit): boolean =>
    (how === "break" || how === "continue") && (target ?? source.id) === source.id;
  const result = mapBranches(source, (steps) =>
    dropLeadingTest(sequence(steps, (exit) => exit.how === "continue" && actsOnIt(exit))),
  );
  const { steps } = result.branches[0]!;
  if (allSteps(steps).some(({ kind }) => kind === "call" || kind === "note")) return [result];
  const escapes = ownExits(steps).some((exit) => exit.how === "throw" || !(actsOnIt(exit) || idleAfter(exit)));
  return escapes && source.kind === "loop" ? [result] : [];
}

/** Drops a loop's test if it shows no call, since a loop may stop before any iteration anyway. */
function dropLeadingTest(steps: Step[]): Step[] {
  return steps[0]?.kind === "choice" && steps[0].form === "test" ? steps.slice(1) : steps;
}

function simplifyTry(source: Block): Step[] {
  const [tried, ...handlers] = source.branches;
  const isQuiet = handlers.every(({ steps }) => steps.length === 0);
  const catches = handlers.some(({ role }) => role === "catch");
  if (isQuiet && !catches) return tried!.steps;
  const showsNothing = allSteps(tried!.steps).every((step) => "branches" in step || isThrow(step));
  return isQuiet && showsNothing ? [] : [source];
}

/** Whether it is a choice that shows nothing but throws. */
export function isBareCheck(step: Step): boolean {
  return step.kind === "choice" && leavesOf<Step>([step]).every(isThrow);
}

function joinElseIf(source: Block): Block {
  const last = source.branches.at(-1)!;
  const [inner, ...rest] = last.steps;
  if (last.role !== "otherwise" || last.condition || rest.length > 0 || inner?.kind !== "choice") return source;
  if (inner.id || inner.form || source.form) return source;
  return { ...source, branches: [...source.branches.slice(0, -1), ...inner.branches] };
}

/** The exits of these steps, without those of the functions that they call. */
export function ownExits(steps: Step[]): Exit[] {
  return leavesOf(steps).filter((step) => step.kind === "exit");
}

/** Replaces the exits among one function's steps, so that they can be inlined in another. */
export function mapExits(steps: Step[], change: (exit: Exit) => Step[]): Step[] {
  return steps.flatMap((step) => {
    if (step.kind === "exit") return change(step);
    return "branches" in step ? [mapBranches(step, (inner) => mapExits(inner, change))] : [step];
  });
}
