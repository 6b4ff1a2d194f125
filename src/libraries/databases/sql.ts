// The verb and the table of a statement of SQL.
import type { LibraryCall } from "../code.js";
import type { Row } from "../model.js";

const WRITE =
  /\b(insert\s+into|update(?=\s+\S+\s+(?:\w+\s+){0,2}set\b)|delete\s+from|truncate(?:\s+table)?|merge\s+into)\s+([^\s(,;]+)/i;
const READ = /^\W*(?:select|with)\b(?:.*?\bfrom\s+([^\s(,;]+))?/is;

function statementOf(call: LibraryCall): { verb: string; table?: string; writes: boolean } | undefined {
  const given = call.argument(0);
  const text = given.template() ?? given.property("text").template();
  const [, verb, written] = WRITE.exec(text ?? "") ?? [];
  const read = READ.exec(text ?? "");
  const table = (written ?? read?.[1])?.replace(/["`']/g, "");
  const word = verb ?? (read ? "select" : text?.trim().match(/^[a-z]+/i)?.[0]);
  if (!word) return undefined;
  return {
    verb: word.split(/\s/)[0]!.toLowerCase(),
    table: table && /^[\w.]+$/.test(table) ? table : undefined,
    writes: verb !== undefined || !read,
  };
}

/** A row for calls whose first argument is SQL. A statement that cannot be read is taken to write. */
export function sqlRow(methods: string, more: Partial<Row> = {}): Row {
  return {
    methods,
    effect: (call) => (statementOf(call)?.writes === false ? "read" : "write"),
    label: (call) => statementOf(call)?.verb,
    subject: (call) => statementOf(call)?.table,
    ...more,
  };
}
