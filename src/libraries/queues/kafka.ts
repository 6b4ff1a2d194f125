import { groupBy } from "../../base/collections.js";
import type { Expression, LibraryCall, PackageValue, Search } from "../code.js";
import type { Library } from "../model.js";
import type { Script } from "../runs.js";
import { channelName, deliver, fanOut, labelFor, optionIn, sendRow, type Message } from "./messages.js";

const PACKAGES = ["kafkajs", "@confluentinc/kafka-javascript"];

function consumerOf({ calls }: PackageValue): LibraryCall | undefined {
  return calls.find(({ name }) => name === "consumer");
}

function isSameConsumer(one: PackageValue, other: PackageValue): boolean {
  const [made, otherMade] = [consumerOf(one), consumerOf(other)];
  return made && otherMade ? made.order(otherMade) === 0 : one.isOfSameObject(other);
}

/** The names and patterns to which the consumer of a `run` subscribes. */
function topicsOf(run: LibraryCall, search: Search): Expression[] {
  return search
    .calls(PACKAGES, "subscribe")
    .filter(({ receiver }) => isSameConsumer(receiver, run.receiver))
    .flatMap((call) => optionIn(call.argument(0), "topics topic").elements());
}

/** With both, kafkajs runs only `eachMessage`. */
function handlerOf(run: LibraryCall): Expression {
  return optionIn(run.argument(0), "eachMessage eachBatch");
}

function groupOf({ receiver }: LibraryCall): string | undefined {
  const options = consumerOf(receiver)?.argument(0);
  return options && channelName(options.property("groupId"));
}

/** Each group of consumers gets the message, and within a group one consumer does. */
function receive({ name: topic }: Message, search: Search): Script {
  if (topic === undefined) return [];
  const runs = search
    .calls(PACKAGES, "run")
    .filter((run) => topicsOf(run, search).some((each) => each.pattern()?.test(topic) ?? channelName(each) === topic));
  const groups = [...groupBy(runs, (run) => groupOf(run) ?? run).values()];
  const payload = { type: "EachMessagePayload", fields: { topic } };
  return fanOut(groups.map((group) => deliver(group.map(handlerOf), "consumer", [payload])));
}

function messagesOf(call: LibraryCall): Message[] {
  const records = call.name === "send" ? [call.argument(0)] : call.argument(0).property("topicMessages").elements();
  return records.map((record) => ({ name: channelName(record.property("topic")) }));
}

export const kafka: Library = {
  name: "KafkaJS",
  family: "Queues and events",
  packages: PACKAGES,
  system: "kafka",
  ownerOf: () => "kafka",
  data: /\.(message|batch)\b|^KafkaMessage\(\)/,
  rows: [
    sendRow("send sendBatch", messagesOf, receive),
    {
      methods: "run",
      entry: {
        kind: "listener",
        actor: "kafka",
        handler: handlerOf,
        starts(run, search) {
          const topics = topicsOf(run, search).map((each) => each.pattern()?.toString() ?? channelName(each));
          return [{ label: labelFor(topics) ?? groupOf(run) }];
        },
      },
    },
    { methods: "commitOffsets commitOffsetsIfNecessary sendOffsets commit abort seek pause resume" },
    {
      methods: `Kafka producer consumer admin transaction connect disconnect subscribe stop logger heartbeat resolveOffset
        isRunning isStale isActive isIdempotent paused uncommittedOffsets`,
      noise: true,
    },
  ],
};
