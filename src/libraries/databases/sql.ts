// The verb and the table of a statement of SQL.
import type { Expression, LibraryCall } from "../code.js";
import type { Action, Change, Row } from "../model.js";
import { changeOf } from "../verbs.js";

export interface Statement {
  verb: string;
  table?: string;
  action: Action;
  change?: Change;
}

const COMMENTS_AND_STRINGS = /--[^\n]*|\/\*.*?\*\/|'[^']*'/gs;
/** These functions have a `from` that names no table. */
const OTHER_FROM = /\b(extract|substring|trim|overlay)\s*\([^()]*\)|\bdistinct\s+from\b/gi;
const VERB =
  /^[\s(]*(select|with|values|show|explain|insert|replace|update|delete|merge|truncate|create|alter|drop|call|set|begin|start|commit|rollback|savepoint|release|lock|listen|notify|refresh|vacuum|analyze|copy|grant|revoke|pragma)\b/i;
const WRITE =
  /\b(?:(insert|replace|merge)\s+(?:\w+\s+){0,2}?into|(update)(?=\s+(?:\S+\s+){1,4}?set\b)|(delete)\s+from|(truncate)(?:\s+table)?)\s+(?:only\s+)?([^\s(,;]+)/i;

const UPSERT = /\b(do\s+update|on\s+duplicate\s+key|or\s+replace)\b/i;

function tableName(written: string | undefined): string | undefined {
  const name = written?.replace(/["`[\]]/g, "");
  return name && /^[\w.]+$/.test(name) ? name : undefined;
}

/** The table of the outermost query that has one. A name that `with` defines is none. */
function tableRead(text: string): string | undefined {
  const defined = new Set([...text.matchAll(/(\w+)"?\s+as\s+(?:\w+\s+){0,2}\(/gi)].map(([, name]) => name));
  const found: { depth: number; table?: string }[] = [];
  let depth = 0;
  for (const [token, written] of text.matchAll(/[()]|\bfrom\s+([^\s(),;]+)/gi)) {
    if (written === undefined) depth += token === "(" ? 1 : -1;
    else if (!defined.has(tableName(written))) found.push({ depth, table: tableName(written) });
  }
  return found.toSorted((a, b) => a.depth - b.depth)[0]?.table;
}

export function parseStatement(sql: string): Statement | undefined {
  const text = sql.replace(COMMENTS_AND_STRINGS, " ").replace(OTHER_FROM, " ");
  const verb = VERB.exec(text)?.[1]!.toLowerCase();
  if (!verb) return undefined;
  const write = /^(with|insert|replace|merge|update|delete|truncate)$/.test(verb) ? WRITE.exec(text) : undefined;
  if (write) {
    const written = write.slice(1).find(Boolean)!.toLowerCase();
    const change = UPSERT.test(text) ? undefined : changeOf(written);
    return { verb: written, table: tableName(write[5]), action: "write", change };
  }
  if (verb === "select" || verb === "with") return { verb: "select", table: tableRead(text), action: "read" };
  if (/^(values|show|explain)$/.test(verb)) return { verb, action: "read" };
  // A stored procedure may do anything.
  return verb === "call" ? { verb, action: "unknown" } : { verb, action: "write", change: changeOf(verb) };
}

/** SQL comes as a text, in an object, or as what a tag made of it. */
export function statementIn(given: Expression): Statement | undefined {
  const tagged = given.origins()[0]?.calls.at(-1)?.argument(0);
  const text = [given, tagged, given.property("text"), given.property("sql")].map((each) => each?.template());
  return parseStatement(text.find(Boolean) ?? "");
}

/** A row for calls that send SQL. */
export function sqlRow(methods: string, sqlOf = (call: LibraryCall): Expression => call.argument(0)): Row {
  return {
    methods,
    effect: (call) => statementIn(sqlOf(call))?.action ?? "unknown",
    change: (call) => statementIn(sqlOf(call))?.change,
    label: (call) => statementIn(sqlOf(call))?.verb,
    subject: (call) => statementIn(sqlOf(call))?.table,
  };
}

/** For calls that send what the call before them was given: `prepare(sql).run()`. */
export function sqlBefore({ receiver }: LibraryCall): Expression {
  return receiver.calls.findLast(({ name }) => /^(prepare|query|sql|raw)$/.test(name))!.argument(0);
}
