// Finds the files to read, and the compiler options that hold for each.
import path from "node:path";
import { SeqdocError } from "../base/error.js";
import { isInside, relativePath, toPosix } from "../base/files.js";
import { CONFIG_FILE } from "../base/package.js";
import type { Config } from "../config/load.js";
import type { Source } from "../config/schema.js";
import type { Disk } from "./disk.js";
import { isTestPath } from "./paths.js";
import { createTsconfigReader, type Unit } from "./tsconfig.js";
import type { Workspace } from "./workspaces.js";

const BUILT = ["dist", "build", "out", "coverage"];

type Patterns = Pick<Source, "include" | "exclude"> & { files?: never[]; references?: never[] };

export function findUnits(
  disk: Disk,
  config: Config,
  workspaces: Map<string, Workspace>,
  isIgnored: (file: string) => boolean,
): Unit[] {
  const root = toPosix(config.root);
  const units: Unit[] = [];
  const visited = new Set<string>();
  const reader = createTsconfigReader(disk, workspaces);
  const firstIn = (folder: string, ...names: string[]): string | undefined =>
    names.map((name) => `${folder}/${name}`).find((file) => disk.isFile(file));
  const tsconfigIn = (folder: string): string | undefined => firstIn(folder, "tsconfig.json", "jsconfig.json");

  function addTsconfig(file: string, overrides: Patterns = {}): void {
    const key = file + JSON.stringify(overrides);
    if (visited.has(key)) return;
    visited.add(key);
    const unit = reader.read(file, overrides);
    units.push(unit);
    for (const reference of unit.references) {
      if (disk.isFile(reference)) addTsconfig(reference);
      else unit.missing.push(relativePath(root, reference));
    }
  }

  function addFolder(folder: string, patterns: Patterns = {}): void {
    const own = tsconfigIn(folder);
    if (own) return addTsconfig(own, patterns);
    if (!patterns.include && !patterns.exclude) addNested(folder);
    const exclude = patterns.exclude ?? (patterns.include ? [] : [...BUILT, "*.min.js"].map((name) => `**/${name}`));
    // A workspace package with no tsconfig is compiled by the one above it.
    const base = [folder, root].map((each) => firstIn(each, "tsconfig.json", "tsconfig.base.json")).find(Boolean);
    units.push(reader.forFolder(folder, base, { ...patterns, exclude }));
  }

  function addNested(parent: string): void {
    for (const name of disk.list(parent).directories) {
      const folder = `${parent}/${name}`;
      if (name.startsWith(".") || BUILT.includes(name) || isIgnored(`${folder}/`)) continue;
      if (isTestPath(`${relativePath(root, folder)}/`) || disk.realPath(folder) !== folder) continue;
      const own = tsconfigIn(folder);
      if (own) unlessBroken(() => addTsconfig(own));
      else addNested(folder);
    }
  }

  for (const { tsconfig, root: tree, include, exclude } of config.sources ?? []) {
    const patterns = { ...(include && { include, files: [], references: [] }), ...(exclude && { exclude }) };
    const folder = disk.realPath(toPosix(path.resolve(root, tree ?? ".")));
    if (!disk.isFolder(folder)) {
      throw new SeqdocError(`The source \`${tree}\` is not a folder. Is it installed?`, { file: CONFIG_FILE });
    }
    const named = tsconfig && toPosix(path.resolve(folder, tsconfig));
    if (named) addTsconfig(disk.isFolder(named) ? `${named}/tsconfig.json` : named, patterns);
    else addFolder(folder, patterns);
  }
  if (!config.sources) {
    for (const { folder } of workspaces.values()) if (folder !== root && isInside(root, folder)) addFolder(folder);
    addFolder(root);
  }
  for (const { folder } of workspaces.values()) {
    // A package beside the project is read only as far as it is imported, and only its options matter.
    if (units.some((unit) => unit.folder === folder)) continue;
    unlessBroken(() => addFolder(folder, { include: [], files: [], references: [] }));
  }
  return units;
}

/** A tsconfig that nothing names may be a template, or belong to code that no flow reaches. */
function unlessBroken(add: () => void): void {
  try {
    add();
  } catch (error) {
    if (!(error instanceof SeqdocError)) throw error;
  }
}
