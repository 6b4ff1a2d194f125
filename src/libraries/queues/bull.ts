import type { Expression, LibraryCall, Search } from "../code.js";
import type { Library } from "../model.js";
import type { Run } from "../runs.js";
import { JOB_DATA, MANAGING_ROWS, nameGiven, processJob, queueName, type Job } from "./jobs.js";
import { jobEntry, sendRow } from "./messages.js";

/** Bull's own name for a job that was given none. */
const UNNAMED = "__default__";

/** `process(name?, concurrency?, handler)` */
function nameProcessed(call: LibraryCall): string | undefined {
  const first = call.argument(0).constant();
  // A concurrency and a name can be told apart only if the argument is constant.
  return call.arguments.length === 1 || (call.arguments.length === 2 && /^\d+$/.test(first ?? "")) ? UNNAMED : first;
}

function shownName(name: string | undefined): string | undefined {
  return name === UNNAMED || name === "*" ? undefined : name;
}

/** The processors of a queue, with the name of the jobs that each takes. */
function processorsOf(queue: string, search: Search): { name?: string; fn: Expression }[] {
  const registered = search
    .calls(["bull"], "process")
    .filter(({ receiver }) => queueName(receiver) === queue)
    .map((call) => ({ name: nameProcessed(call), fn: call.argument(call.arguments.length - 1) }));
  const decorated = search
    .decorated(["@nestjs/bull"], "Processor")
    .filter(({ decorator }) => nameGiven(decorator, "default") === queue)
    .flatMap(({ owner }) => owner.methods())
    .flatMap((fn) =>
      fn.decorators().flatMap((each) => (each.name === "Process" ? [{ name: nameGiven(each, UNNAMED), fn }] : [])),
    );
  return [...registered, ...decorated];
}

function receive(job: Job, search: Search): Run {
  const all = job.queue === undefined || job.name === undefined ? [] : processorsOf(job.queue, search);
  const named = (wanted?: string): Expression[] => all.filter(({ name }) => name === wanted).map(({ fn }) => fn);
  return processJob(job, named(job.name).length > 0 ? named(job.name) : named("*"));
}

/** `add(name?, data, options?)` */
function jobAdded(call: LibraryCall): Job {
  const queue = queueName(call.receiver);
  const first = call.argument(0);
  const isUnnamed = call.arguments.length < 2 || first.isObject();
  return isUnnamed ? { queue, name: UNNAMED, data: first } : { queue, name: first.constant(), data: call.argument(1) };
}

function jobsAdded(call: LibraryCall): Job[] {
  if (call.name === "add") return [jobAdded(call)];
  return call
    .argument(0)
    .elements()
    .map((job) => ({
      queue: queueName(call.receiver),
      name: job.property("name").isGiven() ? job.property("name").constant() : UNNAMED,
      data: job.property("data"),
    }));
}

const adding = sendRow("add addBulk", jobsAdded, receive);

export const bull: Library = {
  name: "Bull",
  family: "Queues and events",
  packages: ["bull", "@nestjs/bull"],
  system: "queue",
  data: JOB_DATA,
  rows: [
    {
      ...adding,
      subject: (call) => (adding.subject!(call) === UNNAMED ? queueName(call.receiver) : adding.subject!(call)),
    },
    {
      methods: "process",
      entry: jobEntry((call) => shownName(nameProcessed(call)) ?? queueName(call.receiver)),
    },
    { methods: "Process", entry: jobEntry((call) => shownName(nameGiven(call, UNNAMED))) },
    ...MANAGING_ROWS,
    { methods: "()", noise: true },
  ],
};
