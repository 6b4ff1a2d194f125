import type { Expression, LibraryCall, Search } from "../code.js";
import type { Library } from "../model.js";
import type { Run, Script } from "../runs.js";
import { channelName, deliver, fanOut, jobEntry, sendRow, type Message } from "./messages.js";

const PACKAGES = ["pg-boss"];

function queueOf(call: LibraryCall): string | undefined {
  return channelName(call.argument(0));
}

function named(job: Expression): Message {
  return { name: channelName(job.isObject() ? job.property("name") : job) };
}

/** `work(name, options?, handler)` */
function receive({ name }: Message, search: Search): Run {
  const workers = search.calls(PACKAGES, "work").filter((call) => name !== undefined && queueOf(call) === name);
  return deliver(
    workers.map((call) => call.argument(call.arguments.length - 1)),
    "work",
  );
}

/** An event becomes a job in each queue that subscribes to it. */
function receiveEvent({ name }: Message, search: Search): Script {
  const queues = search
    .calls(PACKAGES, "subscribe")
    .filter((call) => name !== undefined && channelName(call.argument(0)) === name)
    .map((call) => channelName(call.argument(1)));
  return fanOut([...new Set(queues)].map((queue) => receive({ name: queue }, search)));
}

export const pgBoss: Library = {
  name: "pg-boss",
  family: "Queues and events",
  packages: PACKAGES,
  system: "queue",
  data: /\.work\(\)\.#0|^Job(WithMetadata)?\(\)|\.Job(WithMetadata)?\(\)/,
  rows: [
    sendRow(
      "send sendAfter sendThrottled sendDebounced sendOnce sendSingleton schedule insert",
      (call) => call.argument(0).elements().map(named),
      receive,
    ),
    sendRow("publish", (call) => [named(call.argument(0))], receiveEvent),
    { methods: "work", entry: jobEntry(queueOf) },
    { methods: "fetch getJobById getQueue getQueues getQueueSize getSchedules", effect: "read", subject: queueOf },
    {
      methods: "cancel resume retry complete fail deleteJob deleteQueue purgeQueue updateQueue unschedule",
      effect: "write",
      subject: queueOf,
    },
    { methods: "() PgBoss start stop createQueue subscribe unsubscribe offWork notifyWorker", noise: true },
  ],
};
