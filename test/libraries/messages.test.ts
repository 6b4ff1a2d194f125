// Brokers and workflow engines. In the fixtures, the comment above a function says what its flow must hold.
import { expect, it } from "vitest";
import { allCalls } from "../../src/flow/model.js";
import { list, trace } from "../../src/index.js";
import { makeProject } from "../support/project.js";
import { fixtureFiles, traceExamples, TSCONFIG } from "./examples.js";

it("a message reaches its receivers, and no others", async () => {
  const { expected, drawn, stepsOf } = await traceExamples("messages");
  expect(drawn).toEqual(expected);
  const waits = (name) => allCalls(stepsOf(name)).flatMap(({ via, async }) => (via === "hop" ? [!async] : []));
  expect(stepsOf("place").filter(({ async }) => async)).toEqual([]);
  expect(waits("place")).toEqual([false, true]);
  expect(waits("throughSteps")).toEqual([false, true, false]);
  expect(waits("byName")).toEqual([true, true, false, true]);
});

it("each receiver is an entry", async () => {
  const { root } = makeProject({ ...fixtureFiles("messages"), "tsconfig.json": TSCONFIG });
  const { entries } = await list({ root, cache: false, limit: 100 });
  const labels = (wanted) => entries.flatMap(({ kind, label }) => (kind === wanted ? [label] : [])).toSorted();
  expect(labels("job").join(", ")).toBe(
    "EXPORTS_URL job, chargeCard activity, chargeCard activity, checkout workflow, delivery workflow, digest job, " +
      "index job, notify, print-label, review workflow, sendParcel activity, ship, thumbnails job",
  );
  expect(labels("listener").join(", ")).toBe(
    "*, /^(orders|logins)$/, Lent, PAGES_TOPIC, alerts, approve, cmd:charge role:billing, cmd:refund role:billing, " +
      "connection, invoices, labels, order.#, order.placed, orders or returns, reports, signups, status, typing",
  );
  const starts = [];
  for (const symbol of ["listener signups", "listener reports"]) {
    const { actor, label } = (await trace(symbol, { root, cache: false })).flow;
    starts.push(`${actor}: ${label}`);
  }
  expect(starts).toEqual(["kafka: signups", "rabbitmq: reports"]);
});
