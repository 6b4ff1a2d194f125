// How a wrapper runs the function that it wraps: whether always, how often, and what becomes of its errors.
import { once } from "../../base/collections.js";
import { not, words } from "../conditions.js";
import { allCalls, attempt, block, choice, endsInThrow, isThrow, type Call, type Step } from "../model.js";
import { completes, ownExits } from "../simplify.js";
import { ancestorsOf, type StoryNode } from "./tree.js";

/**
 * Puts the one arrow that is drawn for a callback in the blocks that say how the wrappers run it.
 * @param callbacks Each run of the callback that the wrappers make.
 * @param hidesStep Whether a step of the wrappers that is not drawn may fail.
 */
export function asRunBy(wrappers: StoryNode[], callbacks: StoryNode[], run: Call, hidesStep: boolean): Step[] {
  const neverReturns = ({ step }: StoryNode): boolean => !completes(step.steps) && ownExits(step.steps).every(isThrow);
  const steps = inBlocks(wrappers, callbacks, run, hidesStep);
  return wrappers.every(neverReturns) ? [...steps, ownExits(wrappers[0]!.step.steps).at(-1)!] : steps;
}

function inBlocks(wrappers: StoryNode[], callbacks: StoryNode[], run: Call, hidesStep: boolean): Step[] {
  const name = wrappers[0]!.step.label;
  const runs = new Set(callbacks.map(({ step }) => step));
  const depth = ancestorsOf(wrappers[0]!).length + 1;
  const handlers = callbacks.map((each) => [each, ...ancestorsOf(each).slice(depth)].flatMap(handlersAround));
  const mayCatch = handlers.flat().length > 0;
  if (!wrappers.every(({ step }) => alwaysRuns(step.steps, runs)))
    return [block<Step>("callback", `callback from ${name}`, mayCatch ? [attempt({ try: [run], catch: [] })] : [run])];
  if (wrappers.some(({ step }) => mostRuns(step.steps, runs) > 1))
    return [block<Step>("loop", mayCatch ? `each attempt by ${name}` : `once or more by ${name}`, [run])];
  if (!mayCatch) return [run];
  const catchesAll = handlers.every((around) => around.some((steps) => !ownExits(steps).some(isThrow)));
  const condition = not(words(`${name} handles them`));
  const passesOn = choice<Step>({ label: `${name} passes it on`, condition }, [{ kind: "exit", how: "throw" }]);
  const tried = attempt<Step>({ try: [run], catch: catchesAll ? [] : [passesOn] });
  return [hidesStep ? { ...tried, folded: true } : tried];
}

/** Whether it is the function with this id, or always calls that once and does nothing else that a reader would miss. */
export function onlyCalls(node: StoryNode, id: string): boolean {
  if (node.facts.target.id === id) return true;
  const matters = ({ hasEffect, kind, facts }: StoryNode): boolean =>
    hasEffect ||
    kind === "inline" ||
    kind === "guard" ||
    facts.target.id === id ||
    (kind === "command" && (facts.call.usage?.().isPromised ?? false));
  const inner = node.children.filter(matters);
  const runs = new Set(inner.map(({ step }) => step));
  return (
    alwaysRuns(node.step.steps, runs) === true &&
    mostRuns(node.step.steps, runs) === 1 &&
    ownExits(node.step.steps).every(({ thrown }) => !thrown) &&
    inner.every((child) => onlyCalls(child, id) && handlersAround(child).length === 0)
  );
}

/** The steps of each `catch` in its caller that may swallow an error of this call. */
function handlersAround({ blocks }: StoryNode): Step[][] {
  return blocks.flatMap(({ block: { branches }, branch }) => {
    const handler = branch === 0 ? branches.find(({ role }) => role === "catch") : undefined;
    const alwaysThrows = handler && endsInThrow(handler.steps) && ownExits(handler.steps).every(isThrow);
    return handler && !alwaysThrows ? [handler.steps] : [];
  });
}

/** The most `calls` that one path can make. A loop counts as two iterations. */
function mostRuns(steps: Step[], calls: Set<Call>): number {
  let [goingOn, leaving] = [0, 0];
  for (const step of steps) {
    if (step.kind === "call") goingOn += calls.has(step) ? 1 : mostRuns(step.steps, calls);
    if (!("branches" in step)) continue;
    const counts = step.branches.map((branch) => mostRuns(branch.steps, calls));
    if (step.kind === "choice") {
      const returns = (at: number): boolean => {
        const last = step.branches[at]!.steps.at(-1);
        return last?.kind === "exit" && last.how === "return";
      };
      leaving = Math.max(leaving, ...counts.map((count) => goingOn + count));
      goingOn += Math.max(0, ...counts.filter((_, at) => !returns(at)));
    } else {
      const rounds = step.kind === "loop" || step.kind === "callback" ? 2 : 1;
      goingOn += rounds * counts.reduce((sum, count) => sum + count, 0);
    }
  }
  return Math.max(goingOn, leaving);
}

/**
 * Whether every path that does not throw makes one of `calls`. It is `undefined` if the steps end without deciding
 * that.
 */
function alwaysRuns(steps: Step[], calls: Set<Call>): boolean | undefined {
  for (const [at, step] of steps.entries()) {
    if (step.kind === "exit") return step.how === "throw";
    if (step.kind === "note") continue;
    if (step.kind === "call" && calls.has(step)) return true;
    const holds = allCalls([step]).some((call) => calls.has(call));
    if (!holds && (step.kind === "call" || ownExits([step]).every(isThrow))) continue;
    if (step.kind === "call") return alwaysRuns(step.steps, calls) ?? false;
    if (step.kind === "callback") return false;
    const rest = once(() => alwaysRuns(steps.slice(at + 1), calls));
    const ways = (step.kind === "choice" ? step.branches : step.branches.slice(0, 1)).map((way) => way.steps);
    const mayHaveNoRound = step.kind === "loop" && step.branches[0]!.label !== "forever";
    return [...ways, ...(mayHaveNoRound ? [[]] : [])].every((way) => alwaysRuns(way, calls) ?? rest());
  }
  return undefined;
}
