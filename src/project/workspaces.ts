import path from "node:path";
import picomatch from "picomatch";
import { parse } from "yaml";
import { groupBy } from "../base/collections.js";
import { SeqdocError } from "../base/error.js";
import { foldersUp, relativePath, toPosix } from "../base/files.js";
import type { Disk } from "./disk.js";

/** What seqdoc reads of a package.json or a pnpm-workspace.yaml. */
export interface Manifest {
  name?: string;
  version?: string;
  type?: string;
  source?: string;
  workspaces?: string[] | { packages?: string[] };
  packages?: string[];
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
}

export interface Workspace {
  folder: string;
  manifest: Manifest;
  /** Set if it is only a dependency by path, which is read only where it is imported. */
  isDependency?: true;
}

export function readManifest(disk: Disk, file: string): Manifest | undefined {
  const text = disk.read(file);
  try {
    return text === undefined ? undefined : ((file.endsWith(".json") ? JSON.parse(text) : parse(text)) ?? {});
  } catch (error) {
    throw new SeqdocError((error as Error).message.split("\n")[0]!, { file: relativePath(disk.root, file) });
  }
}

/** The packages of the npm, Yarn or pnpm workspace that holds the project, by name. */
export function findWorkspaces(disk: Disk): Map<string, Workspace> {
  const all = new Map<string, Workspace>();
  for (const top of foldersUp(disk.root)) {
    const members = membersOf(disk, toPosix(top));
    // Yarn allows nested workspaces, so an outer one counts if it includes a member that was already found.
    if (all.size > 0 && ![...members.keys()].some((folder) => all.has(folder))) continue;
    for (const [folder, manifest] of members) all.set(folder, { folder, manifest });
  }
  const root = { folder: disk.root, manifest: readManifest(disk, `${disk.root}/package.json`) ?? {} };
  return new Map([
    ...[root, ...all.values()].flatMap((each) => dependenciesByPath(disk, each)),
    ...[...all.values()].map((each) => [String(each.manifest.name ?? each.folder), each] as const),
  ]);
}

/** Adds what the packages in these folders depend on by path. A repository may hold several with no workspace. */
export function withDependenciesOf(
  disk: Disk,
  folders: string[],
  workspaces: Map<string, Workspace>,
): Map<string, Workspace> {
  const found = [...new Set(folders)].flatMap((folder) =>
    dependenciesByPath(disk, { folder, manifest: readManifest(disk, `${folder}/package.json`) ?? {} }),
  );
  return new Map([...innerMembers(disk, folders), ...found, ...workspaces]);
}

/** The packages of workspaces that start below the root, as in `web/`. A name that two of them have is left out. */
function innerMembers(disk: Disk, folders: string[]): [string, Workspace][] {
  const tops = new Set(folders.flatMap((folder) => [...foldersUp(folder)].map(toPosix)));
  const members = [...tops]
    .filter((top) => top.startsWith(`${disk.root}/`))
    .flatMap((top) => [...membersOf(disk, top)]);
  const byName = groupBy([...new Map(members)], ([folder, { name }]) => String(name ?? folder));
  return [...byName].flatMap(([name, [[folder, manifest], other]]) => (other ? [] : [[name, { folder, manifest }]]));
}

/** The folders that an install would link for ranges such as `file:../mail`. */
function dependenciesByPath(
  disk: Disk,
  { folder: holder, manifest: { dependencies, devDependencies } }: Workspace,
): [string, Workspace][] {
  return Object.entries({ ...devDependencies, ...dependencies }).flatMap(([name, range]) => {
    const written = /^(?:file:|link:|portal:|(?=\.\.?\/))(.+)/.exec(String(range))?.[1];
    const folder = written && path.posix.resolve(holder, written);
    const manifest = folder && readManifest(disk, `${folder}/package.json`);
    return manifest ? [[name, { folder, manifest, isDependency: true }]] : [];
  });
}

function membersOf(disk: Disk, top: string): Map<string, Manifest> {
  const members = new Map<string, Manifest>();
  const holders = new Set([top]);
  for (const holder of holders) {
    for (const folder of declaredFolders(disk, holder)) {
      members.set(folder, readManifest(disk, `${folder}/package.json`) ?? {});
      holders.add(folder);
    }
  }
  return members;
}

function declaredFolders(disk: Disk, folder: string): string[] {
  const declared =
    readManifest(disk, `${folder}/pnpm-workspace.yaml`)?.packages ??
    readManifest(disk, `${folder}/package.json`)?.workspaces;
  const list = Array.isArray(declared) ? declared : declared?.packages;
  if (!Array.isArray(list)) return [];
  const rules = list.map((pattern) => ({
    includes: !String(pattern).startsWith("!"),
    glob: path.posix.join(String(pattern).replace(/^!/, ""), "package.json"),
  }));
  const globs = rules.filter(({ includes }) => includes).map(({ glob }) => glob);
  // The last pattern that matches decides, so one may include again what a `!` left out.
  return disk
    .glob(folder, globs)
    .filter((file) => rules.findLast(({ glob }) => picomatch.isMatch(file, glob))?.includes)
    .map((file) => path.posix.join(folder, file, ".."));
}

/** The version that a package asks for, if it depends on `name`. */
export function rangeOf({ dependencies, devDependencies }: Manifest, name: string): string | undefined {
  const range = dependencies?.[name] ?? devDependencies?.[name];
  return typeof range === "string" ? range : undefined;
}
