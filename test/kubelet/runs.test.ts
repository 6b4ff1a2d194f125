// Holds the guide's flows against what the port does when it runs.
import { expect, test } from "vitest";
import { groupBy, uniqueBy } from "../../src/base/collections.js";
import { allCalls, allSteps } from "../../src/flow/model.js";
import { isPath } from "../support/paths.js";
import { runCluster } from "./cluster.js";
import { guideRegions, loadPort } from "./port.js";

const flowOf = loadPort();
const { activations, living, left, watched: reported } = await runCluster();
const activationsOf = groupBy(activations, ({ name }) => name);

// The view's `choice` draws a `select().case(…)` chain as a choice, in place of its calls.
const watched = new Set([...reported].filter((name) => !/^select$|^SelectBuilder\./.test(name)));

const entries = guideRegions.map(({ symbol }) => symbol);

/** A function that starts a task of its own mixes that task's calls with its own, which no one path has. */
function hasBackgroundTask(name) {
  return allSteps(ownSteps(name)).some(({ branches }) => branches?.[0].label === "in the background");
}

/** The entries, and each callee that ran and whose inside a diagram shows. */
const drawn = new Set([
  ...entries,
  ...guideRegions
    .flatMap(({ symbol, view }) => allCalls(flowOf(symbol, view).steps))
    .filter(({ callee, steps }) => steps.length > 0 && watched.has(callee))
    .map(({ callee }) => callee)
    .filter((name) => distinctRuns(name).some(({ calls }) => calls.length > 0) && !hasBackgroundTask(name)),
]);

function distinctRuns(name) {
  const runs = (activationsOf.get(name) ?? []).map(({ calls, state }) => ({
    calls: calls.filter((callee) => watched.has(callee)),
    partial: state !== "returned",
  }));
  return uniqueBy(runs, (run) => JSON.stringify(run));
}

function ownSteps(name) {
  return flowOf(name, { depth: 1, detail: "all" }).steps;
}

test("the pods live as their specs say, and are gone after deletion", () => {
  const states = living.map(({ metadata, status }) => {
    const [{ ready, restartCount }] = status.containerStatuses;
    return [metadata.name, { phase: status.phase, ready, restarted: restartCount > 0 }];
  });
  expect(Object.fromEntries(states)).toMatchObject({
    healthy: { phase: "Running", ready: true, restarted: false },
    unhealthy: { phase: "Running", restarted: true },
    crashing: { phase: "Running", restarted: true },
    finishing: { phase: "Succeeded", restarted: false },
    unpullable: { phase: "Pending", ready: false },
  });
  expect(left).toEqual([]);
});

test.each([...drawn])("%s runs, and each run is a path through its flow", (name) => {
  const steps = ownSteps(name);
  const runs = distinctRuns(name);
  expect(runs.some(({ calls }) => calls.length > 0)).toBe(true);
  expect(runs.filter(({ calls, partial }) => !isPath(steps, calls, watched, { partial }))).toEqual([]);
});

test("the sync loop is seen to reach every handler", () => {
  const called = distinctRuns("Kubelet.syncLoopIteration").flatMap(({ calls }) => calls);
  const handlers = [...watched].filter((name) => /^Kubelet\.handlePod|^handleProbeSync$/.test(name));
  expect(handlers).toHaveLength(7);
  expect(called).toEqual(expect.arrayContaining(handlers));
});

test("a run of Kubelet.syncPod with two steps swapped, or one left out, is no path", () => {
  const steps = ownSteps("Kubelet.syncPod");
  const { calls } = distinctRuns("Kubelet.syncPod").find((run) => run.calls.includes("ProbeManagerImpl.addPod"));
  const at = calls.indexOf("ProbeManagerImpl.addPod");
  expect(isPath(steps, calls, watched)).toBe(true);
  expect(isPath(steps, calls.toSpliced(at, 2, calls[at + 1], calls[at]), watched)).toBe(false);
  expect(isPath(steps, calls.toSpliced(at, 1), watched)).toBe(false);
});
