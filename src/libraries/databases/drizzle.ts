import type { Expression, LibraryCall } from "../code.js";
import type { Library, TableNames } from "../model.js";
import { declaredAs, isSent, isWriteSent, joinedTables } from "./queries.js";
import { sqlRow } from "./sql.js";

/** The database or a transaction, and not a builder. */
const DATABASE = /^(?!.*\.(select\w*|insert|update|delete)\(\))/;

const MAKES_TABLE = /([tT]able|[vV]iew|^alias|^\(\))$/;

/** The name in `pgTable("users", …)`, or else that of the constant that is declared with it. */
function sqlName(table: Expression): string | undefined {
  const made = table.origins()[0]?.calls.findLast(({ name }) => MAKES_TABLE.test(name));
  if (!made) return declaredAs(table);
  return made.name.startsWith("alias") ? sqlName(made.argument(0)) : (made.argument(0).constant() ?? made.heldAs());
}

/** `pgTableCreator` is given a function that makes the name in the database from the one that is written. */
function namesOfTable(made: LibraryCall): TableNames {
  const creator = made.receiver.calls.find(({ name }) => name.endsWith("TableCreator"));
  return [made.argument(0).constant(), made.heldAs(), creator?.argument(0).returned(made.argument(0)).constant()];
}

function tablesGiven(query: LibraryCall[]): TableNames[] {
  return query
    .flatMap((call) => (call.name.startsWith("find") ? tablesAtKey(call) : [call.argument(0)]))
    .flatMap(
      (table) => table.origins()[0]?.calls.findLast(({ name }) => name !== "alias" && MAKES_TABLE.test(name)) ?? [],
    )
    .map(namesOfTable);
}

function tableGiven(call: LibraryCall): string | undefined {
  return sqlName(call.argument(0));
}

/** The tables for `db.query.users`, which names a key of the schema that `drizzle` was given. */
function tablesAtKey({ receiver }: LibraryCall): Expression[] {
  return (receiver.calls[0]?.arguments ?? [])
    .map((options) => options.property("schema").property(receiver.path.split(".").at(-1)!))
    .filter((each) => each.origins().some((origin) => origin.package === receiver.package));
}

function tableQueried(call: LibraryCall): string | undefined {
  const [table] = tablesAtKey(call);
  return (table && sqlName(table)) ?? call.receiver.path.split(".").at(-1);
}

function prepared({ receiver }: LibraryCall): LibraryCall | undefined {
  return receiver.calls.findLast(({ name }) => /^(select\w*|insert|update|delete|find(First|Many))$/.test(name));
}

function tablePrepared(call: LibraryCall): string | undefined {
  const query = call.receiver.calls.findLast(({ name }) => name === "from") ?? prepared(call);
  return query && (query.name.startsWith("find") ? tableQueried(query) : tableGiven(query));
}

const builder = { on: DATABASE, when: isSent, isLazy: true, callback: "never" } as const;

export const drizzle: Library = {
  name: "Drizzle",
  family: "Databases",
  packages: ["drizzle-orm"],
  system: "database",
  tables: {
    all: (search) => search.calls(["drizzle-orm"], "pgTable mysqlTable sqliteTable").map(namesOfTable),
    usedBy: tablesGiven,
  },
  rows: [
    { ...builder, methods: "findFirst findMany", on: /\._?query\.\w+$/, effect: "read", subject: tableQueried },
    { ...builder, methods: "select selectDistinct selectDistinctOn", effect: "read", runs: joinedTables(sqlName) },
    { ...builder, methods: "$count", effect: "read", subject: tableGiven },
    {
      ...builder,
      methods: "insert update delete refreshMaterializedView",
      when: isWriteSent,
      effect: "write",
      subject: tableGiven,
    },
    { methods: "onConflictDoUpdate onDuplicateKeyUpdate", noise: true, upserts: true },
    { methods: "from", noise: true, subject: tableGiven },
    {
      methods: "execute run all get values",
      on: /\.prepare\(\)$/,
      effect: (call) => (/^(insert|update|delete)$/.test(prepared(call)?.name ?? "") ? "write" : "read"),
      label: (call) => prepared(call)?.name,
      subject: tablePrepared,
      isLazy: true,
    },
    { ...sqlRow("execute run all get values"), on: DATABASE, isLazy: true },
    // Each query of a batch is drawn where it is written.
    { methods: "batch", noise: true },
    { methods: "migrate", effect: "write" },
    { methods: "transaction", callback: "now", noise: true },
    { methods: "where values set returning orderBy limit with innerJoin leftJoin", noise: true, callback: "never" },
    { methods: "*", noise: true },
  ],
};
