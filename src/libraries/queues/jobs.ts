// What Bull and BullMQ share, with and without NestJS.
import type { Expression, LibraryCall, PackageValue } from "../code.js";
import type { Row } from "../model.js";
import type { Run } from "../runs.js";
import { deliver, type Message } from "./messages.js";

export interface Job extends Message {
  data: Expression;
}

/** NestJS takes a name as `"mail"` or as `{ name: "mail" }`, and has a default if none is given. */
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
  return deliver(processors, "process", [job]);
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
