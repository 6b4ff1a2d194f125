import type { LibraryCall } from "../code.js";
import type { Library } from "../model.js";

/** The database or a transaction, and not a builder. */
const DATABASE = /(\(\)|#0)$/;

function tableOf(call: LibraryCall): string | undefined {
  return call.argument(0).name();
}

export const drizzle: Library = {
  name: "Drizzle",
  family: "Databases",
  packages: ["drizzle-orm"],
  system: "database",
  rows: [
    {
      methods: "findFirst findMany",
      on: /\.query\.\w+$/,
      effect: "read",
      subject: ({ receiver }) => receiver.path.split(".").at(-1),
    },
    { methods: "select selectDistinct selectDistinctOn", on: DATABASE, effect: "read" },
    { methods: "$count", effect: "read", subject: tableOf },
    { methods: "insert update delete", on: DATABASE, effect: "write", subject: tableOf },
    { methods: "from", noise: true, subject: tableOf },
    { methods: "execute run", when: (call) => call.arguments.length > 0, effect: "write" },
    { methods: "transaction", callback: "now", noise: true },
    { methods: "where values set returning orderBy limit with innerJoin leftJoin", noise: true, callback: "never" },
    { methods: "*", noise: true },
  ],
};
