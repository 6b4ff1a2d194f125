// Resolves imports to sources, the same whether or not a workspace is installed or built.
import path from "node:path";
import satisfies from "semver/functions/satisfies.js";
import validRange from "semver/ranges/valid.js";
import { remember } from "../base/collections.js";
import { ts } from "../syntax/compiler.js";
import { createOutputs } from "./built.js";
import { createImportMaps } from "./deno.js";
import type { Disk } from "./disk.js";
import { createLinks } from "./links.js";
import { createResolution, type ResolutionHost } from "./resolution.js";
import { packageNameOf, type ImportKind } from "./imports.js";
import type { Unit } from "./tsconfig.js";
import { rangeOf, readManifest, type Manifest, type Workspace } from "./workspaces.js";

export interface Modules {
  host: ResolutionHost;
  resolve(specifier: string, importer: string, kind?: ImportKind): string | undefined;
  unitOf(file: string): Unit | undefined;
  /** The nearest package.json at or above a folder. */
  manifestFor(folder: string): Manifest;
}

/** Deno fetches these itself. */
const REMOTE = /^(npm|jsr|https?):/;

export function createModules(
  disk: Disk,
  units: Unit[],
  workspaces: Map<string, Workspace>,
  isIgnored: (file: string) => boolean,
): Modules {
  const packages = [...workspaces.values()].map(({ folder }) => folder);
  const outputs = createOutputs(disk, units, packages, isIgnored);
  const linked = createResolution(disk, createLinks(disk, workspaces), outputs);
  const published = createResolution(disk, createLinks(disk, new Map()), outputs);
  const mapImport = createImportMaps(disk);

  const manifests = new Map<string, Manifest>();
  const manifestFor = (folder: string): Manifest =>
    remember(manifests, folder, () => {
      const parent = path.posix.dirname(folder);
      const own = readManifest(disk, path.posix.join(folder, "package.json"));
      return own ?? (parent === folder ? {} : manifestFor(parent));
    });

  // As in an editor, a file belongs to the nearest tsconfig that names it, or else to the nearest tsconfig.
  // A file under none, as `sources` can leave it, is compiled by the one whose aliases lead to it.
  const nearestFirst = units.toSorted((a, b) => b.folder.length - a.folder.length);
  const unitOfFile = new Map<string, Unit | undefined>(
    nearestFirst.toReversed().flatMap((unit) => unit.files.map((file) => [file, unit] as const)),
  );
  const unitOf = (file: string): Unit | undefined =>
    remember(unitOfFile, file, () =>
      file.includes("/node_modules/")
        ? undefined
        : (nearestFirst.find(({ folder }) => file.startsWith(`${folder}/`)) ??
          units.find((unit) => aliasedFolders(unit).some((folder) => file.startsWith(`${folder}/`)))),
    );

  function resolveAnew(
    specifier: string,
    importer: string,
    unit: Unit | undefined,
    isRequired: boolean,
  ): string | undefined {
    const attempt = (each: string): string | undefined => linked.resolve(each, importer, unit, isRequired);
    const name = packageNameOf(specifier) ?? "";
    // Deno need not put a package in node_modules, so treat it as installed there with no types.
    if (REMOTE.test(specifier)) return `${disk.root}/node_modules/${name}`;
    const range = rangeOf(manifestFor(path.posix.dirname(importer)), name);
    // pnpm lets a workspace package go by another name.
    const alias = /^workspace:(@?[^@]+)@/.exec(range ?? "")?.[1];
    const workspace = workspaces.get(alias ?? name);
    const subpath = specifier.slice(name.length);
    if (!workspace) return attempt(specifier);
    if (!accepts(range, workspace)) return published.resolve(specifier, importer, unit, isRequired);
    const found = attempt((alias ?? name) + subpath);
    if (found && !(outputs.holds(found) && /\.([cm]?js|d\.[cm]?ts)$/.test(found))) return found;
    // A bundle may have any name, so its source is guessed from the import's path.
    const { source } = workspace.manifest;
    const entries = [...(source && !subpath ? [`/${source}`] : []), `/src${subpath}`, `/source${subpath}`];
    if (!found) entries.push(subpath || "/index");
    return entries.map((entry) => attempt(workspace.folder + entry)).find(Boolean) ?? found;
  }

  const answers = new Map<Unit | undefined, Map<Manifest, Map<string, string | undefined>>>();

  function resolve(written: string, importer: string, kind: ImportKind = "static"): string | undefined {
    if (kind === "types") {
      const types = importer.replace(/\.([cm]?)jsx?$/, ".d.$1ts");
      return types !== importer && disk.isFile(types) ? types : undefined;
    }
    const unit = unitOf(importer);
    const folder = path.posix.dirname(importer);
    const manifest = manifestFor(folder);
    const isRequired =
      kind === "static" ? importsByRequire(importer, unit?.options ?? {}, manifest) : kind === "require";
    const isRelative = /^\.\.?(\/|$)/.test(written);
    const specifier = isRelative ? written : mapImport(written, folder);
    // Answers are cached by unit and package, within which a specifier resolves alike. `.` and `..` name only a folder.
    const byManifest = remember(answers, unit, () => new Map());
    const key = `${isRequired} ${isRelative ? path.posix.join(folder, written.replace(/\.$/, "./")) : specifier}`;
    return remember(
      remember(byManifest, manifest, () => new Map()),
      key,
      () => {
        const file = resolveAnew(specifier, importer, unit, isRequired);
        // An ignored file may not exist on another machine, so it always counts as missing.
        return file && !file.includes("/node_modules/") && isIgnored(file) ? undefined : file;
      },
    );
  }

  return { host: linked.host, resolve, unitOf, manifestFor };
}

function aliasedFolders({ options: { paths = {}, baseUrl, pathsBasePath } }: Unit): string[] {
  const folders = Object.values(paths).flatMap((targets) => targets.map((target) => path.posix.dirname(target)));
  return [
    ...folders.map((folder) => path.posix.resolve(String(baseUrl ?? pathsBasePath), folder)),
    ...(baseUrl ? [baseUrl] : []),
  ];
}

function importsByRequire(file: string, { module }: ts.CompilerOptions, manifest: Manifest): boolean {
  if (/\.[cm][jt]s$/.test(file)) return /\.c.s$/.test(file);
  const followsNode = module !== undefined && module >= ts.ModuleKind.Node16 && module <= ts.ModuleKind.NodeNext;
  return followsNode ? manifest.type !== "module" : module === ts.ModuleKind.CommonJS;
}

/** Whether a package manager would link the workspace's own package, and not install a published version. */
function accepts(range: string | undefined, { manifest: { version } }: Workspace): boolean {
  if (range === undefined || !version) return true;
  return validRange(range) ? satisfies(version, range, { includePrerelease: true }) : !range.startsWith("npm:");
}
