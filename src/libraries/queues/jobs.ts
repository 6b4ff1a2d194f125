// What Bull and BullMQ share, with and without NestJS.
import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Registers } from "../entries.js";
import type { Row } from "../model.js";
import type { Run } from "../runs.js";

export interface Job {
  queue?: string;
  /** Absent where it is not constant. */
  name?: string;
  data: Expression;
}

/** NestJS takes a name as `"mail"` or as `{ name: "mail" }`, and has a default for none. */
export function nameGiven({ arguments: [given] }: LibraryCall, byDefault: string): string | undefined {
  if (!given) return byDefault;
  const name = given.property("name");
  return given.constant() ?? (name.isGiven() ? name.constant() : byDefault);
}

/** The name that a queue was made with, or injected by. */
export function queueName({ calls, annotated, heir }: PackageValue): string | undefined {
  const decorators = annotated?.declaration.decorators() ?? [];
  const tokens = decorators.flatMap((decorator) =>
    decorator
      .argument(0)
      .origins()
      .flatMap((token) => token.calls),
  );
  const injected = [...decorators, ...tokens].find(({ name }) => name === "InjectQueue" || name === "getQueueToken");
  return injected ? nameGiven(injected, "default") : (heir?.baseArguments() ?? calls[0]?.arguments)?.[0]?.constant();
}

/** One job goes to one worker, however many there are. */
export function processJob({ queue, name, data }: Job, processors: Expression[]): Run {
  const job = { type: "Job", fields: { name, data, queueName: queue } };
  return { kind: "run", functions: processors, name: "process", arguments: [job], how: "later", isHop: true };
}

/** A row for calls that add jobs. The subject is the name that all of them have. */
export function addRow(
  methods: string,
  jobsOf: (call: LibraryCall) => Job[],
  receive: (job: Job, search: Search) => Run,
): Row {
  const distinct = (call: LibraryCall): Job[] => [
    ...new Map(jobsOf(call).map((job) => [JSON.stringify([job.queue, job.name]), job])).values(),
  ];
  return {
    methods,
    effect: "send",
    callback: "never",
    subject(call) {
      const jobs = distinct(call);
      return jobs.length === 1 ? jobs[0]!.name : undefined;
    },
    runs: (call, search) => distinct(call).map((job) => receive(job, search)),
  };
}

/** @param nameOf Gives the name of the jobs that a processor takes, or else of its queue. */
export function jobEntry(nameOf: (call: LibraryCall) => string | undefined): Registers {
  return { kind: "job", actor: "queue", label: (call) => nameOf(call)?.concat(" job") };
}

/** What a job holds, and what a listener is given after the job. */
export const JOB_DATA = /\.(data|returnvalue|opts)\b|#[1-9]/;

const JOB = /^(Sandboxed)?Job\(\)$|#0$/;

export const MANAGING_ROWS: Row[] = [
  ...[{ on: JOB }, { onResult: true as const }].flatMap((receiver): Row[] => [
    {
      ...receiver,
      methods: `remove retry promote discard update updateData progress updateProgress changeDelay changePriority
        moveToCompleted moveToFailed moveToDelayed moveToWait moveToWaitingChildren`,
      effect: "write",
      subject: () => "job",
    },
    { ...receiver, methods: "finished waitUntilFinished getState getChildrenValues", effect: "read" },
  ]),
  {
    methods: `pause resume drain empty clean obliterate remove removeJobs removeRepeatable removeRepeatableByKey
      removeJobScheduler retryJobs promoteJobs`,
    effect: "write",
    subject: ({ receiver }) => queueName(receiver),
  },
  {
    methods: "*",
    when: ({ name }) => /^(get[A-Z]|count$)/.test(name),
    effect: "read",
    subject: ({ receiver }) => queueName(receiver),
  },
  { methods: "log", noise: true },
];
