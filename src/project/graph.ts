// Reachability of types and values over the import graph. It needs neither the compiler nor any file's text.
import { once, remember } from "../base/collections.js";

export interface Files {
  has(file: string): boolean;
  size: number;
}

export interface Graph {
  /** The files in which a value can have a type that `file` declares. Undefined means all files. */
  types(file: string): Files | undefined;
  /** The files that values of `file` can reach: those that some file imports along with it. Undefined means all. */
  values(file: string): Files | undefined;
}

/** The transitive closure of `start` under `next`. */
export function closure(start: Iterable<string>, next: (file: string) => string[] | undefined): Set<string> {
  const all = new Set(start);
  for (const file of all) for (const other of next(file) ?? []) all.add(other);
  return all;
}

/** Each of the project's files, with the indexes in this list of the files that import it. */
export type Importers = [file: string, importers: number[]][];

export function createGraph(importers: Importers, globals: string[]): Graph {
  const places = new Map(importers.map(([file], place) => [file, place]));
  const up = importers.map(([, some]) => some);
  const down = once(() => {
    const all = up.map((): number[] => []);
    for (const [target, some] of up.entries()) for (const importer of some) all[importer]!.push(target);
    return all;
  });

  /** Like `closure`, but over indexes for speed. One flow needs hundreds of closures of thousands of files each. */
  function reached(start: number[], edges: number[][]): Files & { all: number[] } {
    const isReached = new Uint8Array(up.length);
    const all: number[] = [];
    const add = (place: number): void => {
      if (isReached[place] === 0) all.push(place);
      isReached[place] = 1;
    };
    start.forEach(add);
    for (let at = 0; at < all.length; at++) for (const place of edges[all[at]!]!) add(place);
    return { all, size: all.length, has: (file) => isReached[places.get(file) ?? -1] === 1 };
  }

  const everywhere = globals.flatMap((file) => places.get(file) ?? []);
  const seenByAll = once(() => reached(everywhere, down()));
  const types = new Map<string, ReturnType<typeof reached>>();
  const values = new Map<string, Files>();
  const typesOf = (file: string): ReturnType<typeof reached> | undefined =>
    places.has(file) && !seenByAll().has(file)
      ? remember(types, file, () => reached([places.get(file)!], up))
      : undefined;
  return {
    types: typesOf,
    values(file) {
      const above = typesOf(file);
      const inProject = above && remember(values, file, () => reached([...above.all, ...everywhere], down()));
      return inProject && { size: inProject.size, has: (each) => inProject.has(each) || globals.includes(each) };
    },
  };
}

export function numbered(importers: Map<string, string[]>): Importers {
  const places = new Map([...importers.keys()].map((file, place) => [file, place]));
  return [...importers].map(([file, some]) => [file, some.map((each) => places.get(each)!)]);
}
