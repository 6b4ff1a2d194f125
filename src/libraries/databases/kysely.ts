import type { LibraryCall } from "../code.js";
import type { Library } from "../model.js";
import { joinedTables, withoutAlias } from "./queries.js";
import { sqlBefore, sqlRow } from "./sql.js";

const WRITES = "insertInto replaceInto mergeInto updateTable deleteFrom";

function tableOf(call: LibraryCall): string | undefined {
  return withoutAlias(call.argument(0));
}

export const kysely: Library = {
  name: "Kysely",
  family: "Databases",
  packages: ["kysely"],
  system: "database",
  rows: [
    { methods: "selectFrom", verb: "read", subject: tableOf, runs: joinedTables(withoutAlias) },
    { methods: "selectNoFrom", verb: "read" },
    // A write in a `with` is part of a query whose own verb may be a read.
    { methods: WRITES, on: /\.with\w*\(\)\.#0$/, effect: "write", isLazy: true, subject: tableOf },
    { methods: WRITES, verb: "write", subject: tableOf },
    {
      methods: `createTable alterTable dropTable createIndex dropIndex createSchema dropSchema createView dropView
        refreshMaterializedView createType dropType commit rollback`,
      verb: "write",
      subject: tableOf,
    },
    {
      methods: "execute",
      on: /([tT]ransaction|connection|setIsolationLevel|setAccessMode)\(\)$/,
      callback: "now",
      noise: true,
    },
    { ...sqlRow("execute", sqlBefore), on: /^sql(\.raw)?\(\)$/ },
    { methods: "execute executeTakeFirst executeTakeFirstOrThrow stream", executes: true },
    sqlRow("executeQuery"),
    { methods: "destroy", noise: true },
    { methods: "onConflict onDuplicateKeyUpdate orReplace", noise: true, callback: "now", upserts: true },
    { methods: "$if", noise: true, callback: "if" },
    { methods: "values where set select with", noise: true, callback: "now" },
    { methods: "*", noise: true, callback: "now" },
  ],
};
