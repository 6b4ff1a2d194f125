// Finds from the imports alone which files can see a file's declarations, so that a look-up can skip the others.
import { remember } from "../base/collections.js";
import type { Disk } from "./disk.js";
import { closure, createGraph, numbered, type Graph } from "./graph.js";
import type { Layout } from "./layout.js";
import { bindingsIn, type Binding } from "./imports.js";

export interface Reach extends Graph {
  /** The files that can name what `file` exports. Undefined means all files. */
  names(file: string): Set<string> | undefined;
  /** The names under which files import the default export of `file`. It may include a few too many. */
  defaultNames(file: string): string[];
}

export function createReach(disk: Disk, { importers, modules }: Layout, globals: string[]): Reach {
  const bindings = new Map<string, (Binding & { target: string | undefined })[]>();
  const bindingsOf = (importer: string, target: string): Binding[] =>
    remember(bindings, importer, () =>
      bindingsIn(disk.source(importer) ?? "").map((each) => ({
        ...each,
        target: modules.resolve(each.specifier, importer, each.kind),
      })),
    ).filter((each) => each.target === target);

  const exportersOf = (file: string): string[] => [
    ...closure([file], (target) =>
      importers.get(target)?.filter((importer) => bindingsOf(importer, target).some(({ isPassedOn }) => isPassedOn)),
    ),
  ];

  const names = new Map<string, Set<string> | undefined>();
  return {
    ...createGraph(numbered(importers), globals),
    names: (file) =>
      remember(names, file, () =>
        globals.includes(file) || !importers.has(file)
          ? undefined
          : new Set([file, ...exportersOf(file).flatMap((each) => importers.get(each) ?? [])]),
      ),
    defaultNames(file) {
      const all = exportersOf(file).flatMap((exporter) =>
        (importers.get(exporter) ?? []).flatMap((importer) => bindingsOf(importer, exporter)),
      );
      return [...new Set(all.flatMap(({ defaultNames }) => defaultNames))];
    },
  };
}
