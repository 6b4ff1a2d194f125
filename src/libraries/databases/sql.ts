// The verb and the table of a statement of SQL.
import type { Expression, LibraryCall } from "../code.js";
import type { Action, Change, Row } from "../model.js";
import type { FurtherEffect } from "../runs.js";
import { changeOf } from "../verbs.js";

export interface Statement {
  verb: string;
  table?: string;
  action: Action;
  change?: Change;
  /** What it does to other tables: in a `with`, a join or a further statement. */
  others?: Statement[];
}

const COMMENTS_AND_STRINGS = /--[^\n]*|\/\*.*?\*\/|'[^']*'/gs;
/** These functions have a `from` that names no table. */
const OTHER_FROM = /\b(extract|substring|trim|overlay)\s*\([^()]*\)|\bdistinct\s+from\b/gi;
const VERB =
  /^[\s(]*(select|with|values|show|explain|insert|replace|update|delete|merge|truncate|create|alter|drop|call|set|begin|start|commit|rollback|savepoint|release|lock|listen|notify|refresh|vacuum|analyze|copy|grant|revoke|pragma)\b/i;
const WRITE =
  /\b(?:(insert|replace|merge)\s+(?:\w+\s+){0,2}?into|(?<!\b(?:do|key|for)\s+)(update)(?=\s+(?:\S+\s+){1,4}?set\b)|(delete)\s+from|(truncate)(?:\s+table)?)\s+(?:only\s+)?([^\s(),;]+)/gi;

const DEFINES = /^\s*(?:create|alter|drop)\s+table\s+(?:if\s+(?:not\s+)?exists\s+)?([^\s(),;]+)/i;
const UPSERT = /\b(do\s+update|on\s+duplicate\s+key|or\s+replace)\b/i;

const SELECTED_FUNCTION = /(?:\bselect\s|,)\s*([\w."]+)\s*\(/gi;
/** The database's own functions that change no data. */
const CHANGES_NOTHING = new RegExp(
  `^(${[
    "exists|not|distinct|cast|coalesce|nullif|greatest|least|array|row|count|concat|lower|upper|length|round|random|md5",
    "now|date|datetime|\\w*timestamp|(sqlite_)?version|database|current_\\w+|currval|lastval|last_insert_\\w+|changes|found_rows",
    "(to|jsonb?|st|has)_\\w+|gen_random_uuid|uuid\\w*|set_config|hashtext\\w*|(get|release)_lock",
    "pg_(\\w*advisory\\w+|\\w*size\\w*|is_\\w+|get_\\w+|sleep|backend_pid)",
  ].join("|")})$`,
  "i",
);

function tableName(written: string | undefined): string | undefined {
  const name = written?.replace(/["`[\]]/g, "");
  return name && /^[\w.]+$/.test(name) ? name : undefined;
}

/** The tables that it reads, with the outermost query's first. Names that `with` defines are left out. */
function tablesRead(text: string): (string | undefined)[] {
  const defined = new Set([...text.matchAll(/(\w+)"?\s+as\s+(?:\w+\s+){0,2}\(/gi)].map(([, name]) => name));
  const found: { depth: number; table?: string }[] = [];
  let depth = 0;
  for (const [token, written] of text.matchAll(
    /[()]|\b(?<!delete\s+)(?:from|join)\s+(?!lateral\b)([^\s(),;]+)(?![^\s),;])/gi,
  )) {
    if (written === undefined) depth += token === "(" ? 1 : -1;
    else if (!defined.has(tableName(written))) found.push({ depth, table: tableName(written) });
  }
  return found.toSorted((a, b) => a.depth - b.depth).map(({ table }) => table);
}

function writesIn(text: string): Statement[] {
  return Array.from(text.matchAll(WRITE), (write) => {
    const verb = write.slice(1).find(Boolean)!.toLowerCase();
    const isUpsert = verb !== "delete" && verb !== "update" && UPSERT.test(text);
    return { verb, table: tableName(write[5]), action: "write", change: isUpsert ? undefined : changeOf(verb) };
  });
}

/** The function that a `select` with no `from` runs, which is usually for its side effects. */
function functionRunBy(text: string): string | undefined {
  const names = /\bfrom\b/i.test(text)
    ? []
    : Array.from(text.matchAll(SELECTED_FUNCTION), ([, name]) => tableName(name));
  return names.find((name) => name && !CHANGES_NOTHING.test(name));
}

export function parseStatement(sql: string): Statement | undefined {
  const text = sql.replace(COMMENTS_AND_STRINGS, " ").replace(OTHER_FROM, " ");
  const verb = VERB.exec(text)?.[1]!.toLowerCase();
  if (!verb) return undefined;
  if (/^(values|show|explain)$/.test(verb)) return { verb, action: "read" };
  // A stored procedure may do anything.
  if (verb === "call") return { verb, action: "unknown" };
  const isQuery = /^(select|with|insert|replace|merge|update|delete|truncate|begin|start)$/.test(verb);
  const reads = tablesRead(text).map((table): Statement => ({ verb: "select", table, action: "read" }));
  const writes = isQuery ? writesIn(text) : [];
  const isRead = writes.length === 0 && (verb === "select" || verb === "with");
  const [main, ...others] = writes.length > 0 || isRead ? [...writes, ...reads] : [];
  if (main) return { ...main, others: others.filter(({ table }) => table !== undefined) };
  const run = isRead ? functionRunBy(text) : undefined;
  if (run) return { verb: "select", table: run, action: "unknown" };
  return isRead
    ? { verb: "select", action: "read" }
    : { verb, table: tableName(DEFINES.exec(text)?.[1]), action: "write", change: changeOf(verb) };
}

export function furtherEffect({ verb, table, action, change }: Statement): FurtherEffect {
  return { kind: "effect", label: verb, subject: table, action, change };
}

/** Parses SQL that is given as a string, in an object, or as the result of a tag. */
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
    runs: (call) => statementIn(sqlOf(call))?.others?.map(furtherEffect) ?? [],
  };
}

/** For calls that send what the call before them was given: `prepare(sql).run()`. */
export function sqlBefore({ receiver }: LibraryCall): Expression {
  return receiver.calls.findLast(({ name }) => /^(prepare|query|sql|raw)$/.test(name))!.argument(0);
}
