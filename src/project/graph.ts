// How far types and values can get along the imports. It needs no compiler, and no file's text.
import { once, remember } from "../base/collections.js";

export interface Graph {
  /** The files in which a value can have a type that `file` declares. All, if this gives nothing. */
  types(file: string): Set<string> | undefined;
  /** The files that its values can get to: those that some file imports along with it. All, if this gives nothing. */
  values(file: string): Set<string> | undefined;
}

/** `start`, and all that `next` leads to from there. */
export function closure(start: Iterable<string>, next: (file: string) => string[] | undefined): Set<string> {
  const all = new Set(start);
  for (const file of all) for (const other of next(file) ?? []) all.add(other);
  return all;
}

/** @param importers For each file of the project, those that import it. */
export function createGraph(importers: Map<string, string[]>, globals: string[]): Graph {
  const imports = once(() => {
    const all = new Map<string, string[]>();
    for (const [target, some] of importers) for (const importer of some) remember(all, importer, () => []).push(target);
    return all;
  });
  const seenByAll = once(() => closure(globals, (file) => imports().get(file)));
  const types = new Map<string, Set<string>>();
  const values = new Map<string, Set<string>>();
  const graph: Graph = {
    types: (file) =>
      importers.has(file) && !seenByAll().has(file)
        ? remember(types, file, () => closure([file], (each) => importers.get(each)))
        : undefined,
    values(file) {
      const above = graph.types(file);
      return above && remember(values, file, () => closure([...above, ...globals], (each) => imports().get(each)));
    },
  };
  return graph;
}
