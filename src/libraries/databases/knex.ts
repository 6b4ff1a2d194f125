import type { LibraryCall } from "../code.js";
import type { Library } from "../model.js";
import { sqlRow } from "./sql.js";

function tableOf(call: LibraryCall): string | undefined {
  const picks = [...call.receiver.calls, call].filter(({ name }) => /^(\(\)|from|into|table)$/.test(name));
  return picks.map((each) => each.argument(0).constant()?.split(" ")[0]).findLast(Boolean);
}

function isBareQuery(call: LibraryCall): boolean {
  return tableOf(call) !== undefined && !/\b(select|first|pluck|count)\(/.test(call.receiver.path);
}

export const knex: Library = {
  name: "Knex",
  family: "Databases",
  packages: ["knex"],
  system: "database",
  rows: [
    { methods: "insert update upsert del delete increment decrement truncate", effect: "write", subject: tableOf },
    { methods: "select first pluck count countDistinct min max sum avg distinct", effect: "read", subject: tableOf },
    { methods: "from into table", noise: true, subject: tableOf },
    sqlRow("raw", { when: ({ isPromised }) => isPromised }),
    { methods: "transaction", callback: "now", noise: true },
    // A builder that is awaited with no verb selects.
    {
      methods: "*",
      when: (call) => call.isPromised && isBareQuery(call),
      effect: "read",
      label: () => "select",
      subject: tableOf,
    },
    { methods: "join where", noise: true, callback: "now" },
    { methods: "*", noise: true, callback: "now" },
  ],
};
