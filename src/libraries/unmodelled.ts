// The default for a package that has no model.
import type { LibraryCall } from "./code.js";
import type { Description } from "./describe.js";

const READS = /^(get|list|find|read|retrieve|select|search|count|fetch|query|exists|has|describe)(?![a-z])/;
const WRITES = /^(insert|update|upsert|delete|remove|create|save|set|add|put|patch|replace|write)(?![a-z])/;
/** Clients of stores pick a table or its like with one of these. */
const PICKS_TABLE = /^(from|into|table|collection|bucket|topic|index)$|(From|Into|Table)$/;

export function describeUnmodelled(chain: LibraryCall[]): Description {
  const last = chain.at(-1)!;
  // By the convention of React, `useThing` only hands something out.
  if (!last.isPromised) return { call: last, isNoise: /^use[A-Z]/.test(last.name) };
  const write = chain.find(({ name }) => WRITES.test(name));
  const read = chain.find(({ name }) => READS.test(name));
  const table = chain.length > 1 ? chain.find(({ name }) => PICKS_TABLE.test(name)) : undefined;
  // With no table, the first links make an object, as `createTransport` does, and the last says what is done.
  const call = (table && (write ?? read)) ?? last;
  const action = WRITES.test(call.name) ? "write" : READS.test(call.name) ? "read" : "send";
  return { call, action, subject: table?.argument(0).constant() };
}
