import type { LibraryCall } from "../code.js";
import { firstConstant, type Library } from "../model.js";
import { isSent } from "./queries.js";
import { sqlRow, statementIn } from "./sql.js";

/**
 * Whether a tag or a call sends a query. A tag also makes fragments, and calling the package with an address makes the
 * client.
 */
function isQuery(call: LibraryCall): boolean {
  return statementIn(call.argument(0)) ? isSent(call) : call.isPromised && call.receiver.path !== "";
}

function isSlonik({ receiver }: LibraryCall): boolean {
  return receiver.package === "slonik";
}

export const pg: Library = {
  name: "pg, mysql2 and SQL tags",
  family: "Databases",
  packages: [
    "pg",
    "pg-promise",
    "postgres",
    "@vercel/postgres",
    "@neondatabase/serverless",
    "mysql2",
    "mysql",
    "slonik",
  ],
  system: "database",
  rows: [
    // Slonik's tag only makes the statement.
    { methods: "sql", when: isSlonik, noise: true },
    { methods: "*", on: /^(sql|createSqlTag)\b/, when: isSlonik, noise: true },
    // With no statement, these only say how the query before them is sent.
    { methods: "execute stream", when: (call) => call.arguments.length === 0, noise: true },
    sqlRow(
      "query execute unsafe none one oneFirst oneOrNone maybeOne maybeOneFirst many manyFirst manyOrNone any anyFirst exists result multi multiResult stream",
    ),
    { ...sqlRow("map each"), when: (call) => call.arguments.length > 2, callback: "each" },
    // A database function or a stored procedure may do anything.
    { methods: "func proc", effect: "unknown", subject: firstConstant },
    { methods: "subscribe", effect: "read" },
    { methods: "notify", effect: "send", subject: firstConstant },
    { ...sqlRow("() sql"), when: isQuery, isLazy: true },
    { methods: "begin transaction savepoint tx txIf task taskIf", callback: "now", noise: true },
    { methods: "beginTransaction commit rollback", effect: "write" },
    {
      methods:
        "Pool Client () sql json array connect reserve getConnection release end createPool createConnection promise neon batch ping reset changeUser prepare",
      noise: true,
    },
  ],
};
