import { describe, expect, test } from "vitest";
import { messagesOf } from "../../src/diagram/drawing.js";
import { diagramOf } from "../../src/formats/mermaid.js";
import { allCalls, allSteps } from "../../src/flow/model.js";
import { guideRegions, loadPort } from "./port.js";

const flowOf = loadPort();

const calleesOf = (steps) => allCalls(steps).map(({ callee }) => callee);

/** Each call as its callee, and a choice as the steps of its first branch. */
function outline(steps) {
  return steps.map((step) => (step.kind === "choice" ? outline(step.branches[0].steps) : (step.callee ?? step.how)));
}

describe("Kubelet.syncPod, with no options", () => {
  const sync = flowOf("Kubelet.syncPod").steps;

  test("tells one sync in order", () => {
    const story = outline(sync).filter((step) => !JSON.stringify(step).includes("PodSyncResult."));
    expect(story).toEqual([
      ["throw"],
      "Kubelet.generateAPIPodStatus",
      ["StatusManagerImpl.setPodStatus", "return"],
      "StatusManagerImpl.setPodStatus",
      "RuntimeState.networkErrors",
      ["EventRecorderImpl.eventf", "return"],
      "ProbeManagerImpl.addPod",
      "KubeGenericRuntimeManager.syncPod",
      "ReasonCache.update",
      [["PodWorkersImpl.updatePod"]],
    ]);
  });

  test("does not show the closure that it only returns", () => {
    expect(calleesOf(sync)).not.toContain("Kubelet.requestPodRelist");
    expect(calleesOf(flowOf("Kubelet.syncPod", { depth: 1, detail: "all" }).steps)).not.toContain(
      "Kubelet.requestPodRelist",
    );
  });

  test("leaves that closure to the worker that calls it", () => {
    const { steps } = flowOf("PodWorkersImpl.podWorkerLoop", { depth: 2, detail: "all" });
    const postSync = allCalls(steps).find(({ label }) => label === "postSync");
    expect(calleesOf(postSync.steps)).toEqual(["Kubelet.requestPodRelist"]);
  });
});

test("Kubelet.syncLoopIteration is one choice among its channels, and reaches every handler", () => {
  const { steps } = flowOf("Kubelet.syncLoopIteration", { depth: 1, detail: "main" });
  expect(steps.map(({ kind }) => kind)).toEqual(["choice"]);
  const handlers = (branch) => calleesOf(branch.steps).filter((callee) => /\bhandle/.test(callee));
  expect(steps[0].branches.map((branch) => [branch.label, ...new Set(handlers(branch))])).toEqual([
    [
      "configCh",
      "Kubelet.handlePodAdditions",
      "Kubelet.handlePodUpdates",
      "Kubelet.handlePodRemoves",
      "Kubelet.handlePodReconcile",
    ],
    ["plegCh", "Kubelet.handlePodSyncs"],
    ["syncCh", "Kubelet.handlePodSyncs"],
    ["this.livenessManager.updates()", "handleProbeSync"],
    ["this.readinessManager.updates()", "handleProbeSync"],
    ["this.startupManager.updates()", "handleProbeSync"],
    ["this.containerManagerUpdates()", "Kubelet.handlePodSyncs"],
    ["housekeepingCh", "Kubelet.handlePodCleanups"],
    ["ctx.done()"],
  ]);
});

test("the guide has at least eight diagrams", () => {
  expect(guideRegions.length).toBeGreaterThanOrEqual(8);
});

test.each(guideRegions)("the diagram of $symbol is readable, and has no unknown call", ({ symbol, view }) => {
  const flow = flowOf(symbol, view);
  const { drawing } = diagramOf(flow);
  expect(messagesOf(drawing).length).toBeLessThanOrEqual(40);
  expect(drawing.participants.length).toBeLessThanOrEqual(10);
  expect(allSteps(flow.steps).filter(({ unknown }) => unknown)).toEqual([]);
});
