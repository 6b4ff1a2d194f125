// Runs the compiler's module resolution on a simulated disk, where workspace links exist and outputs map to sources.
import path from "node:path";
import { remember } from "../base/collections.js";
import { foldersUp } from "../base/files.js";
import { ts } from "../syntax/compiler.js";
import type { Outputs } from "./built.js";
import type { Disk } from "./disk.js";
import { packageNameOf } from "./imports.js";
import type { Links } from "./links.js";
import type { Unit } from "./tsconfig.js";

export const LENIENT: ts.CompilerOptions = {
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  resolveJsonModule: false,
  allowJs: true,
};

export type ResolutionHost = Required<
  Pick<ts.ModuleResolutionHost, "fileExists" | "readFile" | "realpath" | "directoryExists">
>;

export interface Resolution {
  host: ResolutionHost;
  resolve(specifier: string, importer: string, unit: Unit | undefined, isRequired: boolean): string | undefined;
}

export function createResolution(disk: Disk, linked: Links, outputs: Outputs): Resolution {
  const exists = new Map<string, boolean>();
  const host: ResolutionHost = {
    fileExists: (file) =>
      remember(exists, file, () => disk.isFile(linked(file)) || outputs.sourceOf(linked(file)) !== undefined),
    readFile: (file) => disk.read(linked(file)),
    realpath: (file) => disk.realPath(linked(file)),
    directoryExists: (folder) =>
      remember(
        exists,
        `${folder}/`,
        () => mayHoldLinks(folder) || disk.isFolder(linked(folder)) || outputs.holds(`${linked(folder)}/`),
      ),
  };
  /**
   * Whether a folder in node_modules may hold simulated links. It may if that node_modules exists or is at the root of
   * the file system, and always under Yarn's Plug'n'Play.
   */
  function mayHoldLinks(folder: string): boolean {
    const [, issuer] = /^(.*)\/node_modules(\/@[^/]+)?\/?$/.exec(folder) ?? [];
    return (
      issuer !== undefined &&
      (!issuer.includes("/") || "pnp" in process.versions || disk.isFolder(`${issuer}/node_modules`))
    );
  }
  const settings = new Map<Unit | undefined, { options: ts.CompilerOptions; cache: ts.ModuleResolutionCache }[]>();

  const starts = new Map<string, string>();
  /** The nearest folder with a package.json or node_modules. Starting there saves the compiler many failed look-ups. */
  const searchStart = (folder: string): string =>
    remember(starts, folder, () => {
      const parent = path.posix.dirname(folder);
      const isStart =
        parent === folder || disk.isFile(`${folder}/package.json`) || disk.isFolder(`${folder}/node_modules`);
      return isStart ? folder : searchStart(parent);
    });

  /** Resolves a subpath of a linked package that has no `exports` or `typesVersions`. */
  function inWorkspace(specifier: string): string | undefined {
    const name = packageNameOf(specifier);
    const folder = linked(`${disk.root}/node_modules/${name}`);
    const isPlain =
      name !== specifier &&
      !folder.includes("/node_modules/") &&
      !/"(exports|typesVersions)"/.test(disk.read(`${folder}/package.json`) ?? "");
    return name && isPlain ? path.posix.join(folder, specifier.slice(name.length)) : undefined;
  }

  /** The path that the compiler would try first, in the simple cases. */
  function stemOf(specifier: string, importer: string, unit: Unit | undefined): string | undefined {
    if (/^\.\.?\//.test(specifier)) return path.posix.join(importer, "..", specifier);
    const { paths = {}, baseUrl, pathsBasePath } = unit?.options ?? {};
    const [pattern, other] = Object.keys(paths).filter(
      (each) => each === specifier || (each.includes("*") && specifier.startsWith(each.split("*")[0]!)),
    );
    const isShadowed = (): boolean => baseUrl !== undefined && disk.isFolder(`${baseUrl}/${specifier.split("/")[0]}`);
    if (pattern === undefined) return isShadowed() ? undefined : inWorkspace(specifier);
    if (other !== undefined || !pattern.endsWith("*")) return undefined;
    const target = paths[pattern]![0]?.replace("*", () => specifier.slice(pattern.length - 1));
    return target && path.posix.resolve(String(baseUrl ?? pathsBasePath), target);
  }

  function resolve(
    specifier: string,
    importer: string,
    unit: Unit | undefined,
    isRequired: boolean,
  ): string | undefined {
    // This is a fast path: most imports name a source directly, and the compiler is many times slower to find it.
    const stem =
      /\/[^/]*\w$/.test(specifier) && !unit?.options.moduleSuffixes
        ? stemOf(specifier, importer, unit)?.replace(/\.js$/, "")
        : undefined;
    const plain = stem && [`${stem}.ts`, `${stem}.tsx`].find((each) => disk.isFile(each));
    if (plain && !outputs.holds(plain)) return plain;
    // Bundler resolution accepts all that the other modes do, except paths that `exports` hides. So try without it too.
    const [exported, hidden] = remember(settings, unit, () =>
      [true, false].map((resolvePackageJsonExports) => {
        const customConditions = conditionsOf(unit?.options ?? {});
        const options = { ...unit?.options, ...LENIENT, customConditions, resolvePackageJsonExports };
        return { options, cache: ts.createModuleResolutionCache("/", (name) => name, options) };
      }),
    );
    const from = /^[./]/.test(specifier) ? importer : `${searchStart(path.posix.dirname(importer))}/index.ts`;
    const attempt = ({ options, cache } = exported!, requires = isRequired): string | undefined => {
      const mode = requires ? ts.ModuleKind.CommonJS : ts.ModuleKind.ESNext;
      return ts.resolveModuleName(specifier, from, options, host, cache, undefined, mode).resolvedModule
        ?.resolvedFileName;
    };
    const name = packageNameOf(specifier);
    const mayHaveConditions = (): boolean =>
      name !== undefined && (name.startsWith("#") || isInstalled(host, name, from));
    const found = attempt() ?? (mayHaveConditions() ? (attempt(exported, !isRequired) ?? attempt(hidden)) : undefined);
    return found && (outputs.sourceOf(linked(found)) ?? linked(found));
  }
  return { host, resolve };
}

function isInstalled(host: ResolutionHost, name: string, importer: string): boolean {
  return [...foldersUp(path.posix.dirname(importer))].some((folder) =>
    host.directoryExists(path.posix.join(folder, "node_modules", name)),
  );
}

/** The export conditions of a unit. They include `node` unless the tsconfig says that the code is bundled. */
function conditionsOf({ module, moduleResolution, customConditions = [] }: ts.CompilerOptions): string[] {
  const isBundled = moduleResolution === ts.ModuleResolutionKind.Bundler || module === ts.ModuleKind.Preserve;
  return isBundled && module !== ts.ModuleKind.CommonJS ? customConditions : ["node", ...customConditions];
}
