// What the models of databases share.
import type { Expression, LibraryCall } from "../code.js";
import { firstConstant, type Row } from "../model.js";
import type { FurtherEffect, Run } from "../runs.js";
import { changeOf } from "../verbs.js";

/** These calls put a query inside another. */
export const TAKES_SUBQUERY =
  /^(as|sql|raw|select|from|with\w*|union\w*|intersect\w*|except\w*|\w*[wW]here\w*|\w*[jJ]oin\w*|(not)?[eE]xists|(in|notIn)Array|eq|ne|[gl]te?)$/;

/** The call that starts a query in a builder. */
const QUERY_VERB = /^(select|insert|update|delete)(Distinct|From|Into|Table)?$/;

/**
 * Given the names in any builder's chain, the indexes of the call that starts a query and of the one that takes its
 * table.
 */
export function queryIn(names: string[]): { start: number; table: number } | undefined {
  const start = names.findIndex((name) => QUERY_VERB.test(name));
  if (start < 0 || start === names.length - 1) return undefined;
  return { start, table: names.includes("from") ? names.indexOf("from") : start };
}

/** Whether a builder's query is sent by itself, as opposed to being a subquery or only being printed. */
export function isSent(call: LibraryCall): boolean {
  const { links, passedTo } = call.destination();
  return (
    !links.some((name) => /^(as|toSQL|toQuery|toString|prepare)$/.test(name)) && !TAKES_SUBQUERY.test(passedTo ?? "")
  );
}

/** `person` for `person as p`. */
export function withoutAlias(table: Expression): string | undefined {
  return table.constant()?.split(" ")[0];
}

/** The declared name of the single class or package export that a value is, whatever its variable is called. */
export function declaredAs(given: Expression): string | undefined {
  const classes = given.lineage().filter((type) => type.mayBe(given));
  const exports = given.origins().filter(({ path }) => !path.includes("("));
  const names = new Set([...classes.map((type) => type.name()), ...exports.map(({ path }) => path.split(".").at(-1))]);
  return (names.size === 1 && [...names][0]) || undefined;
}

/** The name that a package gives by default to a model's table. Only regular plurals and a few others are known. */
export function pluralOf(name: string | undefined): string | undefined {
  const irregular = name?.replace(/(p)erson$/i, "$1eople").replace(/(child)$/i, "$1ren");
  if (name === undefined || irregular !== name) return irregular;
  if (/(ss|us|x|z|ch|sh)$/.test(name)) return `${name}es`;
  return name.endsWith("s") ? name : `${name.replace(/(?<![aeiou])y$/, "ie")}s`;
}

/** A function of the project that the library runs before or after a query. */
export function hook(fn: Expression, name: string, ...given: Expression[]): Run {
  return {
    kind: "run",
    functions: [fn],
    name,
    arguments: given.length > 0 ? given : undefined,
    how: "awaited",
    isHook: true,
  };
}

/** Whether a builder's write is sent. One in a `with` is, as part of another query. */
export function isWriteSent(call: LibraryCall): boolean {
  return (
    isSent(call) ||
    (/^(as|with\w*)$/.test(call.destination().passedTo ?? "") && !call.destination().links.includes("toSQL"))
  );
}

const READS_SCHEMA = /^(has|show|describe|select|rawSelect|tableExists|get(?!MemorySql|Replication))/;
const CHANGES_SCHEMA =
  /^(create(?!Query)|drop|add|remove|rename|change|alter|refresh|update|upsert|insert|delete|increment|bulk|clear(?!Sql))/;

/** One chain may make several changes, and its arrow names only the last. */
function earlierChanges({ receiver }: LibraryCall): FurtherEffect[] {
  return receiver.calls
    .filter(({ name }) => CHANGES_SCHEMA.test(name))
    .map((link) => ({
      kind: "effect",
      action: "write",
      label: link.name,
      subject: firstConstant(link),
      change: changeOf(link.name),
    }));
}

/** The rows for an object that changes the schema, such as a migration's. Its methods are classified by their names. */
export function schemaRows(on: RegExp): Row[] {
  const named = (verbs: RegExp): Row => ({
    methods: "*",
    on,
    when: ({ name }) => verbs.test(name),
    subject: firstConstant,
  });
  return [
    { ...named(READS_SCHEMA), effect: "read" },
    { ...named(CHANGES_SCHEMA), effect: "write", callback: "now", runs: earlierChanges },
  ];
}

/** The tables that a builder's query joins. */
export function joinedTables(tableOf: (given: Expression) => string | undefined): Row["runs"] {
  return (_call, _search, last) =>
    [...last.receiver.calls, last]
      .filter(({ name }) => /^(join|\w+Join(Lateral)?)$/.test(name))
      .flatMap((join) => tableOf(join.argument(0)) ?? [])
      .map((subject) => ({ kind: "effect", action: "read", label: "join", subject }));
}
