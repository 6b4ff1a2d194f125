import type { Expression, LibraryCall, Search } from "../code.js";
import type { Library, Row } from "../model.js";
import { awsOperation } from "../outgoing/aws.js";
import type { Run } from "../runs.js";
import { channelName, deliver, jobEntry, optionIn, sendRow, type Message } from "./messages.js";

const FOR_NEST = ["@ssut/nestjs-sqs"];

/** A queue's address ends in its name. */
function queueAt(url: Expression): string | undefined {
  return /\/([\w.-]+)$/.exec(url.template() ?? "")?.[1] ?? channelName(url);
}

function handlerOf(consumer: LibraryCall): Expression {
  return optionIn(consumer.argument(0), "handleMessageBatch handleMessage");
}

function queueOf(made: LibraryCall | undefined): string | undefined {
  return made && queueAt(made.argument(0).property("queueUrl"));
}

function receive({ name }: Message, search: Search): Run {
  const consumers = name === undefined ? [] : search.calls(["sqs-consumer"], "create Consumer");
  return deliver(consumers.filter((consumer) => queueOf(consumer) === name).map(handlerOf), "handleMessage");
}

/** NestJS's module gives each queue a name of its own. */
function receiveInNest({ name }: Message, search: Search): Run {
  const handlers = search
    .decorated(FOR_NEST, "SqsMessageHandler")
    .filter(({ decorator }) => name !== undefined && channelName(decorator.argument(0)) === name);
  return deliver(
    handlers.map(({ declaration }) => declaration),
    "handleMessage",
  );
}

function of(name: string): Pick<Row, "when"> {
  return { when: ({ receiver }) => receiver.package === name };
}

export const sqs: Library = {
  name: "SQS",
  family: "Queues and events",
  packages: ["@aws-sdk/client-sqs", "sqs-consumer", "sqs-producer", ...FOR_NEST],
  system: "SQS",
  rows: [
    {
      ...sendRow(
        "send sendMessage sendMessageBatch",
        (call) => [{ name: queueAt(awsOperation(call)!.input.property("QueueUrl")) }],
        receive,
      ),
      when: (call) => /^SendMessage(Batch)?$/.test(awsOperation(call)?.name ?? ""),
    },
    { ...sendRow("send", ({ receiver }) => [{ name: queueOf(receiver.calls[0]) }], receive), ...of("sqs-producer") },
    { ...sendRow("send", (call) => [{ name: channelName(call.argument(0)) }], receiveInNest), ...of(FOR_NEST[0]!) },
    {
      methods: "create Consumer",
      ...of("sqs-consumer"),
      entry: { ...jobEntry(queueOf), actor: "SQS", handler: handlerOf },
    },
    { methods: "SqsMessageHandler", entry: { ...jobEntry((call) => channelName(call.argument(0))), actor: "SQS" } },
    { methods: "start stop updateOption", ...of("sqs-consumer"), noise: true },
    { methods: "create Producer", ...of("sqs-producer"), noise: true },
  ],
};
