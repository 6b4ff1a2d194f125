// Resolves imports to sources, the same whether or not a workspace is installed or built.
import path from "node:path";
import satisfies from "semver/functions/satisfies.js";
import validRange from "semver/ranges/valid.js";
import { remember } from "../base/collections.js";
import { ts } from "../syntax/compiler.js";
import { createOutputs } from "./built.js";
import type { Disk } from "./disk.js";
import type { ImportKind } from "./scan.js";
import type { Unit } from "./tsconfig.js";
import { readManifest, throughLinks, type Manifest, type Workspace } from "./workspaces.js";

export type Resolver = (specifier: string, importer: string, kind?: ImportKind) => string | undefined;

export const LENIENT: ts.CompilerOptions = {
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  resolveJsonModule: false,
  allowJs: true,
};

export function createResolver(
  disk: Disk,
  units: Unit[],
  workspaces: Map<string, Workspace>,
  isIgnored: (file: string) => boolean,
): Resolver {
  const packages = [...workspaces.values()].map(({ folder }) => folder);
  const outputs = createOutputs(disk, units, packages, isIgnored);

  const manifests = new Map<string, Manifest>();
  const manifestFor = (folder: string): Manifest =>
    remember(manifests, folder, () => {
      const parent = path.posix.dirname(folder);
      return (
        readManifest(disk, path.posix.join(folder, "package.json")) ?? (parent === folder ? {} : manifestFor(parent))
      );
    });

  const unitOfFile = new Map(units.toReversed().flatMap((unit) => unit.files.map((file) => [file, unit] as const)));
  const nearestFirst = units.toSorted((a, b) => b.folder.length - a.folder.length);
  const unitOf = (file: string): Unit | undefined =>
    unitOfFile.get(file) ??
    (file.includes("/node_modules/") ? undefined : nearestFirst.find(({ folder }) => file.startsWith(`${folder}/`)));

  /** The compiler's own resolution, on a disk where the workspace packages are linked or where they are not. */
  function createLookup(links: Map<string, Workspace>) {
    const linked = (file: string): string => throughLinks(links, file);
    const exists = new Map<string, boolean>();
    const host: ts.ModuleResolutionHost = {
      fileExists: (file) =>
        remember(exists, file, () => disk.isFile(linked(file)) || outputs.sourceOf(linked(file)) !== undefined),
      readFile: (file) => disk.read(linked(file)),
      realpath: (file) => disk.realPath(linked(file)),
      directoryExists: (folder) =>
        remember(
          exists,
          `${folder}/`,
          () =>
            (links.size > 0 && /\/node_modules(\/@[^/]+)?\/?$/.test(folder)) ||
            outputs.holds(`${linked(folder)}/`) ||
            disk.isFolder(linked(folder)),
        ),
    };
    const attempts = new Map<Unit | undefined, { options: ts.CompilerOptions; cache: ts.ModuleResolutionCache }[]>();

    return (specifier: string, importer: string, unit: Unit | undefined, mode: ts.ResolutionMode) => {
      // The bundler's rules accept what any of the others do, but for a path that `exports` hides.
      const ways = remember(attempts, unit, () =>
        [true, false].map((resolvePackageJsonExports) => {
          const customConditions = conditionsOf(unit?.options ?? {});
          const options = { ...unit?.options, ...LENIENT, customConditions, resolvePackageJsonExports };
          return { options, cache: ts.createModuleResolutionCache("/", (name) => name, options) };
        }),
      );
      const otherMode = mode === ts.ModuleKind.CommonJS ? ts.ModuleKind.ESNext : ts.ModuleKind.CommonJS;
      for (const [{ options, cache }, as] of [
        [ways[0]!, mode],
        [ways[0]!, otherMode],
        [ways[1]!, mode],
      ] as const) {
        const found = ts.resolveModuleName(specifier, importer, options, host, cache, undefined, as).resolvedModule;
        if (found) return outputs.sourceOf(linked(found.resolvedFileName)) ?? linked(found.resolvedFileName);
      }
      return undefined;
    };
  }
  const inWorkspace = createLookup(workspaces);
  const inRegistry = createLookup(new Map());

  const answers = new Map<Unit | undefined, Map<Manifest, Map<string, string | undefined>>>();
  return (specifier, importer, kind = "static") => {
    const unit = unitOf(importer);
    const folder = path.posix.dirname(importer);
    const manifest = manifestFor(folder);
    const isRequired = kind === "static" ? isCommonJs(importer, unit?.options ?? {}, manifest) : kind === "require";
    const mode = isRequired ? ts.ModuleKind.CommonJS : ts.ModuleKind.ESNext;
    // Within one package and one unit, a name means the same from every file.
    const known = remember(
      remember(answers, unit, () => new Map()),
      manifest,
      () => new Map(),
    );
    const key = `${mode} ${specifier.startsWith(".") ? path.posix.join(folder, specifier) : specifier}`;
    return remember(known, key, () => resolve(specifier, importer, unit, mode));
  };

  function resolve(
    specifier: string,
    importer: string,
    unit: Unit | undefined,
    mode: ts.ResolutionMode,
  ): string | undefined {
    const manifest = manifestFor(path.posix.dirname(importer));
    const [, name = "", subpath = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
    const workspace = workspaces.get(name);
    if (workspace && !accepts(manifest, name, workspace)) return inRegistry(specifier, importer, unit, mode);
    const found = inWorkspace(specifier, importer, unit, mode);
    if (!workspace || (found && !outputs.holds(found))) return found;
    // A bundle is named as its author likes, so only the import tells which source it is made from.
    const {
      folder,
      manifest: { source },
    } = workspace;
    const entries = [...(source && !subpath ? [`/${source}`] : []), `/src${subpath}`, `/source${subpath}`];
    const lastResort = found ? [] : [subpath || "/index"];
    return (
      [...entries, ...lastResort].map((entry) => inWorkspace(folder + entry, importer, unit, mode)).find(Boolean) ??
      found
    );
  }
}

/** Node.js runs the code, unless its tsconfig says that a bundler does. */
function conditionsOf({ module, moduleResolution, customConditions = [] }: ts.CompilerOptions): string[] {
  const isBundled = moduleResolution === ts.ModuleResolutionKind.Bundler || module === ts.ModuleKind.Preserve;
  return isBundled && module !== ts.ModuleKind.CommonJS ? customConditions : ["node", ...customConditions];
}

function isCommonJs(file: string, { module }: ts.CompilerOptions, manifest: Manifest): boolean {
  if (/\.[cm][jt]s$/.test(file)) return /\.c.s$/.test(file);
  const followsNode = module !== undefined && module >= ts.ModuleKind.Node16 && module <= ts.ModuleKind.NodeNext;
  return followsNode ? manifest.type !== "module" : module === ts.ModuleKind.CommonJS;
}

/** Whether a package manager would link the workspace's own package, and not install a published version. */
function accepts(dependent: Manifest, name: string, { manifest: { version } }: Workspace): boolean {
  const range = dependent.dependencies?.[name] ?? dependent.devDependencies?.[name];
  if (typeof range !== "string" || !version) return true;
  return validRange(range) ? satisfies(version, range, { includePrerelease: true }) : !range.startsWith("npm:");
}
