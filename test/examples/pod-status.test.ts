import { expect, test } from "vitest";
import { loadExample } from "./support.js";

const { printPod, run } = loadExample("pod-status/print-pod.ts");

const NOW = Date.UTC(2024, 0, 31);
const MILLISECONDS = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/**
 * `I` is an ordinary init container and `S` a sidecar. `r3` is three restarts, `sig9` a signal, and `@10s` a previous
 * run that ended 10 s ago.
 */
function containersOf(text, prefix) {
  return (text ? text.split("; ") : []).map((words, index) => {
    const name = `${prefix}${index + 1}`;
    const [, age, unit] = /@(\d+)(\w)/.exec(words) ?? [];
    const status = {
      name,
      ready: words.includes("ready"),
      started: words.includes("started"),
      restartCount: Number(/\br(\d+)/.exec(words)?.[1] ?? 0),
      lastFinishedAt: age && NOW - age * MILLISECONDS[unit],
      state: stateOf(words),
    };
    return { spec: { name, ...(words.startsWith("S ") && { restartPolicy: "Always" }) }, status };
  });
}

function stateOf(words) {
  const [, kind, details = ""] = /\b(run|wait|exit)\b(?:\((.*)\))?/.exec(words) ?? [];
  if (kind === "run") return { kind: "running" };
  if (kind === "wait") return { kind: "waiting", reason: details };
  const [code, reason] = details.split(",");
  return (
    kind && { kind: "terminated", exitCode: Number(code), reason, signal: Number(/sig(\d+)/.exec(words)?.[1] ?? 0) }
  );
}

function podOf(summary, initText, regularText) {
  const [phase, ...marks] = summary.split(", ");
  const [init, regular] = [containersOf(initText, "i"), containersOf(regularText, "c")];
  const conditions = ["Initialized", "Ready"].map((type) => ({
    type,
    status: marks.includes(type) ? "True" : "False",
  }));
  if (marks.includes("gated")) conditions.push({ type: "PodScheduled", status: "False", reason: "SchedulingGated" });
  return {
    deletionTimestamp: marks.includes("deleted") ? NOW : undefined,
    spec: { initContainers: init.map(({ spec }) => spec), containers: regular.map(({ spec }) => spec) },
    status: {
      phase,
      reason: marks.includes("NodeLost") ? "NodeLost" : "",
      conditions,
      initContainerStatuses: init.map(({ status }) => status),
      containerStatuses: regular.map(({ status }) => status),
    },
  };
}

async function print(pod) {
  const { result, error } = await run("pod-status", () => printPod(pod, NOW));
  if (error) throw error;
  return [result.ready, result.status, result.restarts, result.waitingOn.join(" ")];
}

// Rows 1 to 14 are cases of TestPrintPod and TestPrintPodWithRestartableInitContainer in kubernetes/kubernetes.
// Columns: pod | init statuses | regular statuses | READY | STATUS | RESTARTS | WAITING ON
const ROWS = `
podPhase | | run ready r3; none r3 | 1/2 | podPhase | 6 |
podPhase | | wait(ContainerWaitingReason) r3; exit(0,ContainerTerminatedReason) r3 | 0/2 | ContainerWaitingReason | 6 |
Running | | exit(0,Completed) ready r3; run ready r3 | 1/2 | NotReady | 6 |
Running, Ready | | exit(0,Completed) ready r3; run ready r3 | 1/2 | Running | 6 |
podPhase | I run r3 @10s | wait | 0/1 | Init:0/1 | 3 (10s ago) | i1
podPhase | I exit(0) r2 @2m; I run r3 @10s | wait | 0/1 | Init:1/2 | 5 (10s ago) | i2
Running | I exit(0) r2 @2m | run r4 @20s | 0/1 | Running | 4 (20s ago) |
Running | | run ready r6 @5d; run ready r3 @20d | 2/2 | Running | 9 (5d ago) |
Succeeded, deleted | | exit(0,Completed) | 0/1 | Completed | 0 |
Running, deleted | | run | 0/1 | Terminating | 0 |
Pending | S run r3 @10s; S wait | wait | 0/3 | Init:0/2 | 3 (10s ago) | i1 i2
Pending | S run started r3 @10s; S run | wait | 0/3 | Init:1/2 | 3 (10s ago) | i1 i2
Running, Initialized | S run started r3 @10s; S run started | run ready r4 @20s | 1/3 | Running | 7 (10s ago) | i1 i2
Succeeded, Initialized | S exit(137,Error) r3 @10s; S exit(137,Error) | exit(0,Completed) r4 @20s | 0/3 | Completed | 7 (10s ago) |
Running, Initialized, Ready | I exit(0) r2; S run started ready r1 | run ready | 2/2 | Running | 1 |
Pending | S run started ready; I exit(1) | wait(PodInitializing) | 1/2 | Init:ExitCode:1 | 0 | i2
Pending | I exit(137) sig9 | wait(PodInitializing) | 0/1 | Init:Signal:9 | 0 | i1
Running, Initialized | S wait(CrashLoopBackOff) r5 @30s | run ready | 1/2 | Init:CrashLoopBackOff | 5 (30s ago) | i1
Running, Initialized | S run started | run ready | 1/2 | Running | 0 | i1
Failed | | exit(0,Completed); exit(1,Error) | 0/2 | Error | 0 |
Running, deleted, NodeLost | | run ready | 1/1 | Unknown | 0 |
Pending, gated | | none | 0/1 | SchedulingGated | 0 |
Running, Initialized, Ready | S run started ready; S run started ready | run ready | 3/3 | Running | 0 |
Pending | I wait(PodInitializing) | wait | 0/1 | Init:0/1 | 0 | i1
Failed | I exit(1,Error) | wait | 0/1 | Init:Error | 0 |
Running | | run r1 @119s | 0/1 | Running | 1 (1m ago) |
Running | | run r1 @1439m | 0/1 | Running | 1 (23h ago) |
Running | | run @10s | 0/1 | Running | 0 |`;

const rows = ROWS.trim()
  .split("\n")
  .map((row, index) => [index + 1, ...row.split("|").map((cell) => cell.trim())]);

test.each(rows)("%i: %s | %s | %s", async (_number, summary, init, regular, ...cells) => {
  expect(await print(podOf(summary, init, regular))).toEqual(cells);
});

test("a status whose name is not in the spec is no sidecar, and the sidecar is still awaited", async () => {
  const pod = podOf("Pending", "S run started ready", "wait");
  pod.status.initContainerStatuses[0].name = "stranger";
  expect(await print(pod)).toEqual(["0/2", "Init:0/1", "0", "i1"]);
});
