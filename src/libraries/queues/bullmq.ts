import type { Expression, Search } from "../code.js";
import type { Library } from "../model.js";
import type { Run } from "../runs.js";
import { JOB_DATA, MANAGING_ROWS, nameGiven, processJob, queueName, type Job } from "./jobs.js";
import { jobEntry, sendRow } from "./messages.js";

/** Limits the nesting of a flow of jobs, since one may be built by recursion. */
const MOST_FLOW_LEVELS = 5;

/** A worker is given its queue's name, often as `queue.name`. */
function queueNamed(given: Expression): string | undefined {
  const queue = given.origins().find(({ path }) => path.endsWith(".name"));
  return queue ? queueName(queue) : given.constant();
}

/** A worker gets every job of its queue, and tells them apart by `job.name`. */
function receive(job: Job, search: Search): Run {
  if (job.queue === undefined) return processJob(job, []);
  const workers = search.calls(["bullmq"], "Worker").filter((worker) => queueNamed(worker.argument(0)) === job.queue);
  const hosts = search
    .decorated(["@nestjs/bullmq"], "Processor")
    .filter(({ decorator }) => nameGiven(decorator, "default") === job.queue);
  return processJob(job, [
    ...workers.flatMap((worker) => worker.arguments[1] ?? []),
    ...hosts.map(({ owner }) => owner.instance().property("process")),
  ]);
}

function jobIn(options: Expression, queue: string | undefined): Job {
  return { queue, name: options.property("name").constant(), data: options.property("data") };
}

/** A parent waits for its children. */
function jobsOfFlow(flow: Expression, levels = MOST_FLOW_LEVELS): Job[] {
  const job = jobIn(flow, flow.property("queueName").constant());
  const children = job.queue !== undefined && levels > 0 ? flow.property("children").elements() : [];
  return [...children.filter((child) => child.isGiven()).flatMap((child) => jobsOfFlow(child, levels - 1)), job];
}

export const bullmq: Library = {
  name: "BullMQ",
  family: "Queues and events",
  packages: ["bullmq", "@nestjs/bullmq"],
  system: "queue",
  data: JOB_DATA,
  rows: [
    {
      ...sendRow(
        "add addBulk",
        (call) =>
          call
            .argument(0)
            .elements()
            .flatMap((flow) => jobsOfFlow(flow)),
        receive,
      ),
      on: /^FlowProducer/,
      subject: (call) => call.argument(0).property("name").constant(),
    },
    sendRow(
      "add",
      (call) => [{ queue: queueName(call.receiver), name: call.argument(0).constant(), data: call.argument(1) }],
      receive,
    ),
    sendRow(
      "addBulk",
      (call) =>
        call
          .argument(0)
          .elements()
          .map((job) => jobIn(job, queueName(call.receiver))),
      receive,
    ),
    sendRow(
      "upsertJobScheduler",
      (call) => {
        const job = jobIn(call.argument(2), queueName(call.receiver));
        // With no name of its own, a job takes the scheduler's.
        return [call.argument(2).property("name").isGiven() ? job : { ...job, name: call.argument(0).constant() }];
      },
      receive,
    ),
    {
      methods: "Worker",
      entry: { ...jobEntry((call) => queueNamed(call.argument(0))), handler: (call) => call.argument(1) },
    },
    { methods: "Processor", entry: { ...jobEntry((call) => nameGiven(call, "default")), method: "process" } },
    ...MANAGING_ROWS,
    { methods: "Queue FlowProducer QueueEvents WorkerHost", noise: true },
  ],
};
