// Finds the files to read, and the compiler options that hold for each.
import path from "node:path";
import { once, uniqueBy } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { isInside, relativePath, toPosix } from "../base/files.js";
import { CONFIG_FILE } from "../base/package.js";
import type { Config } from "../config/config.js";
import type { Source } from "../config/schema.js";
import { filesRunIn } from "./conventions.js";
import { createLinks } from "./links.js";
import { isTestPath } from "./paths.js";
import { TSCONFIG, UNREAD, type Disk } from "./disk.js";
import { createTsconfigReader, type Unit } from "./tsconfig.js";
import type { Workspace } from "./workspaces.js";

const BUILT = ["dist", "build", "out", "coverage"];

/** Matches the folders of code that is not part of the product. */
const ASIDE =
  /^(.*[-_])?(examples?|samples?|demos?|templates?|playgrounds?|sandbox|bench(marks?)?|docs?|website|vendor|third[-_]party)$/i;

type Patterns = Pick<Source, "include" | "exclude"> & { files?: never[]; references?: never[] };

export interface FoundUnits {
  units: Unit[];
  /** What is wrong with each tsconfig that was passed over. */
  skipped: string[];
  /** Files whose code seqdoc cannot read. */
  unread: string[];
}

export function findUnits(
  disk: Disk,
  config: Config,
  workspaces: Map<string, Workspace>,
  isIgnored: (file: string) => boolean,
): FoundUnits {
  const root = toPosix(config.root);
  const units: Unit[] = [];
  const skipped: string[] = [];
  const unread: string[] = [];
  const searched = new Set<string>();
  const visited = new Set<string>();
  const reader = createTsconfigReader(disk, createLinks(disk, workspaces));
  const firstIn = (folder: string, ...names: string[]): string | undefined =>
    names.map((name) => `${folder}/${name}`).find((file) => disk.isFile(file));
  const tsconfigIn = (folder: string): string | undefined => firstIn(folder, "tsconfig.json", "jsconfig.json");

  function addTsconfig(file: string, overrides: Patterns = {}, isRead = true): void {
    const key = file + JSON.stringify(overrides);
    if (visited.has(key)) return;
    visited.add(key);
    const unit = { ...reader.read(file, overrides), isRead };
    units.push(unit);
    for (const reference of unit.references) {
      if (disk.isFile(reference)) addTsconfig(reference, {}, isRead);
      else unit.missing.push(relativePath(root, reference));
    }
  }

  function addFolder(folder: string, patterns: Patterns = {}): void {
    const own = tsconfigIn(folder);
    if (!patterns.include && !patterns.exclude) searched.add(folder);
    if (own) addTsconfig(own, patterns);
    // A framework may generate the tsconfigs that name the files. Until it has, all of them are read.
    const absent =
      units.find(({ file }) => file && file === own)?.references.filter((file) => !disk.isFile(file)) ?? [];
    if (own && absent.length === 0) return;
    const exclude = patterns.exclude ?? (patterns.include ? [] : [...BUILT, "*.min.js"].map((name) => `**/${name}`));
    // A workspace package with no tsconfig is compiled by the one above it.
    const base = [folder, root].map((each) => firstIn(each, "tsconfig.json", "tsconfig.base.json")).find(Boolean);
    units.push(reader.forFolder(folder, [...(base ? [base] : []), ...absent], { ...patterns, exclude }));
  }

  /** Adds the tsconfigs of subfolders. If one above covers the files, that of an example only supplies options. */
  function addNested(parent: string, isCovered: boolean, isAside = false): void {
    const { files, directories } = disk.list(parent);
    unread.push(...files.filter((name) => UNREAD.test(name)));
    for (const name of directories) {
      const folder = `${parent}/${name}`;
      if (name.startsWith(".") || BUILT.includes(name) || searched.has(folder) || isIgnored(`${folder}/`)) continue;
      if (isTestPath(`${disk.relative(folder)}/`) || disk.isLink(folder)) continue;
      const own = disk.list(folder).files.find((file) => TSCONFIG.test(file));
      const isBeside = isAside || ASIDE.test(name);
      const isRead = !isCovered || (!isBeside && !config.sources);
      if (own) unlessBroken(() => addTsconfig(tsconfigIn(folder)!, {}, isRead), !isCovered);
      addNested(folder, isCovered || own !== undefined, isBeside);
    }
  }

  /** Skips a broken tsconfig that nothing names, since it may be a template or belong to code that no flow reaches. */
  function unlessBroken(add: () => void, isWorthTelling: boolean): void {
    try {
      add();
    } catch (error) {
      if (!(error instanceof SeqdocError)) throw error;
      if (isWorthTelling) skipped.push(error.message);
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
    for (const { folder, isDependency } of workspaces.values())
      if (!isDependency && folder !== root && isInside(root, folder)) addFolder(folder);
    addFolder(root);
  }
  for (const folder of searched) {
    // A tsconfig that names no file, as at the root of many monorepos, does not cover the folders below it.
    const isCovered =
      tsconfigIn(folder) !== undefined && units.some((unit) => unit.isRead && unit.files[0]?.startsWith(`${folder}/`));
    addNested(folder, isCovered);
  }
  if (!config.sources) addRunFiles(disk, units);
  for (const { folder } of workspaces.values()) {
    // A package outside the project is read only where it is imported, so only its options are needed.
    if (units.some((unit) => unit.folder === folder)) continue;
    unlessBroken(() => addFolder(folder, { include: [], files: [], references: [] }), false);
  }
  return { units, skipped, unread };
}

function addRunFiles(disk: Disk, units: Unit[]): void {
  const read = units.filter(({ isRead }) => isRead);
  const named = once(() => new Set(read.flatMap(({ files }) => files)));
  for (const { folder, files } of uniqueBy(read, (unit) => unit.folder))
    files.push(...filesRunIn(disk, folder).filter((file) => !named().has(file)));
}
