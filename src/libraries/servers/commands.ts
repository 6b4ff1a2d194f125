// The libraries that run a function for a command line, or at set times.
import type { Expression, LibraryCall } from "../code.js";
import type { Registers } from "../entries.js";
import { firstConstant, type Library } from "../model.js";

/** `deploy` for `deploy <target> [region]`. */
function commandName(usage: string | undefined): string | undefined {
  return usage?.replace(/\s*[<[].*|^\$0\s*/s, "") || undefined;
}

function command(more: Pick<Registers, "label" | "handler">): Registers {
  return { kind: "command", actor: "user", ...more };
}

/** The names of the commands that lead to an `action`. Commands may be nested. */
function wordsBefore({ receiver }: LibraryCall): string | undefined {
  const named = receiver.calls.filter(({ name }) => /^(command|Command|createCommand)$/.test(name));
  return named.flatMap((call) => commandName(firstConstant(call)) ?? []).join(" ") || undefined;
}

export const commandLines: Library = {
  name: "Commander, cac, sade, yargs and citty",
  family: "Servers",
  packages: ["commander", "@commander-js/extra-typings", "cac", "sade", "yargs", "citty"],
  namesChain: "command",
  rows: [
    {
      methods: "action",
      entry: command({
        // In sade, each `command` starts a new command on the same object.
        label: (call) =>
          call.receiver.package === "sade"
            ? commandName(
                call.receiver.calls
                  .findLast(({ name }) => name === "command")
                  ?.argument(0)
                  .constant(),
              )
            : wordsBefore(call),
      }),
    },
    {
      methods: "command",
      when: ({ receiver }) => receiver.package === "yargs",
      entry: command({
        handler: (call) => (call.arguments.length === 1 ? call.argument(0).property("handler") : call.argument(3)),
        label: (call) =>
          commandName(
            (call.arguments.length === 1 ? call.argument(0).property("command") : call.argument(0))
              .elements()[0]
              ?.constant(),
          ),
      }),
    },
    {
      methods: "defineCommand",
      entry: command({
        handler: (call) => call.argument(0).property("run"),
        label: (call) => call.argument(0).property("meta").property("name").constant(),
      }),
    },
  ],
};

function taskOf(call: LibraryCall): Expression | undefined {
  return call.arguments.find((each) => each.isFunction());
}

/**
 * A job's name: its schedule, or else an `id` or a `name` beside the call or in its options, or else its task's name.
 */
function jobName(call: LibraryCall): string | undefined {
  const schedule = firstConstant(call);
  if (schedule) return `cron ${schedule}`;
  const options = call.arguments.slice(1).filter((each) => each.isObject());
  const names = [call.holder(), ...options].flatMap((object) =>
    ["id", "name"].map((key) => object?.property(key).constant()),
  );
  return names.find(Boolean) ?? taskOf(call)?.taskName();
}

export const schedulers: Library = {
  name: "node-cron, node-schedule, cron and croner",
  family: "Servers",
  packages: ["node-cron", "node-schedule", "cron", "croner"],
  rows: [
    {
      methods: "schedule scheduleJob CronJob Cron",
      entry: {
        kind: "job",
        actor: "scheduler",
        label: jobName,
        handler: taskOf,
      },
    },
  ],
};
