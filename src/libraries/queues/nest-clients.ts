// The clients of NestJS's microservices. Their receivers are entries of NestJS's own model.
import { compareText, groupBy } from "../../base/collections.js";
import { choice } from "../../flow/model.js";
import type { Expression, LibraryCall, Search } from "../code.js";
import type { Library } from "../model.js";
import { unsubscribedRow } from "../noise/streams.js";
import type { Run, Script } from "../runs.js";
import { ask, channelName, deliver, fanOut, sendRow, type Message } from "./messages.js";

const PACKAGES = ["@nestjs/microservices"];
const CLIENT = /^Client\w+\(\)$|^ClientProxyFactory\.create\(\)$/;

/** A pattern is a string, or an object whose keys may be in any order: `cmd:sum role:math`. */
export function patternOf(given: Expression): string | undefined {
  if (!given.isObject()) return channelName(given);
  const parts = given
    .members()
    .toSorted((a, b) => compareText(a.name, b.name))
    .map(({ name, value }) => [name, value.constant()]);
  const isKnown = parts.length > 0 && parts.every(([, value]) => value !== undefined);
  return isKnown ? parts.map((part) => part.join(":")).join(" ") : undefined;
}

function receive({ name: pattern }: Message, search: Search, { name }: LibraryCall): Script {
  const receivers = search.decorated(PACKAGES, "MessagePattern EventPattern").filter(({ decorator }) =>
    decorator
      .argument(0)
      .elements()
      .some((each) => pattern && patternOf(each) === pattern),
  );
  const asEntry = (run: Run): Run => ({ ...run, asEntry: true });
  if (name === "send")
    return [
      asEntry(
        ask(
          receivers.map(({ declaration }) => declaration),
          "handler",
        ),
      ),
    ];
  const classes = [...groupBy(receivers, ({ owner, decorator }) => `${owner.name()} ${decorator.file()}`).values()];
  const runsIn = (own: typeof receivers): Script =>
    fanOut(own.map(({ declaration }) => asEntry(deliver([declaration], "handler"))));
  if (classes.length < 2) return runsIn(receivers);
  // The classes may belong to several services, and a client's settings decide which of them it reaches.
  return fanOut(classes.map((own) => choice(`${own[0].owner.name()} listens there`, runsIn(own))));
}

const sending = { ...sendRow("", (call) => [{ name: patternOf(call.argument(0)) }], receive), on: CLIENT };

export const nestClients: Library = {
  name: "NestJS's microservice clients",
  family: "Queues and events",
  packages: PACKAGES,
  system: "broker",
  rows: [
    // It gives an observable, and sends when that is subscribed to.
    unsubscribedRow("send", CLIENT),
    { ...sending, methods: "send", isLazy: true },
    { ...sending, methods: "emit", isSync: true },
    { methods: "connect close subscribeToResponseOf", on: CLIENT, noise: true },
    { methods: "create", on: /^ClientProxyFactory$/, noise: true },
  ],
};
