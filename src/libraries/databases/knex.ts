import type { LibraryCall } from "../code.js";
import { firstConstant, type Library, type Row } from "../model.js";
import { isSent, isWriteSent, joinedTables, schemaRows, withoutAlias } from "./queries.js";
import { sqlRow } from "./sql.js";

const WRITES = "insert batchInsert update upsert del delete increment decrement truncate";
const READS = "select first pluck count countDistinct min max sum sumDistinct avg avgDistinct distinct";
const VERBS = new Set(`${WRITES} ${READS}`.split(" "));

function tableOf(call: LibraryCall): string | undefined {
  const picks = [...call.receiver.calls, call].filter(({ name }) => /^(\(\)|from|into|table|batchInsert)$/.test(name));
  return picks.map((each) => withoutAlias(each.argument(0))).findLast(Boolean);
}

/**
 * Whether the builder already has a verb. A builder is one query however many verbs it gets, and a clone starts
 * another.
 */
function hasVerb({ receiver: { calls } }: LibraryCall): boolean {
  return calls.slice(calls.findLastIndex(({ name }) => name === "clone") + 1).some(({ name }) => VERBS.has(name));
}

/**
 * Whether a builder with no verb is sent, and so selects. One that only names its table and is returned will be built
 * on later.
 */
function isBareQuery(call: LibraryCall): boolean {
  const { links, isWaitedFor, isReturned } = call.destination();
  const isLast = call.isPromised || (links.length === 0 && (isWaitedFor || (isReturned && call.name !== "()")));
  return isLast && !hasVerb(call) && !links.some((name) => VERBS.has(name)) && tableOf(call) !== undefined;
}

/** The builder that `where` or `join` gives to a callback is part of that query. */
const OWN_QUERY = /^(?!.*(?<!transaction\(\))\.#\d)/;

/** What a callback of the schema builder is given only describes a table. */
const SCHEMA = /(\.schema|SchemaBuilder\(\))(\.\w+\(\))*$/;

const query = {
  on: OWN_QUERY,
  isLazy: true,
  subject: tableOf,
  runs: joinedTables(withoutAlias),
} satisfies Partial<Row>;

export const knex: Library = {
  name: "Knex",
  family: "Databases",
  packages: ["knex"],
  system: "database",
  rows: [
    {
      methods: "table view",
      on: SCHEMA,
      effect: "write",
      callback: "now",
      label: ({ name }) => `alter ${name}`,
      subject: firstConstant,
      change: () => undefined,
    },
    ...schemaRows(SCHEMA),
    {
      methods: "latest rollback up down to before forceFreeMigrationsLock run",
      on: /\.(migrate|seed)$/,
      effect: "write",
    },
    { methods: "columnInfo", effect: "read", subject: tableOf },
    { ...query, methods: WRITES, when: isWriteSent, effect: "write" },
    { ...query, methods: READS, when: (call) => isSent(call) && !hasVerb(call), effect: "read" },
    {
      ...sqlRow("raw"),
      when: (call) => isSent(call) && (call.destination().isWaitedFor || call.destination().isReturned),
      isLazy: true,
    },
    { methods: "transaction", callback: "now", noise: true },
    { methods: "commit rollback", effect: "write" },
    { ...query, methods: "*", when: isBareQuery, effect: "read", label: () => "select", callback: "now" },
    { methods: "from into table", noise: true, subject: tableOf },
    { methods: "destroy", noise: true },
    { methods: "merge", noise: true, upserts: true },
    { methods: "join where", noise: true, callback: "now" },
    { methods: "*", noise: true, callback: "now" },
  ],
};
