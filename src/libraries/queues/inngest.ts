import { choice } from "../../flow/model.js";
import type { Expression, LibraryCall, Search } from "../code.js";
import { callbackResult, type Library } from "../model.js";
import type { Given, Run, Script } from "../runs.js";
import { ask, deliver, fanOut, labelFor, optionIn, sendRow, type Message } from "./messages.js";

const PACKAGES = ["inngest"];
const STEP = /(^|\.)step(\.ai)?$|^GetStepTools\(\)/;

interface Trigger {
  event?: string;
  cron?: string;
  /** Whether an expression picks some of the events. */
  isFiltered?: boolean;
}

interface Sent extends Message {
  data?: Expression;
}

/** The call of the package's function that made a value, such as `eventType("order/paid")`. */
function madeBy(given: Expression, name: string): LibraryCall | undefined {
  return given.origins()[0]?.calls.find((call) => call.name === name);
}

function eventName(given: Expression): string | undefined {
  return (madeBy(given, "eventType")?.argument(0) ?? given).constant();
}

/** A function or a step is named by a string, or by the `id` of its options. */
function idOf(call: LibraryCall): string | undefined {
  const given = call.argument(0);
  return (given.isObject() ? optionIn(given, "id name") : given).constant();
}

/** A function's triggers. They are the second of three arguments or, since version 4, an option. */
function triggersOf(fn: LibraryCall): Trigger[] {
  const given = fn.arguments.length > 2 ? fn.argument(1) : fn.argument(0).property("triggers");
  return given.elements().map((trigger) =>
    trigger.isObject()
      ? {
          event: eventName(trigger.property("event")),
          cron: trigger.property("cron").constant(),
          isFiltered: trigger.property("if").isGiven(),
        }
      : { event: eventName(trigger), cron: madeBy(trigger, "cron")?.argument(0).constant() },
  );
}

function handlerOf(fn: LibraryCall): Expression {
  return fn.argument(fn.arguments.length - 1);
}

function contextFor({ name, data }: Sent): Given[] {
  return [{ type: "Context", fields: { event: { type: "EventPayload", fields: { name, data } } } }];
}

/** Every function that the event triggers runs. A trigger may end in a wildcard. */
function receive(sent: Sent, search: Search): Script {
  const { name } = sent;
  if (name === undefined) return [];
  const takes = ({ event }: Trigger): boolean =>
    event?.endsWith("*") ? name.startsWith(event.slice(0, -1)) : event === name;
  return fanOut(
    search.calls(PACKAGES, "createFunction").flatMap((fn): Script => {
      const triggers = triggersOf(fn).filter(takes);
      if (triggers.length === 0) return [];
      const run = deliver([handlerOf(fn)], idOf(fn) ?? "function", contextFor(sent));
      return [triggers.every(({ isFiltered }) => isFiltered) ? choice("its trigger's if holds", [run]) : run];
    }),
  );
}

function eventsIn(payload: Expression): Sent[] {
  return payload.elements().map((event) => {
    const created = madeBy(event, "create");
    return created
      ? { name: eventName(event), data: created.argument(0) }
      : { name: eventName(event.property("name")), data: event.property("data") };
  });
}

function invoked(call: LibraryCall): LibraryCall | undefined {
  return madeBy(call.argument(1).property("function"), "createFunction");
}

function invoke({ name = "function" }: Message, _search: Search, call: LibraryCall): Run {
  const fn = invoked(call);
  return ask(fn ? [handlerOf(fn)] : [], name, contextFor({ data: call.argument(1).property("data") }));
}

export const inngest: Library = {
  name: "Inngest",
  family: "Queues and events",
  packages: PACKAGES,
  system: "inngest",
  ownerOf: () => "inngest",
  data: /\.events?\b|^EventPayload\(\)/,
  rows: [
    sendRow("send", (call) => eventsIn(call.argument(0)), receive),
    sendRow("sendEvent", (call) => eventsIn(call.argument(call.arguments.length - 1)), receive),
    { ...sendRow("invoke", (call) => [{ name: invoked(call) && idOf(invoked(call)!) }], invoke), on: STEP },
    {
      methods: "createFunction",
      entry: {
        kind: "job",
        actor: "inngest",
        signature: { package: "inngest", parameters: ["Context"] },
        handler: handlerOf,
        label: (fn) => idOf(fn) ?? labelFor(triggersOf(fn).map(({ event, cron }) => event ?? (cron && `cron ${cron}`))),
      },
    },
    { methods: "run wrap", on: STEP, callback: "now", subject: idOf, returns: callbackResult },
    { methods: "sleep sleepUntil waitForEvent waitForSignal", on: STEP, subject: idOf },
    { methods: "infer", on: STEP, effect: "send", subject: idOf },
    { methods: "*", on: /\.ai\.models$/, noise: true },
    { methods: "debug info warn error", on: /\.logger$/, noise: true },
    { methods: "create", on: /^eventType\(\)$/, noise: true },
    { methods: "Inngest eventType cron referenceFunction NonRetriableError RetryAfterError", noise: true },
  ],
};
