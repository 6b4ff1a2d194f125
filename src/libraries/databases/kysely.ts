import type { LibraryCall } from "../code.js";
import type { Library } from "../model.js";
import { sqlRow } from "./sql.js";

/** `person` for `person as p`. */
function tableOf(call: LibraryCall): string | undefined {
  return call.argument(0).constant()?.split(" ")[0];
}

export const kysely: Library = {
  name: "Kysely",
  family: "Databases",
  packages: ["kysely"],
  system: "database",
  rows: [
    { methods: "selectFrom", verb: "read", subject: tableOf },
    { methods: "insertInto replaceInto mergeInto updateTable deleteFrom", verb: "write", subject: tableOf },
    {
      methods: "execute",
      on: /(transaction|connection|setIsolationLevel|setAccessMode)\(\)$/,
      callback: "now",
      noise: true,
    },
    { methods: "execute executeTakeFirst executeTakeFirstOrThrow stream", executes: true },
    sqlRow("sql", { effect: undefined, verb: "write" }),
    { methods: "values where set select", noise: true, callback: "now" },
    { methods: "*", noise: true, callback: "now" },
  ],
};
