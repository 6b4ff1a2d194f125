// The names that a table has, in the code and in the database.
import { uniqueBy } from "../../base/collections.js";
import { shownSubject } from "../../base/secrets.js";
import type { LibraryCall } from "../../libraries/code.js";
import { librariesOf } from "../../libraries/rows.js";
import type { Tracer } from "../values/value.js";
import { searchIn } from "./search.js";

/** @param chain The calls that make the query. */
export function tableNames(tracer: Tracer, packageName: string, chain: LibraryCall[], subject: string): string[] {
  const query = chain.slice(-1).flatMap((last) => [...last.receiver.calls, last]);
  const tables = librariesOf(packageName).flatMap(({ name, tables: declared }) => {
    if (!declared) return [];
    return [
      ...(declared.usedBy?.(query) ?? []),
      ...tracer.project.memo(`tables ${name}`, tracer, () => declared.all(searchIn(tracer))),
    ];
  });
  const isIt = (names: (string | undefined)[]): boolean =>
    names.some((name) => name?.toLowerCase() === subject.toLowerCase());
  const names = [subject, ...tables.filter(isIt).flat()].flatMap((name) => shownSubject(name) ?? []);
  return uniqueBy(names, (name) => name.toLowerCase());
}
