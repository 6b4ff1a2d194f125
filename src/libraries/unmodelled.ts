// The default for a package that has no model.
import type { LibraryCall } from "./code.js";
import type { Description } from "./describe.js";

const READS = /^(get|list|find|read|retrieve|select|search|count|fetch|query|exists|has|describe)(?![a-z])/;
const WRITES = /^(insert|update|upsert|delete|remove|create|save|set|add|put|patch|replace|write|apply)(?![a-z])/;
/** Clients of stores pick a table or its like with one of these. */
const PICKS_TABLE = /^(from|into|table|collection|bucket|topic|index)$|(From|Into|Table)$/;
/** The call that starts a query in a builder. */
export const QUERY_VERB = /^(select|insert|update|delete)(Distinct|From|Into|Table)?$/;

export function describeUnmodelled(chain: LibraryCall[]): Description {
  const last = chain.at(-1)!;
  // By the convention of React, `useThing` only hands something out.
  if (!last.isPromised) return { call: last, isNoise: /^use[A-Z]/.test(last.name) };
  const write = chain.find(({ name }) => WRITES.test(name));
  const read = chain.find(({ name }) => READS.test(name));
  const table = chain.length > 1 ? chain.find(({ name }) => PICKS_TABLE.test(name)) : undefined;
  // With no table, the first links make an object, as `createTransport` does, and the last says what is done.
  const call = (table && (write ?? read)) ?? last;
  const verb = call.name.replace(/^./, (first) => first.toLowerCase());
  const action = WRITES.test(verb) ? "write" : READS.test(verb) ? "read" : "send";
  return {
    call,
    action,
    isPresumed: !table,
    subject: table?.argument(0).constant() ?? kindOf(chain) ?? commandOf(last),
  };
}

/** `Pod` in `client(Pod).list()`: a chain that starts from a class is about that class. */
function kindOf([first, second]: LibraryCall[]): string | undefined {
  const name = second && !first!.isNew && first!.arguments.length === 1 ? first!.argument(0).name() : undefined;
  return name && /^[A-Z]+[a-z][A-Za-z\d]*$/.test(name) ? name : undefined;
}

/** `PutObjectCommand` in `client.send(new PutObjectCommand(…))`. */
function commandOf(call: LibraryCall): string | undefined {
  const made = call.arguments.length === 1 ? call.argument(0).origins()[0]?.calls.at(-1) : undefined;
  return made?.isNew && made.name !== "()" ? made.name : undefined;
}
