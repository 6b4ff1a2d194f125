// The names that a table has, in the code and in the database.
import { uniqueBy } from "../../base/collections.js";
import { shownSubject } from "../../base/secrets.js";
import type { LibraryCall } from "../../libraries/code.js";
import { librariesOf } from "../../libraries/rows.js";
import type { Tracer } from "../values/value.js";
import { searchIn } from "./search.js";

/** A schema is looked for down to this many folders. */
const FOLDERS = [0, 1, 2, 3, 4, 5].map((depth) => "*/".repeat(depth));

/** @param chain The calls that make the query. */
export function tableNames(tracer: Tracer, chain: LibraryCall[], subject: string): string[] {
  const { project } = tracer;
  const last = chain.at(-1)!;
  const tables = librariesOf(last.receiver.package).flatMap(({ name, tables: declared }) => {
    if (!declared) return [];
    const { files } = declared;
    const schemas = (): string[] => (files ? project.textsAt(FOLDERS.map((folder) => folder + files)) : []);
    return [
      ...(declared.usedBy?.([...last.receiver.calls, last]) ?? []),
      ...project.memo(`tables ${name}`, tracer, () => declared.all(searchIn(tracer), schemas())),
    ];
  });
  const isIt = (names: (string | undefined)[]): boolean =>
    names.some((name) => name?.toLowerCase() === subject.toLowerCase());
  const names = [subject, ...tables.filter(isIt).flat()].flatMap((name) => shownSubject(name) ?? []);
  return uniqueBy(names, (name) => name.toLowerCase());
}
