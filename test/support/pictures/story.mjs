// Holds a printed story against the flow that it was cut from, which has every call that the story looked at.
import { parseCondition, testsOf } from "./conditions.mjs";
import { graphOf } from "./graph.mjs";
import { strayPath, succeedsWithout } from "./paths.mjs";
import { mayBeCaught, readPicture } from "./read.mjs";

const MAY_FAIL = {
  kind: "choice",
  isFree: true,
  branches: [{ steps: [] }, { steps: [{ kind: "exit", how: "throw" }] }],
};

function everyStep(steps) {
  return steps.flatMap((step) => [step, ...(step.branches ?? [step]).flatMap((each) => everyStep(each.steps ?? []))]);
}

const callsOf = (steps) => everyStep(steps).filter(({ kind }) => kind === "call");
const oneLine = (text) => text.replace(/\s+/g, " ").trim();

/**
 * @param full The flow with every call.
 * @param tell Makes the story of that flow, and gives its `flow` and its `mermaid`.
 * @param printCondition Gives the whole text of a condition.
 * @returns What the picture says that the flow does not, in a sentence. Undefined if they agree.
 */
export function disagreement(full, tell, printCondition) {
  const print = (condition) => oneLine(printCondition(condition));
  // A story's calls are copies, so a number on each tells which of the flow's calls are drawn.
  for (const [serial, call] of callsOf(full.steps).entries()) call.serial = serial;
  const steps = structuredClone(full.steps);
  const { flow: story, mermaid } = tell();
  const { steps: source, drawn } = sourceOf(steps, callsOf(story.steps), print);
  const start = story.actor ? [{ kind: "call", labels: [oneLine(story.label)], outcome: "succeeds", steps: [] }] : [];
  const flow = graphOf([...start, ...source]);
  const titles = (isWanted) =>
    everyStep(story.steps)
      .filter(isWanted)
      .flatMap(({ branches }) => branches.map(({ label }) => oneLine(label)));
  const callbacks = titles(({ kind }) => kind === "callback");
  const targets = titles(({ form }) => form === "dispatch" || form === "select");
  const read = readPicture(mermaid, { callbacks, targets });
  // A story need not draw how a framework answers an error that leaves the entry.
  const picture = graphOf(callsOf(steps).some(({ via }) => via === "around") ? [mayBeCaught(read)] : read);
  const testsIn = (list) =>
    everyStep(list)
      .flatMap(({ branches = [] }) => branches.flatMap(({ condition }) => condition ?? []))
      .flatMap((condition) => testsOf(parseCondition(print(condition))));
  const made = new Set(testsIn(steps));
  const tests = new Set(testsIn(story.steps).filter((test) => made.has(test)));
  const repeated = [...tests].filter((test) => JSON.stringify(read).split(JSON.stringify({ test })).length > 2);

  /** A picture may make one test twice, and a path that takes it both ways is none. */
  function isAvoidable(call, valueOf, [test, ...others]) {
    if (!succeedsWithout(picture, ({ labels }) => call.labels.includes(labels[0]), valueOf)) return false;
    const given = (is) => (each) => valueOf(each) ?? (each === test ? is : undefined);
    return test === undefined || [true, false].some((is) => isAvoidable(call, given(is), others));
  }

  // First with every test open, and then with each test of the story in turn true and false.
  for (const [test, value] of [[], ...[...tests].flatMap((each) => [true, false].map((is) => [each, is]))]) {
    const valueOf = (other) => (other === test ? value : value && areRivals(test, other) ? false : undefined);
    const given = test === undefined ? "" : `where \`${test}\` is ${value}, `;
    const path = strayPath(flow, picture, valueOf);
    if (path) return `${given}the picture has no path ${path.join(", ")}`;
    if (!succeedsWithout(flow, () => false, valueOf)) continue;
    const unfailing = (other) => (/ fails$|=== caught$/.test(other) ? other === "nothing fails" : valueOf(other));
    const lost = drawn.find(
      (call) => !succeedsWithout(flow, (each) => each === call, valueOf) && isAvoidable(call, unfailing, repeated),
    );
    if (lost) return `${given}${lost.labels[0]} always runs, and looks optional`;
  }
  return undefined;
}

/** Whether the two tests match one subject with different values. */
function areRivals(a, b) {
  const subject = a.slice(0, a.lastIndexOf(" === ") + " === ".length);
  return a.includes(" === ") && b.startsWith(subject);
}

/** A flow's steps in the form of graph.mjs, with the calls that must have an arrow. */
function sourceOf(all, arrows, print) {
  const drawn = [];
  const arrowsOf = (call) => arrows.filter(({ serial }) => serial === call.serial);
  const labelsOf = (calls) => [...new Set(calls.map(({ label }) => oneLine(label)))];

  /** One arrow may stand for several calls: all the targets of a call, or all the runs of a callback. */
  const standIns = (call) =>
    arrows.filter(({ site, callee, label }) => {
      const isSameSite = site.file === call.site.file && site.line === call.site.line;
      return isSameSite || callee === call.callee || (label === callee && /…| or the like$/.test(label));
    });

  const undrawnTargets = new Set(
    everyStep(all)
      .filter(({ form }) => form === "dispatch")
      .flatMap(({ branches }) => branches.map(({ steps }) => callsOf(steps)))
      .filter((calls) => calls.every((call) => arrowsOf(call).length === 0))
      .flat(),
  );

  function callSteps(call, isTarget) {
    const own = arrowsOf(call);
    const labels = labelsOf(own.length > 0 ? own : standIns(call));
    // Where a drawn target stands for this one, a call that was not looked into cannot be compared with its inside.
    if (undrawnTargets.has(call) && call.folded && standIns(call).some(({ steps }) => steps.length > 0))
      return [{ kind: "exit", how: "exit" }];
    const inside = stepsOf(call.steps);
    const isBare = callsOf(inside).length === 0;
    const mayFail = call.effect !== undefined || hasThrow(call.steps);
    if (labels.length === 0 && isBare) return mayFail && !call.async ? [MAY_FAIL] : [];
    const step = { kind: "call", labels, isAsync: call.async, isOptional: own.length === 0, steps: inside };
    if (own.length === 0 && !call.effect) step.outcome = "succeeds";
    if (own.length > 0) drawn.push(step);
    step.isClosed =
      own.every(({ steps }) => steps.length === 0) && !callsOf(inside).some((each) => drawn.includes(each));
    // The arrow to the type that declares a method stands above that of its implementation.
    const declared = {
      kind: "call",
      labels: labelsOf(standIns(call)),
      isOptional: true,
      outcome: "succeeds",
      steps: [],
    };
    return isTarget ? [declared, step] : [step];
  }

  function branchOf({ condition, steps }, isTarget) {
    const parsed = condition && parseCondition(print(condition));
    return { condition: parsed, steps: stepsOf(steps, isTarget) };
  }

  function blockStep({ kind, form, branches }) {
    const part = (role) => branches.filter((each) => each.role === role).map(({ steps }) => stepsOf(steps))[0];
    if (kind === "try") return { kind, steps: part("try"), caught: part("catch"), last: part("finally") };
    if (kind === "choice" || kind === "parallel")
      return { kind, isFree: true, branches: branches.map((branch) => branchOf(branch, form === "dispatch")) };
    const [{ label, steps }] = branches;
    // A callback may run after its caller has gone on, so what it throws reaches nobody.
    const inner = kind === "callback" ? [{ kind: "try", steps: stepsOf(steps), caught: [] }] : stepsOf(steps);
    return { kind, hasRound: label === "forever", steps: inner };
  }

  function stepsOf(steps, isTarget = false) {
    return withSharedTests(steps, print).flatMap((step, at, list) => {
      if (step.kind === "note") return [];
      // A picture says nothing of a request that is refused by a guard that it leaves out.
      if (isRefusal(step, list[at - 1]) && arrowsOf(list[at - 1]).length === 0) return [];
      if (step.kind === "call") return callSteps(step, isTarget);
      if (step.kind === "exit") return [step.target === "process" ? { kind: "exit", how: "exit" } : step];
      const block = blockStep(step);
      if (step.kind === "loop" || step.kind === "callback") return [{ ...block, id: step.id }];
      return [step.id ? { kind: "scope", id: step.id, steps: [block] } : block];
    });
  }

  return { steps: stepsOf(all), drawn };
}

function isRefusal(step, before) {
  const isBare = ({ condition, steps }) => !condition && steps.every(({ kind }) => kind === "exit");
  return before?.via === "around" && step.kind === "choice" && step.branches.every(isBare);
}

/** Whether a throw of these steps, or the failure of an effect among them, may get out. */
function hasThrow(steps) {
  return steps.some((step) => {
    if (step.kind === "exit") return step.how === "throw";
    if (step.kind === "call") return !step.async && (step.effect !== undefined || hasThrow(step.steps));
    if (!step.branches || step.kind === "callback") return false;
    const isCaught = step.branches.some(({ role }) => role === "catch");
    return step.branches.slice(Number(isCaught)).some((branch) => hasThrow(branch.steps));
  });
}

function firstOf(condition, count) {
  return count === 1 ? condition.of[0] : { ...condition, of: condition.of.slice(0, count) };
}

/** `if (a && check())` is a choice on `a` and then one on the whole. No run fails the first and passes the second. */
function withSharedTests(steps, print) {
  const at = steps.findIndex((step, index) => {
    const [first, second] = [step, steps[index + 1]].map(
      (each) => each?.kind === "choice" && each.branches[0].condition,
    );
    const isPlain = first && step.branches.length === 2 && step.branches[1].steps.length === 0;
    return (
      isPlain &&
      second?.kind === "all" &&
      second.of.slice(1).some((_, last) => print(first) === print(firstOf(second, last + 1)))
    );
  });
  if (at < 0) return steps;
  const [first, second] = steps.slice(at);
  const [taken, other] = first.branches;
  const made = taken.condition.kind === "all" ? taken.condition.of.length : 1;
  const condition = { kind: "all", of: second.branches[0].condition.of.slice(made) };
  const branches = [
    {
      ...taken,
      steps: [...taken.steps, { ...second, branches: second.branches.with(0, { ...second.branches[0], condition }) }],
    },
    { ...other, steps: [{ ...second, branches: second.branches.slice(1) }] },
  ];
  return [...steps.slice(0, at), { ...first, branches }, ...withSharedTests(steps.slice(at + 2), print)];
}
