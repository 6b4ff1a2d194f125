// RabbitMQ: a message goes to an exchange, from there to each queue whose binding fits its key, and to one consumer of each.
import { uniqueBy } from "../../base/collections.js";
import type { Expression, LibraryCall, Search } from "../code.js";
import type { Library, Row } from "../model.js";
import type { Script } from "../runs.js";
import { channelName, deliver, fanOut, fitsTopic, labelFor, sendRow, type Message } from "./messages.js";

const PACKAGES = ["amqplib", "amqp-connection-manager"];
const FOR_NEST = ["@golevelup/nestjs-rabbitmq"];
const DECORATORS = "RabbitSubscribe RabbitRPC";

/** A queue's name, or the call that asks the server to generate one. */
type Queue = string | LibraryCall;

interface Binding {
  exchange?: string;
  pattern?: string;
}

interface Published extends Message {
  exchange?: string;
  key?: string;
}

/** A queue is often named by what `assertQueue` gave back. */
function queueOf(given: Expression): Queue | undefined {
  const asserted = given
    .origins()
    .find(({ path }) => /(assert|check)Queue\(\)(\.then\(\)\.#0|\.#1)?\.queue$/.test(path));
  const call = asserted?.calls.findLast(({ name }) => name.endsWith("Queue"));
  return call ? channelName(call.argument(0)) || call : channelName(given);
}

function isSameQueue(one: Queue | undefined, other: Queue | undefined): boolean {
  return typeof one === "object" && typeof other === "object" ? one.order(other) === 0 : !!one && one === other;
}

function nameOf(queue: Queue | undefined): string | undefined {
  return typeof queue === "string" ? queue : undefined;
}

function bindingOf(call: LibraryCall): Binding {
  return { exchange: channelName(call.argument(1)), pattern: channelName(call.argument(2)) };
}

function bindingsOf(queue: Queue | undefined, search: Search): Binding[] {
  return search
    .calls(PACKAGES, "bindQueue")
    .filter((call) => isSameQueue(queueOf(call.argument(0)), queue))
    .map(bindingOf);
}

function decoratorBindings(options: Expression): Binding[] {
  const exchange = channelName(options.property("exchange"));
  return options
    .property("routingKey")
    .elements()
    .map((pattern) => ({ exchange, pattern: channelName(pattern) }));
}

function typeOf(exchange: string, search: Search): string | undefined {
  const asserted = search.calls(PACKAGES, "assertExchange").map((call) => [call.argument(0), call.argument(1)]);
  const configured = search
    .calls(FOR_NEST, "forRoot")
    .flatMap((call) =>
      call.arguments
        .flatMap((options) => options.property("exchanges").elements())
        .map((each) => [each.property("name"), each.property("type")]),
    );
  return [...asserted, ...configured].find(([name]) => channelName(name!) === exchange)?.[1]?.constant();
}

/**
 * Whether a binding lets a key through. An exchange of unknown type is treated as a topic exchange, which acts like a
 * direct one if no pattern is used.
 */
function passes({ exchange, pattern }: Binding, key: string | undefined, search: Search): boolean {
  const type = typeOf(exchange!, search) ?? "topic";
  if (type === "fanout" || (type === "topic" && pattern === "#")) return true;
  if (key === undefined || pattern === undefined) return false;
  return type === "topic" ? fitsTopic(pattern.split("."), key.split("."), "#") : type === "direct" && pattern === key;
}

/** The exchange, and those that are bound to it for this key. */
function exchangesReached(first: string, key: string | undefined, search: Search): Set<string | undefined> {
  const reached = new Set<string | undefined>([first]);
  for (const exchange of reached) {
    for (const call of exchange === undefined ? [] : search.calls(PACKAGES, "bindExchange")) {
      const binding = bindingOf(call);
      if (binding.exchange === exchange && passes(binding, key, search)) reached.add(channelName(call.argument(0)));
    }
  }
  reached.delete(undefined);
  return reached;
}

function consumers(search: Search): { queue?: Queue; bindings(): Binding[]; handler: Expression }[] {
  return [
    ...search.calls(PACKAGES, "consume").map((call) => {
      const queue = queueOf(call.argument(0));
      return { queue, bindings: () => bindingsOf(queue, search), handler: call.argument(1) };
    }),
    ...search.decorated(FOR_NEST, DECORATORS).map(({ decorator, declaration }) => ({
      queue: channelName(decorator.argument(0).property("queue")) || decorator,
      bindings: () => decoratorBindings(decorator.argument(0)),
      handler: declaration,
    })),
  ];
}

function receive({ exchange, key }: Published, search: Search, { name }: LibraryCall): Script {
  if (exchange === undefined) return [];
  const reached = exchangesReached(exchange, key, search);
  // The default exchange uses the key as the name of a queue.
  const all = consumers(search).filter(({ queue, bindings }) =>
    exchange === ""
      ? isSameQueue(queue, key)
      : bindings().some((binding) => reached.has(binding.exchange) && passes(binding, key, search)),
  );
  const queues = uniqueBy(all, ({ queue }) => all.findIndex((other) => isSameQueue(other.queue, queue)));
  return fanOut(
    queues.map(({ queue }) => {
      const handlers = all.filter((each) => isSameQueue(each.queue, queue)).map(({ handler }) => handler);
      return { ...deliver(handlers, "consumer"), ...(name === "request" && { how: "awaited" as const }) };
    }),
  );
}

function published(exchangeGiven: Expression, keyGiven: Expression): Published[] {
  const [exchange, key] = [channelName(exchangeGiven), channelName(keyGiven)];
  return [{ exchange, key, name: key || exchange || undefined }];
}

function labelOf(queue: Queue | undefined, bindings: () => Binding[]): string | undefined {
  return nameOf(queue) || labelFor(bindings().map(({ exchange, pattern }) => (pattern !== "#" && pattern) || exchange));
}

const sending: Row[] = [
  sendRow("publish", (call) => published(call.argument(0), call.argument(1)), receive),
  sendRow(
    "sendToQueue",
    (call) => {
      const key = nameOf(queueOf(call.argument(0)));
      return [{ exchange: "", key, name: key }];
    },
    receive,
  ),
].map((row) => ({ ...row, callback: "later" }));

export const amqp: Library = {
  name: "amqplib",
  family: "Queues and events",
  packages: [...PACKAGES, ...FOR_NEST],
  system: "rabbitmq",
  ownerOf: () => "rabbitmq",
  data: /\.(content|fields|properties)\b/,
  rows: [
    // A plain channel only puts the message in its buffer.
    ...sending.map((row): Row => ({ ...row, when: ({ receiver }) => receiver.package === "amqplib", isSync: true })),
    ...sending,
    sendRow(
      "request",
      (call) => published(call.argument(0).property("exchange"), call.argument(0).property("routingKey")),
      receive,
    ),
    {
      methods: "consume",
      entry: {
        kind: "listener",
        actor: "rabbitmq",
        handler: (call) => call.argument(1),
        starts(call, search) {
          const queue = queueOf(call.argument(0));
          return [{ label: labelOf(queue, () => bindingsOf(queue, search)) }];
        },
      },
    },
    {
      methods: DECORATORS,
      entry: {
        kind: "listener",
        actor: "rabbitmq",
        label: (call) =>
          labelOf(channelName(call.argument(0).property("queue")), () => decoratorBindings(call.argument(0))),
      },
    },
    { methods: "get checkQueue", effect: "read", subject: (call) => nameOf(queueOf(call.argument(0))) },
    {
      methods: "deleteQueue purgeQueue deleteExchange",
      effect: "write",
      change: () => "delete",
      subject: (call) => nameOf(queueOf(call.argument(0))),
    },
    { methods: "ack ackAll nack nackAll reject recover cancel" },
    {
      methods: `connect createChannel createConfirmChannel close prefetch waitForConfirms waitForConnect addSetup
        assertQueue assertExchange checkExchange bindQueue bindExchange unbindQueue unbindExchange`,
      noise: true,
    },
  ],
};
