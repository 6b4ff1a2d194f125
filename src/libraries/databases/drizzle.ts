import type { Expression, LibraryCall } from "../code.js";
import type { Library } from "../model.js";
import { declaredAs, isSent } from "./queries.js";
import { sqlRow } from "./sql.js";

/** The database or a transaction, and not a builder. */
const DATABASE = /^(?!.*\.(select\w*|insert|update|delete)\(\))/;

/** The name in `pgTable("users", …)`, or else that of the constant that is declared with it. */
function sqlName(table: Expression): string | undefined {
  const made = table.origins()[0]?.calls.findLast(({ name }) => /([tT]able|[vV]iew|^alias|^\(\))$/.test(name));
  if (!made) return declaredAs(table);
  return made.name.startsWith("alias") ? sqlName(made.argument(0)) : (made.argument(0).constant() ?? made.heldAs());
}

function tableGiven(call: LibraryCall): string | undefined {
  return sqlName(call.argument(0));
}

/** `db.query.users` names a key of the schema that `drizzle` was given. */
function tableQueried({ receiver }: LibraryCall): string | undefined {
  const key = receiver.path.split(".").at(-1)!;
  const tables = (receiver.calls[0]?.arguments ?? []).map((options) => options.property("schema").property(key));
  const table = tables.find((each) => each.origins().some((origin) => origin.package === receiver.package));
  return (table && sqlName(table)) ?? key;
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
  rows: [
    { ...builder, methods: "findFirst findMany", on: /\._?query\.\w+$/, effect: "read", subject: tableQueried },
    { ...builder, methods: "select selectDistinct selectDistinctOn", effect: "read" },
    { ...builder, methods: "$count", effect: "read", subject: tableGiven },
    { ...builder, methods: "insert update delete refreshMaterializedView", effect: "write", subject: tableGiven },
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
    { methods: "transaction", callback: "now", noise: true },
    { methods: "where values set returning orderBy limit with innerJoin leftJoin", noise: true, callback: "never" },
    { methods: "*", noise: true },
  ],
};
