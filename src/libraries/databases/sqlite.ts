import type { Library } from "../model.js";
import { sqlBefore, sqlRow } from "./sql.js";

export const sqlite: Library = {
  name: "SQLite",
  family: "Databases",
  packages: ["better-sqlite3", "node:sqlite", "bun:sqlite"],
  system: "database",
  rows: [
    { ...sqlRow("run get all iterate", sqlBefore), on: /\.(prepare|query)\(\)/, isSync: true },
    { ...sqlRow("exec run"), isSync: true },
    // It gives a function that runs the one that it was given, in a transaction.
    { methods: "transaction", noise: true, callback: "never", returns: (call) => call.argument(0) },
    { methods: "*", noise: true },
  ],
};
