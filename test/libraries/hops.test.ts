// Hops and front ends. In the fixtures, the comment above a function says what its flow must hold.
import { describe, expect, it } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { traceOf } from "../support/flows.js";
import { fixtureFiles, flowOf, outline, traceExamples } from "./examples.js";

describe.each([false, true])("with packages installed: %s", (isInstalled) => {
  it("a send reaches its receivers, and no others", async () => {
    const { expected, drawn, stepsOf } = await traceExamples("hops", { isInstalled });
    expect(drawn).toEqual(expected);
    const receiver = (name) => allCalls(stepsOf(name)).find(({ via }) => via === "hop");
    expect(receiver("onlyTheMatchingCase")).toMatchObject({ from: "package:queue", async: true });
    expect(receiver("byMethodAndPath").async).toBeUndefined();
    expect(receiver("deeper").async).toBeUndefined();
  });

  it("an event starts its handler, and a mutation runs in its real order", async () => {
    const { expected, drawn, stepsOf } = await traceExamples("frontend", { isInstalled });
    expect(drawn).toEqual(expected);
    expect(allCalls(stepsOf("SaveButton")).find(({ label }) => label === "onClick").from).toBe("@user");
    expect(allCalls(stepsOf("BaseFromSettings")).at(-1)).toMatchObject({ label: "json", to: "package:HTTP" });
    const mutate = (name) => allCalls(stepsOf(name)).find(({ label }) => label.startsWith("mutate"));
    expect([mutate("SaveButton").async, mutate("Checkbox").async]).toEqual([true, undefined]);
  });
});

describe("a job", () => {
  const code = `
    import { Queue, Worker } from "bullmq";
    export async function main() { await new Queue("mail").add("receipt", {}); }
    function deliver() { write(); }
    function write() {}
    new Worker("mail", deliver);`;
  const drawn = async (view) => (await traceOf(code, { detail: "all", ...view })).flow.steps;

  it("is drawn once where the view also names its receiver", async () => {
    expect(outline(await drawn({ calls: { add: "deliver" } }))).toBe("send add receipt, hop deliver(write)");
  });

  it("has its receiver folded in a story, until `expand` names it", async () => {
    expect(outline(await drawn({ detail: "story" }))).toBe("send add receipt(hop deliver)");
    expect(outline(await drawn({ detail: "story", expand: ["deliver"] }))).toBe("send add receipt(hop deliver(write))");
  });

  it("of the project's own system is refused where the config misspells it", async () => {
    const files = { "main.ts": code, "seqdoc.yaml": "hops: [{ send: add, receive: handlr }]" };
    await expect(traceOf(files)).rejects.toThrow("seqdoc.yaml: `handlr` under `hops` is not in the code.");
  });

  it("has its receiver one level deeper", async () => {
    expect((await drawn({ depth: 1 })).at(-1)).toMatchObject({ label: "add receipt", folded: true, steps: [] });
    expect(outline(await drawn({ depth: 2 }))).toBe("send add receipt(hop deliver)");
  });
});

it("a worker or a listener is an entry that its system starts", async () => {
  const files = fixtureFiles("hops");
  const starts = {};
  for (const entry of ["deliver", "transcode", "backUp", "Invoices.process", "Labels.stick", "Listeners.paid"]) {
    const { actor, label } = await flowOf(files, entry);
    starts[entry] = `${actor}: ${label}`;
  }
  expect(starts).toEqual({
    deliver: "queue: mail job",
    transcode: "queue: transcode job",
    backUp: "queue: backups job",
    "Invoices.process": "queue: invoices job",
    "Labels.stick": "queue: stick job",
    "Listeners.paid": "events: order.paid",
  });
});

it("a story with one handler starts at the user, with no box", async () => {
  const storyOf = async (attributes) => {
    const code = `const buy = () => fetch("/buy"); export const main = () => <a ${attributes} />;`;
    return (await traceOf({ "main.tsx": code }, { detail: "story" })).flow;
  };
  const { participants, steps } = await storyOf("onClick={buy}");
  expect([participants[0].label, steps[0].label]).toEqual(["user", "onClick buy"]);
  expect((await storyOf("onClick={buy} onKeyUp={buy}")).steps.map(({ kind }) => kind)).toEqual([
    "callback",
    "callback",
  ]);
});
