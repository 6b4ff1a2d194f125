// Which files are the project's own and what they import, found without parsing them.
import { compareText, remember } from "../base/collections.js";
import type { Config } from "../config/config.js";
import { ts } from "../syntax/compiler.js";
import type { Disk } from "./disk.js";
import { unusedModels } from "./unused-models.js";
import { describeGaps } from "./gaps.js";
import { createIgnoreTest } from "./ignored.js";
import { createModules, type Modules } from "./modules.js";
import { createPaths, type Paths } from "./paths.js";
import { importsIn, mayDeclareGlobals } from "./imports.js";
import type { Unit } from "./tsconfig.js";
import { findUnits } from "./units.js";
import { findWorkspaces, withDependenciesOf, type Workspace } from "./workspaces.js";

export interface Layout {
  units: Unit[];
  paths: Paths;
  modules: Modules;
  workspaces: Map<string, Workspace>;
  /** The files that the tsconfigs name, except tests and ignored files, and the project files that they import. */
  files: string[];
  /** Those of `files` which may matter without being imported. */
  globals: string[];
  /** The files that may import each of `files`. */
  importers: Map<string, string[]>;
  /** A one-line warning about what was not found or not read. */
  warning: string | undefined;
}

/** Whether the compiler may read a file. Packages and ignored files are not read, since they vary between machines. */
export function isReadable(paths: Paths, file: string): boolean {
  return /\.[cm]?[jt]sx?$/.test(file) && paths.isOwn(file) && !paths.isIgnored(file);
}

export function findLayout(disk: Disk, config: Config): Layout {
  const declared = findWorkspaces(disk);
  const isIgnored = createIgnoreTest(disk, config);
  const found = findUnits(disk, config, declared, isIgnored);
  const { units } = found;
  const folders = units.flatMap(({ folder, isRead }) => (isRead ? folder : []));
  const workspaces = withDependenciesOf(disk, folders, declared);
  const paths = createPaths(
    disk,
    config,
    units.filter(({ isRead }) => isRead),
    isIgnored,
  );
  const modules = createModules(disk, units, workspaces, paths.isIgnored);
  const named = [...new Set(units.flatMap(({ files, isRead }) => (isRead ? files : [])))];
  const files = new Set(named.filter((file) => isReadable(paths, file) && !paths.isTest(file)));
  const importers = new Map([...files].map((file): [string, string[]] => [file, []]));

  // An import in a comment or a string must not bring a file in.
  const scanned = new Map<string, string[]>();
  const reallyImports = (file: string, specifier: string): boolean =>
    remember(scanned, file, () =>
      ts.preProcessFile(disk.read(file) ?? "", true, true).importedFiles.map(({ fileName }) => fileName),
    ).includes(specifier);

  for (const file of files) {
    for (const { specifier, kind } of importsIn(disk.source(file) ?? "")) {
      const target = modules.resolve(specifier, file, kind);
      if (target === undefined || !isReadable(paths, target)) continue;
      if (files.has(target) || reallyImports(file, specifier)) {
        for (const each of [target, modules.resolve("", target, "types") ?? []].flat()) {
          files.add(each);
          remember(importers, each, () => []).push(file);
        }
      }
    }
  }
  const sorted = [...files].sort(compareText);
  const globals = sorted.filter((file) => mayDeclareGlobals(file, disk.source(file) ?? ""));
  return {
    units: units.filter(({ isRead }) => isRead),
    paths,
    modules,
    workspaces,
    files: sorted,
    globals,
    importers,
    warning:
      [describeGaps(found, files.size), unusedModels(disk, config, paths, sorted)].filter(Boolean).join(" ") ||
      undefined,
  };
}
