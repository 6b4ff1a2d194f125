// A client starts workflows and signals them. A workflow runs activities and other workflows. Each of these is an entry.
import { remember } from "../../base/collections.js";
import type { Expression, LibraryCall, Member, Search } from "../code.js";
import type { DeclaredEntry } from "../entries.js";
import { callbackResult, type Library, type Row } from "../model.js";
import type { Run, Script } from "../runs.js";
import { ask, channelName, deliver, sendRow, type Message } from "./messages.js";

const PACKAGES = ["client", "worker", "workflow", "activity", "common"].map((name) => `@temporalio/${name}`);
const WORKFLOW_CLIENT = /(\.workflow|WorkflowClient\(\))$/;
const ACTIVITIES = /\bproxy(Local)?Activities\(\)$/;

interface Worker {
  queue?: string;
  workflows: Member[];
  activities: Member[];
}

const workersBySearch = new WeakMap<Search, Worker[]>();

function functionsIn(holder: Expression): Member[] {
  return holder.members().filter(({ value }) => value.isFunction());
}

function workers(search: Search): Worker[] {
  return remember(workersBySearch, search, () =>
    search.callsBesideImport(["@temporalio/worker"], "create bundleWorkflowCode").map((call) => {
      const options = call.argument(0);
      const option = (name: string): Expression =>
        options.members().find((member) => member.name === name)?.value ?? options.property(name);
      return {
        queue: channelName(option("taskQueue")),
        workflows: functionsIn(option("workflowsPath").module()),
        activities: functionsIn(option("activities")),
      };
    }),
  );
}

/** The workers that may poll the queue that some options name. */
function workersFor(options: Expression, search: Search): Worker[] {
  const queue = channelName(options.property("taskQueue"));
  return workers(search).filter((worker) => !queue || !worker.queue || worker.queue === queue);
}

function named(members: Member[], wanted: string | undefined): Expression[] {
  return members.filter(({ name }) => name === wanted).map(({ value }) => value);
}

/** A workflow is given as its function, or by that one's name. */
function workflowOf(call: LibraryCall): Message[] {
  const given = call.argument(0);
  return [{ name: given.isFunction() ? given.name() : given.constant() }];
}

function startWorkflow({ name }: Message, search: Search, call: LibraryCall): Script {
  const [given, options] = [call.argument(0), call.argument(1)];
  const registered = (): Member[] => workersFor(options, search).flatMap(({ workflows }) => workflows);
  const workflows = given.isFunction() ? [given] : named(registered(), name);
  const run = call.name.startsWith("execute") ? ask : deliver;
  const signal = options.property("signal");
  return [
    run(workflows, name ?? "workflow"),
    ...(call.name === "signalWithStart" ? [deliver(handlersOf(signal, search), messageName(signal) ?? "signal")] : []),
  ];
}

/** Unless its options name a queue, an activity goes to the workers that run its workflow. */
function runActivity({ name }: Message, search: Search, call: LibraryCall): Run {
  const options = call.receiver.calls.at(-1)!.argument(0);
  const all = workersFor(options, search);
  const own = all.filter(({ workflows }) => workflows.some(({ file }) => file === call.file()));
  const polling = own.length > 0 && !options.property("taskQueue").isGiven() ? own : all;
  const activities = polling.flatMap((worker) => named(worker.activities, name));
  return ask(activities, name!, call.arguments);
}

function definitionOf(given: Expression): LibraryCall | undefined {
  return given.origins()[0]?.calls.find(({ name }) => /^define(Signal|Query|Update)$/.test(name));
}

/** The name of a signal, a query or an update. */
function messageName(given: Expression): string | undefined {
  return (definitionOf(given)?.argument(0) ?? given).constant();
}

function handlersOf(given: Expression, search: Search): Expression[] {
  const [definition, name] = [definitionOf(given), messageName(given)];
  const alike = search
    .calls(PACKAGES, "setHandler")
    .filter((call) => name !== undefined && messageName(call.argument(0)) === name);
  // Two workflows may each define a signal of one name.
  const own = alike.filter((call) => definition && definitionOf(call.argument(0))?.isWrittenAs(definition));
  return (own.length > 0 ? own : alike).map((call) => call.argument(1));
}

function messageRow(methods: string, run: typeof deliver): Row {
  return sendRow(
    methods,
    (call) => [{ name: messageName(call.argument(0)) }],
    ({ name = "handler" }, search, call) => run(handlersOf(call.argument(0), search), name),
  );
}

function entries(search: Search): DeclaredEntry[] {
  const as =
    (kind: string) =>
    ({ name, value }: Member): DeclaredEntry => ({ handler: value, starts: () => [{ label: `${name} ${kind}` }] });
  return workers(search).flatMap(({ workflows, activities }) => [
    ...workflows.map(as("workflow")),
    ...activities.map(as("activity")),
  ]);
}

export const temporal: Library = {
  name: "Temporal",
  family: "Queues and events",
  packages: PACKAGES,
  system: "temporal",
  ownerOf: () => "temporal",
  declared: { kind: "job", actor: "temporal", find: entries },
  rows: [
    { ...sendRow("*", ({ name }) => [{ name }], runActivity), on: ACTIVITIES, label: () => "activity" },
    { ...sendRow("start execute signalWithStart", workflowOf, startWorkflow), on: WORKFLOW_CLIENT },
    sendRow("startChild executeChild", workflowOf, startWorkflow),
    ...[{}, { onResult: true as const }].flatMap((receiver): Row[] => [
      { ...messageRow("signal startUpdate", deliver), ...receiver },
      { ...messageRow("executeUpdate", ask), ...receiver },
      { ...messageRow("query", ask), ...receiver, effect: "read" },
      { ...receiver, methods: "result describe fetchHistory", effect: "read", subject: () => "workflow" },
      { ...receiver, methods: "cancel terminate", on: /Handle\w*\(\)$|start\w*\(\)$/i, effect: "write" },
    ]),
    {
      methods: "setHandler",
      entry: {
        kind: "listener",
        actor: "temporal",
        handler: (call) => call.argument(1),
        label: (call) => messageName(call.argument(0)),
      },
    },
    { methods: "sleep continueAsNew" },
    { methods: "condition", callback: "each" },
    {
      methods: "cancellable nonCancellable withTimeout run",
      on: /^CancellationScope\b/,
      noise: true,
      callback: "now",
      returns: callbackResult,
    },
    { methods: "trace debug info warn error", on: /(^|\.)log$/, noise: true },
    {
      methods: `proxyActivities proxyLocalActivities defineSignal defineQuery defineUpdate workflowInfo uuid4 patched
        deprecatePatch isCancellation getExternalWorkflowHandle getHandle current heartbeat activityInfo Client WorkflowClient connect`,
      noise: true,
    },
  ],
};
