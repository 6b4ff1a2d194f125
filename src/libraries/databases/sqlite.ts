import { firstArgument, type Library } from "../model.js";
import { sqlBefore, sqlRow } from "./sql.js";

/** A transaction's function has itself under these names too, each with its own kind of lock. */
const MODES = ["default", "deferred", "immediate", "exclusive"];

export const sqlite: Library = {
  name: "SQLite",
  family: "Databases",
  packages: ["better-sqlite3", "node:sqlite", "bun:sqlite"],
  system: "database",
  rows: [
    { ...sqlRow("run get all iterate", sqlBefore), on: /\.(prepare|query)\(\)/, isSync: true },
    { ...sqlRow("exec run"), isSync: true },
    // It returns a function that runs the given one in a transaction.
    { methods: "transaction", noise: true, callback: "never", returns: firstArgument, aliases: MODES },
    {
      methods: "pragma",
      effect: (call) => (/[=(]/.test(call.argument(0).template() ?? "=") ? "write" : "read"),
      isSync: true,
    },
    { methods: "backup serialize", effect: "read" },
    { methods: "*", noise: true },
  ],
};
