// Which files can know of a file's declarations, told from the imports alone. A look-up need not parse the others.
import { once, remember } from "../base/collections.js";
import type { Disk } from "./disk.js";
import type { Layout } from "./layout.js";
import { bindingsIn, type Binding } from "./imports.js";

export interface Reach {
  /** The files that can name what `file` exports. All can, if this gives nothing. */
  names(file: string): Set<string> | undefined;
  /** The files in which a value can have a type that `file` declares. All, if this gives nothing. */
  types(file: string): Set<string> | undefined;
  /** The files that its values can get to: those that some file imports along with it. All, if this gives nothing. */
  values(file: string): Set<string> | undefined;
  /** What files call the default export of `file`. It may hold a few names too many. */
  defaultNames(file: string): string[];
}

export function createReach(disk: Disk, { importers, modules, files }: Layout, globals: Set<string>): Reach {
  const known = new Set(files);
  const bindings = new Map<string, (Binding & { target: string | undefined })[]>();
  const bindingsOf = (importer: string, target: string): Binding[] =>
    remember(bindings, importer, () =>
      bindingsIn(disk.source(importer) ?? "").map((each) => ({
        ...each,
        target: modules.resolve(each.specifier, importer, each.kind),
      })),
    ).filter((each) => each.target === target);

  /** `file`, and the importers of each that `passesOn`. */
  function closure(file: string, passesOn: (importer: string, target: string) => boolean): Set<string> {
    const all = new Set([file]);
    for (const target of all) {
      for (const importer of importers.get(target) ?? [])
        if (!all.has(importer) && passesOn(importer, target)) all.add(importer);
    }
    return all;
  }
  const exportersOf = (file: string): string[] => [
    ...closure(file, (importer, target) => bindingsOf(importer, target).some(({ isPassedOn }) => isPassedOn)),
  ];

  const names = new Map<string, Set<string> | undefined>();
  const types = new Map<string, Set<string> | undefined>();
  const values = new Map<string, Set<string> | undefined>();
  const imports = once(() => {
    const all = new Map<string, string[]>();
    for (const [target, some] of importers) for (const importer of some) remember(all, importer, () => []).push(target);
    return all;
  });
  const reach: Reach = {
    names: (file) =>
      remember(names, file, () =>
        globals.has(file) || !known.has(file)
          ? undefined
          : new Set([file, ...exportersOf(file).flatMap((each) => importers.get(each) ?? [])]),
      ),
    types: (file) =>
      remember(types, file, () => {
        const all = closure(file, () => true);
        return !known.has(file) || [...globals].some((each) => all.has(each)) ? undefined : all;
      }),
    values: (file) =>
      remember(values, file, () => {
        const above = reach.types(file);
        const all = above && new Set([...above, ...globals]);
        for (const each of all ?? []) for (const target of imports().get(each) ?? []) all!.add(target);
        return all;
      }),
    defaultNames(file) {
      const all = exportersOf(file).flatMap((exporter) =>
        (importers.get(exporter) ?? []).flatMap((importer) => bindingsOf(importer, exporter)),
      );
      return [...new Set(all.flatMap(({ defaultNames }) => defaultNames))];
    },
  };
  return reach;
}
